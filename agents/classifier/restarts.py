"""A server that was stopped and then failed to start is down because of the start."""

from collections.abc import Sequence
from dataclasses import dataclass
from posixpath import dirname

from agents.classifier.clues import Clue, Records, main_clues
from agents.classifier.weights import LEADS_TO


@dataclass(frozen=True)
class FailedStart:
    stop: Clue
    cause: Clue


def failed_start(groups: Sequence[Sequence[Clue]], records: Records) -> FailedStart | None:
    """A fault that the server logged after its stop and before it was next up, and none of that kind before."""
    downs = (clue for clues in groups for clue in clues if clue.match.signature.error_class == "service_down")
    stops = [clue for clue in downs if not clue.match.signature.remote and clue.record.novelty != "usual"]
    for clues in (each for each in groups if "service_down" in LEADS_TO.get(each[0].match.signature.error_class, ())):
        for stop in stops:
            beside = [clue for clue in main_clues(clues) if _is_beside(clue, stop) and clue.record.novelty != "usual"]
            if beside and all(_is_while_down(clue, stop, records) for clue in beside):
                return FailedStart(stop, beside[0])
    return None


def _is_beside(clue: Clue, stop: Clue) -> bool:
    one, other = clue.record, stop.record
    # Files at the top of a host's logs are not one program's.
    return one.host == other.host and (dirname(one.path) or one.path) == (dirname(other.path) or other.path)


def _is_while_down(clue: Clue, stop: Clue, records: Records) -> bool:
    stopped, failed = stop.record.last_seen, clue.record.first_seen
    if not (stopped and failed and stopped <= failed and stop.record is not clue.record):
        return False
    ups = [
        time
        for record, reading in records
        if reading.marks("restored") and stop.record.host in (record.host, *record.hosts)
        for time in (record.first_seen, record.last_seen)
    ]
    return not any(time and stopped < time <= failed for time in ups)
