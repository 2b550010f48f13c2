"""Which logs are jobs, which of those the ticket is about, and what their comparison shows."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import chain, islice

from agents.common.complaints import OF_OUTPUT
from agents.common.focus import Focus
from agents.common.host_names import same_host
from agents.common.job_names import names_in
from agents.comparer.logs.elsewhere import Elsewhere
from agents.comparer.logs.job import JobLog
from agents.comparer.logs.log import Copy, Log
from agents.comparer.logs.names import is_server, names_of
from agents.comparer.logs.twice import in_another_log, seen_by_a_server
from agents.models import Comparison
from agents.redaction.masking import redact
from agents.signatures.catalogue import SiteFiles, load_catalogue

Place = tuple[str, str]
"""A host, and one of its logs."""

BY_NAME, BY_OUTPUT, BY_PART = 3.0, 2.0, 1.0
_MOST_OURS = 6
_OF_TOO_MUCH = {"duplicated", "wrong"}
_MOST_JOBS = 12
_SAME_MOMENT = 5
_IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z\d]*(?:_[A-Za-z\d]+)+|\b[A-Z]{5,}\b")
_OUTPUT = re.compile(rb"\b(?:table|dataset|collection|topic|target|insert into)[\"']?[ =:]{1,3}[\"']?([a-z]{5,})\b")
_ANY_JOB = frozenset("load daily nightly hourly job run sync data report export import push pull upload check".split())  # noqa: SIM905


def compare_logs(
    copies: Mapping[Place, Sequence[Copy]], about: str, anchor: float, focus: Focus, site_files: SiteFiles
) -> list[Comparison]:
    """`about` is the ticket's text, or the name of the job that was found upstream."""
    catalogue = load_catalogue(site_files)

    @cache
    def log_at(place: Place) -> Log:
        return Log(*place, copies[place], anchor)

    @cache
    def job_at(place: Place) -> JobLog:
        return JobLog(log_at(place), _job_name(place, about), anchor, focus, catalogue)

    fits = {place: _fit(place, copies[place], about) for place in copies if may_be_a_job(place[1], copies[place])}
    jobs = sorted(fits, key=lambda place: (-fits[place], not same_host(place[0], focus.reporter)))[:_MOST_JOBS]
    best = max(fits.values(), default=0)
    is_sure = best >= BY_OUTPUT or (not about and len(copies) == 1)
    ours = [place for place in jobs if fits[place] == best][:_MOST_OURS] if is_sure else []
    found = {place: each for place in ours if (each := job_at(place).comparison())}
    if not is_sure:
        # The ticket names no job, so the likeliest of those that went differently is taken for it.
        rest = {place: each for place in jobs if job_at(place).schedule and (each := job_at(place).comparison())}
        likely = (place for place, each in rest.items() if fits[place] >= BY_PART or job_at(place).accounts(each))
        lead = next((place for place in likely if fits[place] == best > 0), None)
        found = {place: each.model_copy(update={"is_named": place == lead}) for place, each in rest.items()}
        unnamed = {place: each for place, each in found.items() if each.differences and each.ending != "failed"}
        found = unnamed if lead is None else {lead: found[lead]}
    is_named = any(each.is_named for each in found.values())
    apart = (place for place in jobs if is_named and place not in (*ours, *found) and _is_apart(job_at(place), found))
    others = [place for place in apart if not any(_serves(job_at(place), job_at(each)) for each in found)]
    for place, each in list(found.items()):
        is_off = any(difference.strength >= 0.5 for difference in each.differences)
        if is_off or (is_named and focus.complaints & OF_OUTPUT):
            idle = [job_at(other).job for other in others if other[0] == each.host and job_at(other).overdue]
            logs = [log_at(other) for other in copies if other != place]
            each = _with_second_run(job_at(place), each, logs) if focus.complaints & _OF_TOO_MUCH else each
            elsewhere = Elsewhere(each, job_at(place), logs, catalogue, focus.complaints)
            is_quiet = each.ending == "succeeded" and all(it.strength < 0.5 for it in each.differences)
            found[place] = elsewhere.unseen(anchor) if is_quiet else elsewhere.explained(idle)
    return [
        *found.values(),
        *(
            Comparison(job=job_at(each).job, reader="logs", host=each[0], logs=log_at(each).sources, is_named=False)
            for each in others
        ),
    ]


