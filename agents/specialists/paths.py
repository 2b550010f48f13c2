"""The path that a request takes through one span: the calls that it makes, and the statements that it logs."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import Literal, NamedTuple

from agents.extractor.patterns import Statement
from agents.models import Span
from agents.specialists.trees import Trees, end_of


class PathStep(NamedTuple):
    kind: Literal["start", "call", "log", "return", "error"]
    name: str = ""
    callee: str = ""
    """The service that answered, for a call that left this one."""
    operation: str = ""
    site: str = ""
    """Only where the words alone do not tell two statements apart."""


START, RETURN, ERROR = PathStep("start"), PathStep("return"), PathStep("error")


class Path(NamedTuple):
    """Calls and statements are stamped by different clocks, so a span has one path of each and they are not mixed."""

    span: Span
    track: Literal["calls", "logs"]
    steps: tuple[PathStep, ...]


def logged_steps(statements: Sequence[Statement]) -> dict[str, list[PathStep]]:
    """For each span. The lines from one place in the code are one step, named by the words that they all start with."""
    shared: dict[str, tuple[str, ...]] = {}
    for each in statements:
        if each.site and (known := shared.setdefault(each.site, each.wording)) != each.wording:
            pairs = takewhile(lambda pair: pair[0] == pair[1], zip(known, each.wording, strict=False))
            shared[each.site] = tuple(word for word, _ in pairs)
    # Line numbers move with each release, so a site counts only if one span logs the same words from two.
    sites = defaultdict(set)
    for each in statements:
        sites[each.span_id, shared.get(each.site, each.wording)].add(each.site)
    twins = {wording for (_, wording), own in sites.items() if len(own) > 1}
    steps = defaultdict(list)
    for each in sorted(dict.fromkeys(statements), key=lambda statement: statement.time):
        wording = shared.get(each.site, each.wording)
        site = each.site if wording in twins or not wording else ""
        steps[each.span_id].append(PathStep("log", " ".join(wording), site=site))
    return dict(steps)


def paths_in(trees: Trees, logged: Mapping[str, list[PathStep]]) -> Iterator[Path]:
    """A span has a path of statements only if its service's log is known to cover it."""
    times: defaultdict[str, list[float]] = defaultdict(list)
    for span in trees.spans:
        times[span.service] += [span.start, end_of(span)] if span.span_id in logged else []
    covered = {service: (min(each), max(each)) for service, each in times.items() if each}
    for span in trees.spans:
        if trees.callee(span):
            continue
        ending = ERROR if span.is_error else RETURN
        yield Path(span, "calls", (START, *(_call(child, trees) for child in trees.children(span)), ending))
        first, last = covered.get(span.service, (0.0, 0.0))
        if first <= span.start and end_of(span) <= last:
            yield Path(span, "logs", (START, *logged.get(span.span_id, ()), RETURN))


def _call(child: Span, trees: Trees) -> PathStep:
    callee = trees.callee(child)
    return (
        PathStep("call", child.operation, callee.service, callee.operation)
        if callee
        else PathStep("call", child.operation)
    )
