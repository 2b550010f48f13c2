"""How a run ended: as the job's good runs do, or, with none to learn from, as jobs in general say it."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from agents.comparer.logs.fields import alarm_in, numbers_in
from agents.comparer.logs.log import NOISE, Log
from agents.comparer.logs.splitting import Span
from agents.models import Ending
from agents.signatures.alarm import level_of
from agents.signatures.catalogue import Catalogue
from agents.signatures.reading import read_record

LOUD = 0.5
_FATAL = 0.7
_MUCH_LEFT_OUT = 0.25
_LASTING = ("disk", "oom", "quota")
_LAST_LINES = 6
_LAST_WORDINGS = 25
_STATUS = re.compile(
    r"(?i)(?<![\w.])(?:(?:max)?(cc)|rc|ret(?:val|code|urn(?:ed|[ _]?code)?)?|status|code"
    r"|exit(?:ed|ing)?(?: with)?(?:[ _]?(?:code|status))?)[\"']?[\s:=(]{1,3}(-?\d{1,4})\b(?![.,:]\d| (?:row|rec|file))"
)
_FAILED = re.compile(r"(?i)\babend|\babort(?:ed|ing)\b|giving up|\bfail(?:ed|ure)\b|unsuccessful|with errors|abnormal")
_SUCCEEDED = re.compile(r"(?i)success|succeeded|\bok\b|\bcomplete[d]?\b|finished|\bdone\b|normally|\bend(?:ed)?\b")
_THE_WHOLE = re.compile(r"(?i)(?<![a-z])(?:job|run|all|pipeline|workflow|script|program|batch|build)(?![a-z])(?! ?\d)")


class Endings:
    """`text` is the log's, with reworded lines given the character of the wording that they replace."""

    def __init__(self, log: Log, text: str, job: str, earlier: Sequence[Span], catalogue: Catalogue) -> None:
        self._log, self._text, self._job, self._catalogue = log, text, job.lower(), catalogue
        stated = {span: "succeeded" if log.copy_at(span[0]).is_baseline else self.stated(span)[0] for span in earlier}
        # Only several runs can show that a loud ending is the job's usual one.
        hopeful = [
            span
            for span, ending in stated.items()
            if ending == "succeeded" or (ending != "failed" and (len(earlier) > 2 or not self._ends_loudly(span)))
        ]
        runs = [self._text[start:end].replace(NOISE, "") for start, end in hopeful]
        seen = Counter(character for run in runs for character in set(run))
        lasts = (next((each for each in reversed(run) if 2 * seen[each] > len(runs)), "") for run in reversed(runs))
        self.closing = next((each for each, _ in Counter(lasts).most_common() if each), "")
        """The line that good runs end with."""
        closed = [span for span in hopeful if self.closing and self.closing in self._text[span[0] : span[1]]]
        statuses = Counter(self._status(span) for span in closed)
        self._is_zero_usual = 2 * statuses[0] > len(closed)
        self.good = [span for span in closed if not (self._is_zero_usual and self._status(span))]
        self._known = {character for start, end in self.good for character in self._text[start:end]}

    @cached_property
    def _usual(self) -> set[str]:
        return set.intersection(*(set(self._text[start:end]) for start, end in self.good))

    def of(self, span: Span) -> tuple[Ending, int]:
        """With the line that shows it."""
        stated, line = self.stated(span)
        if stated == "failed" or not self.good:
            return stated, line
        last = self._last_lines(span)
        closed = self._text.rfind(self.closing, *span)
        news = [at for at in last if at > closed and self._text[at] not in self._known]
        if loud := [at for at in news if self._is_error(at, is_last_word=closed < 0)]:
            return "failed", loud[0]
        if closed >= 0 and (error := self._fatal_error(span)) is not None:
            return "failed", error
        if closed < 0:
            return ("succeeded", line) if stated == "succeeded" and line in news else ("unfinished", last[0])
        return "failed" if self._is_zero_usual and self._status(span) else "succeeded", closed

    def stated(self, span: Span) -> tuple[Ending, int]:
        last = self._last_lines(span)
        if (milestone := self._last_milestone(span)) and milestone[0] == "failed":
            return milestone
        for order, at in enumerate(last):
            message = self._log.message(at)
            is_of_job = self._job in self._log.raw(at).decode(errors="replace").lower() or _THE_WHOLE.search(message)
            status = _STATUS.search(message)
            if (
                status
                and (order == 0 or is_of_job or "exit" in message.lower())
                and not (200 <= (code := int(status[2])) < 600 and code != 255)
            ):
                # A mainframe's condition code 4 is a warning.
                if code not in (0, 4 if status[1] else 0):
                    return "failed", at
                if order == 0 or _SUCCEEDED.search(message):
                    return "succeeded", at
            elif order == 0 and is_of_job:
                alarm = alarm_in(message)
                if _FAILED.search(message) and (alarm or "abend" in message.lower()):
                    return "failed", at
                if _SUCCEEDED.search(message) and not alarm:
                    return "succeeded", at
        fatal = next((at for at in last[:2] if self._is_certain_error(at)), None)
        return milestone or (("unknown", last[0]) if fatal is None else ("failed", fatal))

    def _is_certain_error(self, at: int) -> bool:
        """Even if every run ends so: a disk can be full for days."""
        text = self._log.record(at).text
        cause = read_record(text, self._catalogue).cause if level_of(text) in ("ERROR", "FATAL") else None
        return cause is not None and cause.signature.strength == "certain" and cause.signature.error_class in _LASTING

    def _is_error(self, at: int, is_last_word: bool) -> bool:
        """In place of the usual ending, one alarming word is enough. A shell's "Killed" says only that it stopped."""
        text = self._log.proof(at).text
        if is_last_word and not level_of(text) and "killed" not in text.lower():
            return alarm_in(text) > 0 or alarm_in(self._log.record(at).text) >= LOUD
        return alarm_in(self._log.record(at).text) >= LOUD

    def _fatal_error(self, span: Span) -> int | None:
        """Some programs close in the same words whatever happened. Then an error took the place of the work."""
        body = self._text[span[0] : span[1]]
        if len(self._usual - set(body)) < _MUCH_LEFT_OUT * len(self._usual):
            return None
        news = [span[0] + body.index(each) for each in dict.fromkeys(body) if each not in self._known]
        return next((at for at in news[-30:] if alarm_in(self._log.record(at).text) >= _FATAL), None)

    def _last_milestone(self, span: Span) -> tuple[Ending, int] | None:
        """A platform's own word on the job, which a trace or a wrapper's last lines may follow."""
        body = self._text[max(span[0], span[1] - 2_000) : span[1]].replace(NOISE, "")
        lines = [self._text.rfind(character, *span) for character in dict.fromkeys(reversed(body))]
        for at in ([at for at in lines if self._log.is_stamped(at)] or lines)[:_LAST_WORDINGS]:
            reading = read_record(self._log.message(at), self._catalogue)
            if reading.marks("failed") or reading.marks("succeeded"):
                return "failed" if reading.marks("failed") else "succeeded", at
        return None

    def _ends_loudly(self, span: Span) -> bool:
        return any(alarm_in(self._log.record(at).text) >= LOUD for at in self._last_lines(span))

    def _status(self, span: Span) -> float | None:
        """A lone number in the closing line that is nearly always 0 is an exit status, whatever it is called."""
        message = self._log.message(self._text.rfind(self.closing, *span))
        numbers = re.findall(r"(?<![\w.:-])\d+(?![\w.:-])", message)
        is_lone = len(numbers) == 1 and not any(each.kind != "volume" or each.is_count for each in numbers_in(message))
        return float(numbers[0]) if is_lone else None

    def _last_lines(self, span: Span) -> list[int]:
        """The last first."""
        lines = (at for at in range(span[1] - 1, span[0] - 1, -1) if self._text[at] != NOISE)
        return [at for at, _ in zip(lines, range(_LAST_LINES), strict=False)]
