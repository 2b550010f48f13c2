"""Builds the network policy from the `network` section."""

import ssl

from bot.common.errors import SetupError
from connectors.common.network import Network, NetworkSettings


def build_network(settings: NetworkSettings) -> Network:
    network = Network(settings)
    if settings.ca_file:
        try:
            _ = network.tls  # Otherwise the first incident would find the fault.
        except ssl.SSLError:
            raise SetupError(f"network.ca_file: {settings.ca_file} holds no certificate in PEM form.") from None
        except OSError as error:
            raise SetupError(f"network.ca_file: cannot read {settings.ca_file}: {error.strerror}.") from None
    return network
