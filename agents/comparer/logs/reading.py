"""From the lines of a run to its steps, measures and settings."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from operator import itemgetter

from agents.comparer.logs.fields import Number, alarm_in, is_sql, marks_in, numbers_in, settings_in, tells_settings
from agents.comparer.logs.log import NOISE, Log
from agents.comparer.logs.splitting import Span, first_line, last_line
from agents.comparer.runs import Measure, Run, RunStep, Setting
from agents.models import Ending
from agents.redaction.masking import redact

_ALIKE = 0.75
_MOST_REWORDED = 60
_MOST_WORDINGS = 250
_MOST_REPEATS = 12
_LONGEST_QUOTE = 110


def with_rewordings(log: Log, spans: Sequence[Span]) -> str:
    """The log's text, in which a line that takes a missing one's place, with a word or value changed, is that line."""
    known: dict[str, None] = {}
    same: dict[int, str] = {}
    for start, end in spans:
        present = dict.fromkeys(log.text[start:end].translate(same).replace(NOISE, ""))
        new = [each for each in present if each not in known]
        absent = [each for each in known if each not in present][-_MOST_REWORDED:]
        for character in new[:_MOST_REWORDED]:
            if twin := next((each for each in absent if _is_reworded(log, each, character)), None):
                same[ord(character)] = twin
                absent.remove(twin)
        known |= {each: None for each in new if ord(each) not in same}
    return log.text.translate(same)


def _is_reworded(log: Log, old: str, new: str) -> bool:
    before, now = log.lines[old], log.lines[new]
    if before.outline != now.outline:
        pairs = list(zip(before.words, now.words, strict=False))
        agreeing = sum(one == other for one, other in pairs[1:])
        if len(before.words) != len(now.words) or pairs[0][0] != pairs[0][1] or agreeing < _ALIKE * (len(pairs) - 1):
            return False
    return alarm_in(now.message) <= alarm_in(before.message) or before.outline == now.outline


def plain(message: str, job: str = "", longest: int = _LONGEST_QUOTE) -> str:
    """Masked, short enough for a card, and without the job's name, which the card has."""
    name = re.escape(job) or "(?!)"
    text = (
        re.sub(rf"^{name}(?:\.\w+)?: |\b(?:job|name|app)={name} ?|\bmsg=", "", redact(message))
        .replace('"', "'")
        .strip()
    )
    return f"{text[:longest].rstrip()}{'…' * (len(text) > longest)}"


def quoted(message: str, job: str = "", longest: int = _LONGEST_QUOTE) -> str:
    return f'"{plain(message, job, longest)}"'


class RunReading:
    """Reads the same lines in each run, so that their facts can be compared."""

    def __init__(self, log: Log, text: str, job: str, tonight: Span) -> None:
        self._log, self._text, self._job = log, text, job
        counts = Counter(text[tonight[0] : tonight[1]].replace(NOISE, ""))
        self._wanted = set(sorted(counts, key=counts.__getitem__)[:_MOST_WORDINGS])
        self._tonight, self._without_settings = tonight, set[str]()
        self.numbers: dict[str, Number] = {}
        """Those of the first run that was read, which is tonight's."""

    def run(self, span: Span, ending: Ending = "succeeded") -> Run:
        log, body, is_first = self._log, self._text[span[0] : span[1]], span == self._tonight
        firsts = dict(
            sorted(((each, span[0] + body.index(each)) for each in self._wanted if each in body), key=itemgetter(1))
        )
        counts = {each: body.count(each) for each in firsts}
        measures: dict[str, Measure] = {}
        settings: dict[str, Setting] = {}
        for character, at in firsts.items():
            places = [at] if counts[character] == 1 else self._places(character, span, counts[character])
            measures |= self._measures(character, places, counts[character])
            if not (found := dict(self._settings(character, at))) and is_first:
                self._without_settings.add(character)
            settings |= found
        marks = {each: mark for each, at in firsts.items() if (mark := self._mark(each, at, span, counts[each]))}
        first, last = log.proof(first_line(log, span)), log.proof(last_line(log, span))
        return Run(self._job, first, last, ending, dict(self._steps(firsts.values())), measures, settings, marks)

    def _places(self, character: str, span: Span, count: int) -> list[int]:
        found, end = list[int](), span[1]
        for _ in range(count if count <= _MOST_REPEATS else 1):
            found.insert(0, end := self._text.rfind(character, span[0], end))
        return found

    def _mark(self, character: str, first: int, span: Span, count: int) -> Setting | None:
        """Of a line that repeats, its rarest."""
        if not marks_in(self._log.message(first)):
            return None
        marks = {at: marks_in(self._log.message(at)) for at in self._places(character, span, count)}
        at = min(marks, key=lambda at: list(marks.values()).count(marks[at]))
        return Setting("mark", marks[at], self._log.proof(at))

    def _measures(self, character: str, places: Sequence[int], count: int) -> Iterator[tuple[str, Measure]]:
        """Of a line that repeats: how often, and each number's extremes. Of progress, only how far it got."""
        log = self._log
        rows = [numbers_in(log.message(at)) for at in places]
        if count > 1 or rows[0]:
            yield f"{character} lines", Measure("lines", count, log.proof(places[-1]))
        if len({len(row) for row in rows}) > 1:
            return
        is_warning = log.lines[log.text[places[0]]].words[0] == "WARN"
        for slot, column in enumerate(zip(*rows, strict=True)):
            values = [each.value for each in column]
            is_progress = all(earlier < later for earlier, later in pairwise(values))
            # The last of some equal pages holds whatever was left.
            has_least = not is_progress and column[0].kind == "volume" and (count < 3 or len(set(values[:-1])) > 1)
            picks = {"most": max, "least": min} if has_least else {"most": max}
            for which, pick in picks.items():
                key, index = f"{character} {slot} {len(rows[0])} {which}", values.index(pick(values))
                number = column[index]
                # What a warning counts is what went wrong.
                number = (
                    number._replace(kind="loss")
                    if is_warning and number.kind == "volume" and len(rows[0]) == 1
                    else number
                )
                self.numbers.setdefault(key, number)
                yield key, Measure(key, number.value, log.proof(places[index]), number.kind)

    def _settings(self, character: str, at: int) -> Iterator[tuple[str, Setting]]:
        log = self._log
        if character in self._without_settings:
            return
        for name, value in settings_in(log.message(at)).items():
            yield f"{character} {name}", Setting(name, value, log.proof(at))
        line = log.lines[log.text[at]]
        words = line.outline[1:] if tells_settings(line.message) or is_sql(log.raw(at)) else ()
        for position, (before, word) in enumerate(pairwise(words)):
            if "=" not in word and "#" not in word + before:
                yield (
                    f"{character} word {position}",
                    Setting(before.strip(":,(\"'"), word.strip(",.;)\"'"), log.proof(at)),
                )

    def _steps(self, firsts: Collection[int]) -> Iterator[tuple[str, RunStep]]:
        """A step lasts from a line to the next that says something else."""
        log = self._log
        for began, ended in pairwise(at for at in firsts if log.is_stamped(at)):
            if (start := log.time(began)) is not None and (end := log.time(ended)) is not None:
                key = self._text[began] + self._text[ended]
                yield key, RunStep(key, end - start, log.proof(ended))
