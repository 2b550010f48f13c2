"""A server that was stopped and then failed to start is down because of the start."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from posixpath import dirname

from agents.classifier.clues import Clue, Records, main_clues
from agents.classifier.weights import LEADS_TO
from agents.models import LogPattern

_STOP = re.compile(r"(?i)shut|stopp")


@dataclass(frozen=True)
class FailedStart:
    stop: Clue
    cause: Clue


def failed_start(groups: Sequence[Sequence[Clue]], records: Records) -> FailedStart | None:
    """A fault that the server logged after its stop and before it was next up, and none of that kind before."""
    stops = [clue for clues in groups for clue in clues if _is_stop(clue) and clue.record.novelty != "usual"]
    for clues in (each for each in groups if "service_down" in LEADS_TO.get(each[0].match.signature.error_class, ())):
        for stop in stops:
            news = (clue for clue in main_clues(clues) if clue.record.novelty != "usual")
            beside = [clue for clue in news if _is_beside(clue.record, stop.record)]
            if beside and all(_is_while_down(clue, stop, records) for clue in beside):
                return FailedStart(stop, beside[0])
    return None


def back_at(clue: Clue, records: Records) -> datetime | None:
    return min(_starts_after(clue, records), default=None) if _is_stop(clue) else None


def _is_stop(clue: Clue) -> bool:
    signature = clue.match.signature
    return signature.error_class == "service_down" and not signature.remote and bool(_STOP.search(clue.match.text))


def _is_beside(one: LogPattern, other: LogPattern) -> bool:
    # Files at the top of a host's logs are not one program's.
    return one.host == other.host and (dirname(one.path) or one.path) == (dirname(other.path) or other.path)


def _is_while_down(clue: Clue, stop: Clue, records: Records) -> bool:
    stopped, failed = stop.record.last_seen, clue.record.first_seen
    if not (stopped and failed and stopped <= failed and stop.record is not clue.record):
        return False
    return not any(time <= failed for time in _starts_after(stop, records))


def _starts_after(stop: Clue, records: Records) -> list[datetime]:
    stopped = stop.record.last_seen
    ups = (record for record, reading in records if reading.marks("restored") and _is_beside(record, stop.record))
    return [time for up in ups for time in (up.first_seen, up.last_seen) if time and stopped and time > stopped]
