"""Compares tonight's run in one job's log with the good runs before it."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from agents.common.complaints import OF_OUTPUT
from agents.common.focus import Focus
from agents.common.host_names import possible_names
from agents.common.wording import counted
from agents.comparer.counts import lost_on_the_way, repeated_input
from agents.comparer.dates import wrong_date
from agents.comparer.differences import compare
from agents.comparer.logs.endings import Endings
from agents.comparer.logs.log import NOISE, Log
from agents.comparer.logs.reading import RunReading, with_rewordings
from agents.comparer.logs.splitting import Span, first_line, last_line, split_into_runs
from agents.comparer.logs.telling import Tonight
from agents.comparer.logs.ties import JobWords
from agents.comparer.runs import Run, as_datetime
from agents.comparer.schedule import Schedule, not_started, ran_twice
from agents.models import Comparison, Difference
from agents.signatures.catalogue import Catalogue

_HOUR, _DAY = 3_600, 86_400
_HISTORY = 8.5 * _DAY
_RECENT_RUNS = 7
_TICKET_LAG = 120
_SOON_AFTER = 1_800
_STILL_TONIGHT = 14 * _HOUR
_STILL_A_FAILURE = 4 * _HOUR
_RUNS_LOOKED_BACK = 4
_MOST_MENTIONS = 80
_MOST_WORDINGS = 200
_MOST_REPEATS = 6


class JobLog:
    def __init__(self, log: Log, job: str, anchor: float, focus: Focus, catalogue: Catalogue) -> None:
        self.log, self.job = log, job
        self._anchor, self._focus, self._catalogue = anchor, focus, catalogue
        self._starts = {span: log.time(first_line(log, span)) for span in split_into_runs(log)}
        own = [span for span in self._starts if not log.copy_at(span[0]).is_baseline]
        failed = [span for span in own if log.copy_at(span[0]).is_failed_run]
        begun = [span for span in own if (self._starts[span] or 0) <= anchor + _TICKET_LAG]
        soon = [span for span in own if (self._starts[span] or 0) <= anchor + _SOON_AFTER]
        self._tonight = next(iter((failed or begun or soon)[-1:]), None)

    @cached_property
    def schedule(self) -> Schedule | None:
        starts = [time for span, time in self._starts.items() if time and self._tonight and span <= self._tonight]
        return Schedule.of([time for time in starts if time >= self._anchor - _HISTORY])

    @cached_property
    def overdue(self) -> float | None:
        """When it should have started, if it did not."""
        if not (self._tonight and self.schedule and (start := self._starts[self._tonight])):
            return None
        due, last = self.schedule.missed(start, self._anchor), last_line(self.log, self._tonight)
        is_still_logging = due and self.log.is_stamped(last) and (self.log.time(last) or 0) > due - self.schedule.slack
        return None if is_still_logging else due

    def comparison(self) -> Comparison | None:
        if (tonight := self._tonight) is None:
            return None
        comparison = self._of(tonight)
        if self.schedule and self.overdue and comparison.ending != "unfinished":
            return self._of_missed_run(tonight, self.schedule, self.overdue, comparison)
        if self._is_stale(comparison):
            return None
        if comparison.ending != "succeeded" or self.accounts(comparison):
            return comparison
        # The bad output of a job that runs all day is often noticed a run or two later.
        recent = [span for span in self._earlier(tonight) if (self._starts[span] or 0) > self._anchor - 6 * _HOUR]
        for span in reversed(
            recent[-_RUNS_LOOKED_BACK:] if self._focus.complaints & OF_OUTPUT and self.schedule else []
        ):
            if (earlier := self._of(span)).ending == "succeeded" and self.accounts(earlier):
                return earlier
        return comparison

    @cached_property
    def words(self) -> JobWords:
        spans = [self._tonight, *self._earlier(self._tonight)[-1:]] if self._tonight else []
        lines: dict[str, None] = {}
        for start, end in spans:
            body = self.log.text[start:end]
            for character in list(dict.fromkeys(body.replace(NOISE, "")))[:_MOST_WORDINGS]:
                places = self.log.places(character, start, end, _MOST_REPEATS)
                lines |= dict.fromkeys(map(self.log.message, places))
        return JobWords(self.job, self.log.host, "\n".join(lines))

    def accounts(self, comparison: Comparison) -> bool:
        """Whether some strong difference would cause what the ticket complains of."""
        return any(
            each.strength >= 0.7 and self._focus.complaints & set(each.accounts_for) for each in comparison.differences
        )

    def _is_stale(self, comparison: Comparison) -> bool:
        """With no schedule to go by, a run from long before the ticket may not be the one that it means."""
        if self.schedule or not comparison.ended or self.log.copy_at((self._tonight or (0, 0))[0]).is_failed_run:
            return False
        is_at_odds = comparison.ending == "succeeded" and "failed" in self._focus.complaints
        return self._anchor - comparison.ended.timestamp() > (_STILL_A_FAILURE if is_at_odds else _STILL_TONIGHT)

    def _earlier(self, tonight: Span) -> list[Span]:
        """The latest runs, and those of the same hour yesterday and last week."""
        start, earlier = self._starts[tonight], [span for span in self._starts if span < tonight]
        if began := self._focus.trouble_began:
            earlier = [span for span in earlier if (self._starts[span] or 0) < began.timestamp() - 1]
        twins = [
            min(earlier, key=lambda span: abs((self._starts[span] or 0) - (start - ago)))
            for ago in (7 * _DAY, _DAY)
            if start and len(earlier) > _RECENT_RUNS
        ]
        return sorted({*twins, *earlier[-_RECENT_RUNS:]})

    def _of(self, tonight: Span) -> Comparison:
        log, earlier = self.log, self._earlier(tonight)
        text = with_rewordings(log, [*earlier, tonight])
        endings = Endings(log, text, self.job, earlier, self._catalogue)
        ending, shown_by = endings.of(tonight)
        differences: list[Difference] = []
        compared = ""
        if good := endings.good:
            reading = RunReading(log, text, self.job, tonight)
            run, before = reading.run(tonight, ending), [reading.run(span) for span in good]
            told = Tonight(log, text, tonight, good, run, reading.numbers, shown_by, self._anchor, self._focus)
            twice = [*self._second_run(tonight, run, endings)] or self._repeated(run, before)
            twice = twice or [*wrong_date(run, before)]
            sound = _before_the_trouble(run, before, self.schedule)
            differences = told.differences([*twice, *lost_on_the_way(run, before), *compare(run, sound)])
            good = good[: len(sound)]
            compared = _compared(run, before)
        return Comparison(
            job=self.job,
            reader="logs",
            host=log.host,
            started=as_datetime(self._starts[tonight]),
            ended=as_datetime(log.time(last_line(log, tonight))),
            ending=ending,
            last_record=log.proof(shown_by).record,
            good_runs=len(good),
            last_good=as_datetime(log.time(last_line(log, good[-1]))) if good else None,
            compared=compared,
            differences=tuple(differences),
            logs=log.sources,
            mentions=self._mentions(tonight),
        )

    def _of_missed_run(self, last: Span, schedule: Schedule, due: float, latest: Comparison) -> Comparison:
        log = self.log
        run = Run(self.job, log.proof(first_line(log, last)), log.proof(last_line(log, last)))
        missed = not_started(run, schedule, due)
        # What cron's shell says of a job that it could not start has no stamp, and lands under the run before.
        is_refused = latest.ending == "failed" and not log.is_stamped(last_line(log, last))
        if is_refused:
            return latest.model_copy(update={"differences": (*latest.differences, missed)})
        update = {
            "ending": "not_started",
            "started": as_datetime(due),
            "ended": None,
            "last_good": latest.ended,
            "good_runs": latest.good_runs + (latest.ending == "succeeded"),
            "differences": (missed.model_copy(update={"related": (run.last.record,)}),),
        }
        return latest.model_copy(update=update)

    def _second_run(self, tonight: Span, run: Run, endings: Endings) -> Iterator[Difference]:
        """One good run too many in tonight's slot. After a failure, a second run is a retry."""
        schedule, start, previous = self.schedule, run.start, self._earlier(tonight)[-1]
        began = self._starts[previous]
        if not (schedule and start and began and previous in endings.good):
            return
        # An extra run well before tonight's belongs to the night before.
        if start - began < (schedule.period / 6 if start in schedule.starts else schedule.period - schedule.slack):
            first = Run(self.job, self.log.proof(first_line(self.log, previous)), run.last)
            yield ran_twice(first, run, schedule)

    def _repeated(self, run: Run, good: Sequence[Run]) -> list[Difference]:
        """A rerun by hand is meant to read the same input, so only two runs on schedule count."""
        on_time = self.schedule.starts if self.schedule else ()
        return list(repeated_input(run, good)) if run.start in on_time and good[-1].start in on_time else []

    def _mentions(self, tonight: Span) -> tuple[str, ...]:
        body = self.log.text[tonight[0] : tonight[1]]
        lines = [
            self.log.message(tonight[0] + body.index(each)) for each in list(dict.fromkeys(body))[:60] if each != NOISE
        ]
        said = " ".join(lines).lower()
        names = (*possible_names(re.sub(r"[=@/]", " ", said)), *re.findall(r"[a-z]\w*_[a-z]\w*", said))
        return tuple(dict.fromkeys(names))[:_MOST_MENTIONS]


