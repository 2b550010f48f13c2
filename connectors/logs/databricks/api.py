"""The workspace's REST API. The SDK is not used: it blocks, and calls the workspace as it is constructed."""

import asyncio
import time
from base64 import b64encode
from collections.abc import Mapping
from datetime import UTC, datetime
from http import HTTPStatus
from typing import Any

from agents.common.wording import counted
from agents.ports import UpstreamError
from connectors.common.http import HttpClient, before_sending, reading_reply, segment
from connectors.common.network import Network
from connectors.logs.databricks.pipeline_shapes import PipelineEvent, Update
from connectors.logs.databricks.settings import DatabricksAccess
from connectors.logs.databricks.shapes import Cluster, Event, Job, Output, Run
from connectors.logs.runs import to_milliseconds

Params = Mapping[str, str | int]

REPAIR_PATH = "/api/2.2/jobs/runs/repair"
_SERVICE = "Databricks"
_PIPELINES = "/api/2.0/pipelines"
_PAGED = ("tasks", "iterations", "repair_history", "job_parameters")
_MOST_EVENTS = 200


class Api:
    """A method that lists also says whether there was more."""

    def __init__(self, settings: DatabricksAccess, network: Network) -> None:
        if bool(settings.client_id) != bool(settings.client_secret) or bool(settings.token) == bool(settings.client_id):
            raise ValueError("give either `token`, or `client_id` with `client_secret`")
        self._settings = settings
        self._http = HttpClient(_SERVICE, settings.url, network)
        self._token = settings.token.get_secret_value().strip() if settings.token else ""
        self._renew_at = 0.0
        self._signing_in = asyncio.Lock()

    async def jobs(self, token: str = "", name: str = "") -> tuple[list[tuple[str, int]], str]:
        """One page of names and ids. `name` must be a job's whole name, in any letter case."""
        params = {"limit": 100, "page_token": token, "name": name}
        page = await self._call("GET", "/api/2.2/jobs/list", params={key: each for key, each in params.items() if each})
        with reading_reply(_SERVICE):
            jobs = map(Job.model_validate, page.get("jobs", ()))
            return [(str(job.settings.get("name", "")), job.job_id) for job in jobs], page.get("next_page_token", "")

    async def runs(self, job_id: int | None, filters: Params, most_pages: int = 2) -> list[Run]:
        """The newest, first. With no job, those that were submitted on their own."""
        whose: Params = {"job_id": job_id} if job_id else {"run_type": "SUBMIT_RUN"}
        params = {**whose, "limit": 25, "expand_tasks": "true", **filters}
        pages, _ = await self._pages("/api/2.2/jobs/runs/list", params, most_pages)
        with reading_reply(_SERVICE):
            return [Run.model_validate(run) for page in pages for run in page.get("runs", ())]

    async def pipelines(self, token: str) -> tuple[list[tuple[str, str]], str]:
        """One page of names and ids."""
        params = {"max_results": 100, **({"page_token": token} if token else {})}
        page = await self._call("GET", _PIPELINES, params=params)
        with reading_reply(_SERVICE):
            names = [(str(each.get("name", "")), str(each["pipeline_id"])) for each in page.get("statuses", ())]
            return names, page.get("next_page_token", "")

    async def updates(self, pipeline_id: str) -> list[Update]:
        """The newest, first."""
        page = await self._call("GET", f"{_PIPELINES}/{segment(pipeline_id)}/updates", params={"max_results": 50})
        with reading_reply(_SERVICE):
            return sorted(map(Update.model_validate, page.get("updates", ())), key=lambda each: each.created)[::-1]

    async def update(self, pipeline_id: str, update_id: str) -> Update | None:
        page = await self._call("GET", f"{_PIPELINES}/{segment(pipeline_id)}/updates/{segment(update_id)}", True)
        with reading_reply(_SERVICE):
            return None if page is None else Update.model_validate(page["update"])

    async def pipeline_events(
        self, pipeline_id: str, start: datetime, end: datetime
    ) -> tuple[list[PipelineEvent], bool]:
        """The first warnings and errors."""
        since, until = (f"{time.astimezone(UTC):%Y-%m-%dT%H:%M:%S}.000Z" for time in (start, end))
        wanted = f"level in ('ERROR', 'WARN') AND timestamp >= '{since}' AND timestamp <= '{until}'"
        params = {"filter": wanted, "order_by": "timestamp asc", "max_results": 100}
        page = await self._call("GET", f"{_PIPELINES}/{segment(pipeline_id)}/events", params=params)
        with reading_reply(_SERVICE):
            return list(map(PipelineEvent.model_validate, page.get("events", ()))), bool(page.get("next_page_token"))

    async def check(self) -> str:
        """Databricks lists only what the account may view, and calls an empty list a success."""
        jobs, more = await self.jobs()
        if jobs:
            runs = await self.runs(jobs[0][1], {"limit": 1}, most_pages=1)
            of_first = f"run {runs[0].run_id}" if runs else "no run yet"
            return f"It sees {'over ' * bool(more)}{counted(len(jobs), 'job')}, and {of_first} of {jobs[0][0]}."
        if more or (await self.pipelines(""))[0] or await self.runs(None, {"limit": 1}, most_pages=1):
            return "It sees no job, only pipelines or submitted runs."
        raise UpstreamError("forbidden", "Databricks shows ARIA's account no job; give it CAN VIEW on the jobs.")

    async def run(self, run_id: int, with_repairs: bool = False) -> tuple[Run | None, bool]:
        """None when there is no such run."""
        params: Params = {"run_id": run_id, **({"include_history": "true"} if with_repairs else {})}
        pages, is_cut = await self._pages("/api/2.2/jobs/runs/get", params, 10, may_be_missing=True)
        with reading_reply(_SERVICE):
            lists = {key: [item for page in pages for item in page.get(key, ())] for key in _PAGED}
            return (Run.model_validate({**pages[0], **lists}) if pages else None), is_cut

    async def repair(self, body: object) -> int:
        """Sent once. Gives the repair's id."""
        with before_sending():
            headers = await self._headers()
        reply = await self._http.post_once(REPAIR_PATH, json=body, headers=headers)
        with reading_reply(_SERVICE):
            return int(reply.json()["repair_id"])

    async def output(self, task: Run) -> Output:
        reply = await self._call("GET", "/api/2.2/jobs/runs/get-output", params={"run_id": task.run_id})
        with reading_reply(_SERVICE):
            return Output.model_validate(reply)

    async def cluster(self, cluster_id: str) -> Cluster:
        reply = await self._call("GET", "/api/2.1/clusters/get", params={"cluster_id": cluster_id})
        with reading_reply(_SERVICE):
            return Cluster.model_validate(reply)

    async def events(self, cluster_id: str, start: datetime, end: datetime) -> tuple[list[Event], bool]:
        times = {"start_time": to_milliseconds(start), "end_time": to_milliseconds(end)}
        body = {"cluster_id": cluster_id, "order": "DESC", "page_size": _MOST_EVENTS, **times}
        reply = await self._call("POST", "/api/2.1/clusters/events", json=body)
        with reading_reply(_SERVICE):
            events = [Event.model_validate(event) for event in reply.get("events", ())]
            return events, bool(reply.get("next_page_token") or reply.get("next_page"))

    async def close(self) -> None:
        await self._http.close()

    async def _pages(
        self, path: str, params: Params, most: int, may_be_missing: bool = False
    ) -> tuple[list[Any], bool]:
        pages: list[Any] = []
        for _ in range(most):
            if (page := await self._call("GET", path, may_be_missing, params=params)) is None:
                return pages, False
            pages.append(page)
            with reading_reply(_SERVICE):
                if not (token := page.get("next_page_token")):
                    return pages, False
            params = {**params, "page_token": str(token)}
        return pages, True

    async def _call(self, method: str, path: str, may_be_missing: bool = False, **request: Any) -> Any:
        headers = await self._headers()
        accept = (400, 403, 404) if may_be_missing else (403,)
        reply = await self._http.request(method, path, headers=headers, accept=accept, **request)
        if reply.status == HTTPStatus.FORBIDDEN:
            if b"invalid access token" in reply.body.lower():
                raise UpstreamError("refused", f"Databricks refused ARIA's credentials{reply.why}.")
            raise UpstreamError("forbidden", f"Databricks does not let ARIA's account read this{reply.why}.")
        if reply.status < HTTPStatus.BAD_REQUEST:
            return reply.json()
        if b"does not exist" in reply.body or b"RESOURCE_DOES_NOT_EXIST" in reply.body:
            return None
        raise UpstreamError("rejected", f"Databricks answered HTTP {reply.status}; check `url`.")

    async def _headers(self) -> dict[str, str]:
        settings = self._settings
        async with self._signing_in:
            if settings.client_secret and time.monotonic() >= self._renew_at:
                basic = b64encode(f"{settings.client_id}:{settings.client_secret.get_secret_value()}".encode()).decode()
                form = {"grant_type": "client_credentials", "scope": "all-apis"}
                reply = await self._http.request(
                    "POST", "/oidc/v1/token", data=form, headers={"Authorization": f"Basic {basic}"}
                )
                with reading_reply(_SERVICE):
                    grant = reply.json()
                    self._token = grant["access_token"]
                    self._renew_at = time.monotonic() + float(grant["expires_in"]) / 2
        return {"Authorization": f"Bearer {self._token}"}
