"""Runs the templates as range queries, and gives one series for each entity and metric."""

import asyncio
import logging
import math
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from agents.common.events import log_event
from agents.models import Series, SignalQuery
from agents.ports import SignalSource, UpstreamError
from connectors.common.http import reading_reply
from connectors.common.network import Network
from connectors.telemetry.prometheus.names import Anything, Entity, entities_of, own_name, owners
from connectors.telemetry.prometheus.settings import PrometheusSettings
from connectors.telemetry.prometheus.templates import filled, needs_names
from connectors.telemetry.signal_servers import LARGEST_REPLY_BYTES, elapsed_part, quotable

_SERVICE = "Prometheus"
_MOST_POINTS = 720

Points = dict[float, float]


class _Range(NamedTuple):
    start: int
    end: int
    step: int


class PrometheusSource(SignalSource):
    name = "prometheus"
    settings_model = PrometheusSettings

    def __init__(self, settings: PrometheusSettings, network: Network) -> None:
        if not settings.templates:
            raise ValueError("`queries` turns every default off and adds none")
        self._settings = settings
        self._http = settings.client(_SERVICE, network)
        self._timeout_seconds = network.settings.timeout_seconds

    async def series(self, query: SignalQuery) -> Sequence[Series]:
        start, end = map(math.floor, elapsed_part(query.window))
        if start > end:
            return ()
        times = _Range(start, end, max(self._settings.step_seconds, math.ceil((end - start) / _MOST_POINTS)))
        entities, failures = entities_of(query.entities), []

        async def read(metric: str) -> list[Series]:
            found: dict[str, Points] = {}
            try:
                await self._gather(metric, entities, times, found)
            except UpstreamError as error:
                failures.append(error)
            return self._bounded(metric, found, entities)

        series = [each for some in await asyncio.gather(*map(read, self._settings.templates)) for each in some]
        if failures and not series:
            raise failures[0]
        for failure in failures:
            self._note(str(failure))
        return series

    async def check(self) -> str:
        """Runs every template for an instant, so that a mistake in one is found before an incident."""
        now, counts = _Range(int(time.time()), int(time.time()), 1), Counter[str]()
        for metric, templates in self._settings.templates.items():
            for template in templates:
                # The line ends before the bracket does, in case the template ends in a comment.
                found = await self._run(metric, f"count({template}\n)", [Anything("")], now)
                counts[metric] += round(sum(count for _, points in found for count in points.values()))
        if not counts.total():
            raise UpstreamError("rejected", "No query finds any series; check `queries`, `tenant` and the exporters.")
        return f"Series now: {', '.join(f'{count:,} of {metric}' for metric, count in counts.items())}."

    async def close(self) -> None:
        await self._http.close()

    async def _gather(self, metric: str, entities: list[Entity], times: _Range, found: dict[str, Points]) -> None:
        """An entity belongs to the first template that knows it, so a host is not mistaken for its exporter."""
        naming, lacking = self._settings.entity_labels, entities
        for template in self._settings.templates[metric]:
            if needs_names(template) and not lacking:
                continue
            fresh: defaultdict[str, Points] = defaultdict(dict)
            for labels, points in await self._run(metric, template, lacking, times):
                named = owners(labels, naming, entities)
                lacking = [entity for entity in lacking if entity not in named]
                _keep_highest(fresh[named[0].name if named else own_name(labels, naming)], points)
            if fresh.pop("", None):
                self._note(f"Series of `{metric}` that have none of the `entity_labels` are left out.")
            found |= {name: points for name, points in fresh.items() if name not in found}

    async def _run(
        self, metric: str, template: str, entities: Sequence[Entity], times: _Range
    ) -> list[tuple[dict[str, str], Points]]:
        form = {name: str(value) for name, value in times._asdict().items()} | {
            "query": filled(template, entities, self._settings.rate_range),
            "timeout": f"{self._timeout_seconds:g}",
        }
        tenant = {"X-Scope-OrgID": self._settings.tenant} if self._settings.tenant else None
        reply = await self._http.request(
            "POST", "/api/v1/query_range", data=form, headers=tenant, accept=(400, 422), most_bytes=LARGEST_REPLY_BYTES
        )
        if reply.is_cut:
            raise UpstreamError("rejected", f"The query for `{metric}` gives too many series; narrow or aggregate it.")
        with reading_reply(_SERVICE):
            body = reply.json()
            if body["status"] != "success":
                said = quotable(body["error"])
                raise UpstreamError("rejected", f"Prometheus refused the query for `{metric}`: {said}.")
            for warning in (body.get("warnings") or [])[:2]:
                self._note(f"Prometheus warned about `{metric}`: {quotable(warning)}.")
            results = [(each["metric"], _finite(each.get("values", ()))) for each in body["data"]["result"] or ()]
            return [({key: str(text) for key, text in labels.items()}, points) for labels, points in results if points]

    def _bounded(self, metric: str, found: dict[str, Points], entities: Sequence[Entity]) -> list[Series]:
        asked, most = {entity.name for entity in entities}, self._settings.most_series
        names = sorted(found, key=lambda name: (name not in asked, -max(found[name].values()), name))
        if len(names) > most:
            self._note(f"`{metric}` has {len(names):,} series; kept {most:,}: those asked for, then the highest.")
        return [Series(name, metric, *zip(*sorted(found[name].items()), strict=True)) for name in names[:most]]

    def _note(self, reason: str) -> None:
        log_event("signals_incomplete", logging.WARNING, source=self.name, reason=reason)


def _finite(values: Sequence[tuple[float, str]]) -> Points:
    """NaN and the infinities become gaps."""
    points = ((float(at), float(value)) for at, value in values)
    return {at: value for at, value in points if math.isfinite(at) and math.isfinite(value)}


def _keep_highest(kept: Points, points: Points) -> None:
    """Of a service's replicas or a host's disks, the one in trouble shows, where a mean would hide it."""
    for at, value in points.items():
        kept[at] = max(value, kept.get(at, value))
