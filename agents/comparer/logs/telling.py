"""Tonight's differences in the job's own words, with those that only lines can show: new, missing and last ones."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from agents.common.complaints import OF_OUTPUT
from agents.common.focus import Focus
from agents.common.job_names import job_name, same_name
from agents.comparer.differences import EVERY_COMPLAINT
from agents.comparer.logs.breaks import changed_sql, failed, left_out, stopped, unusual
from agents.comparer.logs.endings import LOUD
from agents.comparer.logs.fields import Number, alarm_in, is_release, is_sql, numbers_in
from agents.comparer.logs.log import NOISE, Log
from agents.comparer.logs.reading import plain, quoted
from agents.comparer.logs.splitting import Span, last_line
from agents.comparer.logs.ties import files_in, stems_in
from agents.comparer.runs import Measure, Run, RunStep, Setting
from agents.models import Difference
from agents.redaction.masking import redact
from agents.signatures.alarm import level_of

_MOST = 8
_TELLING = 0.6
_HARMLESS = 0.2
_SMALLEST_LOSS = 0.03
_MOST_NEW = 200
_SHORT_NAME = 4
"""One that is shorter does not say what it is the setting of."""
_RETRY = re.compile(r"(?i)retr(?:y|ie)|attempt|back(?:ing)? ?off|reconnect")
_EMPTY_CACHE = {
    "error_class": "service_down",
    "accounts_for": EVERY_COMPLAINT,
    "next_steps": ("Check whether the cache was restarted or emptied, and fill it again.",),
}

Placed = tuple[float, Difference]
"""With the number of its line."""


@dataclass
class Tonight:
    log: Log
    text: str
    span: Span
    good: Sequence[Span]
    run: Run
    numbers: Mapping[str, Number]
    ended_by: int
    anchor: float
    focus: Focus

    def differences(self, compared: Sequence[Difference]) -> list[Difference]:
        """The earliest first, and one for each line."""
        placed = [(self._line_of(each), told) for each in compared for told in self._told(each)]
        placed += [(at, changed_sql(self.run.job, self.log, at)) for at in self._new_lines if self._is_sql(at)][:1]
        if self.run.ending == "succeeded":
            placed += self._missing()
            placed += self._new([each for _, each in placed if each.kind != "slow"])
        else:
            # The counts of a run that was cut short are low for that reason alone.
            last = self.text[last_line(self.log, self.span)]
            placed = [(at, each) for at, each in placed if self._is_before_the_break(each, at, last)]
            placed.append((self.span[1], self._break()))
        best: dict[object, Placed] = {}
        for at, each in sorted(placed, key=lambda one: -self._weight(one[1])):
            best.setdefault((at, each.kind, each.subject if each.kind == "setting" else ""), (at, each))
        return [
            each for _, each in sorted(self._with_effects_known(list(best.values()))[:_MOST], key=lambda one: one[0])
        ]

    def _weight(self, difference: Difference) -> float:
        is_aside = self.focus.complaints and self.focus.complaints.isdisjoint(difference.accounts_for)
        return difference.strength / (2 if is_aside else 1)

    @cached_property
    def _body(self) -> str:
        return self.text[self.span[0] : self.span[1]]

    @cached_property
    def _new_lines(self) -> list[int]:
        known = {NOISE, *(character for start, end in self.good for character in set(self.text[start:end]))}
        return [self.span[0] + self._body.index(each) for each in dict.fromkeys(self._body) if each not in known][
            -_MOST_NEW:
        ]

    def _line_of(self, difference: Difference) -> float:
        if difference.kind == "ran_twice":
            return self.span[0] - 1
        return self._lines_by_id.get(difference.tonight.id, self.span[0])

    @cached_property
    def _lines_by_id(self) -> dict[str, int]:
        facts: list[Measure | Setting | RunStep] = [
            *self.run.measures.values(),
            *self.run.settings.values(),
            *self.run.marks.values(),
            *self.run.steps.values(),
        ]
        return {proof.id: proof.line for proof in {fact.proof for fact in facts}}

    def _is_before_the_break(self, difference: Difference, at: float, last: str) -> bool:
        if difference.kind == "slow":
            return self.run.ending == "unfinished" or "slow" in self.focus.complaints
        return at < self._first_error and (difference.kind != "measure" or self.text[int(at)] != last)

    @cached_property
    def _first_error(self) -> int:
        return next((at for at in self._new_lines if alarm_in(self.log.proof(at).text) >= LOUD), self.span[1])

    def _is_sql(self, at: int) -> bool:
        """An error's own words can read like SQL."""
        return is_sql(self.log.raw(at)) and level_of(self.log.record(at).text) not in ("WARN", "ERROR", "FATAL")

    def _told(self, difference: Difference) -> Iterator[Difference]:
        job, at = self.run.job, int(max(self._line_of(difference), self.span[0]))
        message, number = self.log.message(at), self.numbers.get(difference.subject)
        if number and number[:2] not in [each[:2] for each in numbers_in(redact(message))]:
            return  # It is part of a secret, or of a row.
        update: dict[str, object] = {}
        if difference.kind in ("measure", "setting") and self._is_sql(at):
            difference = changed_sql(job, self.log, at)
        elif difference.kind == "slow":
            is_late = self.run.ending == "unfinished" or (self.run.last.time or 0) > self.anchor
            update = {"accounts_for": (*difference.accounts_for, *["missing", "failed"] * is_late)}
            if number:
                values = dict(difference.values)
                summary = f"It logged {quoted(message, job)} (normally {values['normally']})."
                update |= {
                    "label": f"{job} was slow: {plain(message, job)}",
                    "summary": summary,
                    "subject": number.name,
                }
                update["strength"] = 0.9 * difference.strength
            else:
                step = (
                    f"step after {quoted(self.log.message(self.text.index(difference.subject[0], self.span[0])), job)}"
                )
                summary = f"The {step}{difference.summary.removeprefix(difference.subject)}"
                update |= {"label": f"{job} was slow at the {step}", "summary": summary, "subject": step}
        elif difference.kind == "measure" and difference.subject == "date":
            update = {"summary": f"{difference.summary} The line is {quoted(message, job)}."}
        elif difference.kind == "measure":
            update = self._measure(difference, message, number)
        elif difference.kind == "setting":
            update = self._setting(difference)
            if len(difference.subject) < _SHORT_NAME:
                update["summary"] = f"{difference.summary[:-1]}, in {quoted(message, job)}."
        yield difference.model_copy(update=update)

    def _setting(self, difference: Difference) -> dict[str, object]:
        job, name = self.run.job, difference.subject
        if re.search(r"(?i)(?:md5|sha\d*|commit|rev\w*|git|checksum|hash)$", name):
            return {"error_class": "code", "label": f"{job} ran with changed code ({name})"}
        is_own = re.fullmatch("(?i)build|release|version", name) or same_name(job_name(name), job)
        is_version = is_release(name, difference.values[0][1].rpartition(" ")[2])
        if is_own or (is_version and any(one[:5] == other[:5] for one in stems_in(name) for other in stems_in(job))):
            label = f"{job} ran a new version, {difference.values[0][1]}"
            return {"error_class": "code", "label": label, "is_circumstantial": True}
        is_patch = is_version and len({each.rpartition(".")[0] for each in difference.values[0][1].split(" → ")}) == 1
        return {"is_circumstantial": is_patch and self.run.ending == "succeeded"}

    def _measure(self, difference: Difference, message: str, number: Number | None) -> dict[str, object]:
        job, usual, tonight = (
            self.run.job,
            difference.summary.rpartition("(")[2][:-2],
            dict(difference.values)["tonight"],
        )
        if number is None:
            summary = f"It logged {tonight} lines like {quoted(message, job)} ({usual})."
            is_noise = alarm_in(self.log.record(int(self._line_of(difference))).text) > 0 or _RETRY.search(message)
            strength = _HARMLESS if is_noise else 0.7 * difference.strength
            return {
                "label": f"{job} logged {quoted(message, job)} {tonight} times",
                "summary": summary,
                "strength": strength,
            }
        strength = difference.strength
        if number.kind == "loss":
            value = self.run.measures[difference.subject].value
            beside = [each.value for each in numbers_in(message) if each.kind == "volume" and each.value]
            whole = max(beside, default=0) or min(self._volumes, default=0)
            strength = min(0.97, strength + 0.02) if value >= max(_SMALLEST_LOSS * whole, 1) else _HARMLESS
        elif not number.is_count:
            strength *= 0.85 if len(self.good) > 2 else 0.4
        named = f"{number.name} {tonight}, " if len(numbers_in(message)) > 1 and number.name else ""
        return {
            "subject": number.name or "count",
            "label": f"{job}: {plain(message, job)}",
            "summary": f"It logged {quoted(message, job)} ({named}{usual}).",
            "strength": round(strength, 2),
        } | (_EMPTY_CACHE if "cache" in message.lower() and "missing" in difference.accounts_for else {})

    @cached_property
    def _volumes(self) -> list[float]:
        counts = (each for key, each in self.run.measures.items() if key in self.numbers and each.kind == "volume")
        return [each.value for each in counts if each.value >= 50 and self.numbers[each.name].is_count]

    def _missing(self) -> Iterator[Placed]:
        start, end = self.good[-1]
        last_good = self.text[start:end]
        usual = set.intersection(*(set(self.text[start:end]) for start, end in self.good)) - {NOISE}
        lines = [start + last_good.index(each) for each in dict.fromkeys(last_good) if each in usual - set(self._body)]
        # A warning that has gone is no loss.
        lines = [at for at in lines[:_MOST_NEW] if not alarm_in(self.log.record(at).text) and not self._is_aside(at)]
        if lines:
            kept = [each for each in last_good[: lines[0] - start] if each != NOISE and each in self._body]
            after = self.span[0] + self._body.index(kept[-1]) if kept else self.span[0]
            share = len(lines) / len(usual) * (1 if len(self.good) > 1 else 0.3)
            # One of several like lines, such as one for each file, is a part of the input.
            words = self.log.lines[self.text[lines[0]]].words
            is_part = any(_differ_in_a_word(words, self.log.lines[each].words) for each in set(self._body) - {NOISE})
            share = max(share, 0.3) if is_part and len(self.good) > 2 else share
            yield after + 0.5, left_out(self.run.job, self.log, after, lines, share)

    def _is_aside(self, at: int) -> bool:
        return re.search(r"(?i)warning|deprecat", self.log.record(at).text) is not None

    def _new(self, others: Sequence[Difference]) -> Iterator[Placed]:
        """A new line in a run that ended well matters only if something else went differently."""
        if all(map(self._is_sql, self._new_lines)):
            return
        is_cut_short = any(each.kind == "missing_line" and each.strength >= _TELLING for each in others)
        is_off = any(each.kind == "measure" and each.strength >= _TELLING for each in others)
        lines = [at for at in self._new_lines if is_cut_short or not _RETRY.search(self.log.message(at))]
        alarms = {at: alarm_in(self.log.proof(at).text) for at in lines or self._new_lines}
        at = max(alarms, key=lambda each: (alarms[each], self._body.count(self.text[each]), -each))
        strength = 0.9 if is_cut_short else 0.65 if is_off and lines else _HARMLESS
        before_the_gap = min([at, *(line for line, _ in self._missing())]) - 0.1
        yield before_the_gap if is_cut_short else at, unusual(self.run.job, self.log, at, self._new_lines, strength)

    def _break(self) -> Difference:
        log, job = self.log, self.run.job
        if self.run.ending == "failed":
            alarms = {at: alarm_in(log.record(at).text) for at in self._new_lines[-30:]}
            loudest = max(alarms, key=lambda at: (alarms[at], -at), default=self.ended_by)
            at = loudest if alarms.get(loudest, 0) >= 0.4 else self.ended_by
            difference = failed(job, log, at, self.ended_by, last_line(log, self.good[-1]))
            steps = (each for each in range(min(at, self._first_error), self.span[0], -1) if log.is_stamped(each - 1))
            files = files_in(redact(log.message(next(steps, at + 1) - 1)))
            return difference.model_copy(update={"values": (("file", *files),) if len(files) == 1 else ()})
        last, waits = last_line(log, self.span), []
        for start, end in self.good:
            if (at := self.text.rfind(self.text[last], start, end)) >= 0:
                following = next((each for each in range(at + 1, end) if log.is_stamped(each)), at)
                waits.append((log.time(following) or 0) - (log.time(at) or 0))
        return stopped(job, log, last, last_line(log, self.good[-1]), waits, self.anchor, self.focus)

    def _with_effects_known(self, placed: list[Placed]) -> list[Placed]:
        """A change that changed nothing else is no cause, unless its harm would not show in this log."""
        harms = {
            kind for _, each in placed if each.kind != "setting" and each.strength >= 0.5 for kind in each.accounts_for
        }
        complaints = self.focus.complaints or set(EVERY_COMPLAINT)
        if harms & complaints:
            return placed
        is_unseen = "wrong" in self.focus.complaints or (
            not self._volumes and self.focus.complaints - {"failed", "slow"}
        )

        def alone(change: Difference) -> Difference:
            is_possible = "wrong" in self.focus.complaints if change.is_circumstantial else is_unseen
            is_of_code = change.error_class == "code" and not change.is_circumstantial
            may_harm = is_possible or (is_of_code and self.focus.complaints & OF_OUTPUT)
            return change.model_copy(update={"strength": 0.65 if may_harm else _HARMLESS})

        return [(at, alone(each) if each.kind == "setting" else each) for at, each in placed]


def _differ_in_a_word(one: Sequence[str], other: Sequence[str]) -> bool:
    return len(one) == len(other) > 3 and sum(mine != theirs for mine, theirs in zip(one, other, strict=True)) == 1
