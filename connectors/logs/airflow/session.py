"""Finds out which Airflow answers, and signs in the way that its version and its host want."""

import asyncio
from base64 import b64encode
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from agents.ports import UpstreamError
from connectors.common.clouds.gcp import GcpSignIn
from connectors.common.http import Headers, HttpClient, Reply, before_sending, reading_reply
from connectors.common.network import Network
from connectors.logs.airflow.mwaa import Mwaa
from connectors.logs.airflow.settings import AirflowAccess

Params = Mapping[str, str | int | list[str]]

_ROOTS = {3: "/api/v2", 2: "/api/v1"}
_REQUESTS_AT_ONCE = 6
"""A web server has four workers by default, and people are using it too."""


class Session:
    def __init__(self, settings: AirflowAccess, network: Network) -> None:
        ways = (settings.token, settings.user, settings.mwaa, settings.composer)
        if bool(settings.user) != bool(settings.password) or sum(map(bool, ways)) > 1:
            raise ValueError("give either `token`, `user` with `password`, `mwaa` or `composer`")
        google = settings.composer and GcpSignIn(settings.composer, network)
        self._http = HttpClient("Airflow", settings.url, network, google.headers if google else None)
        self._mwaa = settings.mwaa and Mwaa(settings.mwaa, self._http, network)
        self._login: dict[str, str] = {}
        self._credentials: Headers = {}
        if settings.token:
            self._credentials = _bearer(settings.token.get_secret_value())
        elif settings.user and settings.password:
            self._login = {"username": settings.user, "password": settings.password.get_secret_value()}
            self._credentials = {
                "Authorization": f"Basic {b64encode(':'.join(self._login.values()).encode()).decode()}"
            }
        self._version: int | None = None
        self._issued: Headers | None = None
        self._signing_in = asyncio.Lock()
        self._slots = asyncio.Semaphore(_REQUESTS_AT_ONCE)

    async def version(self) -> int:
        if self._mwaa and not self._version:
            await self._signed()  # It answers nothing before that, and how it signs in tells the version.
        self._version = self._version or await self._detect_version()
        return self._version

    async def root(self) -> str:
        return _ROOTS[await self.version()]

    async def get(self, path: str, params: Params, media: str = "application/json", **limits: Any) -> Reply | None:
        """None when Airflow has no such thing."""
        path = await self.root() + path
        # MWAA sends an expired session to its sign-in page.
        accept = (401, 403, 404, 302) if self._mwaa else (401, 403, 404)
        for _ in range(2 if self._is_issued else 1):
            credentials = await self._signed()
            async with self._slots:
                reply = await self._http.request(
                    "GET", path, params=params, headers={**credentials, "Accept": media}, accept=accept, **limits
                )
            # Airflow 3 answers 401 to an expired token, but 403 to one that it did not sign.
            if reply.status == HTTPStatus.FORBIDDEN and b"Invalid JWT" not in reply.body:
                raise UpstreamError("forbidden", f"Airflow does not let ARIA's account read this{reply.why}.")
            if reply.status == HTTPStatus.NOT_FOUND or reply.status not in accept:
                return None if reply.status == HTTPStatus.NOT_FOUND else reply
            if self._issued is credentials:
                self._issued = None
        raise UpstreamError("refused", f"Airflow refused ARIA's credentials{reply.why}.")

    async def post_once(self, path: str, body: object) -> Reply:
        with before_sending():
            path, credentials = await self.root() + path, await self._signed()
        return await self._http.post_once(path, json=body, headers=credentials)

    async def close(self) -> None:
        await self._http.close()
        if self._mwaa:
            await self._mwaa.close()

    @property
    def _is_issued(self) -> bool:
        return bool(self._mwaa or (self._login and self._version == 3))

    async def _signed(self) -> Headers:
        if not self._is_issued:
            return self._credentials
        async with self._signing_in:
            if self._issued is None and self._mwaa:
                self._version, self._issued = await self._mwaa.sign_in()
            self._issued = self._issued or await self._token()
            return self._issued

    async def _detect_version(self) -> int:
        for version, root in _ROOTS.items():
            reply = await self._http.request("GET", f"{root}/version", headers=self._credentials, accept=(404,))
            with reading_reply("Airflow"):
                if reply.status != HTTPStatus.NOT_FOUND and reply.json()["version"]:
                    return version
        raise UpstreamError("rejected", "No Airflow API answers at `url`; give the address of its home page.")

    async def _token(self) -> Headers:
        # A validation error repeats the request, password and all, so its text is never shown.
        reply = await self._http.request("POST", "/auth/token", json=self._login, accept=(400, 422))
        if reply.status >= HTTPStatus.BAD_REQUEST:
            raise UpstreamError("refused", "Airflow refused ARIA's credentials.")
        with reading_reply("Airflow"):
            return _bearer(reply.json()["access_token"])


def _bearer(token: str) -> Headers:
    return {"Authorization": f"Bearer {token.strip()}"}
