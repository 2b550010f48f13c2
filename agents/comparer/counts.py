"""What a run's counts show together, though each alone is within its normal range."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from agents.comparer.differences import shown
from agents.comparer.runs import Proof, Run, as_datetime
from agents.comparer.wording import number
from agents.models import Difference

_FEWEST_RUNS = 3
_SMALLEST_COUNT = 100
_SMALLEST_SPREAD = 40
_STEADY = 1.02
_SMALLEST_LOSS = 0.07


def _varying(run: Run, good: Sequence[Run]) -> dict[str, list[float]]:
    """The good runs' values of each count that never came out the same twice, in the run's order."""
    keys = [key for key, measure in run.measures.items() if measure.kind == "volume"]
    earlier = {key: [each.measures[key].value for each in good if key in each.measures] for key in keys}
    return {
        key: values
        for key, values in earlier.items()
        if len(good) == len(set(values)) >= _FEWEST_RUNS and min(values) >= _SMALLEST_COUNT
    }


def lost_on_the_way(run: Run, good: Sequence[Run]) -> Iterator[Difference]:
    """One count has always been the same share of the one before it, as rows written are of rows read."""
    for (first, inputs), (second, outputs) in pairwise(_varying(run, good).items()):
        shares = [out / given for given, out in zip(inputs, outputs, strict=True)]
        given, measure = run.measures[first].value, run.measures[second]
        expected = given * min(shares)
        if max(shares) <= min(_STEADY * min(shares), 1) and measure.value < (1 - _SMALLEST_LOSS) * expected:
            share = f"{min(shares):.0%} of the {number(given)} before it"
            yield Difference(
                kind="measure",
                subject=measure.name,
                label=f"{run.job} lost rows on the way",
                summary=f"{measure.name} is {number(measure.value)} (normally {share}).",
                tonight=measure.proof.record,
                before=good[-1].measures[second].proof.record,
                at=as_datetime(measure.proof.time),
                strength=0.85,
                accounts_for=("missing", "too_few", "wrong"),
                error_class="data",
                values=(("tonight", number(measure.value)), ("normally", number(round(expected)))),
                next_steps=("Find the rows that went in and did not come out, and what they have in common.",),
                rerun="will_fail",
            )


def repeated_input(run: Run, good: Sequence[Run]) -> Iterator[Difference]:
    """A checksum, a date or the counts, which never came out the same twice, are exactly the last run's."""
    for key, mark in run.marks.items():
        marks = [each.marks[key].value for each in good if key in each.marks]
        fresh = marks[: marks.index(mark.value) + 1] if mark.value in marks else []
        is_steady = len(marks) == len(good) and set(marks[len(fresh) :]) <= {mark.value}
        if is_steady and len(fresh) == len(set(fresh)) >= _FEWEST_RUNS:
            what = "date" if mark.value.startswith("20") and not mark.value.isalnum() else "checksum or name"
            summary = f"Its input is stale: the {what} {shown(mark)} is the last run's. Before, it always differed."
            yield _repeated(run.job, summary, mark.proof, good[-1].marks[key].proof, 0.9)
            return
    # What only ever grew has levelled off, and what hardly varies repeats by chance.
    earlier = {
        key: values
        for key, values in _varying(run, good).items()
        if values != sorted(values) and max(values) - min(values) >= _SMALLEST_SPREAD
    }
    if earlier and all(run.measures[key].value == values[-1] for key, values in earlier.items()):
        key, values = next(iter(earlier)), {run.measures[key].value for key in earlier}
        count = number(run.measures[key].value)
        summary = f"Its counts, such as {count}, equal the last run's. Before, they always differed."
        proofs = run.measures[key].proof, good[-1].measures[key].proof
        yield _repeated(run.job, summary, *proofs, 0.9 if len(values) > 1 else 0.65)


def _repeated(job: str, summary: str, tonight: Proof, before: Proof, strength: float) -> Difference:
    return Difference(
        kind="repeated",
        subject="input",
        label=f"{job} read the same input as the run before",
        summary=summary,
        tonight=tonight.record,
        before=before.record,
        at=as_datetime(tonight.time),
        strength=strength,
        accounts_for=("missing", "duplicated", "wrong"),
        error_class="data",
        next_steps=(f"Check that a new input arrived, and which date {job} was run for.",),
        rerun="will_fail",
    )
