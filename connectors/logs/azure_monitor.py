"""Records in a Log Analytics workspace, by KQL that the operator can replace."""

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
    ' or Message has_any ("error", "exception", "fatal", "failed", "killed")'
)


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
        yield await telling_records(
            query, Search.of(query), partial(self._fetch, name), self._kql(name, Search.of(query))
        )

    async def check(self) -> None:
        await self._fetch("aria-check", Search.trial())

    async def close(self) -> None:
        await self._http.close()
        await self._sign_in.close()

    def _kql(self, name: str, search: Search) -> str:
        stages = [
            self._settings.query.strip().removesuffix(";").replace("{name}", quoted(name)),
            _COLUMNS,
            *(f"where Message contains {quoted(word)}" for word in search.words),
            *([_SEVERE] if search.only_errors else []),
            # There is no paging. One row more than is wanted shows that the rest were cut.
            f"top {search.limit + 1} by TimeGenerated {'asc' if search.keeps_oldest else 'desc'}",
        ]
        return "\n| ".join(stages)

    async def _fetch(self, name: str, search: Search) -> Page:
        reply = await self._http.request(
            "POST",
            f"/v1/workspaces/{self._settings.workspace_id}/query",
            json={"query": self._kql(name, search), "timespan": f"{search.start.isoformat()}/{search.end.isoformat()}"},
            headers={"Prefer": f"wait={self._server_seconds}"},
        )
        with reading_reply(_SERVICE):
            answer = reply.json()
            table = answer["tables"][0]
            columns = [column["name"] for column in table["columns"]]
            records = [_record_of(dict(zip(columns, row, strict=True))) for row in table["rows"]]
            gaps = [f"{_SERVICE} answered in part: {_innermost(answer['error'])}"] if answer.get("error") else []
        return Page(records[: search.limit], len(records) > search.limit, gaps)


def _record_of(row: dict[str, Any]) -> Record:
    text = with_level(row["Level"] or "", row["Message"] or "")
    return Record(datetime.fromisoformat(row["TimeGenerated"]), row["Source"] or "records", text)


def _innermost(error: Any) -> str:
    while inner := error.get("innererror") or next(iter(error.get("details") or []), None):
        error = inner
    return str(error.get("message") or error.get("code"))[:160]
