"""Airflow's REST API, as version 2.11 and version 3.3 answer."""

import asyncio
import json
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from aiohttp import encode_basic_auth, web
from aiohttp.typedefs import Handler, Middleware

from bot.sandbox.airflow.scheduler import Row, Scheduler
from bot.sandbox.serving import serve

_RUN = "/dags/{dag_id}/dagRuns/{dag_run_id}"
_TASK = _RUN + "/taskInstances/{task_id}"


@dataclass
class AirflowSandbox(Scheduler):
    version: int = 3
    page_size: int = 100
    read_token: str = "sandbox-airflow-viewer"
    """Also the password of the user `aria`."""
    operator_token: str = "sandbox-airflow-operator"
    """Also the password of the user `operator`. Only this account may clear."""
    tokens: dict[str, str] = field(default_factory=dict)
    """Those that it has issued, with their users."""
    sign_ins: int = 0
    is_broken: Callable[[web.Request], bool] = lambda _: False
    clears: list[Row] = field(default_factory=list)
    """The body of each clear that the operator sent, with its `dag_id`, from the moment it arrives."""
    stall: Literal["before", "after"] | None = None
    """Holds a clear before or after it takes effect: sets `stalled`, and waits for `released`."""
    stalled: asyncio.Event = field(default_factory=asyncio.Event)
    released: asyncio.Event = field(default_factory=asyncio.Event)

    def serving(self, *middlewares: Middleware, port: int = 0) -> AbstractAsyncContextManager[str]:
        app, root = web.Application(middlewares=[*middlewares, self._guard]), f"/api/v{self.version - 1}"
        routes: dict[str, Handler] = {
            "/version": self._version,
            "/dags": self._dags,
            "/dags/{dag_id}/dagRuns": self._lister("dag_runs", self.runs),
            _RUN: _getter(self.runs),
            _RUN + "/taskInstances": self._lister("task_instances", self.tasks),
            _TASK: _getter(self.tasks),
            _TASK + r"/{map_index:\d+}": _getter(self.tasks),
            _TASK + "/logs/{try_number}": self._log,
        }
        app.add_routes([web.get(root + path, handler) for path, handler in routes.items()])
        app.router.add_post(root + "/dags/{dag_id}/clearTaskInstances", self._clear)
        if self.version == 3:
            app.router.add_post("/auth/token", self._issue_token)
        return serve(app, port)

    @property
    def _passwords(self) -> dict[str, str]:
        return {"aria": self.read_token, "operator": self.operator_token}

    def _user(self, authorization: str) -> str | None:
        for user, secret in self._passwords.items():
            is_basic = self.version == 2 and authorization == encode_basic_auth(user, secret)
            if is_basic or authorization == f"Bearer {secret}":
                return user
        return self.tokens.get(authorization.removeprefix("Bearer "))

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        self.advance()
        given = request.headers.get("Authorization", "")
        if "/dags" in request.path:
            if (user := self._user(given)) is None:
                is_forged = self.version == 3 and given.startswith("Bearer ")
                return _fault(403, "Invalid JWT token") if is_forged else _fault(401, "Not authenticated")
            if request.method != "GET" and user != "operator":
                return _fault(403, "Forbidden")
        return _fault(403, "Forbidden") if self.is_broken(request) else await handler(request)

    async def _version(self, _: web.Request) -> web.Response:
        return web.json_response({"version": f"{self.version}.3.0", "git_version": None})

    async def _dags(self, request: web.Request) -> web.Response:
        dags = [{"dag_id": dag} for dag in sorted({run["dag_id"] for run in self.runs})]
        page = dags[int(request.query.get("offset", 0)) :][: self.page_size]
        return web.json_response({"dags": page, "total_entries": len(dags)})

    async def _issue_token(self, request: web.Request) -> web.Response:
        login = await request.json()
        if (login.get("username"), login.get("password")) not in self._passwords.items():
            return _fault(401, "Invalid credentials")
        self.sign_ins += 1
        self.tokens[token := f"jwt-{self.sign_ins}"] = login["username"]
        return web.json_response({"access_token": token}, status=201)

    async def _clear(self, request: web.Request) -> web.Response:
        body = await request.json()
        if body.get("dry_run", True) or not body.get("only_failed", True) or not body.get("reset_dag_runs"):
            return _fault(400, "The sandbox only clears failed tasks, for real, and resets their run")
        runs = [run for run in _at_path(self.runs, request) if run["dag_run_id"] == body.get("dag_run_id")]
        if not runs:
            return _fault(404, "Dag Run not found")
        self.clears.append({**request.match_info, **body})
        await self._stall_if("before")
        cleared = self.clear(runs[0], body.get("task_ids"), body.get("include_downstream", False))
        await self._stall_if("after")
        return web.json_response({"task_instances": cleared, "total_entries": len(cleared)})

    async def _stall_if(self, moment: str) -> None:
        if self.stall == moment:
            self.stalled.set()
            await self.released.wait()

    def _lister(self, key: str, rows: list[Row]) -> Handler:
        async def listing(request: web.Request) -> web.Response:
            query = request.query
            if self.version == 2 and key == "task_instances" and "order_by" in query:
                return _fault(400, "Extra query parameter(s) order_by not in spec")
            found = [row for row in _at_path(rows, request) if _passes(row, request)]
            if query.get("order_by") == "-start_date":
                found.sort(key=lambda row: row["start_date"] or "", reverse=True)
            page = found[int(query.get("offset", 0)) :][: min(int(query.get("limit", 100)), self.page_size)]
            return web.json_response({key: page, "total_entries": len(found)})

        return listing

    async def _log(self, request: web.Request) -> web.Response:
        dag, run, task, number = request.match_info.values()
        log = self.logs.get((dag, run, task, int(request.query.get("map_index", -1)), int(number)))
        if log is None:
            return _fault(404, "TaskInstance not found")
        media = request.headers["Accept"]
        if media != ("text/plain" if self.version == 2 else "application/x-ndjson"):
            raise web.HTTPNotAcceptable
        time = run.removeprefix("scheduled__")
        if self.version == 2:
            lines = ["worker-1", *(f"[{time}] {{taskinstance.py:3313}} ERROR - {message}" for message in log)]
        else:
            events = [entry if isinstance(entry, dict) else {"event": entry} for entry in log]
            common = {"timestamp": time, "level": "error", "logger": "task", "dag_id": dag, "run_id": run}
            lines = [json.dumps({"event": "::endgroup::"}), *(json.dumps({**common, **event}) for event in events)]
        return web.Response(text="".join(f"{line}\n" for line in lines), content_type=media)


def _fault(status: int, detail: str) -> web.Response:
    return web.json_response({"detail": detail}, status=status)


def _getter(rows: list[Row]) -> Handler:
    async def get(request: web.Request) -> web.Response:
        found = _at_path(rows, request)
        return web.json_response(found[0]) if found else _fault(404, "Not found")

    return get


def _at_path(rows: list[Row], request: web.Request) -> list[Row]:
    return [row for row in rows if all(value in ("~", str(row[name])) for name, value in request.match_info.items())]


def _passes(row: Row, request: web.Request) -> bool:
    for name, value in request.query.items():
        if name.endswith(("_gte", "_lte")):
            if row[name[:-4]] is None:
                return False
            time, bound = datetime.fromisoformat(row[name[:-4]]), datetime.fromisoformat(value)
            if time < bound if name.endswith("_gte") else time > bound:
                return False
    return row["state"] in request.query.getall("state", [row["state"]])
