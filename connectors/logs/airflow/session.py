"""Finds out which Airflow answers, and signs in the way that version wants."""

import asyncio
from base64 import b64encode
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from agents.ports import UpstreamError
from connectors.common.http import HttpClient, Reply, before_sending, reading_reply
from connectors.common.network import Network
from connectors.logs.airflow.settings import AirflowAccess

Params = Mapping[str, str | int | list[str]]

_ROOTS = {3: "/api/v2", 2: "/api/v1"}


class Session:
    def __init__(self, settings: AirflowAccess, network: Network) -> None:
        if bool(settings.user) != bool(settings.password) or (settings.token and settings.user):
            raise ValueError("give either `token`, or `user` with `password`")
        self._http = HttpClient("Airflow", settings.url, network)
        self._login: dict[str, str] = {}
        self._credentials: dict[str, str] = {}
        if settings.token:
            self._credentials = _bearer(settings.token.get_secret_value())
        elif settings.user and settings.password:
            self._login = {"username": settings.user, "password": settings.password.get_secret_value()}
            self._credentials = {
                "Authorization": f"Basic {b64encode(':'.join(self._login.values()).encode()).decode()}"
            }
        self._version: int | None = None
        self._issued: dict[str, str] | None = None
        self._signing_in = asyncio.Lock()

    async def version(self) -> int:
        self._version = self._version or await self._detect_version()
        return self._version

    async def root(self) -> str:
        return _ROOTS[await self.version()]

    async def get(self, path: str, params: Params, media: str = "application/json", **limits: Any) -> Reply | None:
        """None when Airflow has no such thing."""
        version = await self.version()
        issues_tokens = version == 3 and bool(self._login)
        for _ in range(2 if issues_tokens else 1):
            credentials = await self._issued_token() if issues_tokens else self._credentials
            headers = {**credentials, "Accept": media}
            reply = await self._http.request(
                "GET", _ROOTS[version] + path, params=params, headers=headers, accept=(401, 403, 404), **limits
            )
            # Airflow 3 answers 401 to an expired token, but 403 to one that it did not sign.
            if reply.status == HTTPStatus.FORBIDDEN and b"Invalid JWT" not in reply.body:
                raise UpstreamError("forbidden", "Airflow does not let ARIA's account read this.")
            if reply.status not in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
                return None if reply.status == HTTPStatus.NOT_FOUND else reply
            if self._issued is credentials:
                self._issued = None
        raise UpstreamError("refused", "Airflow refused ARIA's credentials.")

    async def post_once(self, path: str, body: object) -> Reply:
        with before_sending():
            version = await self.version()
            credentials = await self._issued_token() if version == 3 and self._login else self._credentials
        return await self._http.post_once(_ROOTS[version] + path, json=body, headers=credentials)

    async def close(self) -> None:
        await self._http.close()

    async def _detect_version(self) -> int:
        for version, root in _ROOTS.items():
            reply = await self._http.request("GET", f"{root}/version", headers=self._credentials, accept=(404,))
            with reading_reply("Airflow"):
                if reply.status != HTTPStatus.NOT_FOUND and reply.json()["version"]:
                    return version
        raise UpstreamError("rejected", "No Airflow API answers at `url`; give the address of its home page.")

    async def _issued_token(self) -> dict[str, str]:
        async with self._signing_in:
            if self._issued is None:
                # A validation error repeats the request, password and all, so its text is never shown.
                reply = await self._http.request("POST", "/auth/token", json=self._login, accept=(400, 422))
                if reply.status >= HTTPStatus.BAD_REQUEST:
                    raise UpstreamError("refused", "Airflow refused ARIA's credentials.")
                with reading_reply("Airflow"):
                    self._issued = _bearer(reply.json()["access_token"])
            return self._issued


def _bearer(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token.strip()}"}