def _before_the_trouble(run: Run, good: Sequence[Run], schedule: Schedule | None) -> Sequence[Run]:
    """A fault that began a run or two ago must not pass for normal. Of a daily job, those could be a weekend."""
    is_daily = schedule is None or schedule.period > 6 * _HOUR
    for dropped in range(min(_RUNS_LOOKED_BACK, len(good) - 3), 0, -1):
        kept = good[:-dropped]
        tonight = _departures(run, kept, is_daily)
        if tonight and tonight.intersection(*(_departures(each, kept, is_daily) for each in good[-dropped:])):
            return kept
    return good


def _departures(run: Run, good: Sequence[Run], only_zeros: bool) -> set[str]:
    zeros = {key for key, each in run.measures.items() if not each.value and each.kind == "volume"}
    if only_zeros:
        return {key for key in zeros if all(key in each.measures and each.measures[key].value > 9 for each in good)}
    return {each.subject for each in compare(run, good) if each.kind in ("measure", "setting") and each.strength > 0.8}


def _compared(run: Run, good: Sequence[Run]) -> str:
    shared = run.measures.keys() & good[-1].measures.keys()
    counts = sum(key.endswith("most") and run.measures[key].kind != "seconds" for key in shared)
    settings = sum(" word " not in key for key in run.settings.keys() & good[-1].settings.keys())
    parts = [counted(count, what) for count, what in ((counts, "count"), (settings, "setting")) if count]
    return f"its {', '.join([*parts, 'lines'])}{' and timings' * bool(run.steps)}"
