"""The container's health check: exits 0 if the bot answers on the port that conf.yaml gives it."""

import sys
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException

from bot.common.errors import SetupError
from bot.settings.config_file import load_config
from bot.settings.environment import load_environment

_LOOPBACK_FOR = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def problem() -> str | None:
    """One line, which `docker inspect` shows."""
    try:
        http = load_config(load_environment().aria_config_path, only="http").http
    except SetupError as error:
        return str(error)
    host = _LOOPBACK_FOR.get(http.host, http.host)
    connection = HTTPConnection(host, http.port, timeout=3)
    try:
        connection.request("GET", "/api/v1/health")
        status = connection.getresponse().status
    except (OSError, HTTPException) as error:
        return f"No answer from {host}:{http.port}: {error}"
    finally:
        connection.close()
    return None if status == HTTPStatus.OK else f"{host}:{http.port} answered {status}."


if __name__ == "__main__":
    sys.exit(problem())
