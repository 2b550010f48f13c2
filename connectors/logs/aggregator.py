"""What Splunk and Elasticsearch have in common: a store of many hosts' records, searched by word."""

import asyncio
import re
from abc import abstractmethod
from base64 import b64encode
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from datetime import timedelta
from typing import Self

from pydantic import Field, SecretStr, model_validator

from agents.common.host_names import short_name
from agents.models import LogQuery, Target
from agents.ports import LogListing, LogSource, UpstreamError
from connectors.common import host_globs
from connectors.common.http import BaseUrl, Headers, HttpClient
from connectors.common.network import Network
from connectors.common.settings import Section
from connectors.logs.search import MOST_RECORDS, Page, Search
from connectors.logs.selection import BASELINE_RECORDS, telling_records

ERROR_WORDS = (
    "error", "fatal", "severe", "critical", "panic", "exception", "traceback", "caused", "failed", "failure", "killed",
    "denied", "refused", "cannot", "unable", "timeout", "exceeded", "deadlock", "ora",
)  # fmt: skip
_REACH = timedelta(days=3650)


class AggregatorSettings(Section):
    url: BaseUrl
    user: str | None = None
    password: SecretStr | None = None
    hosts: tuple[str, ...] = Field(default=("*",), min_length=1)
    most_records: int = Field(default=MOST_RECORDS, ge=1, le=9_999)
    """For one host. Elasticsearch gives 10,000 at most, and one more is asked for to see whether that was all."""
    baseline_records: int = Field(default=BASELINE_RECORDS, ge=0, le=9_999)
    searches_at_once: int = Field(default=3, ge=1)
    """The default is the quota of Splunk's `user` role."""

    @model_validator(mode="after")
    def _user_has_password(self) -> Self:
        if (self.user is None) != (self.password is None):
            raise ValueError("`user` and `password` go together")
        return self


class Aggregator(LogSource):
    is_aggregator = True

    def __init__(
        self, service: str, settings: AggregatorSettings, network: Network, authorization: str, pin: str = ""
    ) -> None:
        """`authorization` is the header's value, and is empty unless the vendor's own kind of token is set."""
        if authorization and settings.user:
            raise ValueError("it has two kinds of credentials; keep one")
        if not authorization.isprintable():
            raise ValueError("its token or key holds a line break or another control character")
        if settings.user and settings.password:
            pair = f"{settings.user}:{settings.password.get_secret_value()}"
            authorization = f"Basic {b64encode(pair.encode()).decode()}"

        async def sign_in() -> Headers:
            return {"Authorization": authorization} if authorization else {}

        self._http = HttpClient(service, settings.url, network, sign_in, pin)
        self._limits = settings
        self._timeout_seconds = network.settings.timeout_seconds
        self._slots = asyncio.Semaphore(settings.searches_at_once)

    @abstractmethod
    async def _fetch(self, hosts: Sequence[str], search: Search) -> Page: ...

    @abstractmethod
    def _describe(self, hosts: Sequence[str], search: Search) -> str:
        """The search in the vendor's terms, for people."""

    def serves(self, host: str) -> bool:
        return host_globs.admits(self._limits.hosts, host)

    async def known_hosts(self) -> Sequence[str]:
        return [host.lower() for host in self._limits.hosts if host_globs.is_well_formed(host)]

    @asynccontextmanager
    async def open(self, query: LogQuery) -> AsyncIterator[LogListing]:
        if not self.serves(query.target.name):
            raise UpstreamError("rejected", f"That host is not among the `hosts` of the {self.name} source.")
        hosts, search = names_of(query.target), Search.of(query, self._limits.most_records, _REACH)

        async def fetch(search: Search) -> Page:
            async with self._slots:
                return await self._fetch(hosts, search)

        yield await telling_records(query, search, fetch, self._describe(hosts, search), self._limits.baseline_records)

    async def close(self) -> None:
        await self._http.close()


def names_of(target: Target) -> list[str]:
    """Each well formed, but that `edge.*` stands for any domain: shippers differ on that, and some send the address."""
    name = target.name.lower()
    names = dict.fromkeys(filter(host_globs.is_well_formed, (name, short_name(name), target.address.lower())))
    is_bare = "." not in name and not name.isdigit() and not host_globs.is_address(name)
    return [*names, f"{name}.*"] if is_bare else [*names]


def fragments_of(search: Search) -> list[str]:
    """Letters, digits and underscores. A record must hold each, if only as part of a word."""
    return list(dict.fromkeys(re.findall(r"\w{3,64}", " ".join(search.words), re.ASCII)))[:8]
