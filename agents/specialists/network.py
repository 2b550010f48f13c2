"""Where time is lost: between a caller's span and the callee's, or inside a service."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from agents.common.wording import counted
from agents.models import Anomaly, Span, SpecialistFinding
from agents.specialists.shifts import DEVIATIONS, Shift, Tally, centre_and_spread, find_shift, moment
from agents.specialists.trees import Trees
from agents.specialists.wording import duration, strongest

_FEWEST_NORMAL = 3
_LEAST_DELAY_MS = 10
_BARS = (1, 4, 16)
_MOST_SLOW_ENDS = 4
_FELT_MS = 100
"""A delay this long counts half as much as an endless one."""
_INSIDE = 0.7
"""Slowness inside a service says where, and not why."""

Place = tuple[str, str]
"""A caller and a callee, or a service and an operation."""


class Timing(NamedTuple):
    time: float
    trace_id: str
    place: Place
    ms: float


class _Judged(NamedTuple):
    timing: Timing
    usual_ms: float
    excess: float
    """As a multiple of the longest that is normal."""


@dataclass(frozen=True)
class _Slowdown:
    shift: Shift
    slow: list[_Judged]

    @property
    def ms(self) -> float:
        return median(each.timing.ms for each in self.slow)

    @property
    def usual_ms(self) -> float:
        return median(each.usual_ms for each in self.slow)

    @property
    def strength(self) -> float:
        lost = max(0.0, self.ms - self.usual_ms)
        return self.shift.strength * lost / (lost + _FELT_MS)


def examine_network(spans: Sequence[Span], healthy_spans: Sequence[Span], anchor: float) -> SpecialistFinding:
    trees, healthy = Trees(spans), Trees(healthy_spans)
    transits = list(transit_times(trees))
    anomalies = [
        *_slow_links(*_judged(list(transit_times(healthy)), transits), anchor),
        *_slow_insides(*_judged(list(own_times(healthy)), list(own_times(trees))), anchor),
    ]
    examined = f"{counted(len(transits), 'call')} between services" if spans else ""
    return SpecialistFinding(specialist="network", examined=examined, anomalies=strongest(anomalies))


def transit_times(trees: Trees) -> Iterator[Timing]:
    """A difference of two durations, so the hosts' clocks need not agree."""
    for span in trees.spans:
        if (callee := trees.callee(span)) and span.duration_ms >= callee.duration_ms:
            yield Timing(
                span.start, span.trace_id, (span.service, callee.service), span.duration_ms - callee.duration_ms
            )


def own_times(trees: Trees) -> Iterator[Timing]:
    for span in trees.spans:
        if not trees.callee(span):
            yield Timing(span.start, span.trace_id, (span.service, span.operation), trees.own_ms(span))


