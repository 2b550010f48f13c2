"""One factory's pipeline runs and activity runs, from Azure Resource Manager."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from http import HTTPStatus
from typing import Any, Generic, Literal, TypeVar
from urllib.parse import urlencode
from uuid import UUID

from pydantic import Field

from agents.models import Reference
from agents.ports import UpstreamError
from connectors.common.clouds.azure import AzureSettings, AzureSignIn
from connectors.common.http import BaseUrl, HttpClient, reading_reply, segment
from connectors.common.network import Network

Item = TypeVar("Item")

MOST_PAGES = 5
_SERVICE = "Data Factory"
_PUBLIC_CLOUD = "https://management.azure.com"
_VERSION = {"api-version": "2018-06-01"}
_DATABRICKS_RUN = re.compile(r"/runs?/(\d{1,19})\b")


class FactoryAccess(AzureSettings):
    subscription_id: UUID
    resource_group: str = Field(pattern=r"^[-\w.()]*[-\w()]$", max_length=90)
    factory: str = Field(pattern=r"^[A-Za-z0-9]+(-[A-Za-z0-9]+)*$", max_length=63)
    url: BaseUrl = _PUBLIC_CLOUD


class DataFactorySettings(FactoryAccess):
    type: Literal["data_factory"]


@dataclass(frozen=True)
class Run:
    id: str
    pipeline: str
    status: str
    started: datetime
    updated: datetime
    seconds: float | None
    message: str
    group: str
    """Shared by a run and its reruns."""
    is_latest: bool
    """In its group."""
    parameters: Mapping[str, str]

    @classmethod
    def of(cls, run: Any) -> "Run":
        updated = datetime.fromisoformat(run["lastUpdated"])
        started = datetime.fromisoformat(run["runStart"]) if run.get("runStart") else updated
        seconds = run["durationInMs"] / 1000 if run.get("durationInMs") is not None else None
        return cls(
            run["runId"],
            run["pipelineName"],
            run["status"],
            started,
            updated,
            seconds,
            run.get("message") or "",
            group=run.get("runGroupId") or run["runId"],
            is_latest=run.get("isLatest") is not False,
            parameters=run.get("parameters") or {},
        )


@dataclass(frozen=True)
class FailedActivity:
    name: str
    ended: datetime
    error: str
    leads: tuple[Reference, ...]

    @classmethod
    def of(cls, activity: Any) -> "FailedActivity":
        error = activity.get("error") or {}
        # An activity's output is whatever its work returned.
        output = activity["output"] if isinstance(activity.get("output"), dict) else {}
        codes = " ".join(str(error[field]) for field in ("errorCode", "failureType") if error.get(field))
        text = f"Activity {activity['activityName']} ({activity['activityType']}) failed with {codes or 'no code'}"
        leads = [
            Reference(kind="databricks_run", value=run_id)
            for run_id in _DATABRICKS_RUN.findall(str(output.get("runPageUrl")))
        ]
        if child := output.get("pipelineRunId"):
            leads.append(Reference(kind="data_factory_run", value=str(child)))
        ended = datetime.fromisoformat(activity.get("activityRunEnd") or activity["activityRunStart"])
        return cls(activity["activityName"], ended, f"{text}: {error.get('message') or ''}", tuple(leads))


@dataclass(frozen=True)
class Found(Generic[Item]):
    items: list[Item]
    left_out: str = ""


class Factory:
    def __init__(self, settings: FactoryAccess, network: Network) -> None:
        self._path = (
            f"/subscriptions/{settings.subscription_id}/resourceGroups/{segment(settings.resource_group)}"
            f"/providers/Microsoft.DataFactory/factories/{settings.factory}"
        )
        self._sign_in = AzureSignIn(settings, network, _PUBLIC_CLOUD)
        self._http = HttpClient(_SERVICE, settings.url, network, self._sign_in.headers)

    async def run(self, run_id: str) -> Run | None:
        """None when this factory has no such run. It may be another's, or over 45 days old."""
        path = f"{self._path}/pipelineruns/{segment(run_id)}"
        reply = await self._http.request("GET", path, params=_VERSION, accept=(404,))
        if reply.status == HTTPStatus.NOT_FOUND:
            if re.search(rb'"(Resource|ResourceGroup|Subscription)NotFound"', reply.body):
                raise UpstreamError(
                    "rejected", "There is no such factory; check `subscription_id`, `resource_group` and `factory`."
                )
            return None
        with reading_reply(_SERVICE):
            return Run.of(reply.json())

    async def runs(
        self, after: datetime, before: datetime, statuses: Sequence[str], pipeline: str = "", enough: int = 500
    ) -> Found[Run]:
        """Those last updated in that time, newest first. No statuses means any."""
        filters = ({"Status": statuses} if statuses else {}) | ({"PipelineName": [pipeline]} if pipeline else {})
        body = _query(after, before, filters, {"orderBy": "RunStart", "order": "DESC"})
        return await self._pages("/queryPipelineRuns", body, Run.of, enough)

    async def failed_activities(self, run: Run, enough: int) -> Found[FailedActivity]:
        """Earliest first."""
        after, before = run.started - timedelta(minutes=5), max(run.updated, datetime.now(UTC)) + timedelta(minutes=5)
        body = _query(after, before, {"Status": ["Failed"]}, {"orderBy": "ActivityRunEnd", "order": "ASC"})
        return await self._pages(f"/pipelineruns/{segment(run.id)}/queryActivityruns", body, FailedActivity.of, enough)

    def rerun_path(self, pipeline: str, run_id: str, from_failure: bool) -> str:
        """Recovery mode puts the new run in the old one's group, by which it can be found if the reply is lost."""
        query = {"referencePipelineRunId": run_id, "isRecovery": "true", "startFromFailure": str(from_failure).lower()}
        return f"{self._path}/pipelines/{segment(pipeline)}/createRun?{urlencode(_VERSION | query)}"

    async def rerun(self, pipeline: str, run_id: str, from_failure: bool) -> str:
        """Sent once. Gives the new run's id."""
        reply = await self._http.post_once(self.rerun_path(pipeline, run_id, from_failure), json={})
        with reading_reply(_SERVICE):
            return str(UUID(reply.json()["runId"]))

    async def check(self) -> str:
        """Runs and their activities each need a permission of their own."""
        now = datetime.now(UTC)
        if not (runs := (await self.runs(now - timedelta(days=45), now, [], enough=1)).items):
            return "The factory has had no run in 45 days."
        await self.failed_activities(runs[0], enough=0)
        return f"Read run {runs[0].id} of {runs[0].pipeline}, and its activities."

    async def close(self) -> None:
        await self._http.close()
        await self._sign_in.close()

    async def _pages(
        self, path: str, body: dict[str, object], parse: Callable[[Any], Item], enough: int
    ) -> Found[Item]:
        items: list[Item] = []
        for _ in range(MOST_PAGES):
            try:
                reply = await self._http.request("POST", self._path + path, params=_VERSION, json=body)
                with reading_reply(_SERVICE):
                    page = reply.json()
                    items += map(parse, page["value"])
            except UpstreamError as error:
                if not items:
                    raise
                return Found(items, f"a later page failed: {error}")
            if not page.get("continuationToken"):
                return Found(items)
            if len(items) >= enough:
                break
            body = body | {"continuationToken": page["continuationToken"]}
        return Found(items, f"the listing was cut at {len(items)}")


def _query(
    after: datetime, before: datetime, filters: Mapping[str, Sequence[str]], order: Mapping[str, str]
) -> dict[str, object]:
    return {
        "lastUpdatedAfter": after.isoformat(),
        "lastUpdatedBefore": before.isoformat(),
        "filters": [
            {"operand": operand, "operator": "In" if values[1:] else "Equals", "values": list(values)}
            for operand, values in filters.items()
        ],
        "orderBy": [order],
    }
