"""Records in a Log Analytics workspace, by KQL that the operator can replace."""

import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from datetime import datetime
from functools import partial
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import BeforeValidator, Field

from agents.models import LogQuery
from agents.ports import LogListing, LogSource, UpstreamError
from connectors.common.clouds.azure import AzureSettings, AzureSignIn
from connectors.common.host_globs import admits, is_well_formed
from connectors.common.http import BaseUrl, HttpClient, reading_reply
from connectors.common.network import Network
from connectors.common.settings import one_or_more
from connectors.logs.records import Record, with_level
from connectors.logs.resources import check_template
from connectors.logs.search import Page, Search, quoted
from connectors.logs.selection import telling_records

_SERVICE = "Log Analytics"
_PUBLIC_CLOUD = "https://api.loganalytics.io"
DEFAULT_QUERY = """\
union isfuzzy=true
  (Syslog | where Computer =~ {name} or Computer startswith strcat({name}, ".") or HostIP == {name}
    | project TimeGenerated, Level = SeverityLevel, Source = ProcessName, Message = SyslogMessage),
  (Event | where Computer =~ {name} or Computer startswith strcat({name}, ".")
    | project TimeGenerated, Level = EventLevelName, Source, Message = RenderedDescription),
  (ADFActivityRun | where Status == "Failed" | where PipelineName =~ {name} or _ResourceId endswith strcat("/", {name})
    | project TimeGenerated, Level = "Error", Source = ActivityName, Message = ErrorMessage)"""
_COLUMNS = (
    'project TimeGenerated, Level = tostring(column_ifexists("Level", "")),'
    ' Source = tostring(column_ifexists("Source", "")), Message = tostring(Message)'
)
_SEVERE = (
    'where Level matches regex "(?i)^(warn|err|crit|fatal|alert|emerg)"'
    # `has` takes whole terms, and would miss IOException and KeyError.
    ' or Message matches regex "(?i)error|exception|fatal|failed|killed"'
)
# A fuzzy union warns of each table that the workspace lacks, and nothing is missing for that.
_ABSENT_TABLE = re.compile(r"Failed to resolve (?:table|entity)")
_ANY_RECORD = "union isfuzzy=true Syslog, Event, ADFActivityRun | project TimeGenerated, Source = Type, Message = Type"


class AzureMonitorSettings(AzureSettings):
    type: Literal["azure_monitor"]
    workspace_id: UUID
    url: BaseUrl = _PUBLIC_CLOUD
    hosts: Annotated[tuple[str, ...], BeforeValidator(one_or_more)] = Field(default=("*",), min_length=1)
    query: str = DEFAULT_QUERY
    """It gives TimeGenerated and Message, and may give Level and Source. `{name}` comes already in quotes."""


class AzureMonitorSource(LogSource):
    name = "azure_monitor"
    settings_model = AzureMonitorSettings
    is_aggregator = True

    def __init__(self, settings: AzureMonitorSettings, network: Network) -> None:
        check_template("query", settings.query)
        self._settings = settings
        self._server_seconds = max(1, int(network.settings.timeout_seconds))
        self._sign_in = AzureSignIn(settings, network, _PUBLIC_CLOUD)
        self._http = HttpClient(_SERVICE, settings.url, network, self._sign_in.headers)

    async def known_hosts(self) -> Sequence[str]:
        return [host for host in self._settings.hosts if is_well_formed(host)]

    def serves(self, host: str) -> bool:
        return admits(self._settings.hosts, host)

    @asynccontextmanager
    async def open(self, query: LogQuery) -> AsyncIterator[LogListing]:
        name = query.target.name
        if not self.serves(name):
            raise UpstreamError("rejected", "That name is not among this source's hosts.")
        records_of, search = self._query_for(name), Search.of(query)
        yield await telling_records(query, search, partial(self._fetch, records_of), self._kql(records_of, search))

    async def check(self) -> str:
        """An account that may read the workspace but none of its tables gets no rows, and no error."""
        host = next(iter(await self.known_hosts()), "")
        page = await self._fetch(self._query_for(host or "aria-check"), Search.trial())
        if not page.records and self._settings.query == DEFAULT_QUERY:
            page = await self._fetch(_ANY_RECORD, Search.trial())
        elif not (page.records or host):
            return "The query runs. To have it tried on a host, spell one out in `hosts`."
        if not page.records:
            raise UpstreamError(
                "rejected", f"{_SERVICE} shows no record from the last day; check `query` and the role."
            )
        return f"Its newest record is from {page.records[0].path}, at {page.records[0].time:%Y-%m-%d %H:%M} UTC."

    async def close(self) -> None:
        await self._http.close()
        await self._sign_in.close()

    def _query_for(self, name: str) -> str:
        return self._settings.query.strip().removesuffix(";").replace("{name}", quoted(name))

    def _kql(self, records_of: str, search: Search) -> str:
        stages = [
            records_of,
            _COLUMNS,
            *(f"where Message contains {quoted(word)}" for word in search.words),
            *([_SEVERE] if search.only_errors else []),
            # There is no paging. One row more than is wanted shows that the rest were cut.
            f"top {search.limit + 1} by TimeGenerated {'asc' if search.keeps_oldest else 'desc'}",
        ]
        return "\n| ".join(stages)

    async def _fetch(self, records_of: str, search: Search) -> Page:
        reply = await self._http.request(
            "POST",
            f"/v1/workspaces/{self._settings.workspace_id}/query",
            json={
                "query": self._kql(records_of, search),
                "timespan": f"{search.start.isoformat()}/{search.end.isoformat()}",
            },
            headers={"Prefer": f"wait={self._server_seconds}"},
        )
        with reading_reply(_SERVICE):
            answer = reply.json()
            table = answer["tables"][0]
            columns = [column["name"] for column in table["columns"]]
            records = [_record_of(dict(zip(columns, row, strict=True))) for row in table["rows"]]
            said = [reason for reason in _reasons(answer.get("error")) if not _ABSENT_TABLE.search(reason)]
        gaps = [f"{_SERVICE} answered in part: {reason[:160]}" for reason in said[:1]]
        return Page(records[: search.limit], len(records) > search.limit, gaps)


def _record_of(row: dict[str, Any]) -> Record:
    text = with_level(row["Level"] or "", row["Message"] or "")
    return Record(datetime.fromisoformat(row["TimeGenerated"]), row["Source"] or "records", text)


def _reasons(error: Any) -> list[str]:
    """The innermost of each branch, since the outer ones only say that something went wrong."""
    if not error:
        return []
    inner = [reason for each in (error.get("innererror"), *(error.get("details") or ())) for reason in _reasons(each)]
    return inner or [str(error.get("message") or error.get("code"))]
