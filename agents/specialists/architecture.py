"""Who depends on whom, and where requests stopped following the path that healthy ones take."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from agents.common.wording import counted
from agents.extractor.patterns import Statement
from agents.models import Anomaly, Span, SpecialistFinding
from agents.redaction.masking import redact
from agents.signatures.alarm import ALARM_WORD
from agents.specialists.paths import ERROR, RETURN, Path, PathStep, logged_steps, paths_in
from agents.specialists.shifts import Shift, Tally, find_shift, moment
from agents.specialists.trees import Trees, end_of
from agents.specialists.wording import strongest

_DETOUR = 0.6
"""Another branch that does as much work is often just other data."""
_RECOVERY = 0.3
"""Requests that stop failing, or get further than they did, show that the baseline was not all well."""
_NO_ONSET = 0.8
"""What differs from the baseline all through the window may have done so for days."""
_HEARSAY, _CONTRADICTED = 0.7, 0.4
"""For a caller's word that a service is gone: when it has no spans then, and when it is serving others."""
_CREDIBLE = 0.6
"""To explain a departure, another must be at least this strong beside it."""


class _Fork(NamedTuple):
    """A point in an operation, from which a request goes on one way or another."""

    service: str
    operation: str
    track: str
    after: PathStep


class _Passage(NamedTuple):
    path: Path
    next_steps: frozenset[PathStep]


@dataclass(frozen=True)
class _Departure:
    fork: _Fork
    taken: PathStep
    usual: PathStep
    shift: Shift
    spans: list[Span]
    strength: float
    missing_callee: str = ""
    """The service that these requests needed and did not reach."""
    trust: float = 1
    """That the fault is the entity's."""

    @property
    def entity(self) -> str:
        return self.missing_callee or self.fork.service


def examine_architecture(
    spans: Sequence[Span],
    healthy_spans: Sequence[Span],
    statements: Sequence[Statement],
    known_dependencies: Sequence[tuple[str, str]],
    anchor: float,
) -> SpecialistFinding:
    trees, healthy, logged = Trees(spans), Trees(healthy_spans), logged_steps(statements)
    before, during = _passages(paths_in(healthy, logged)), _passages(paths_in(trees, logged))
    departures = [each for fork in during for each in _departures(fork, before[fork], during[fork], anchor)]
    calls = {(caller.service, callee.service) for each in (trees, healthy) for caller, callee in each.crossings()}
    departures = list(_with_missing_callees(departures, trees, statements, calls))
    examined = [
        counted(count, thing)
        for count, thing in (
            (len({span.trace_id for span in spans}), "trace"),
            (sum(len(logged.get(span.span_id, ())) for span in trees.spans), "log line"),
            (len(known_dependencies), "CMDB relation"),
        )
        if count
    ]
    return SpecialistFinding(
        specialist="architecture",
        examined=", ".join(examined),
        anomalies=strongest(_anomalies(departures, trees)),
        dependencies=tuple(sorted({*calls, *known_dependencies})),
    )


def _passages(paths: Iterator[Path]) -> defaultdict[_Fork, list[_Passage]]:
    @cache
    def forks(
        service: str, operation: str, track: str, steps: tuple[PathStep, ...]
    ) -> list[tuple[_Fork, frozenset[PathStep]]]:
        onward = defaultdict(set)
        for step, next_step in pairwise(steps):
            onward[step].add(next_step)
        return [(_Fork(service, operation, track, step), frozenset(ways)) for step, ways in onward.items()]

    passages = defaultdict(list)
    for path in paths:
        for fork, next_steps in forks(path.span.service, path.span.operation, path.track, path.steps):
            passages[fork].append(_Passage(path, next_steps))
    return passages


def _departures(fork: _Fork, healthy: list[_Passage], passages: list[_Passage], anchor: float) -> Iterator[_Departure]:
    if len({passage.next_steps for passage in (*healthy, *passages)}) < 2:
        return
    for taken in sorted({step for passage in passages for step in passage.next_steps}):
        usually = [is_hit for _, is_hit in _by_trace(healthy, taken)]
        shift = find_shift(Tally(sum(usually), len(usually)), _by_trace(passages, taken), anchor)
        if shift is None:
            continue
        outside = [each for each in passages if not shift.onset <= each.path.span.start <= shift.end]
        normal = [each for each in (*healthy, *outside) if taken not in each.next_steps]
        strayed = [
            each.path
            for each in passages
            if taken in each.next_steps and shift.onset <= each.path.span.start <= shift.end
        ]
        if not normal:
            continue
        usual = Counter(step for each in normal for step in sorted(each.next_steps)).most_common(1)[0][0]
        lost = fmean(len(set(each.path.steps)) for each in normal) - fmean(len(set(path.steps)) for path in strayed)
        strength = shift.strength * _gravity(taken, usual, lost) * (1 if outside else _NO_ONSET)
        yield _Departure(fork, taken, usual, shift, [path.span for path in strayed], strength)


