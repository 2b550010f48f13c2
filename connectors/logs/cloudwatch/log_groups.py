"""Reads events from CloudWatch log groups."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from agents.ports import UpstreamError
from connectors.common.clouds.aws import Aws, AwsError
from connectors.common.http import reading_reply
from connectors.logs.records import Record
from connectors.logs.search import Page, Search, read_pages

LOG_GROUPS: dict[str, tuple[str, ...]] = {
    "lambda": ("/aws/lambda/{name}",),
    "mwaa": tuple(f"airflow-{{name}}-{part}" for part in ("Task", "Worker", "Scheduler", "DAGProcessing")),
    "glue": ("/aws-glue/jobs/error", "/aws-glue/jobs/output", "/aws-glue/jobs/logs-v2"),
}
# Events have no level, and patterns mind letter case.
_SEVERE = '?ERROR ?Error ?error ?FATAL ?CRITICAL ?WARN ?Exception ?Traceback ?"timed out"'
_NEWEST_FIRST_SINCE = datetime(2024, 1, 1, tzinfo=UTC)
"""CloudWatch refuses that order for a search that starts earlier."""
_MOST_GLUE_RUNS = 2
_GLUE_RUNS_LISTED = 200


async def read_groups(aws: Aws, groups: Sequence[str], search: Search, stream_prefix: str = "") -> Page:
    """A service makes only the groups that it is set to use, so one that does not exist is no gap unless all are."""
    share = replace(search, limit=max(search.limit // len(groups), 1))
    outcomes = await asyncio.gather(
        *(_read_group(aws, group, stream_prefix, share) for group in groups), return_exceptions=True
    )
    pages, failures = [], {}
    for group, outcome in zip(groups, outcomes, strict=True):
        if isinstance(outcome, Page):
            pages.append(outcome)
        elif not isinstance(outcome, UpstreamError):
            raise outcome
        elif not (isinstance(outcome, AwsError) and outcome.code == "ResourceNotFoundException"):
            failures[group] = outcome
    if not pages:
        raise next(iter(failures.values()), UpstreamError("rejected", f"There is no log group {' or '.join(groups)}."))
    return _merged([*pages, Page(gaps=[f"{group}: {error}" for group, error in failures.items()])])


async def read_glue_job(aws: Aws, job: str, groups: Sequence[str], search: Search) -> Page:
    """All jobs share Glue's groups, where a stream is named after its run. Only Glue knows whose run that is."""
    listed = await aws.call("glue", lambda glue: glue.get_job_runs(JobName=job, MaxResults=_GLUE_RUNS_LISTED))
    summary = Page()
    with reading_reply("AWS glue"):
        runs = [run for run in listed["JobRuns"] if _overlaps(run, search)]
        if listed.get("NextToken") and all(run["StartedOn"] > search.start for run in listed["JobRuns"]):
            summary.gaps.append(f"listed only the job's latest {len(listed['JobRuns'])} runs")
        failed = [run for run in runs if run.get("ErrorMessage")]
        summary.records = [record for record in map(_failure_of, failed) if record.time <= search.end]
        # Runs come newest first, and the first failure tells more than its retries do.
        run_ids = [run["Id"] for run in failed[::-1] or runs]
    if failed[_MOST_GLUE_RUNS:]:
        summary.gaps.append(f"read the logs of the first {_MOST_GLUE_RUNS} of {len(failed)} failed runs")
    pages = [summary]
    for run_id in run_ids[:_MOST_GLUE_RUNS]:
        try:
            pages.append(await read_groups(aws, groups, search, run_id))
        except UpstreamError as error:
            if not any(page.records for page in pages):
                raise
            summary.gaps.append(f"could not read a run's logs: {error}")
    return _merged(pages)


def _overlaps(run: Any, search: Search) -> bool:
    return bool(run["StartedOn"] <= search.end and run.get("CompletedOn", search.end) >= search.start)


def _failure_of(run: Any) -> Record:
    text = f"ERROR Glue job run {run['Id']} is {run['JobRunState']}: {run['ErrorMessage']}"
    return Record(run.get("CompletedOn") or run["StartedOn"], "job runs", text)


async def _read_group(aws: Aws, group: str, stream_prefix: str, search: Search) -> Page:
    request: dict[str, object] = {
        "logGroupName": group,
        "startTime": max(0, int(search.start.timestamp() * 1000)),
        "endTime": int(search.end.timestamp() * 1000),
        "limit": search.limit,
    }
    if stream_prefix:
        request["logStreamNamePrefix"] = stream_prefix
    if search.only_errors:
        request["filterPattern"] = _SEVERE
    if not search.keeps_oldest and search.start >= _NEWEST_FIRST_SINCE:
        request["startFromHead"] = False

    def page(logs: Any, token: str) -> tuple[list[Record], str]:
        reply = logs.filter_log_events(**request, **({"nextToken": token} if token else {}))
        return [_record_of(group, event) for event in reply["events"]], reply.get("nextToken", "")

    return await read_pages(lambda token: aws.call("logs", lambda logs: page(logs, token)), search.limit)


def _record_of(group: str, event: Any) -> Record:
    time = datetime.fromtimestamp(event["timestamp"] / 1000, UTC)
    # Lambda keeps a traceback in one event by ending its lines with a bare carriage return.
    text = event["message"].replace("\r\n", "\n").replace("\r", "\n")
    return Record(time, f"{group}/{event['logStreamName']}", text, str(event["eventId"]).zfill(64))


def _merged(pages: Sequence[Page]) -> Page:
    return Page(
        [record for page in pages for record in page.records],
        any(page.has_more for page in pages),
        [gap for page in pages for gap in page.gaps],
    )
