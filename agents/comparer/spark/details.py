"""One application's figures as records, the largest first, for whoever wants to look further."""

from collections.abc import Callable, Iterator
from itertools import islice

from agents.comparer.runs import Proof
from agents.comparer.spark.application import Application
from agents.comparer.spark.inputs import described_scan
from agents.comparer.spark.profile import Profile
from agents.comparer.spark.queries import described_join
from agents.comparer.spark.settings import tuning
from agents.comparer.spark.stages import described
from agents.comparer.spark.wording import size
from agents.comparer.wording import duration

_MOST = 14
_SETTINGS_TO_A_RECORD = 6


def details_of(application: Application, part: str) -> list[Proof]:
    gaps = [f"its event log {gap}" for gap in application.gaps]
    lines = [*gaps, *islice(_PARTS[part](Profile(application)), _MOST)] or [f"it has no {part}"]
    return [application.proof(line) for line in lines]


def _stages(profile: Profile) -> Iterator[str]:
    elapsed = profile.application.elapsed
    for stage in sorted(profile.stages.values(), key=elapsed, reverse=True):
        figures = described(stage).removeprefix(f"stage {stage.id} ")
        ending = f"; spilled {size(stage.spilled)}" * bool(stage.spilled) + f"; {stage.failure}" * bool(stage.failure)
        yield f"{profile.title(stage)} took {duration(elapsed(stage))} and {figures}{ending}"


def _queries(profile: Profile) -> Iterator[str]:
    for table in sorted(profile.tables.values(), key=lambda each: -each.rows)[: _MOST // 2]:
        yield f"{described_scan(table)}; partition filter: {', '.join(table.source.partition_filter) or 'none'}"
    yield from map(described_join, sorted(profile.joins.values(), key=lambda each: -each.rows_out))


def _executors(profile: Profile) -> Iterator[str]:
    application = profile.application
    for each in sorted(application.executors.values(), key=lambda each: (not each.reason, -each.task_seconds)):
        yield (
            f"executor {each.id} on {each.host}, {each.cores} cores, came after "
            f"{duration(max(0, each.added - application.start))}; tasks {duration(each.task_seconds)}, "
            f"GC {duration(each.gc_seconds)}, fetch wait {duration(each.fetch_seconds)}"
            + f"; removed: {each.reason}"
            * bool(each.reason)
        )


def _settings(profile: Profile) -> Iterator[str]:
    settings = [f"{name}={value[:60]}" for name, value in sorted(tuning(profile.application.settings).items()) if value]
    for at in range(0, len(settings), _SETTINGS_TO_A_RECORD):
        yield "; ".join(settings[at : at + _SETTINGS_TO_A_RECORD])


_PARTS: dict[str, Callable[[Profile], Iterator[str]]] = {
    "stages": _stages,
    "queries": _queries,
    "executors": _executors,
    "settings": _settings,
}
