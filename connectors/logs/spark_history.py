"""The Spark History Server. It lists the applications and hands over their event logs, which it need not replay."""

import asyncio
import tempfile
import zipfile
import zlib
from base64 import b64encode
from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack, asynccontextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import IO, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, SecretStr, model_validator

from agents.models import LogQuery
from agents.ports import ListedApplication, LogFile, LogListing, LogSource, UpstreamError
from agents.redaction.masking import redact
from connectors.common.http import BaseUrl, Headers, HttpClient, reading_reply, segment
from connectors.common.network import Network
from connectors.common.settings import Section

_SERVICE = "The Spark History Server"
_HOST = "spark_history"
_MOST_APPLICATIONS = 10_000
_MOST_FILES = 2_000
_LOOK_BACK = timedelta(days=35)


class SparkHistorySettings(Section):
    type: Literal["spark_history"]
    url: BaseUrl
    user: str | None = None
    password: SecretStr | None = None
    token: SecretStr | None = None
    most_megabytes: float = Field(default=1024, gt=0, allow_inf_nan=False)
    """For one application's download, which is compressed."""

    @model_validator(mode="after")
    def _has_one_way_in(self) -> Self:
        if (self.user is None) != (self.password is None) or (self.user and self.token):
            raise ValueError("give `user` with `password`, or `token`, or neither")
        return self


class _Attempt(BaseModel):
    model_config = ConfigDict(defer_build=True)

    id: str | None = Field(default=None, alias="attemptId")
    started: int = Field(alias="startTimeEpoch")


class _Application(BaseModel):
    model_config = ConfigDict(defer_build=True)

    id: str
    name: str
    attempts: list[_Attempt] = Field(min_length=1)


class SparkHistorySource(LogSource):
    """It serves no host: the comparer reads it."""

    name = "spark_history"
    settings_model = SparkHistorySettings

    def __init__(self, settings: SparkHistorySettings, network: Network) -> None:
        self._settings = settings
        self._http = HttpClient(_SERVICE, f"{settings.url}/api/v1/applications", network, self._sign_in)

    @asynccontextmanager
    async def open(self, query: LogQuery) -> AsyncIterator[LogListing]:
        yield LogListing(())

    @asynccontextmanager
    async def applications(self, until: float) -> AsyncIterator[Sequence[ListedApplication]]:
        end = datetime.fromtimestamp(until, UTC)
        dates = {"minDate": end - _LOOK_BACK, "maxDate": end}
        params = {name: f"{date:%Y-%m-%dT%H:%M:%S}.000GMT" for name, date in dates.items()}
        yield await self._list({**params, "limit": _MOST_APPLICATIONS})

    async def check(self) -> str:
        newest = await self._list({"limit": 1})
        return f"Its newest application is {newest[0].name}." if newest else "It lists no application yet."

    async def close(self) -> None:
        await self._http.close()

    async def _sign_in(self) -> Headers:
        settings = self._settings
        if settings.password:
            pair = f"{settings.user}:{settings.password.get_secret_value()}"
            return {"Authorization": f"Basic {b64encode(pair.encode()).decode()}"}
        return {"Authorization": f"Bearer {settings.token.get_secret_value().strip()}"} if settings.token else {}

    async def _list(self, params: dict[str, str | int]) -> list[ListedApplication]:
        reply = await self._http.request("GET", "", params=params)
        with reading_reply(_SERVICE):
            if not isinstance(rows := reply.json(), list):
                raise TypeError
            return [self._listed(_Application.model_validate(row)) for row in rows]

    def _listed(self, application: _Application) -> ListedApplication:
        attempt = max(application.attempts, key=lambda each: each.started)
        parts = [application.id, *filter(None, [attempt.id]), "logs"]
        name = redact(application.name[:2000])[:200]
        return ListedApplication(application.id, name, attempt.started / 1000, partial(self._event_log, parts))

    @asynccontextmanager
    async def _event_log(self, parts: Sequence[str]) -> AsyncIterator[Sequence[LogFile]]:
        path, most = "".join(f"/{segment(part)}" for part in parts), self._settings.most_megabytes
        with ExitStack() as opened:
            download = opened.enter_context(tempfile.TemporaryFile())
            reply = await self._http.request("GET", path, most_bytes=round(most * (1 << 20)), into=download)
            if reply.is_cut:
                raise UpstreamError("rejected", f"The event log is over {most:g} MB; raise `most_megabytes`.")
            try:
                archive = opened.enter_context(zipfile.ZipFile(download))
                members = [
                    (each, opened.enter_context(archive.open(each))) for each in archive.infolist()[:_MOST_FILES]
                ]
            except (zipfile.BadZipFile, RuntimeError):
                raise UpstreamError("garbled", f"{_SERVICE} sent an event log that is not a whole zip file.") from None
            yield [LogFile(_HOST, each.filename, each.file_size, partial(_read, member)) for each, member in members]


async def _read(member: IO[bytes], offset: int, length: int) -> bytes:
    try:
        await asyncio.to_thread(member.seek, offset)
        return await asyncio.to_thread(member.read, length)
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise UpstreamError("garbled", f"{_SERVICE} sent a damaged zip file.") from None
