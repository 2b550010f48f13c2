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
    "glue": (),  # Each run names its own.
}
# Events have no level, and patterns mind letter case.
_SEVERE = '?ERROR ?Error ?error ?FATAL ?CRITICAL ?WARN ?Exception ?Traceback ?"timed out" ?"Status: timeout"'
_NEWEST_FIRST_SINCE = datetime(2024, 1, 1, tzinfo=UTC)
"""CloudWatch refuses that order for a search that starts earlier."""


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


async def names_in_groups(aws: Aws, template: str, token: str) -> tuple[list[tuple[str, str]], str]:
    """One page of the resources that have such a group, for a `NameList`."""
    before, _, after = template.partition("{name}")
    request = {key: value for key, value in {"logGroupNamePrefix": before, "nextToken": token}.items() if value}
    reply = await aws.call("logs", lambda logs: logs.describe_log_groups(**request))
    with reading_reply("AWS logs"):
        groups = [group["logGroupName"] for group in reply["logGroups"]]
        names = [group.removeprefix(before).removesuffix(after) for group in groups if group.endswith(after)]
        return [(name, name) for name in names], reply.get("nextToken", "")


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
