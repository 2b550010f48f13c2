"""The REST APIs of Hadoop 3's ResourceManager, NodeManager and history server, all on one port."""

from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from aiohttp import web
from aiohttp.test_utils import TestServer

from agents.models import LogQuery, Reference, Target
from connectors.logs.yarn import YarnSettings, YarnSource
from tests.fakes.sources import OPENED, PLANTED, SECRET, WINDOW, misbehaving

IMPOSSIBLE = ("empty_page",)  # The API has no paging.
APPLICATION = "application_1772590000000_0001"
HERE = "here"
"""As a node's web address, it stands for this server."""


def at(minutes):
    return round((OPENED.timestamp() + minutes * 60) * 1000)


def container(number, attempt=1, application=APPLICATION):
    return f"{application.replace('application', 'container_e07')}_{attempt:02}_{number:06}"


def _exception(status, name):
    return web.json_response({"RemoteException": {"exception": name, "message": "not found"}}, status=status)


def _one_or_list(rows):
    return rows[0] if len(rows) == 1 else rows


@dataclass
class Cluster:
    applications: list = field(default_factory=list)
    attempts: list = field(default_factory=list)
    nodes: dict = field(default_factory=dict)
    logs: dict = field(default_factory=dict)
    """For each container, its files by name."""
    is_aggregated: bool = False
    nodes_redirect_to: str = ""
    requests: list = field(default_factory=list)
    is_forbidden: object = lambda request: False

    def add_application(self, status, minutes=-10, seconds=120, name="orders_daily", diagnostics=""):
        """The first one added is `APPLICATION`."""
        state = {"SUCCEEDED": "FINISHED", "UNDEFINED": "RUNNING"}.get(status, status)
        identity = {"id": f"{APPLICATION[:-4]}{len(self.applications) + 1:04}", "name": name, "user": "etl"}
        times = {"startedTime": at(minutes), "finishedTime": 0 if state == "RUNNING" else at(minutes) + seconds * 1000}
        self.applications.append(
            {**identity, **times, "state": state, "finalStatus": status, "diagnostics": diagnostics}
        )
        return identity["id"]

    def add_node(self, host, state="RUNNING", report="", heard=0, address=HERE):
        health = {"healthReport": report, "lastHealthUpdate": at(heard)}
        names = {"id": f"{host}:8041", "nodeHostName": host, "nodeHTTPAddress": "" if state == "LOST" else address}
        self.nodes[host] = {**names, **health, "state": state}

    def add_attempt(self, host, address=HERE, application=APPLICATION, **files):
        number = sum(each.get("of") == application for each in self.attempts) + 1
        if host not in self.nodes:
            self.add_node(host, address=address)
        place = {"nodeId": f"{host}:8041", "nodeHttpAddress": address}
        self.attempts.append(
            {"id": number, "containerId": container(1, number, application), "of": application, **place}
        )
        self.logs[container(1, number, application)] = files

    def application(self, behaviour="records"):
        app = web.Application(middlewares=[misbehaving(behaviour), self._guard])
        app.router.add_get("/ws/v1/cluster/apps", self._list_applications)
        app.router.add_get("/ws/v1/cluster/apps/{id}", self._get_application)
        app.router.add_get("/ws/v1/cluster/apps/{id}/appattempts", self._list_attempts)
        app.router.add_get("/ws/v1/cluster/nodes", self._list_nodes)
        app.router.add_get("/ws/v1/{server:node|history}/containers/{id}/logs", self._get_logs)
        app.router.add_get("/ws/v1/{server:node|history}/containerlogs/{id}/{file}", self._get_logs)
        return app

    @web.middleware
    async def _guard(self, request, handler):
        self.requests.append(request)
        return _exception(403, "ForbiddenException") if self.is_forbidden(request) else await handler(request)

    async def _list_applications(self, request):
        query = request.query
        found = [
            each
            for each in self.applications
            if int(query.get("startedTimeBegin", 0)) <= each["startedTime"] <= int(query.get("startedTimeEnd", 2**62))
            and each["finishedTime"] >= int(query.get("finishedTimeBegin", 0))
            and each["user"] == query.get("user", each["user"])
        ]
        return web.json_response({"apps": {"app": found[: int(query["limit"])]} if found else None})

    async def _get_application(self, request):
        found = [each for each in self.applications if each["id"] == request.match_info["id"]]
        return web.json_response({"app": found[0]}) if found else _exception(404, "NotFoundException")

    async def _list_attempts(self, request):
        attempts = [each for each in self.attempts if each.get("of", APPLICATION) == request.match_info["id"]]
        return web.json_response({"appAttempts": {"appAttempt": _located(attempts, request)}})

    async def _list_nodes(self, request):
        return web.json_response({"nodes": {"node": _located(self.nodes.values(), request)}})

    async def _get_logs(self, request):
        is_node, files = request.match_info["server"] == "node", self.logs.get(request.match_info["id"])
        if is_node and self.is_aggregated and self.nodes_redirect_to:
            path = request.path.replace("/node/", "/history/")
            raise web.HTTPTemporaryRedirect(f"{self.nodes_redirect_to}{path}?nm.id=node:8041")
        if files is None or is_node == self.is_aggregated:
            return _exception(500 if is_node else 404, "WebApplicationException")
        if (name := request.match_info.get("file")) is None:
            listed = [{"fileName": name, "fileSize": str(len(text))} for name, text in files.items()]
            return web.json_response({"containerLogsInfo": {"containerLogInfo": _one_or_list(listed)}})
        header = f"Container: {request.match_info['id']} on node:8041\nLogType:{name}\nLogLength:1\nLogContents:\n"
        end = files[name][int(request.query["size"]) :]
        return web.Response(text=f"{header}{end}\nEnd of LogType:{name}.\n{'*' * 70}\n\n")


def _located(rows, request):
    return [{name: request.host if value == HERE else value for name, value in row.items()} for row in rows]


@asynccontextmanager
async def listening(application):
    async with TestServer(application, shutdown_timeout=0.1) as server:
        yield str(server.make_url(""))


@asynccontextmanager
async def connected(network, **settings):
    source = YarnSource(YarnSettings(type="yarn", **settings), network)
    try:
        yield source
    finally:
        await source.close()


@asynccontextmanager
async def stand_in(behaviour, network):
    cluster = Cluster()
    if behaviour != "nothing":
        cluster.add_application("FAILED")
        cluster.add_attempt("worker-1", stderr=PLANTED)
    async with (
        listening(cluster.application(behaviour)) as url,
        connected(network, url=url, user="aria", password=SECRET) as source,
    ):
        yield source, LogQuery(target=Target.of(Reference(kind="yarn_application", value=APPLICATION)), window=WINDOW)
