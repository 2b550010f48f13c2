"""Where an odd input came from: another host that handled the same file, or the same odd number."""

import re
from collections.abc import Sequence

from agents.comparer.logs.fields import alarm_in, numbers_in
from agents.comparer.logs.happenings import Stretch
from agents.comparer.logs.log import Log
from agents.comparer.logs.names import is_server
from agents.comparer.logs.reading import quoted
from agents.comparer.logs.ties import JobWords, files_in
from agents.comparer.wording import clock
from agents.models import Difference

_MOMENT = 10
_HOUR = 3_600
_MOST_LINES = 2_000
_CUT_OFF = 1.1
_READING = re.compile(r"\b(?:GET|RETR) ")


def with_supplier(difference: Difference, words: JobWords, logs: Sequence[Log], since: float) -> Difference:
    if difference.kind not in ("measure", "repeated") or difference.at is None:
        return difference
    at, size = difference.at.timestamp(), dict(difference.values).get("tonight", "").replace(",", "")
    pattern, found = _pattern(difference, words, size), list[tuple[Log, int]]()
    for log in (each for each in logs if each.host != words.host):
        # What is stale was supplied before the last run.
        stretch = Stretch(log, 0 if difference.kind == "repeated" else since, at + _HOUR)
        lines = reversed(range(stretch.start, stretch.end)[-_MOST_LINES:])
        found += [(log, line) for line in lines if pattern.search(log.raw(line).decode(errors="replace"))]

    def rank(place: tuple[Log, int]) -> tuple[float, bool, bool, bool]:
        log, message = place[0], place[0].message(place[1])
        is_reading = abs((log.time(place[1]) or 0) - at) < _MOMENT or bool(_READING.search(message))
        return -alarm_in(message), is_reading, is_server(log.name), not re.search(rf"\b{size}\b", message)

    if not found:
        return difference
    log, line = min(found, key=rank)
    told = _told(log, line, difference.subject, size, at)
    if "too_few" in difference.accounts_for and files_in(difference.tonight.text) and told.startswith("That came"):
        told = f"The file is short, and may have been cut off. {told}"
    update = {
        "culprit": log.host,
        "summary": f"{difference.summary} {told}",
        "related": (log.proof(line).record,),
        "next_steps": (f"Check the input on {log.host}, and have it supplied again.", *difference.next_steps[1:]),
    }
    return difference.model_copy(update=update)


def _pattern(difference: Difference, words: JobWords, size: str) -> re.Pattern[str]:
    text, number = difference.tonight.text, rf"(?<![\w.:]){re.escape(size)}"
    names = [*map(re.escape, files_in(text) or (words.files if len(words.files) <= 2 else ()))]
    names += [rf"{number}(?![\w.:-])"] * (len(size) > 3)
    names += [f"{number} {re.escape(difference.subject)}"] * bool(size and f"{size} {difference.subject}" in text)
    return re.compile("|".join(names) or "(?!)")


def _told(log: Log, line: int, subject: str, size: str, read_at: float) -> str:
    time, said = log.time(line) or 0, f"{log.host} logged {quoted(log.message(line))}"
    if time > read_at + _MOMENT and not _READING.search(log.message(line)):
        return f"It may have read the input while it was incomplete: {said} at {clock(time)} UTC."
    sent = next((each.value for each in numbers_in(log.message(line)) if each.name == subject), 0)
    if size.isdigit() and len(size) > 2 and sent > _CUT_OFF * int(size):
        return f"The input was cut off on its way, since {said}."
    return f"That came from {log.host}, which logged {quoted(log.message(line))}."
