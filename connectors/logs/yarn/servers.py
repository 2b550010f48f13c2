"""A cluster's web servers: which of them ARIA may ask, which ResourceManager is active, and how to sign in."""

from base64 import b64encode
from collections.abc import Mapping
from functools import partial
from http import HTTPStatus
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from agents.ports import UpstreamError
from connectors.common.host_globs import admits, is_well_formed
from connectors.common.http import Headers, HttpClient, Reply
from connectors.common.network import Network
from connectors.logs.yarn.kerberos import Kerberos
from connectors.logs.yarn.settings import YarnSettings

SERVICE = "YARN"
Params = Mapping[str, str | int]

_REDIRECTS = (301, 302, 303, 307, 308)
_MOST_REDIRECTS = 3


class Servers:
    def __init__(self, settings: YarnSettings, network: Network) -> None:
        if settings.password and (settings.kerberos or not settings.user):
            raise ValueError("`password` needs `user`, and cannot go with `kerberos`")
        if (settings.principal or settings.keytab) and not settings.kerberos:
            raise ValueError("`principal` and `keytab` need `kerberos: true`")
        self._settings = settings
        self._network = network
        self._kerberos = Kerberos(settings, network.settings.timeout_seconds) if settings.kerberos else None
        self._managers = list(settings.url)
        self._configured = {_origin(url) for url in (*settings.url, settings.log_server_url) if url}
        self._scheme = urlsplit(settings.url[0]).scheme
        self._clients: dict[str, HttpClient] = {}

    async def ask_manager(self, path: str, params: Params | None = None) -> Any:
        """The active ResourceManager's JSON, or None when it has no such thing."""
        errors = []
        for url in tuple(self._managers):
            try:
                reply = await self.get(f"{url}/ws/v1/cluster{path}", params or {}, accept=(404,))
                if reply.status == HTTPStatus.NOT_FOUND and b"NotFoundException" not in reply.body:
                    raise UpstreamError("rejected", "No ResourceManager answers at `url`.")
                answer = None if reply.status == HTTPStatus.NOT_FOUND else reply.json()
            except UpstreamError as error:
                errors.append(error)
            else:
                self._managers.sort(key=url.__ne__)
                return answer
        # With one server down, what the other said is the news.
        raise min(errors, key=lambda error: error.is_passing)

    def node_url(self, http_address: str) -> str:
        """A cluster has one policy for http and https, so its nodes speak what its ResourceManager does."""
        return f"{self._scheme}://{http_address}/ws/v1/node"

    async def get(
        self, url: str, params: Params, accept: tuple[int, ...], media: str = "application/json", **limits: Any
    ) -> Reply:
        """Each redirect is checked as the first address is, so credentials reach no other host."""
        settings = self._settings
        as_user = {"user.name": settings.user} if settings.user and not (settings.password or self._kerberos) else {}
        for _ in range(_MOST_REDIRECTS + 1):
            client, parts = self._client_for(url), urlsplit(url)
            query = {**params, **dict(parse_qsl(parts.query)), **as_user}
            reply = await client.request(
                "GET", parts.path, params=query, headers={"Accept": media}, accept=(*accept, *_REDIRECTS), **limits
            )
            if reply.status not in _REDIRECTS:
                return reply
            if not (url := reply.headers.get("Location", "")):
                break
        raise UpstreamError("unreachable", "YARN's redirects lead nowhere; there may be no active ResourceManager.")

    async def close(self) -> None:
        for client in self._clients.values():
            await client.close()

    def _client_for(self, url: str) -> HttpClient:
        if (origin := _origin(url)) is None:
            raise UpstreamError("rejected", "YARN pointed to an address that is not well formed.")
        parts = urlsplit(origin)
        if origin not in self._configured:
            if not admits(self._settings.hosts, parts.hostname or ""):
                raise UpstreamError("rejected", f"{parts.hostname} is not among this source's `hosts`.")
            if parts.scheme not in ("https", self._scheme):
                raise UpstreamError("rejected", f"YARN pointed from https to http, at {parts.hostname}.")
        if origin not in self._clients:
            self._clients[origin] = HttpClient(SERVICE, origin, self._network, partial(self._sign_in, origin))
        return self._clients[origin]

    async def _sign_in(self, origin: str) -> Headers:
        if self._kerberos:
            return await self._kerberos.headers_for(urlsplit(origin).hostname or "")
        # The password is a gateway's. A node has no use for it, and runs other people's code.
        if self._settings.password and origin in self._configured:
            pair = f"{self._settings.user}:{self._settings.password.get_secret_value()}"
            return {"Authorization": f"Basic {b64encode(pair.encode()).decode()}"}
        return {}


def _origin(url: str) -> str | None:
    """Rebuilt from its parts, so that the address that is checked is the one that is called."""
    try:
        parts = urlsplit(url)
        host, port = parts.hostname or "", parts.port or {"http": 80, "https": 443}[parts.scheme]
    except (ValueError, KeyError):
        return None
    if parts.scheme not in ("http", "https") or not is_well_formed(host) or "@" in parts.netloc:
        return None
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}:{port}"
