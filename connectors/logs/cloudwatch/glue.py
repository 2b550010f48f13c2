"""One run of a Glue job. All jobs share Glue's log groups, where a stream is named after its run."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_pascal

from agents.models import LogQuery, RunFacts, Window
from agents.ports import LogListing, UpstreamError
from connectors.common.clouds.aws import Aws
from connectors.common.http import reading_reply
from connectors.logs.cloudwatch.log_groups import read_groups
from connectors.logs.records import Record, files_of
from connectors.logs.runs import edges, run_meant
from connectors.logs.search import Search
from connectors.logs.selection import telling_records

_RUNS_LISTED = 200
_LOG_LAG = timedelta(minutes=5)


class _Run(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, alias_generator=to_pascal)

    id: str
    state: str = Field(alias="JobRunState")
    started: datetime = Field(alias="StartedOn")
    ended: datetime | None = Field(default=None, alias="CompletedOn")
    error_message: str = ""
    state_detail: str = ""
    timeout: int | None = None
    log_group_name: str = "/aws-glue/jobs"
    security_configuration: str = ""
    arguments: dict[str, str] = Field(default_factory=dict)

    @property
    def has_succeeded(self) -> bool:
        return self.state == "SUCCEEDED"

    @property
    def has_failed(self) -> bool:
        return self.state in ("FAILED", "ERROR", "TIMEOUT", "EXPIRED", "STOPPED")

    @property
    def was_stopped(self) -> bool:
        return self.state == "STOPPED"

    @property
    def seconds(self) -> float | None:
        return (self.ended - self.started).total_seconds() if self.ended else None

    @property
    def groups(self) -> list[str]:
        """A Python shell job has its own, and a security configuration or an argument renames them."""
        base = self.arguments.get("--custom-logGroup-prefix", self.log_group_name).rstrip("/")
        continuous = self.arguments.get("--continuous-log-logGroup", "/aws-glue/jobs/logs-v2")
        return [f"{base}/error", f"{base}/output", "-".join(filter(None, [continuous, self.security_configuration]))]

    @property
    def reason(self) -> str:
        overran = f"it timed out after its limit of {self.timeout} minutes" if self.timeout else "it timed out"
        said = self.error_message or self.state_detail or (overran if self.state == "TIMEOUT" else "")
        return ": ".join(filter(None, [f"ERROR Glue job run {self.id} is {self.state}", said]))


async def glue_jobs(aws: Aws, token: str) -> tuple[list[tuple[str, str]], str]:
    """One page, for a `NameList`."""
    reply = await aws.call(
        "glue", lambda glue: glue.list_jobs(MaxResults=1000, **({"NextToken": token} if token else {}))
    )
    with reading_reply("AWS glue"):
        return [(name, name) for name in reply["JobNames"]], reply.get("NextToken", "")


async def check_glue(aws: Aws, job: str, groups: Sequence[str]) -> str:
    if not (runs := await aws.call("glue", partial(_runs_of, job, ""))):
        return f"Glue job {job} has not run yet"
    page = await read_groups(aws, groups or runs[0].groups, replace(Search.trial(), start=runs[0].started), runs[0].id)
    return f"the last run of Glue job {job} has {'events' if page.records else 'no event'}"


async def read_glue(aws: Aws, job: str, run_id: str, groups: Sequence[str], query: LogQuery) -> LogListing:
    """With no id, the latest run that failed or else the latest. `groups` replaces the run's own."""
    runs = await aws.call("glue", partial(_runs_of, job, run_id))
    begun = [run for run in runs if run.started <= edges(query.window)[1]]
    run = next(each for each in runs if each.id == run_id) if run_id else run_meant(begun, query.window)
    if run is None:
        return LogListing([], f"runs of Glue job {job}")
    # A retry's id is the first try's with a suffix, and the first failure tells more than its retries do.
    stream = run_id or run.id.partition("_attempt_")[0]
    tries = [each for each in runs if each.id.startswith(stream) and each.started <= run.started]
    span = Window(start=min(each.started for each in tries), end=run.ended and run.ended + _LOG_LAG)
    query, groups = query.model_copy(update={"window": span, "baseline": None}), groups or run.groups
    asked = f"events of run {stream} of {job} in {', '.join(groups)}"
    try:
        listing = await telling_records(
            query, Search.of(query), partial(read_groups, aws, groups, stream_prefix=stream), asked
        )
    except UpstreamError as error:
        if not run.has_failed:
            raise
        listing = LogListing([], asked, f"could not read the run's logs: {error}")
    if not run.has_failed:
        return listing
    reasons = [Record(each.ended or each.started, "job runs", each.reason) for each in tries if each.has_failed]
    files = [replace(file, is_failed_run=True) for file in (*files_of(query.target.name, reasons), *listing.files)]
    facts = RunFacts(
        title=f"Glue job {job}",
        seconds=run.seconds,
        last_good_seconds=next(
            (each.seconds for each in runs if each.has_succeeded and each.started < run.started), None
        ),
        is_retrying=any(each.ended is None and each.started > run.started for each in runs),
    )
    return replace(listing, files=files, run=facts)


def _runs_of(job: str, run_id: str, glue: Any) -> list[_Run]:
    """The newest first, and the one with this id however old it is."""
    runs = list(map(_Run.model_validate, glue.get_job_runs(JobName=job, MaxResults=_RUNS_LISTED)["JobRuns"]))
    if run_id and all(run.id != run_id for run in runs):
        runs.append(_Run.model_validate(glue.get_job_run(JobName=job, RunId=run_id)["JobRun"]))
    return runs