def _with_second_run(job: JobLog, ours: Comparison, logs: Sequence[Log]) -> Comparison:
    if ours.ending != "succeeded" or any(each.kind == "ran_twice" for each in ours.differences):
        return ours
    found = islice(chain(in_another_log(job, ours, logs), seen_by_a_server(job, ours, logs)), 1)
    return ours.model_copy(update={"differences": (*found, *ours.differences)})


def may_be_a_job(log: str, copies: Sequence[Copy]) -> bool:
    return not is_server(log) or not names_of(log) or any(copy.is_failed_run for copy in copies)


def fit_by_name(log: str, about: str) -> float:
    """In any order: "the orders load" is `load_orders`. A folder names a job that writes a file for each run."""
    names = [name for name in names_of(log)[: None if "#" in log else 1] if not is_server(name)]
    stems = _stems(about)
    fits = [BY_NAME if names_in(about, [name]) else 0 for name in names]
    for parts in map(_stems, names[:1]):
        fits.append(BY_NAME - 0.1 if len(parts) > 1 and parts <= stems else BY_PART * bool(parts & stems - _ANY_JOB))
    return max(fits, default=0)


def _fit(place: Place, copies: Sequence[Copy], about: str) -> float:
    if any(copy.is_failed_run for copy in copies):
        return BY_NAME + 1
    if (by_name := fit_by_name(place[1], about)) > BY_OUTPUT:
        return BY_NAME
    text = b"\n".join(copy.data[-20_000:] for copy in copies[:3]).lower()
    if any(name.lower().encode() in text for name in _IDENTIFIER.findall(about)[:20]):
        return BY_OUTPUT + by_name / 10
    outputs = {name.decode() for name in _OUTPUT.findall(text)}
    if not outputs.isdisjoint(about.lower().split()):
        return BY_OUTPUT + by_name / 10
    shared = sum(stem.encode() in text for stem in _stems(about) - _ANY_JOB if len(stem) > 4)
    return by_name + min(0.9, shared / 10)


def _stems(text: str) -> set[str]:
    words = re.findall(r"[A-Z]?[a-z]{3,}|[A-Z]{2,}|^[a-z]{2}(?=[_-])", text)
    return {re.sub(r"(?<=...)(?:ing|ed|es|s|e)$", "", word.lower()) for word in words}


def _job_name(place: Place, about: str) -> str:
    names = names_of(place[1])[: None if "#" in place[1] else 1]
    return redact(next((name for name in names if names_in(about, [name])), names[0] if names else "The job"))


def _serves(other: JobLog, ours: JobLog) -> bool:
    """It writes the job's files, or it is a service on another host that speaks only when the job calls."""
    theirs, starts = (each.schedule.starts[-3:] if each.schedule else () for each in (other, ours))
    calls = sum(any(abs(time - start) < _SAME_MOMENT for start in starts) for time in theirs)
    return (other.log.host != ours.log.host and calls > 1) or ours.words.shares_a_file(other.log)


def _is_apart(job: JobLog, ours: Mapping[Place, Comparison]) -> bool:
    """Another job, which neither names ours nor is named by it."""
    said = " ".join(line.message for line in job.log.lines.values()).lower()
    is_tied = any(each.job.lower() in said or job.job.lower() in each.mentions for each in ours.values())
    signs_its_lines = job.job.lower() in said and any(host == job.log.host for host, _ in ours)
    return not is_tied and (signs_its_lines or job.schedule is not None)
