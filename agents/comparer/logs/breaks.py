"""The differences that are a break in a run's usual lines."""

import re
from collections.abc import Sequence
from itertools import takewhile
from operator import eq

from agents.common.focus import Focus
from agents.common.wording import counted
from agents.comparer.differences import EVERY_COMPLAINT
from agents.comparer.logs.log import Log
from agents.comparer.logs.reading import plain, quoted
from agents.comparer.runs import as_datetime
from agents.comparer.wording import clock, duration
from agents.models import Difference, ErrorClass
from agents.redaction.masking import redact
from agents.signatures.deepest import deepest_error

_SHORT_STATEMENT = 80
_WORDS_BEFORE = 4
_LONGEST_USUAL_WAIT = 60
_WAITS_FOR: dict[ErrorClass, str] = {
    "db_lock": r"lock|insert|updat|delet|merg|upsert|commit|truncat|writ|table|swap|\bsql|\bdb\b",
    "network": r"connect|fetch|download|upload|request|http|\bget\b|\bpost\b|sync|pull|push|send",
}
_SKIPS_FOR: dict[ErrorClass, str] = {
    "db_lock": r"\block|already running|another (?:instance|run|process)",
    "config": r"config|setting|flag|[ed](?:n|is)abled|dry.?run|\bmode\b|param|option|maintenance|paused|criteri",
    "data": r"",
}


def failed(job: str, log: Log, error: int, ending: int, good_ending: int) -> Difference:
    record = log.record(error)
    said = deepest_error(record.text) or log.message(error)
    is_apart = log.record(ending).text != record.text
    return Difference(
        kind="failed",
        subject=job,
        label=f"{job} failed: {plain(said, job)}",
        summary=f"It failed with {quoted(said, job)}{f', then {quoted(log.message(ending), job)}' * is_apart}.",
        tonight=record.record,
        before=log.proof(good_ending).record,
        at=as_datetime(record.time),
        strength=0.7,
        accounts_for=EVERY_COMPLAINT,
        related=(log.proof(ending).record,) * is_apart,
        next_steps=(f"Read {record.path} on {log.host} around this line, then the log of whatever it was calling.",),
    )


def stopped(
    job: str, log: Log, last: int, good_ending: int, waits: Sequence[float], now: float, focus: Focus
) -> Difference:
    """A killed process and a hung one leave the same log, so the ticket has to say which."""
    proof, message = log.proof(last), log.message(last)
    is_overdue = proof.time is None or now - proof.time > max(_LONGEST_USUAL_WAIT, 3 * max(waits, default=0))
    is_hung = "running" in focus.complaints and "failed" not in focus.complaints
    when = f" at {clock(proof.time, seconds=True)} UTC" if proof.time else ""
    usual = (
        f" The next normally comes within {duration(max(1, *waits))}."
        if waits
        else " It never logged its usual ending."
    )
    return Difference(
        kind="stopped",
        subject=job,
        label=f"{job} hangs after {quoted(message, job)}" if is_hung else f"{job} stopped in mid-run: killed, or hung",
        summary=f"The last line of {job} was {quoted(message, job)}{when}.{usual}",
        tonight=proof.record,
        before=log.proof(good_ending).record,
        at=as_datetime(proof.time),
        strength=0.95 if is_overdue else 0.2,
        accounts_for=EVERY_COMPLAINT,
        error_class=_class_by_words(message, _WAITS_FOR) if is_hung else "service_down",
        is_effect=True,
        next_steps=(
            f"See whether its process is still there on {log.host}, and if so what it waits for.",
            "If it is gone, look for a kill in the kernel's log, and check for half-written output before a rerun.",
        ),
        rerun="unknown" if is_hung else "may_help",
    )


def left_out(job: str, log: Log, after: int, lines: Sequence[int], share: float) -> Difference:
    usual = quoted(log.message(lines[0]), job)
    more = f" and {counted(len(lines) - 1, 'other line')}" * (len(lines) > 1)
    return Difference(
        kind="missing_line",
        subject=plain(log.message(lines[0]), job),
        label=f"{job} left out {usual}",
        summary=f"It never logged {usual}{more} that every good run has.",
        tonight=log.proof(after).record,
        before=log.proof(lines[0]).record,
        at=as_datetime(log.time(after)),
        strength=round(min(0.9, 0.45 + 1.5 * share), 2) if share >= 0.04 else 0.2,
        accounts_for=("missing", "too_few", "wrong", "failed", "duplicated"),
        error_class="data",
        is_effect=True,
        next_steps=(f"Find why {job} skipped that step: its input may be missing, or a setting may turn it off.",),
    )


def unusual(job: str, log: Log, at: int, new_lines: Sequence[int], strength: float) -> Difference:
    message = log.message(at)
    return Difference(
        kind="new_line",
        subject=plain(message, job),
        label=f"{job}: {plain(message, job)}",
        summary=f"No good run logged {quoted(message, job)}.",
        tonight=log.proof(at).record,
        at=as_datetime(log.time(at)),
        strength=strength,
        accounts_for=EVERY_COMPLAINT,
        error_class=_class_by_words(message, _SKIPS_FOR),
        related=tuple(log.proof(each).record for each in new_lines[-1:] if each != at),
        next_steps=(f"Mend what that line reports, then rerun {job}.",),
        rerun="will_fail",
    )


def changed_sql(job: str, log: Log, at: int) -> Difference:
    """A long statement is quoted from just before where it parts from the likest other line."""
    words = redact(log.message(at)).split()
    others = (line.message.split() for character, line in log.lines.items() if character != log.text[at])
    shared = max((sum(takewhile(bool, map(eq, words, other))) for other in others), default=0)
    start = max(0, shared - _WORDS_BEFORE) if len(log.message(at)) > _SHORT_STATEMENT else 0
    part = "… " * bool(start) + " ".join(words[start:])
    return Difference(
        kind="setting",
        subject="SQL",
        label=f"{job} ran changed SQL: {plain(part)}",
        summary=f"No good run's SQL had {quoted(part)}.",
        tonight=log.proof(at).record,
        at=as_datetime(log.time(at)),
        strength=0.85,
        accounts_for=EVERY_COMPLAINT,
        error_class="code",
        next_steps=("Find the commit that changed this statement, and revert it if that was not meant.",),
        rerun="will_fail",
    )


def _class_by_words(message: str, words: dict[ErrorClass, str]) -> ErrorClass:
    return next((each for each, pattern in words.items() if re.search(pattern, message, re.IGNORECASE)), "unknown")
