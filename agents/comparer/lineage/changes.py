"""A run whose row counts, columns, SQL or duration are not those of the good ones."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from agents.comparer.differences import EVERY_COMPLAINT, compare
from agents.comparer.lineage.graph import short_name
from agents.comparer.lineage.job_runs import Dataset, JobRun
from agents.comparer.lineage.sql import may_read, sql_change, without_literals
from agents.comparer.lineage.timeline import as_run, proof, written
from agents.comparer.normal import departure
from agents.comparer.runs import Run, RunStep, as_datetime
from agents.comparer.wording import number, roughly
from agents.models import Difference

_FAR = 1.6
"""Within this ratio of the usual count, it may be a quiet day that the history has not yet seen."""
_FURTHEST = 8
_HANDFUL = 60
_MOST_COLUMNS = 3
_FAMILIES = {
    "number": r"int|long|short|byte|dec|num|doub|float|real",
    "text": r"char|text|str",
    "time": r"date|time",
}


def row_counts(run: JobRun, good: Sequence[JobRun]) -> Iterator[Difference]:
    tonight, earlier = as_run(run), [as_run(each) for each in good]
    for key, measure in tonight.measures.items():
        samples = [(each.start, each.measures[key].value) for each in earlier if key in each.measures]
        if (left := departure(measure.value, run.started, samples)) is None:
            continue
        (found,) = compare(replace(tonight, measures={key: measure}), earlier)
        small, large = sorted((measure.value, left.usual))
        counts = [value for _, value in samples]
        # Counts that scatter widely will go further still, now and then.
        far = max(_FAR, (max(counts) / max(1, min(counts))) ** 1.5 if measure.value else 0)
        is_a_handful = measure.value > 0 and large < _HANDFUL and not left.is_constant
        amount = "no" if not measure.value else "too few" if measure.value < left.usual else "too many"
        usual = number(left.usual) if left.is_constant else f"about {roughly(left.usual)}"
        update = {
            "label": f"{run.name} wrote {amount} rows to {measure.name}",
            "summary": f"{run.name} succeeded, but wrote {number(measure.value)} rows to {measure.name} "
            f"(normally {usual}).",
            "strength": found.strength * (0.55 if is_a_handful or large < min(far, _FURTHEST) * small else 1),
            "accounts_for": (*found.accounts_for, "failed"),
        }
        yield found.model_copy(update=update)


def overrun(run: JobRun, good: Sequence[JobRun]) -> list[Difference]:
    def timed(each: JobRun) -> Run:
        whole = as_run(each)
        return replace(whole, measures={}, steps={"": RunStep(each.name, whole.seconds or 0, whole.last)})

    found = compare(timed(run), [timed(each) for each in good])
    return [each.model_copy(update={"label": f"{run.name} was slow"}) for each in found]


def changed_sql(run: JobRun, good: Sequence[JobRun]) -> Iterator[Difference]:
    earlier = [each for each in good if each.sql]
    if not (run.sql and earlier):
        return
    before, now = [each.sql for each in earlier], run.sql
    if len(set(before[-3:])) == len(before[-3:]) > 1:
        # Some value is filled in afresh for each run.
        before, now = [without_literals(each) for each in before], without_literals(now)
    if now in before or len(set(before[-3:])) == 3:
        return
    change, has_failed = sql_change(before[-1], now), run.state == "failed"
    if not change.edits or (change.only_adds_columns and not has_failed):
        return
    edits = "; ".join(f'"{old}" is now "{new}"' for old, new in change.edits)
    yield Difference(
        kind="setting",
        subject="SQL",
        label=f"The SQL of {run.name} changed",
        summary=f"In {run.name}, {edits}.",
        tonight=proof(run, f"ran: … {' … '.join(new for _, new in change.edits)} …", run.started).record,
        before=proof(earlier[-1], f"ran: … {' … '.join(old for old, _ in change.edits)} …").record,
        at=as_datetime(run.started),
        strength=0.88,
        accounts_for=EVERY_COMPLAINT,
        error_class="code",
        values=(("version", f"{earlier[-1].version} → {run.version}"),) * (run.version != earlier[-1].version),
        next_steps=(
            f"Ask {run.owner or 'whoever edited it'} about the change, and revert it if it was not meant.",
            f"Then rerun {run.name} and what follows it.",
        ),
        rerun="will_fail",
    )


def changed_columns(run: JobRun, good: Sequence[JobRun], readers: Sequence[str]) -> Iterator[Difference]:
    """`readers` has the SQL of the jobs that read what it writes, empty where that is not known."""
    for dataset in (each for each in (*run.inputs, *run.outputs) if each.columns):
        seen = [(each, twin) for each in good for twin in (*each.inputs, *each.outputs) if _is_twin(twin, dataset)]
        if not seen or any(twin.columns == dataset.columns for _, twin in seen):
            continue
        earlier, twin = seen[-1]
        edits = _column_edits(dict(twin.columns), dict(dataset.columns))
        if not (edits := [each for each in edits if not readers or any(may_read(sql, each[0]) for sql in readers)]):
            continue
        name, verb = short_name(dataset.name), "read" if dataset in run.inputs else "wrote"
        told = "; ".join(text for _, text, _ in edits[:_MOST_COLUMNS])
        yield Difference(
            kind="setting",
            subject=edits[0][0],
            label=f"The columns of {name} changed, in {run.name}",
            summary=f"{run.name} {verb} {name} with other columns than before: {told}."
            + f" It writes {written(run)}." * (verb == "read" and bool(run.outputs)),
            tonight=proof(run, f"{verb} {name} ({_listed(dataset)})").record,
            before=proof(earlier, f"{verb} {name} ({_listed(twin)})").record,
            at=as_datetime(run.started),
            strength=max(strength for *_, strength in edits),
            accounts_for=("failed", "missing", "too_few", "duplicated", "wrong"),
            error_class="data",
            values=(("column", edits[0][0]),),
            next_steps=(
                f"Ask whoever supplies {name} whether the change was meant.",
                f"Map the column in {run.name}, then rerun it and what follows it.",
            ),
            rerun="will_fail",
        )
        return


def _column_edits(before: Mapping[str, str], now: Mapping[str, str]) -> list[tuple[str, str, float]]:
    """Each with the column that readers know, what became of it, and how surely that does harm."""
    before, now = ({name.lower(): kind for name, kind in each.items()} for each in (before, now))
    gone, new = [name for name in before if name not in now], [name for name in now if name not in before]
    if len(gone) == len(new):
        edits = [(old, f"{old} is gone and {name} is new", 0.9) for old, name in zip(gone, new, strict=True)]
    else:
        edits = [(old, f"{old} is gone{' and ' + ', '.join(new[:3]) + ' came' if new else ''}", 0.9) for old in gone]
    for name, kind in now.items():
        if kind and before.get(name) and _family(kind) != _family(before[name]):
            edits.append((name, f"{name} went from {before[name]} to {kind}", 0.88))
    # A loader that keeps old columns shows a renamed one only as a namesake.
    namesakes = ((old, name) for name in new for old in before if old in name and len(old) > 3 and not gone)
    return edits + [(old, f"{name} is new, beside {old}", 0.5) for old, name in namesakes]


def _family(kind: str) -> str:
    return next((family for family, words in _FAMILIES.items() if re.search(words, kind.lower())), kind.lower())


def _is_twin(earlier: Dataset, dataset: Dataset) -> bool:
    return earlier.key == dataset.key and bool(earlier.columns)


def _listed(dataset: Dataset) -> str:
    return ", ".join(f"{name} {kind}".strip() for name, kind in dataset.columns)
