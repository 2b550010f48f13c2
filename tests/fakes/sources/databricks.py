"""A Databricks workspace's Jobs API 2.2, Clusters API 2.1 and OAuth token endpoint."""

import re
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import count
from uuid import NAMESPACE_OID, UUID, uuid5

from aiohttp import encode_basic_auth, web
from aiohttp.test_utils import TestServer

from agents.models import LogQuery, Reference, Target
from connectors.logs.databricks import DatabricksSettings, DatabricksSource
from tests.fakes.sources import OPENED, PLANTED, SECRET, WINDOW, misbehaving

CLUSTER = "0304-030000-ab12cd34"
_LIFE_CYCLES = ("RUNNING", "WAITING_FOR_RETRY", "SKIPPED", "INTERNAL_ERROR")


def at(minutes):
    return round((OPENED.timestamp() + minutes * 60) * 1000)


def _state(state):
    if state == "SKIPPED":
        return {"life_cycle_state": state, "result_state": "MAXIMUM_CONCURRENT_RUNS_REACHED"}
    if state in _LIFE_CYCLES:
        return {"life_cycle_state": state}
    return {"life_cycle_state": "TERMINATED", "result_state": state}


def _error(status, code, message):
    return web.json_response({"error_code": code, "message": message}, status=status)


@dataclass
class Workspace:
    jobs: dict = field(default_factory=lambda: {7: "[prod] Orders Daily"})
    runs: list = field(default_factory=list)
    outputs: dict = field(default_factory=dict)
    cluster: dict = field(default_factory=dict)
    events: list = field(default_factory=list)
    pipelines: dict = field(default_factory=dict)
    """Names by id."""
    updates: list = field(default_factory=list)
    pipeline_events: list = field(default_factory=list)
    page_size: int = 100
    starts_with_empty_page: bool = False
    token_seconds: int = 3600
    repairs: list = field(default_factory=list)
    paths: list = field(default_factory=list)
    is_forbidden: object = lambda request: False
    _ids: count = field(default_factory=lambda: count(1000))

    def add_run(self, state, minutes=-10, job_id=7, seconds=120):
        times = {"start_time": at(minutes), "end_time": 0 if state == "RUNNING" else at(minutes) + seconds * 1000}
        run = {"run_id": next(self._ids), "job_id": job_id, "run_name": self.jobs[job_id], "state": _state(state)}
        self.runs.append({**run, **times, "tasks": []})
        return self.runs[-1]

    def submit_run(self, name, state, minutes=-10):
        """It is given a job id that no list of jobs has."""
        run = self.add_run(state, minutes)
        run.update(run_name=name, run_type="SUBMIT_RUN", job_id=next(self._ids))
        return run

    def add_update(self, name, state, error="", minutes=-10):
        pipeline, update = str(uuid5(NAMESPACE_OID, name)), str(UUID(int=next(self._ids)))
        self.pipelines[pipeline] = name
        origin = {"pipeline_id": pipeline, "pipeline_name": name, "update_id": update}
        self.updates.append({**origin, "state": state, "creation_time": at(minutes)})
        stamp = f"{OPENED + timedelta(minutes=minutes + 1):%Y-%m-%dT%H:%M:%S}.000Z"
        event = {"origin": origin, "timestamp": stamp, "level": "ERROR", "message": "Flow 'orders' has FAILED."}
        if error:
            self.pipeline_events.append(event | {"error": {"exceptions": [{"class_name": "Error", "message": error}]}})
        return self.updates[-1]

    def add_task(self, run, state, output=None, **fields):
        times = {"start_time": run["start_time"], "end_time": run["end_time"] or run["start_time"] + 60_000}
        task = {"run_id": next(self._ids), "task_key": "load", "state": _state(state), **times}
        run["tasks"].append({**task, "cluster_instance": {"cluster_id": CLUSTER}, **fields})
        self.outputs[task["run_id"]] = output or {}
        return run["tasks"][-1]

    def start_repair(self, run):
        """The run's own state is left as it was, as it may be for a moment."""
        history = run.setdefault("repair_history", [{"type": "ORIGINAL", "state": run["state"]}])
        history.append({"type": "REPAIR", "id": next(self._ids), "state": _state("RUNNING")})
        return history[-1]["id"]

    def end_repair(self, run, state, message=""):
        run["state"] = run["repair_history"][-1]["state"] = {**_state(state), "state_message": message}

    def application(self, behaviour, *middlewares):
        app = web.Application(middlewares=[*middlewares, misbehaving(behaviour), self._guard])
        app.router.add_post("/api/2.2/jobs/runs/repair", self._repair)
        app.router.add_post("/oidc/v1/token", self._issue_token)
        app.router.add_get("/api/2.2/jobs/list", self._list_jobs)
        app.router.add_get("/api/2.2/jobs/runs/list", self._list_runs)
        app.router.add_get("/api/2.2/jobs/runs/get", self._get_run)
        app.router.add_get("/api/2.2/jobs/runs/get-output", self._get_output)
        app.router.add_get("/api/2.1/clusters/get", self._get_cluster)
        app.router.add_post("/api/2.1/clusters/events", self._list_events)
        app.router.add_get("/api/2.0/pipelines", self._list_pipelines)
        app.router.add_get("/api/2.0/pipelines/{id}/updates", self._list_updates)
        app.router.add_get("/api/2.0/pipelines/{id}/updates/{update}", self._get_update)
        app.router.add_get("/api/2.0/pipelines/{id}/events", self._list_pipeline_events)
        return app

    @web.middleware
    async def _guard(self, request, handler):
        self.paths.append(request.path)
        if request.path.startswith("/api/") and request.headers.get("Authorization") != f"Bearer {SECRET}":
            return _error(403, "403", "Invalid access token.")
        if self.is_forbidden(request):
            return _error(403, "PERMISSION_DENIED", "User does not have View permissions")
        return await handler(request)

    async def _issue_token(self, request):
        is_known = request.headers["Authorization"] == encode_basic_auth("aria", SECRET)
        if not is_known or dict(await request.post()) != {"grant_type": "client_credentials", "scope": "all-apis"}:
            return web.json_response({"error": "invalid_client"}, status=401)
        return web.json_response({"access_token": SECRET, "token_type": "Bearer", "expires_in": self.token_seconds})

    def _page(self, request, key, rows):
        if self.starts_with_empty_page and "page_token" not in request.query:
            return {"next_page_token": "0"}
        start = int(request.query.get("page_token", 0))
        end = start + min(self.page_size, int(request.query.get("limit", 100)))
        page = {key: rows[start:end], "next_page_token": rows[end:] and str(end)}
        return {name: value for name, value in page.items() if value}

    async def _list_jobs(self, request):
        jobs = [{"job_id": job_id, "settings": {"name": name}} for job_id, name in self.jobs.items()]
        if name := request.query.get("name"):
            jobs = [job for job in jobs if job["settings"]["name"].lower() == name.lower()]
        return web.json_response(self._page(request, "jobs", jobs))

    async def _list_pipelines(self, request):
        rows = [{"pipeline_id": pipeline, "name": name} for pipeline, name in self.pipelines.items()]
        return web.json_response(self._page(request, "statuses", rows))

    async def _list_updates(self, request):
        return web.json_response({"updates": [u for u in self.updates if u["pipeline_id"] == request.match_info["id"]]})

    async def _get_update(self, request):
        for update in self.updates:
            if update["update_id"] == request.match_info["update"]:
                return web.json_response({"update": update})
        return _error(404, "RESOURCE_DOES_NOT_EXIST", "No such update")

    async def _list_pipeline_events(self, request):
        since, until = re.findall(r"timestamp [<>]= '([^']+)'", request.query["filter"])
        events = [each for each in self.pipeline_events if each["origin"]["pipeline_id"] == request.match_info["id"]]
        return web.json_response({"events": [each for each in events if since <= each["timestamp"] <= until]})

    async def _list_runs(self, request):
        query = request.query
        if int(query["limit"]) > 25:
            return _error(400, "INVALID_PARAMETER_VALUE", "Invalid limit")
        runs = [
            run
            for run in sorted(self.runs, key=lambda run: -run["start_time"])
            if run["job_id"] == int(query.get("job_id", run["job_id"]))
            and query.get("run_type") in (None, run.get("run_type"))
            and int(query.get("start_time_from", 0)) <= run["start_time"] <= int(query.get("start_time_to", 2**62))
            and ("active_only" if run["end_time"] else "completed_only") not in query
        ]
        return web.json_response(self._page(request, "runs", runs))

    async def _get_run(self, request):
        wanted = int(request.query["run_id"])
        for run in self.runs:
            if run["run_id"] == wanted:
                hidden = {} if request.query.get("include_history") == "true" else {"repair_history": []}
                return web.json_response({**run, **hidden, "tasks": [], **self._page(request, "tasks", run["tasks"])})
            for task in run["tasks"]:
                if task["run_id"] == wanted:
                    parent = {"job_id": run["job_id"], "job_run_id": run["run_id"], "run_name": task["task_key"]}
                    return web.json_response({**task, **parent, "tasks": [task]})
        return _error(400, "INVALID_PARAMETER_VALUE", f"Run {wanted} does not exist.")

    async def _repair(self, request):
        self.repairs.append(body := await request.json())
        (run,) = (run for run in self.runs if run["run_id"] == body["run_id"])
        if body.get("latest_repair_id") != run.get("repair_history", [{}])[-1].get("id"):
            message = "The latest repair ID needs to be provided in order to create a new repair"
            return _error(400, "INVALID_PARAMETER_VALUE", message)
        return web.json_response({"repair_id": self.start_repair(run)})

    async def _get_output(self, request):
        if (output := self.outputs.get(int(request.query["run_id"]))) is None:
            message = "Retrieving the output of runs with multiple tasks is not supported."
            return _error(400, "INVALID_PARAMETER_VALUE", message)
        return web.json_response(output)

    async def _get_cluster(self, request):
        return web.json_response({"cluster_id": request.query["cluster_id"], **self.cluster})

    async def _list_events(self, request):
        body = await request.json()
        events = [event for event in self.events if body["start_time"] <= event["timestamp"] <= body["end_time"]]
        events.sort(key=lambda event: event["timestamp"], reverse=body["order"] == "DESC")
        more = {"next_page_token": "more"} if len(events) > body["page_size"] else {}
        return web.json_response({"events": events[: body["page_size"]], **more})


@asynccontextmanager
async def serving(workspace, network, behaviour="records", **credentials):
    async with TestServer(workspace.application(behaviour), shutdown_timeout=0.1) as server:
        credentials = credentials or {"token": SECRET}
        settings = DatabricksSettings(type="databricks", url=str(server.make_url("")), **credentials)
        source = DatabricksSource(settings, network)
        try:
            yield source
        finally:
            await source.close()


@asynccontextmanager
async def stand_in(behaviour, network):
    workspace = Workspace(starts_with_empty_page=behaviour == "empty_page")
    if behaviour != "nothing":
        workspace.add_task(workspace.add_run("FAILED"), "FAILED", {"error": PLANTED})
    async with serving(workspace, network, behaviour) as source:
        yield source, LogQuery(target=Target.of(Reference(kind="databricks_run", value="1000")), window=WINDOW)