def _judged(healthy: list[Timing], timings: list[Timing]) -> tuple[list[_Judged], list[_Judged]]:
    """Each against its own place's normal. Where the baseline lacks a place, its earliest timings stand in."""
    normal, seen = _by_place(healthy), _by_place(timings)
    limits = {}
    for place in normal.keys() | seen.keys():
        usual = sorted(normal[place] or seen[place][: max(_FEWEST_NORMAL, len(seen[place]) // 4)])
        centre, spread = centre_and_spread(usual)
        tail = usual[(len(usual) - 1) * 9 // 10]
        limits[place] = centre, max(centre + DEVIATIONS * spread, 2 * tail, centre + _LEAST_DELAY_MS)

    def judge(timing: Timing) -> _Judged:
        centre, limit = limits[timing.place]
        return _Judged(timing, centre, timing.ms / limit)

    return list(map(judge, healthy)), list(map(judge, timings))


def _by_place(timings: list[Timing]) -> defaultdict[Place, list[float]]:
    grouped = defaultdict(list)
    for timing in timings:
        grouped[timing.place].append(timing.ms)
    return grouped


def _tallies(calls: list[_Judged]) -> dict[int, Tally]:
    return {bar: Tally(sum(each.excess > bar for each in calls), len(calls)) for bar in _BARS}


def _slowdown(population: dict[int, Tally], calls: list[_Judged], anchor: float) -> _Slowdown | None:
    """Several bars are tried, so that everyday hiccups do not hide a delay that dwarfs them.

    `population` counts these calls and all that they are compared with.
    """
    found = []
    for bar in _BARS:
        events = [(each.timing.time, each.excess > bar) for each in calls]
        if not (hits := sum(is_slow for _, is_slow in events)):
            break
        if shift := find_shift(Tally(population[bar].hits - hits, population[bar].total - len(events)), events, anchor):
            slow = [each for each in calls if each.excess > bar and shift.onset <= each.timing.time <= shift.end]
            # One pause holds up every call that is under way, so a fault must outlast the calls that it delays.
            is_lasting = 1000 * (shift.end - shift.onset) > median(each.timing.ms for each in slow)
            if is_lasting and len({each.timing.trace_id for each in slow}) > 1:
                found.append(_Slowdown(shift, slow))
    return max(found, key=lambda slowdown: slowdown.strength, default=None)


def _slow_links(healthy: list[_Judged], calls: list[_Judged], anchor: float) -> Iterator[Anomaly]:
    """A slow link has two ends. The one at fault accounts for the most slow calls, which then count for no other.

    Each call is measured against its own link, so all the others show how rare a slow call is.
    """
    for _ in range(_MOST_SLOW_ENDS):
        population = _tallies([*healthy, *calls])
        found = [
            (service, direction, slowdown)
            for (service, direction), own in _by_end(calls).items()
            if (slowdown := _slowdown(population, own, anchor))
            # Of two ends that nothing tells apart, the callee is blamed.
            and (direction == "to" or len(_peers(service, slowdown)) > 1)
        ]
        if not found:
            return
        service, direction, slowdown = max(
            found, key=lambda each: each[2].strength * each[2].shift.hits * each[2].shift.share
        )
        yield _slow_link(service, direction, slowdown)
        calls = [each for each in calls if service not in each.timing.place]


def _by_end(calls: list[_Judged]) -> defaultdict[tuple[str, str], list[_Judged]]:
    """A delay may be in one direction only."""
    grouped = defaultdict(list)
    for call in calls:
        caller, callee = call.timing.place
        for end in ((callee, "to"), (caller, "from"), (callee, "to or from"), (caller, "to or from")):
            grouped[end].append(call)
    return grouped


def _peers(service: str, slowdown: _Slowdown) -> Counter[str]:
    return Counter(name for each in slowdown.slow for name in each.timing.place if name != service)


def _slow_link(service: str, direction: str, slowdown: _Slowdown) -> Anomaly:
    shift, peers = slowdown.shift, _peers(service, slowdown)
    others = f" and {counted(len(peers) - 1, 'other')}" if len(peers) > 1 else ""
    return Anomaly(
        kind="slow_link",
        entity=service,
        strength=slowdown.strength,
        summary=f"{shift.hits:,} of {counted(shift.total, 'call')} {direction} {service} spent about "
        f"{duration(slowdown.ms)} between caller and callee, against a normal {duration(slowdown.usual_ms)}. "
        f"At the other end: {peers.most_common(1)[0][0]}{others}.",
        onset=moment(shift.onset),
    )


def _slow_insides(healthy: list[_Judged], spans: list[_Judged], anchor: float) -> Iterator[Anomaly]:
    grouped: defaultdict[Place, tuple[list[_Judged], list[_Judged]]] = defaultdict(lambda: ([], []))
    for period, judged in enumerate((healthy, spans)):
        for each in judged:
            grouped[each.timing.place][period].append(each)
    for (service, operation), (before, during) in grouped.items():
        if slowdown := _slowdown(_tallies([*before, *during]), during, anchor):
            shift = slowdown.shift
            yield Anomaly(
                kind="slow_inside",
                entity=service,
                strength=_INSIDE * slowdown.strength,
                summary=f"{shift.hits:,} of {counted(shift.total, 'span')} of {operation} spent about "
                f"{duration(slowdown.ms)} inside {service} itself, against a normal {duration(slowdown.usual_ms)}.",
                onset=moment(shift.onset),
            )