def _gravity(taken: PathStep, usual: PathStep, steps_lost: float) -> float:
    """How much it looks like a fault to take this step in place of the usual one."""
    if _is_alarming(usual) and not _is_alarming(taken):
        return _RECOVERY
    if steps_lost >= 0.5 or _is_alarming(taken) or _is_unanswered(taken, usual):
        return 1
    return _RECOVERY if usual == RETURN else _DETOUR


def _is_alarming(step: PathStep) -> bool:
    return step == ERROR or ALARM_WORD.search(step.name.lower()) is not None


def _by_trace(passages: list[_Passage], step: PathStep) -> list[tuple[float, bool]]:
    """A request that passes a fork many times is still one witness."""
    events: dict[str, tuple[float, bool]] = {}
    for passage in passages:
        span = passage.path.span
        time, is_hit = events.get(span.trace_id, (span.start, False))
        events[span.trace_id] = time, is_hit or step in passage.next_steps
    return list(events.values())


def _is_unanswered(taken: PathStep, usual: PathStep) -> bool:
    return bool(usual.callee) and taken == PathStep("call", usual.name)


def _with_missing_callees(
    departures: list[_Departure], trees: Trees, statements: Sequence[Statement], calls: set[tuple[str, str]]
) -> Iterator[_Departure]:
    """A service is not at fault for giving up on a call that left no span, or that its own error says was in vain."""
    blames = {each.span_id: each.blames for each in statements if each.blames}
    blamed: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    starts = defaultdict(list)
    for span in trees.spans:
        starts[span.service].append(span.start)
        blamed[span.trace_id, span.service].update(
            name for name in blames.get(span.span_id, ()) if (span.service, name) in calls
        )
    for departure in departures:
        votes = Counter(
            name
            for span in departure.spans
            for name in sorted(blamed[span.trace_id, span.service])
            if all(each.service != name for each in trees.descendants(span))
        )
        callee = next((name for name, count in votes.most_common(1) if 2 * count > len(departure.spans)), "")
        if callee := departure.usual.callee if _is_unanswered(departure.taken, departure.usual) else callee:
            is_serving = any(departure.shift.onset < start < departure.shift.end for start in starts[callee])
            departure = replace(departure, missing_callee=callee, trust=_CONTRADICTED if is_serving else _HEARSAY)
        yield departure


def _anomalies(departures: list[_Departure], trees: Trees) -> Iterator[Anomaly]:
    """In a request that strayed in several spans, the one that ended first set the others off."""
    by_trace = defaultdict(list)
    for departure in departures:
        for span in departure.spans:
            by_trace[span.trace_id].append((span, departure))

    @cache
    def inside(span: Span) -> frozenset[Span]:
        return frozenset(trees.descendants(span))

    for departure in departures:
        firsts: Counter[str] = Counter()
        for trace_id in sorted({span.trace_id for span in departure.spans}):
            credible = [each for each in by_trace[trace_id] if each[1].strength >= _CREDIBLE * departure.strength]
            spans = {span for span, _ in credible}
            # A callee ends before its caller, whatever their two clocks say.
            _, first = min(credible, key=lambda each: (not spans.isdisjoint(inside(each[0])), end_of(each[0])))
            firsts[first.entity] += 1
        origin = firsts.most_common(1)[0][0]
        yield _anomaly(departure, "" if origin == departure.entity else origin)


def _anomaly(departure: _Departure, follows: str) -> Anomaly:
    fork, shift, usual = departure.fork, departure.shift, departure.usual
    tally = f"{shift.hits:,} of {counted(shift.total, 'request')}"
    before = f"At other times, {shift.other_hits:,} of {shift.other_total:,} did."
    if callee := departure.missing_callee:
        summary = f"In {tally}, {fork.service} did not reach {callee}. {before}"
    else:
        summary = (
            f"In {fork.operation}, {tally} {_did(departure.taken)} {_after(fork.after)}, "
            f"where healthy ones {_did(usual)}. {before}"
        )
    return Anomaly(
        kind="unanswered" if callee else "left_path",
        entity=departure.entity,
        strength=departure.strength * departure.trust,
        summary=summary,
        onset=moment(shift.onset),
        follows=follows,
    )


def _did(step: PathStep) -> str:
    if step.kind == "call":
        return f"called {_named(step)}"
    return {"log": f"logged {_named(step)}", "error": "failed"}.get(step.kind, "ended")


def _after(step: PathStep) -> str:
    return {"call": f"after calling {_named(step)}", "log": f"after logging {_named(step)}"}.get(step.kind, "at once")


def _named(step: PathStep) -> str:
    if step.kind == "log":
        return f'"{step.name}"' + (f" at {redact(step.site)}" if step.site else "")
    return f"{step.callee} {step.operation}" if step.callee else step.name
