"""What the comparisons say of the other evidence: which lines are tonight's, another job's, or were got past."""

from collections.abc import Sequence
from datetime import timedelta

from agents.comparer.logs.names import log_of
from agents.models import Comparison, Evidence, LogPattern

STRONG_DIFFERENCE = 0.6
_OTHER_JOB = 0.2
_NO_HARM = 0.4
"""The job's run was like its good ones, so whatever else was logged did not touch it."""
_EARLIER_RUN = 0.5
_NOT_THE_ORIGIN = 0.5
_CLOCKS_DIFFER = timedelta(seconds=30)


def in_light_of(comparisons: Sequence[Comparison], evidence: Evidence) -> Evidence:
    ours = [each for each in comparisons if each.is_named]
    if not ours:
        return evidence.model_copy(update={"comparisons": tuple(comparisons)})
    ending, endings = evidence.job_ending, {each.ending for each in ours} - {"unknown"}
    # A platform's word that the run failed outranks whatever its logs say.
    if endings and not any(outcome.run for outcome in evidence.outcomes):
        ending = "failed" if "failed" in endings else "succeeded" if endings == {"succeeded"} else "unknown"
    elif ending == "succeeded" and any(
        _is_anothers(each, ours) for each in evidence.patterns if each.id == evidence.ending_id
    ):
        ending = "unknown"
    if ending == "succeeded" and any(_came_after(record, each) for record in evidence.patterns for each in ours):
        ending = "unknown"
    others = {(each.host, log) for each in comparisons if not each.is_named for log in each.logs}
    patterns = [_reviewed(each, ours, others, ending == "succeeded") for each in evidence.patterns]
    kept = tuple(each for each in comparisons if each.is_named or each.differences)
    return evidence.model_copy(update={"comparisons": kept, "job_ending": ending, "patterns": tuple(patterns)})


def _is_anothers(record: LogPattern, ours: Sequence[Comparison]) -> bool:
    """An ending in another log is this job's only if it names the job."""
    said = f"{record.path} {record.text}".lower()
    return not any(each.job.lower() in said or log_of(record.path) in each.logs for each in ours)


def _came_after(record: LogPattern, run: Comparison) -> bool:
    """A good ending says nothing of a new error that the same job logged later."""
    is_later = run.ended and record.first_seen and record.first_seen > run.ended + _CLOCKS_DIFFER
    is_error = record.level in ("ERROR", "FATAL") and record.novelty != "usual" and not record.recovered
    return bool(is_later and is_error) and run.job.lower() in f"{record.path} {record.text}".lower()


def _reviewed(
    record: LogPattern, ours: Sequence[Comparison], others: set[tuple[str, str]], went_well: bool
) -> LogPattern:
    log, last = log_of(record.path), record.last_seen
    own = next((each for each in ours if each.host == record.host and log in each.logs), None)
    differences = [one for each in ours for one in each.differences if one.strength >= STRONG_DIFFERENCE]
    relevance, recovered = record.relevance, record.recovered
    ended = max((each.ended for each in ours if each.ended), default=None)
    if own is None and (record.host, log) in others:
        relevance *= _OTHER_JOB
    elif own and own.started and last and last < own.started - _CLOCKS_DIFFER:
        relevance *= _EARLIER_RUN
    elif own is None and differences and (went_well or any(each.path for each in ours)):
        relevance *= 1 if any(tells_of_its_failure(record, each) for each in ours) else _NOT_THE_ORIGIN
    if went_well and not differences and any(each.good_runs > 1 for each in ours):
        is_of_its_data = own or any(
            name in record.text.lower() for each in ours for name in each.mentions if "_" in name
        )
        is_later = not own and ended and record.first_seen and record.first_seen > ended + _CLOCKS_DIFFER
        relevance *= _NO_HARM if is_of_its_data and not is_later else _OTHER_JOB
    if went_well and (last is None or ended is None or last <= ended + _CLOCKS_DIFFER):
        # An error beside a count that is off was not got past, whatever the exit code.
        recovered = not (own and differences)
    elif own and own.ending != "unknown":
        recovered = False
    return record.model_copy(update={"relevance": round(relevance, 3), "recovered": recovered})


def tells_of_its_failure(record: LogPattern, run: Comparison) -> bool:
    """An origin may share its log with other jobs, as dbt's models do."""
    if not (run.path and run.differences and run.differences[0].kind == "failed"):
        return False
    is_within = run.started and run.ended and record.first_seen and run.started <= record.first_seen <= run.ended
    return bool(is_within) or run.job in record.text
