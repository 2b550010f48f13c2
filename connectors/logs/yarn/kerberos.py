"""Tickets for Hadoop's SPNEGO filter."""

import asyncio
import re
from base64 import b64encode
from importlib.util import find_spec

from agents.ports import UpstreamError
from agents.redaction.masking import redact
from connectors.common.http import Headers
from connectors.logs.yarn.settings import YarnSettings


class Kerberos:
    def __init__(self, settings: YarnSettings, timeout_seconds: float) -> None:
        if not all(map(find_spec, ("spnego", "gssapi", "krb5"))):
            raise ValueError('Kerberos needs an extra; run pip install ".[kerberos]"')
        if settings.keytab and not settings.keytab.is_file():
            raise ValueError(f"the keytab {settings.keytab} does not exist")
        self._settings = settings
        self._timeout_seconds = timeout_seconds

    async def headers_for(self, host: str) -> Headers:
        """Each request needs its own: a server takes a repeated token for a replay."""
        try:
            async with asyncio.timeout(self._timeout_seconds):
                token = await asyncio.to_thread(self._token_for, host)
        except TimeoutError:
            raise UpstreamError("timeout", "The Kerberos KDC did not answer.") from None
        return {"Authorization": f"Negotiate {b64encode(token).decode()}"}

    def _token_for(self, host: str) -> bytes:
        import spnego

        keytab, principal = self._settings.keytab, self._settings.principal
        credential = spnego.KerberosKeytab(str(keytab), principal) if keytab else principal
        try:
            return bytes(spnego.client(credential, hostname=host, service="HTTP", protocol="kerberos").step())
        except Exception as error:  # noqa: BLE001  pyspnego lets the errors of two C bindings through.
            # GSSAPI's major status is boilerplate, and the minor one is the reason.
            reason = re.sub(r"(?s)^.*Minor \(\d+\): |, Context: .*", "", str(error))
            said = " ".join(redact(reason).split())[:160].rstrip(".")
            raise UpstreamError("refused", f"Kerberos gave no ticket for HTTP/{host}: {said}.") from None
