"""Jira Cloud and Data Center. Version 2 of the REST API is the one that both have, and takes wiki markup."""

import base64
import re
from http import HTTPStatus
from typing import Any

from agents.models.filing import MARKER, Document, Filed, Filing
from agents.ports import UpstreamError
from connectors.common.http import Headers, HttpClient, reading_reply
from connectors.common.network import Network, NetworkSettings
from connectors.trackers.settings import JiraSettings

_SERVICE = "Jira"
_API = "/rest/api/2"
_LONGEST_SUMMARY = 255
_PERMISSIONS = {"BROWSE_PROJECTS": "Browse Projects", "CREATE_ISSUES": "Create Issues"}
# Links, mentions, macros and images anywhere; emphasis and lists only where a word begins.
_MARKUP = re.compile(r"[\[\]{}!|]|(?<![A-Za-z0-9])[-_*+^~?#]")


class Jira:
    settle_seconds = 120.0
    """Cloud's search index lags behind its writes."""

    def __init__(self, settings: JiraSettings, network: NetworkSettings) -> None:
        self._settings = settings
        # One attempt, since a repeated POST is a second issue. Whoever files tries again, and looks first.
        once = Network(network.model_copy(update={"attempts": 1}))
        self._http = HttpClient(_SERVICE, settings.url, once, self._sign_in)

    async def create(self, document: Document, filing_id: str) -> Filed:
        settings = self._settings
        fields = settings.fields | {
            "project": {"key": settings.project},
            "issuetype": {"name": settings.issue_type},
            "summary": " ".join(document.title.split())[:_LONGEST_SUMMARY],
            "description": f"{_wiki_markup(document)}\n\n{MARKER}{filing_id}",
        }
        reply = await self._http.request(
            "POST", f"{_API}/issue", json={"fields": fields}, accept=(HTTPStatus.FORBIDDEN,)
        )
        if reply.status == HTTPStatus.FORBIDDEN:
            raise self._lacks("CREATE_ISSUES")
        with reading_reply(_SERVICE):
            return self._filed(reply.json()["key"])

    async def find(self, filing: Filing) -> Filed | None:
        with reading_reply(_SERVICE):
            is_cloud = (await self._get("serverInfo")).get("deploymentType") == "Cloud"
            jql = f'project = "{self._settings.project}" AND description ~ "{filing.id}" ORDER BY created ASC'
            found = await self._get("search/jql" if is_cloud else "search", jql=jql, fields="description")
            for issue in found["issues"]:
                if filing.id in (issue["fields"]["description"] or ""):
                    return self._filed(issue["key"])
        # To an account that may not see the project, a search gives an empty list.
        await self._require("BROWSE_PROJECTS")
        return None

    async def check(self) -> str:
        """Reads only. Gives a few words on what it found."""
        settings = self._settings
        await self._get("myself")
        await self._require(*_PERMISSIONS)
        with reading_reply(_SERVICE):
            types = [each["name"] for each in (await self._get(f"project/{settings.project}"))["issueTypes"]]
            listed = ", ".join(types)[:200]
        if settings.issue_type not in types:
            raise UpstreamError(
                "rejected",
                f"{settings.project} has no issue type {settings.issue_type}; "
                f"set follow_up.jira.issue_type to one of {listed}.",
            )
        return f"may create a {settings.issue_type} in {settings.project}; writing is not tried"

    async def close(self) -> None:
        await self._http.close()

    async def _require(self, *permissions: str) -> None:
        project = self._settings.project
        asked = {"projectKey": project, "permissions": ",".join(permissions)}
        reply = await self._http.request("GET", f"{_API}/mypermissions", params=asked, accept=(HTTPStatus.NOT_FOUND,))
        if reply.status == HTTPStatus.NOT_FOUND:
            raise UpstreamError("forbidden", f"Jira shows ARIA no project {project}; check follow_up.jira.project.")
        with reading_reply(_SERVICE):
            lacking = [name for name in permissions if not reply.json()["permissions"][name]["havePermission"]]
        if lacking:
            raise self._lacks(lacking[0])

    def _lacks(self, permission: str) -> UpstreamError:
        lack = f"{_PERMISSIONS[permission]} in {self._settings.project}"
        return UpstreamError("forbidden", f"ARIA's Jira account lacks {lack}; ask an admin for it.")

    async def _get(self, path: str, **parameters: str) -> Any:
        return (await self._http.request("GET", f"{_API}/{path}", params=parameters)).json()

    async def _sign_in(self) -> Headers:
        user, token = self._settings.user, self._settings.token.get_secret_value()
        pair = base64.b64encode(f"{user}:{token}".encode()).decode()
        return {"Authorization": f"Basic {pair}" if user else f"Bearer {token}"}

    def _filed(self, key: str) -> Filed:
        if not re.fullmatch(r"[A-Z][A-Z0-9_]*-[0-9]+", key):
            raise ValueError("not an issue's key")
        return Filed(key=key, url=f"{self._settings.url}/browse/{key}")


async def check_jira(settings: JiraSettings, network: NetworkSettings) -> str:
    """For `aria doctor`. Raises an `UpstreamError` that says what to mend."""
    jira = Jira(settings, network)
    try:
        return await jira.check()
    finally:
        await jira.close()


def _wiki_markup(document: Document) -> str:
    return "\n\n".join(
        "\n".join([f"h2. {part.heading}", *(f"* {_literal(line)}" for line in part.lines)]) for part in document.parts
    )


def _literal(text: str) -> str:
    """Two backslashes are a line break, and one would undo the escape after it, so they go as an entity."""
    pieces = " ".join(text.split()).split("\\")
    return "&#92;".join(_MARKUP.sub(r"\\\g<0>", piece) for piece in pieces)
