"""Rewrites a difference around the happening elsewhere that accounts for it."""

import re

from agents.comparer.differences import EVERY_COMPLAINT, shown, went
from agents.comparer.logs.log import Log
from agents.comparer.logs.names import is_server, names_of
from agents.comparer.logs.possible_causes import PossibleCause
from agents.comparer.logs.reading import plain, quoted
from agents.comparer.runs import as_datetime
from agents.comparer.wording import day_and_clock
from agents.models import Difference, DifferenceKind
from agents.redaction.masking import redact
from agents.signatures.catalogue import Catalogue
from agents.signatures.reading import read_record

_LONGEST_LINE = 150
_OF_ANY_SERVER = ("error", "general", "messages", "syslog", "server", "daemon")
_HARMS: dict[DifferenceKind, str] = {
    "slow": "was slow",
    "stopped": "is stuck",
    "failed": "failed",
    "measure": "handled more than usual",
    "not_started": "did not run",
    "ran_twice": "ran twice",
    "repeated": "read the same input again",
    "missing_line": "skipped work",
}


def caused_by(
    difference: Difference, possible: PossibleCause, job: str, catalogue: Catalogue, harm: str = ""
) -> Difference:
    happening, event, change = possible.happening, possible.event, possible.change
    host, record, harm = happening.log.host, happening.proof.record, harm or _harm(difference)
    update: dict[str, object] = {
        "summary": f"{difference.summary} {_told(possible)}",
        "related": (record, *difference.related),
        "culprit": host,
        "is_traced": True,
        "is_circumstantial": not possible.is_sure,
    }
    if difference.kind == "failed":
        # Its error is the signatures' to tell.
        update |= {"summary": _told(possible), "at": as_datetime(happening.time)}
    if event:
        names = {"host": host, "job": job, "harm": harm, "log": _name_of(happening.log), "file": redact(happening.file)}
        label, steps = event.label.format(**names), [event.next_step.format(**names)] * bool(event.next_step)
        update |= {"error_class": event.error_class, "is_effect": event.is_guess}
        if event.needs == "at_the_end":
            update["culprit"] = difference.tonight.host  # Whoever saw it end, it ended there.
    elif change:
        label = f"{change.now.name} {went(*change)} on {host}, and {job} {harm}"
        undo = (
            f"Ask who changed {change.now.name} on {host}; if it was not meant, set it back to {shown(change.before)}."
        )
        steps = [undo, f"Then rerun {job}."]
        update |= {"is_effect": False} | ({} if change.is_release else {"error_class": "config"})
    else:
        label = f"{job} {harm} after {host} logged: {plain(happening.message)}"
        steps = [f"Read {record.path} on {host} around that line, and mend what it reports.", f"Then rerun {job}."]
        if cause := read_record(record.text, catalogue).cause:
            update |= {"error_class": cause.signature.error_class, "is_effect": False}
    if label:
        update |= {
            "label": label,
            "accounts_for": difference.accounts_for if difference.kind in ("slow", "ran_twice") else EVERY_COMPLAINT,
            "strength": max(difference.strength, 0.9),
            "next_steps": tuple(steps) or difference.next_steps,
        }
    return difference.model_copy(update=update)


def with_mention(difference: Difference, possible: PossibleCause) -> Difference:
    """It is worth knowing, and too loosely tied to blame."""
    related = list(difference.related)
    related.insert(1 if difference.is_traced else 0, possible.happening.proof.record)
    return difference.model_copy(
        update={"summary": f"{difference.summary} {_told(possible)}", "related": tuple(related)}
    )


def _harm(difference: Difference) -> str:
    is_short = difference.kind == "measure" and "too_few" in difference.accounts_for
    return "came up short" if is_short else _HARMS.get(difference.kind, "went differently")


def _name_of(log: Log) -> str:
    return redact(next((each for each in names_of(log.name) if each not in _OF_ANY_SERVER), "The server"))


def _told(possible: PossibleCause) -> str:
    happening, log = possible.happening, possible.happening.log
    when, name = f"On {day_and_clock(happening.time)} UTC", "" if is_server(log.name) else _name_of(log)
    if change := possible.change:
        where = "" if name in ("", change.now.name) else f" in {name}"
        return f"{when}, {change.now.name} {went(*change)}{where} on {log.host}."
    said = quoted(re.sub(r"\s*\|\s*", " ", redact(happening.message)), longest=_LONGEST_LINE)
    by = f", from {account}" if (account := happening.account) else ""
    return f"{when}, {f'{name} on ' * bool(name)}{log.host} logged {said}{by}."
