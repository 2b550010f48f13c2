"""A stand-in for Jira's REST API, as Cloud or as Data Center."""

import base64
import re

from aiohttp import web

from bot.sandbox.servicenow.faults import Fault

USER, TOKEN, PROJECT = "aria@example.com", "dummy-jira-token", "OPS"
SITE = "https://example.atlassian.net"


def refusal(status, *messages, **errors):
    return web.json_response({"errorMessages": messages, "errors": errors}, status=status)


class JiraServer:
    def __init__(self, is_cloud=True):
        self.is_cloud = is_cloud
        self.issues = {}
        self.methods = []
        self.permissions = {"BROWSE_PROJECTS", "CREATE_ISSUES"}
        self.required = set()
        self.is_index_behind = False
        self._fault = None
        self.app = web.Application(middlewares=[self._guard])
        deployment = {"deploymentType": "Cloud" if is_cloud else "Server", "baseUrl": SITE}
        self.app.add_routes(
            [
                web.post("/rest/api/2/issue", self._create),
                web.get("/rest/api/2/search/jql" if is_cloud else "/rest/api/2/search", self._search),
                web.get("/rest/api/2/mypermissions", self._permissions),
                web.get("/rest/api/2/serverInfo", _answering(deployment)),
                web.get("/rest/api/2/myself", _answering({"displayName": "ARIA"})),
                web.get(f"/rest/api/2/project/{PROJECT}", _answering({"issueTypes": [{"id": "3", "name": "Task"}]})),
                web.get(f"/rest/api/2/issue/createmeta/{PROJECT}/issuetypes/3", self._fields),
            ]
        )

    def settings(self, url, **changes):
        return {"url": url, "project": PROJECT, "token": TOKEN} | ({"user": USER} if self.is_cloud else {}) | changes

    def fail_next_post(self, kind, times=1, status=503):
        self._fault = Fault(kind, times, "POST", None, status, retry_after=0)
        return self._fault

    @web.middleware
    async def _guard(self, request, handler):
        self.methods.append(request.method)
        basic = base64.b64encode(f"{USER}:{TOKEN}".encode()).decode()
        if request.headers.get("Authorization") != (f"Basic {basic}" if self.is_cloud else f"Bearer {TOKEN}"):
            if not self.is_cloud or request.path.endswith("/myself"):
                return refusal(401, "Client must be authenticated to access this resource.")
            # Cloud goes on as for an anonymous user, who sees no project.
            answer = refusal(400, project="valid project is required") if request.method == "POST" else refusal(404)
            answer.headers["X-Seraph-LoginReason"] = "AUTHENTICATED_FAILED"
            return answer
        await request.read()
        if self._fault and self._fault.claim(request.method, ""):
            return await self._fault.strike(request, handler)
        return await handler(request)

    async def _create(self, request):
        fields = (await request.json())["fields"]
        if "CREATE_ISSUES" not in self.permissions:
            return refusal(403, "You do not have permission to create issues in this project.")
        errors = {name: f"{name} is required." for name in self.required - fields.keys()}
        if len(fields["summary"]) > 255 or "\n" in fields["summary"]:
            errors["summary"] = "The summary is too long or has a line break."
        if not isinstance(fields["description"], str) or len(fields["description"]) > 32_767:
            errors["description"] = "Operation value must be a string."
        if (fields["project"], fields["issuetype"]) != ({"key": PROJECT}, {"name": "Task"}):
            errors["issuetype"] = "Specify a valid project and issue type."
        if errors:
            return refusal(400, **errors)
        self.issues[key := f"{PROJECT}-{len(self.issues) + 1}"] = fields
        return web.json_response({"id": "10000", "key": key}, status=201)

    async def _fields(self, request):
        fields = [
            {"fieldId": name, "name": name.title(), "required": name != "labels", "hasDefaultValue": name == "priority"}
            for name in ("summary", "project", "issuetype", "reporter", "priority", "labels", *self.required)
        ]
        return web.json_response({"fields" if self.is_cloud else "values": fields})

    async def _search(self, request):
        word = re.fullmatch(rf'project = "{PROJECT}" AND description ~ "(\w+)"( ORDER BY .*)?', request.query["jql"])[1]
        is_visible = "BROWSE_PROJECTS" in self.permissions and not self.is_index_behind
        issues = [
            {"key": key, "fields": {name: fields[name] for name in request.query["fields"].split(",")}}
            for key, fields in self.issues.items()
            if is_visible and word in fields["description"].split()
        ]
        return web.json_response({"issues": issues})

    async def _permissions(self, request):
        if request.query["projectKey"] != PROJECT:
            return refusal(404, "Could not find project")
        asked = request.query["permissions"].split(",")
        return web.json_response(
            {"permissions": {each: {"havePermission": each in self.permissions} for each in asked}}
        )


def _answering(body):
    async def answer(request):
        return web.json_response(body)

    return answer
