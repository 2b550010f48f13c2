"""Jira Cloud and Data Center. Version 2 of the REST API is the one that both have, and takes wiki markup."""

import base64
import re
from http import HTTPStatus
from typing import Any

from pydantic import TypeAdapter

from agents.models.filing import MARKER, Document, Filed, Filing
from agents.ports import UpstreamError
from connectors.common.http import BaseUrl, Headers, HttpClient, Reply, failure_of, reading_reply, segment
from connectors.common.network import Network, NetworkSettings
from connectors.trackers.settings import JiraSettings
from connectors.trackers.wiki_markup import wiki_markup

_SERVICE = "Jira"
_API = "/rest/api/2"
_LONGEST_SUMMARY = 255
_PERMISSIONS = {"BROWSE_PROJECTS": "Browse Projects", "CREATE_ISSUES": "Create Issues"}
_ALWAYS_SET = ("project", "issuetype", "summary", "description", "reporter")
_FAILED_SIGN_INS = {
    "AUTHENTICATED_FAILED": "check `user` and `token`, which may have expired",
    "AUTHENTICATION_DENIED": "sign in once in a browser, since Jira wants a CAPTCHA answered",
}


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
            "description": f"{wiki_markup(document)}\n\n{MARKER}{filing_id}",
        }
        site = await self._site()
        reply = await self._request("POST", "issue", json={"fields": fields})
        if reply.status == HTTPStatus.FORBIDDEN:
            raise UpstreamError(
                "forbidden", f"ARIA's Jira account may not create issues in {settings.project}{reply.why}."
            )
        with reading_reply(_SERVICE):
            return _filed(site, _answer(reply)["key"])

    async def find(self, filing: Filing) -> Filed | None:
        with reading_reply(_SERVICE):
            is_cloud = (await self._get("serverInfo")).get("deploymentType") == "Cloud"
            jql = f'project = "{self._settings.project}" AND description ~ "{filing.id}" ORDER BY created ASC'
            found = await self._get("search/jql" if is_cloud else "search", jql=jql, fields="description")
            for issue in found["issues"]:
                if filing.id in (issue["fields"]["description"] or ""):
                    return _filed(await self._site(), issue["key"])
        # To an account that may not see the project, a search gives an empty list.
        await self._require("BROWSE_PROJECTS")
        return None

    async def check(self) -> str:
        """Reads only. Gives a few words on what it found."""
        settings = self._settings
        await self._get("myself")
        await self._require(*_PERMISSIONS)
        with reading_reply(_SERVICE):
            types = {
                each["name"]: each.get("id") for each in (await self._get(f"project/{settings.project}"))["issueTypes"]
            }
            listed = ", ".join(types)[:200]
        if settings.issue_type not in types:
            raise UpstreamError(
                "rejected",
                f"{settings.project} has no issue type {settings.issue_type}; "
                f"set follow_up.jira.issue_type to one of {listed}.",
            )
        if unset := await self._unset_fields(str(types[settings.issue_type])):
            said = f"A {settings.issue_type} in {settings.project} requires {', '.join(unset)[:200]}"
            raise UpstreamError("rejected", f"{said}; set that in follow_up.jira.fields.")
        return f"may create a {settings.issue_type} in {settings.project}; writing is not tried"

    async def close(self) -> None:
        await self._http.close()

    async def _require(self, *permissions: str) -> None:
        project = self._settings.project
        asked = {"projectKey": project, "permissions": ",".join(permissions)}
        reply = await self._request("GET", "mypermissions", params=asked)
        if reply.status == HTTPStatus.NOT_FOUND:
            raise UpstreamError("forbidden", f"Jira shows ARIA no project {project}; check follow_up.jira.project.")
        with reading_reply(_SERVICE):
            lacking = [name for name in permissions if not _answer(reply)["permissions"][name]["havePermission"]]
        if lacking:
            lack = f"{_PERMISSIONS[lacking[0]]} in {project}"
            raise UpstreamError("forbidden", f"ARIA's Jira account lacks {lack}; ask an admin for it.")

    async def _unset_fields(self, type_id: str) -> list[str]:
        path = f"issue/createmeta/{self._settings.project}/issuetypes/{segment(type_id)}"
        with reading_reply(_SERVICE):
            page = await self._get(path, maxResults="200")
            return [
                f"{field['fieldId']} ({field['name']})"
                for field in page.get("fields") or page.get("values") or ()  # Cloud's name, and Data Center's.
                if field["required"]
                and not field.get("hasDefaultValue")
                and field["fieldId"] not in (*_ALWAYS_SET, *self._settings.fields)
            ]

    async def _site(self) -> str:
        """Where people open an issue. A scoped token works only through a gateway, which serves no pages."""
        if "/ex/jira/" not in self._settings.url:
            return self._settings.url
        with reading_reply(_SERVICE):
            return TypeAdapter(BaseUrl).validate_python((await self._get("serverInfo"))["baseUrl"])

    async def _get(self, path: str, **parameters: str) -> Any:
        return _answer(await self._request("GET", path, params=parameters))

    async def _request(self, method: str, path: str, **parts: Any) -> Reply:
        reply = await self._http.request(method, f"{_API}/{path}", accept=(400, 403, 404), **parts)
        # Jira may go on as for an anonymous user, and then says only here that the sign-in failed.
        if mend := _FAILED_SIGN_INS.get(reply.headers.get("X-Seraph-LoginReason", "")):
            raise UpstreamError("refused", f"Jira refused ARIA's credentials; {mend}.")
        return reply

    async def _sign_in(self) -> Headers:
        user, token = self._settings.user, self._settings.token.get_secret_value()
        pair = base64.b64encode(f"{user}:{token}".encode()).decode()
        return {"Authorization": f"Basic {pair}" if user else f"Bearer {token}"}


def _answer(reply: Reply) -> Any:
    if reply.status >= HTTPStatus.BAD_REQUEST:
        raise failure_of(reply)
    return reply.json()


def _filed(site: str, key: str) -> Filed:
    if not re.fullmatch(r"[A-Z][A-Z0-9_]*-[0-9]+", key):
        raise ValueError("not an issue's key")
    return Filed(key=key, url=f"{site}/browse/{key}")


async def check_jira(settings: JiraSettings, network: NetworkSettings) -> str:
    """For `aria doctor`. Raises an `UpstreamError` that says what to mend."""
    jira = Jira(settings, network)
    try:
        return await jira.check()
    finally:
        await jira.close()
