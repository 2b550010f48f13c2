"""Chooses which records to fetch: all of the window if they fit, or else the most telling."""

import asyncio
from abc import abstractmethod
from base64 import b64encode
from collections import Counter
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import UTC, datetime
from typing import Self

from pydantic import Field, SecretStr, model_validator

from agents.models import LogQuery
from agents.ports import LogListing, LogSource, UpstreamError
from connectors.common import host_globs
from connectors.common.http import BaseUrl, Headers, HttpClient
from connectors.common.network import Network
from connectors.common.settings import Section
from connectors.logs.aggregators.search import Page, Search
from connectors.logs.records import Record, files_of


class AggregatorSettings(Section):
    url: BaseUrl
    user: str | None = None
    password: SecretStr | None = None
    hosts: tuple[str, ...] = Field(default=("*",), min_length=1)
    most_records: int = Field(default=5_000, ge=1, le=9_999)
    """For one host. Elasticsearch gives 10,000 at most, and one more is asked for to see whether that was all."""
    baseline_records: int = Field(default=1_000, ge=0, le=9_999)
    searches_at_once: int = Field(default=3, ge=1)
    """The default is the quota of Splunk's `user` role."""

    @model_validator(mode="after")
    def _user_has_password(self) -> Self:
        if (self.user is None) != (self.password is None):
            raise ValueError("`user` and `password` go together")
        return self


class Aggregator(LogSource):
    is_aggregator = True

    def __init__(self, service: str, settings: AggregatorSettings, network: Network, authorization: str) -> None:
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

        self._http = HttpClient(service, settings.url, network, sign_in)
        self._limits = settings
        self._timeout_seconds = network.settings.timeout_seconds
        self._slots = asyncio.Semaphore(settings.searches_at_once)

    @abstractmethod
    async def _fetch(self, search: Search) -> Page: ...

    @abstractmethod
    def _describe(self, search: Search) -> str:
        """The search in the vendor's terms, for people."""

    def serves(self, host: str) -> bool:
        return host_globs.admits(self._limits.hosts, host)

    async def known_hosts(self) -> Sequence[str]:
        return [host.lower() for host in self._limits.hosts if host_globs.is_well_formed(host)]

    @asynccontextmanager
    async def open(self, query: LogQuery) -> AsyncIterator[LogListing]:
        if not self.serves(query.target.name):
            raise UpstreamError("rejected", f"That host is not among the `hosts` of the {self.name} source.")
        search = Search.of(query.target, query.window, query.words, self._limits.most_records)
        window, baseline = await self._search(search), Page()
        if window.has_more:
            window = await self._most_telling(search, window)
        if window.records:
            baseline = await self._baseline(query)
        files = files_of(query.target.name, sorted([*baseline.records, *window.records], key=lambda each: each.path))
        yield LogListing(files, self._describe(search), "; ".join(dict.fromkeys([*window.gaps, *baseline.gaps])))

    async def close(self) -> None:
        await self._http.close()

    async def _search(self, search: Search) -> Page:
        async with self._slots:
            return await self._fetch(search)

    async def _most_telling(self, search: Search, newest: Page) -> Page:
        if search.start and search.before:
            focus, place = (search.start + (search.before - search.start) / 2).replace(microsecond=0), "middle"
        else:
            focus, place = search.before or datetime.now(UTC), "end"
        errors, others = await asyncio.gather(
            self._around(focus, replace(search, only_errors=True), Page()), self._around(focus, search, newest)
        )
        kept = _errors_first(_nearest(focus, errors.records), _nearest(focus, others.records), search.limit)
        cut = f"too many records: kept {len(kept):,}, error-like ones first and then those nearest the window's {place}"
        return Page(kept, gaps=[cut, *errors.gaps, *others.gaps])

    async def _around(self, focus: datetime, search: Search, in_hand: Page) -> Page:
        """Search outwards in both directions. What is in hand stands in for a side that fails."""

        async def side(half: Search, fallback: list[Record]) -> Page:
            if half.start and half.before and half.start >= half.before:
                return Page()
            try:
                return await self._search(half)
            except UpstreamError as error:
                return Page(fallback, gaps=[f"a narrower search failed: {str(error).rstrip('.')}"])

        earlier, later = await asyncio.gather(
            side(replace(search, before=focus), [record for record in in_hand.records if record.time < focus]),
            side(
                replace(search, start=focus, keeps_oldest=True),
                [record for record in in_hand.records if record.time >= focus],
            ),
        )
        return Page([*earlier.records, *later.records], gaps=[*earlier.gaps, *later.gaps])

    async def _baseline(self, query: LogQuery) -> Page:
        """Half errors, since it matters most which of those are usual, and half of any kind."""
        limit = self._limits.baseline_records // 2
        if query.baseline is None or not limit:
            return Page()
        # Its end is the window's start, and a record at that instant belongs to the window.
        search = replace(Search.of(query.target, query.baseline, query.words, limit), before=query.baseline.end)
        sample: Counter[Record] = Counter()
        gaps: list[str] = []
        try:
            # In turn and under one timeout, so that a slow baseline cannot open the breaker for other hosts.
            async with asyncio.timeout(self._timeout_seconds):
                for part in (replace(search, only_errors=True), search):
                    page = await self._search(part)
                    sample |= Counter(page.records)
                    gaps += page.gaps
        except TimeoutError:
            gaps.append("the search took too long")
        except UpstreamError as error:
            gaps.append(str(error).rstrip("."))
        return Page(list(sample.elements()), gaps=[f"baseline: {gap}" for gap in gaps])


def _nearest(focus: datetime, records: Iterable[Record]) -> list[Record]:
    return sorted(records, key=lambda record: abs(record.time - focus))


def _errors_first(errors: Sequence[Record], everything: Iterable[Record], limit: int) -> list[Record]:
    """Errors keep their place among the rest where they can, as the lines of a trace often share one time."""
    unplaced, room = Counter(errors[:limit]), max(limit - len(errors), 0)
    kept = []
    for record in everything:
        if unplaced[record]:
            unplaced[record] -= 1
            kept.append(record)
        elif room:
            room -= 1
            kept.append(record)
    return [*kept, *unplaced.elements()]
