"""Why an EMR cluster or step failed: what EMR says, then the step's logs, then its containers'."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from agents.extractor.compression import UnreadableError
from agents.extractor.decoding import whole_records
from agents.models import LogQuery, Reference, RunFacts, Window
from agents.ports import LogFile, LogListing, UpstreamError
from connectors.common.clouds.aws import Aws
from connectors.common.http import reading_reply
from connectors.logs.cloudwatch.s3_logs import S3Logs
from connectors.logs.records import Record, files_of
from connectors.logs.runs import Gaps
from connectors.logs.search import bounds

_MOST_STEPS = 3
_MOST_CONTAINERS = 10
_APPLICATION = re.compile(rb"\bapplication_\d{10,13}_\d{4,10}\b")
_INSTANCE = re.compile(r"\bi-[0-9a-f]{8,17}\b")


@dataclass(frozen=True)
class _Cluster:
    name: str
    log_uri: str
    has_ended: bool
    ending: tuple[Record, ...]
    """Empty unless it ended before its work did."""
    unbootable_instance: str

    @classmethod
    def of(cls, cluster: Any) -> "_Cluster":
        status = cluster["Status"]
        reason, times = status.get("StateChangeReason", {}), status["Timeline"]
        code, message = reason.get("Code", ""), reason.get("Message", "")
        has_ended = status["State"].startswith("TERMINAT")
        ending: tuple[Record, ...] = ()
        if has_ended and code != "ALL_STEPS_COMPLETED":
            details = [
                f"{each.get('ErrorCode')}: {each.get('ErrorMessage')}" for each in status.get("ErrorDetails", [])
            ]
            level = "WARN" if code == "USER_REQUEST" else "ERROR"
            text = "\n  ".join([f"{level} EMR cluster is {status['State']} ({code}): {message}", *details])
            ending = (Record(times.get("EndDateTime") or times["CreationDateTime"], "cluster", text),)
        instance = _INSTANCE.search(message) if code == "BOOTSTRAP_FAILURE" else None
        return cls(cluster["Name"], cluster.get("LogUri", ""), has_ended, ending, instance[0] if instance else "")


@dataclass(frozen=True)
class _Step:
    id: str
    name: str
    state: str
    started: datetime | None
    ended: datetime | None
    reason: str
    log_uri: str

    @classmethod
    def of(cls, step: Any) -> "_Step":
        status = step["Status"]
        times, details = status.get("Timeline", {}), status.get("FailureDetails", {})
        said = (details.get("Reason"), details.get("Message"), status.get("StateChangeReason", {}).get("Message"))
        started, ended = times.get("StartDateTime"), times.get("EndDateTime")
        reason = "\n  ".join(filter(None, said))
        return cls(step["Id"], step["Name"], status["State"], started, ended, reason, step.get("LogUri", ""))

    @property
    def seconds(self) -> float | None:
        return (self.ended - self.started).total_seconds() if self.started and self.ended else None


async def read_emr(aws: Aws, reference: Reference, query: LogQuery) -> LogListing:
    cluster_id = reference.within if reference.kind == "emr_step" else reference.value
    cluster = await aws.call("emr", lambda emr: _Cluster.of(emr.describe_cluster(ClusterId=cluster_id)["Cluster"]))
    logs = S3Logs(aws, query.target.name, Gaps.about(reference))
    if reference.kind == "emr_step":
        named = await aws.call(
            "emr", lambda emr: _Step.of(emr.describe_step(ClusterId=cluster_id, StepId=reference.value)["Step"])
        )
        steps = [] if named.state == "COMPLETED" else [named]
    else:
        steps = await _failed_steps(aws, cluster_id, cluster, query.window, logs.problems)
    said = [
        Record(
            step.ended or bounds(query.window)[1], "steps", f"ERROR EMR step {step.name} is {step.state}: {step.reason}"
        )
        for step in steps
        if step.state not in ("PENDING", "RUNNING")
    ]
    files = files_of(query.target.name, [*said, *cluster.ending], is_failed_run=True)
    if cluster.unbootable_instance:
        files += await logs.under(
            cluster.log_uri, f"{cluster_id}/node/{cluster.unbootable_instance}/bootstrap-actions/"
        )
    for step in (step for step in steps if step.started):
        of_step = await logs.under(step.log_uri or cluster.log_uri, f"{cluster_id}/steps/{step.id}/")
        files += of_step + await _container_logs(logs, cluster.log_uri, cluster_id, of_step)
    run = await _facts(aws, cluster_id, cluster, steps[0], logs.problems) if steps else None
    left_out = "; ".join(dict.fromkeys(logs.problems))
    return LogListing(files, query=f"EMR {query.target.name}", left_out=left_out, run=run)


async def _list_steps(aws: Aws, cluster_id: str, states: list[str]) -> tuple[list[_Step], bool]:
    """The newest page, and whether there are more."""
    reply = await aws.call("emr", lambda emr: emr.list_steps(ClusterId=cluster_id, StepStates=states))
    with reading_reply("AWS emr"):
        return [_Step.of(step) for step in reply["Steps"]], bool(reply.get("Marker"))


async def _failed_steps(
    aws: Aws, cluster_id: str, cluster: _Cluster, window: Window, problems: list[str]
) -> list[_Step]:
    """Earliest first. A cluster that lives on has old failures, but one that has ended is known by its last."""
    try:
        failed, has_more = await _list_steps(aws, cluster_id, ["FAILED"])
    except UpstreamError as error:
        if not cluster.ending:
            raise
        problems.append(f"could not list the steps: {error}")
        return []
    start, end = bounds(window)
    recent = [step for step in failed if (step.ended or end) >= start and (step.started or start) <= end]
    if has_more and all((step.ended or end) >= start for step in failed):
        problems.append(f"listed only the latest {len(failed)} failed steps")
    if len(recent) > _MOST_STEPS:
        problems.append(f"read the first {_MOST_STEPS} of {len(recent)} failed steps")
    return recent[::-1][:_MOST_STEPS] or (failed[:1] if cluster.has_ended else [])


async def _container_logs(logs: S3Logs, root: str, cluster_id: str, of_step: Sequence[LogFile]) -> list[LogFile]:
    """In cluster mode a step's own log says only that its application failed."""
    application = None
    for file in (file for file in of_step if file.path.endswith(("stderr.gz", "stderr", "syslog.gz"))):
        try:
            application = application or _APPLICATION.search(await anext(whole_records(file)))
        except (UpstreamError, UnreadableError):
            logs.problems.append(f"could not look in {file.path} for the step's application")
    if application is None:
        return []
    files = await logs.under(root, f"{cluster_id}/containers/{application[0].decode()}/")
    # The first container is the driver's.
    containers = sorted({file.path.rpartition("/")[0] for file in files})
    if len(containers) > _MOST_CONTAINERS:
        logs.problems.append(f"read the first {_MOST_CONTAINERS} of {len(containers)} containers")
    wanted = {
        f"{container}/{name}" for container in containers[:_MOST_CONTAINERS] for name in ("stderr", "stdout", "syslog")
    }
    return [file for file in files if file.path.removesuffix(".gz") in wanted]


async def _facts(aws: Aws, cluster_id: str, cluster: _Cluster, step: _Step, problems: list[str]) -> RunFacts:
    facts = RunFacts(title=f"step {step.name} of EMR cluster {cluster.name}", seconds=step.seconds)
    try:
        others, _ = await _list_steps(aws, cluster_id, ["COMPLETED", "PENDING", "RUNNING"])
    except UpstreamError as error:
        problems.append(f"could not compare with other runs of the step: {error}")
        return facts
    namesakes = [other for other in others if other.name == step.name and other.id != step.id]
    return facts.model_copy(
        update={
            "last_good_seconds": next((each.seconds for each in namesakes if each.state == "COMPLETED"), None),
            "is_retrying": any(each.state != "COMPLETED" for each in namesakes),
        }
    )
