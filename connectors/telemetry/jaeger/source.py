"""Samples whole traces from all over a window. Jaeger answers a search with its newest, so the window is sliced."""

import asyncio
import json
import logging
import math
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from http import HTTPStatus
from itertools import pairwise, zip_longest
from typing import Literal

from pydantic import Field
from pydantic.alias_generators import to_camel

from agents.common.events import log_event
from agents.common.wording import counted
from agents.models import SignalQuery, Span, Window
from agents.ports import SignalSource, UpstreamError
from connectors.common.http import reading_reply
from connectors.common.network import Network
from connectors.telemetry.jaeger.spans import traces_of
from connectors.telemetry.signal_servers import LARGEST_REPLY_BYTES, SignalServerSettings, elapsed_part, quotable

_SERVICE = "Jaeger"
_MOST_SERVICES = 6
_MOST_SEARCHES = 24
_MOST_SPANS = 50_000
_ARRIVAL_SECONDS = 15
"""Tracers send in batches, and a trace that is still arriving looks like a request that stopped early."""

Trace = list[Span]


class JaegerSettings(SignalServerSettings):
    type: Literal["jaeger"]
    most_traces: int = Field(default=240, ge=1, le=5000)
    """For one window."""
    searches_at_once: int = Field(default=4, ge=1)


class JaegerSource(SignalSource):
    name = "jaeger"
    settings_model = JaegerSettings

    def __init__(self, settings: JaegerSettings, network: Network) -> None:
        self._most_traces = settings.most_traces
        self._http = settings.client(_SERVICE, network)
        self._slots = asyncio.Semaphore(settings.searches_at_once)
        self._timeout_seconds = network.settings.timeout_seconds

    async def spans(self, query: SignalQuery) -> Sequence[Span]:
        start, end = elapsed_part(query.window, _ARRIVAL_SECONDS)
        if start >= end or not query.entities or not (services := await self._services_among(query.entities)):
            return ()
        slices = _slices(start, end, max(1, min(_MOST_SEARCHES, self._most_traces) // len(services)))
        limit = math.ceil(self._most_traces / (len(slices) * len(services)))
        searches = [_search_for(service, *edges, limit) for edges in slices for service in services]
        return self._in_turns(await self._search_all(searches))

    async def check(self) -> str:
        if not (services := await self._services()):
            raise UpstreamError("rejected", "Jaeger knows no service; check `url`, and that traces reach it.")
        traces = await self._traces(_search_for(services[0], *elapsed_part(Window()), limit=1))
        found = f"a trace of {counted(len(traces[0]), 'span')}" if traces else "no trace"
        return f"It knows {counted(len(services), 'service')}; {quotable(services[0])} has {found} in the last hour."

    async def close(self) -> None:
        await self._http.close()

    async def _services(self) -> list[str]:
        reply = await self._http.request("GET", "/api/v3/services", most_bytes=LARGEST_REPLY_BYTES)
        with reading_reply(_SERVICE):
            return [name for name in reply.json().get("services") or () if isinstance(name, str)]

    async def _services_among(self, entities: Sequence[str]) -> list[str]:
        """In Jaeger's own spelling, so no text from a ticket is ever sent."""
        known = await self._services()
        wanted = dict.fromkeys(entity.lower() for entity in entities)
        services = [service for entity in wanted for service in known if service.lower() == entity]
        if len(services) > _MOST_SERVICES:
            self._note(f"{len(services)} services were named; searched the first {_MOST_SERVICES}.")
        return services[:_MOST_SERVICES]

    async def _search_all(self, searches: Sequence[Mapping[str, str]]) -> list[list[Trace]]:
        """Under one timeout, and what came in time is kept."""
        pages: dict[int, list[Trace]] = {}
        failures: list[UpstreamError] = []

        async def search(number: int) -> None:
            try:
                async with self._slots:
                    pages[number] = await self._traces(searches[number])
            except UpstreamError as error:
                failures.append(error)

        try:
            async with asyncio.timeout(self._timeout_seconds):
                await asyncio.gather(*map(search, range(len(searches))))
        except TimeoutError:
            failures.append(UpstreamError("timeout", f"Jaeger did not answer in {self._timeout_seconds:g} s."))
        if failures and not any(pages.values()):
            raise failures[0]
        if failures:
            self._note(f"{len(searches) - len(pages)} of {len(searches)} searches failed. {failures[0]}")
        return [pages[number] for number in sorted(pages)]

    async def _traces(self, search: Mapping[str, str]) -> list[Trace]:
        reply = await self._http.request(
            "GET", "/api/v3/traces", params=search, accept=(404,), most_bytes=LARGEST_REPLY_BYTES
        )
        if reply.status == HTTPStatus.NOT_FOUND:  # It is how Jaeger says that there are none.
            return []
        if reply.is_cut:
            raise UpstreamError("rejected", "Jaeger sent more than ARIA reads in one reply.")
        with reading_reply(_SERVICE):
            # Jaeger 1 streams, an object to a line, and a failure can come last.
            chunks = [json.loads(line) for line in reply.body.splitlines() if line.strip()]
            if errors := [chunk["error"]["message"] for chunk in chunks if "error" in chunk]:
                raise UpstreamError("rejected", f"Jaeger said: {quotable(errors[0])}.")
            return traces_of(each for chunk in chunks for each in chunk["result"].get("resourceSpans") or ())

    def _in_turns(self, pages: list[list[Trace]]) -> list[Span]:
        """One trace from each search, and round again, so that a limit thins the whole window evenly."""
        traces = {trace[0].trace_id: trace for turn in zip_longest(*pages) for trace in turn if trace}
        kept: list[Span] = []
        left_out = 0
        for trace in list(traces.values())[: self._most_traces]:
            if len(kept) + len(trace) <= _MOST_SPANS:
                kept += trace
            else:
                left_out += 1
        if left_out:
            self._note(f"Left out {left_out:,} of the traces, to keep within {_MOST_SPANS:,} spans.")
        return kept

    def _note(self, reason: str) -> None:
        log_event("signals_incomplete", logging.WARNING, source=self.name, reason=reason)


def _slices(start: float, end: float, count: int) -> list[tuple[float, float]]:
    """They come interleaved, so that the first few to be answered already span the window."""
    slices = list(pairwise(start + (end - start) * number / count for number in range(count + 1)))
    return [each for offset in (3, 1, 2, 0) for each in slices[offset::4]]


def _search_for(service: str, start: float, end: float, limit: int) -> dict[str, str]:
    """Under the names that each version knows: they have changed twice, and others are ignored."""
    since, until = (f"{datetime.fromtimestamp(edge, UTC):%Y-%m-%dT%H:%M:%S.%f}Z" for edge in (start, end))
    search = {"service_name": service, "start_time_min": since, "start_time_max": until, "search_depth": str(limit)}
    search |= {to_camel(name): value for name, value in search.items()} | {"num_traces": str(limit)}
    return {f"query.{name}": value for name, value in search.items()}
