"""One entity's metrics and traces in a few lines, for a model that asks."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import median

from agents.common.wording import counted
from agents.models import Series, Span
from agents.specialists.network import Place, Timing, transit_times
from agents.specialists.shifts import moment
from agents.specialists.trees import Trees
from agents.specialists.wording import duration

_MOST_POINTS = 30
_MOST_LINES = 12


def series_summary(series: Series, healthy: Sequence[float]) -> str:
    """Of each few readings it gives the highest, so that a spike is not lost."""
    points, stride = list(zip(series.times, series.values, strict=True)), math.ceil(len(series.times) / _MOST_POINTS)
    shown = (max(points[at : at + stride], key=lambda point: point[1]) for at in range(0, len(points), stride))
    readings = ", ".join(f"{moment(time):%H:%M:%S} {value:.4g}" for time, value in shown)
    usual = f" Baseline median {median(healthy):.4g}." if healthy else ""
    return f"{series.metric} on {series.entity}: {readings}.{usual}"


def trace_summary(service: str, spans: Sequence[Span], healthy_spans: Sequence[Span]) -> list[str]:
    """Its links and its operations, the slowest first, each beside its baseline."""
    trees, healthy = Trees(spans), Trees(healthy_spans)
    links, usual_links = (
        _grouped(each for each in transit_times(some) if service in each.place) for some in (trees, healthy)
    )
    lines = [
        f"{caller} to {callee}, time between the two spans: {_compared(times, usual_links.get((caller, callee)))}"
        for (caller, callee), times in list(links.items())[:_MOST_LINES]
    ]
    work, usual_work = (_grouped(_durations(service, some)) for some in (trees, healthy))
    for place in list(work | usual_work)[:_MOST_LINES]:
        errors = sum(span.is_error for span in trees.spans if (span.service, span.operation) == place)
        lines.append(f"{place[1]}, duration: {_compared(work.get(place), usual_work.get(place))}; {errors} failed")
    return lines


def _durations(service: str, trees: Trees) -> list[Timing]:
    own = (span for span in trees.spans if span.service == service)
    return [Timing(span.start, span.trace_id, (service, span.operation), span.duration_ms) for span in own]


def _grouped(timings: Iterable[Timing]) -> dict[Place, list[float]]:
    grouped = defaultdict(list)
    for timing in timings:
        grouped[timing.place].append(timing.ms)
    return dict(sorted(grouped.items(), key=lambda item: -median(item[1])))


def _compared(times: list[float] | None, usual: list[float] | None) -> str:
    def told(some: list[float] | None) -> str:
        if not some:
            return "none"
        return f"{counted(len(some), 'call')}, median {duration(median(some))}, longest {duration(max(some))}"

    return f"{told(times)} (baseline: {told(usual)})"
