"""A run that worked on another day or hour than its good runs would have."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime

from agents.comparer.runs import Run, as_datetime
from agents.models import Difference

DATE = re.compile(r"(?<!\d)(20[12]\d)-?([01]\d)-?([0-3]\d)(?:[T_ ]?([0-2]\d)(?::?[0-5]\d)?)?")
_HOUR, _DAY = 3_600, 86_400
_FEWEST_RUNS = 3
_LONG_WEEKEND = 3.5 * _DAY


def wrong_date(run: Run, good: Sequence[Run]) -> Iterator[Difference]:
    """A line's date has always lain the same time before the run's start."""
    for key, mark in run.marks.items():
        earlier = [_ages(each.marks[key].value, each.start) for each in good if key in each.marks]
        usual = [age for ages in earlier for age, _ in ages.values()]
        if len(earlier) < _FEWEST_RUNS or not all(earlier) or max(usual) - min(usual) > _LONG_WEEKEND:
            continue
        for date, (age, unit) in _ages(mark.value, run.start).items():
            # A job that runs all day passes midnight, and a daily one may be started by hand at another hour.
            gap = max(min(usual) - age, age - max(usual))
            if gap > (0.95 * _DAY if unit == _DAY else 0.9 * _HOUR) and (gap > _LONG_WEEKEND or _is_on_time(run, good)):
                normal = datetime.fromtimestamp((run.start or 0) - usual[-1] + unit / 2, UTC)
                expected = f"{normal:%Y-%m-%d{' %H:00' * (unit == _HOUR)}}"
                yield Difference(
                    kind="measure",
                    subject="date",
                    label=f"{run.job} worked on the wrong date, {date}",
                    summary=f"It logged the date {date}, where the good runs would have had {expected}.",
                    tonight=mark.proof.record,
                    before=good[-1].marks.get(key, mark).proof.record,
                    at=as_datetime(mark.proof.time),
                    strength=0.85,
                    accounts_for=("missing", "too_few", "duplicated", "wrong", "failed"),
                    error_class="config" if gap < _LONG_WEEKEND else "data",
                    next_steps=("Find where that date came from: a parameter, the time zone, or how it was parsed.",),
                    rerun="will_fail",
                )
                return


def _ages(mark: str, start: float | None) -> dict[str, tuple[float, int]]:
    """How long before the start each date lies, and whether it counts in days or in hours."""
    ages = {}
    for hit in DATE.finditer(mark) if start else ():
        with suppress(ValueError):
            year, month, day, hour = (int(each or 0) for each in hit.groups())
            time = datetime(year, month, day, hour, tzinfo=UTC).timestamp()
            ages[hit[0]] = (start or 0) - time, _HOUR if hit[4] else _DAY
    return ages


def _is_on_time(run: Run, good: Sequence[Run]) -> bool:
    *_, earlier, last = (each.start or 0 for each in good)
    return abs((run.start or 0) - last - (last - earlier)) < 0.1 * (last - earlier)
