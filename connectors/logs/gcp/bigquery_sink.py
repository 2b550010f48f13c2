"""Reads the entries that a sink has put in a BigQuery table."""

import json
import uuid
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from agents.ports import UpstreamError
from connectors.common.clouds.gcp import GcpSignIn
from connectors.common.http import HttpClient, Reply, reading_reply, segment
from connectors.common.network import Network
from connectors.logs.gcp.entries import SEVERE, record_of
from connectors.logs.gcp.settings import BigQuerySinkSettings
from connectors.logs.records import Record
from connectors.logs.search import Page, Search, quoted, read_pages

_SERVICE = "BigQuery"
_ROWS_A_PAGE = 2_000
_LONGEST_JOB_MS = 60_000
# A sink adds columns as entries need them, so the row is read whole and no payload column is named.
_ROW = "TO_JSON_STRING(entry)"


class BigQuerySink:
    def __init__(self, settings: BigQuerySinkSettings, project: str, network: Network, sign_in: GcpSignIn) -> None:
        self._settings = settings
        self._queries = f"/bigquery/v2/projects/{segment(project)}/queries"
        self._wait_ms = int(network.settings.timeout_seconds * 500)
        self._http = HttpClient(_SERVICE, settings.url, network, sign_in.headers)

    def describe(self, name: str) -> str:
        return f"entries of {name} in {self._settings.table}"

    async def fetch(self, name: str, search: Search) -> Page:
        job: dict[str, str] = {}
        warnings: list[str] = []
        is_complete = False

        async def page(token: str) -> tuple[list[Record], str]:
            nonlocal is_complete
            reply = await (self._more(job, token if is_complete else "") if job else self._start(name, search))
            with reading_reply(_SERVICE):
                answer = _answer(reply)
                job.update(answer["jobReference"])
                warnings.extend(f"BigQuery warned: {each['message'][:160]}" for each in answer.get("errors", [])[:1])
                is_complete = answer["jobComplete"]
                records = [record_of(json.loads(row["f"][0]["v"])) for row in answer.get("rows", [])]
                return records, answer.get("pageToken", "") if is_complete else "still running"

        found = await read_pages(page, search.limit)
        if not is_complete:
            raise UpstreamError("timeout", f"{_SERVICE} did not finish the query in time.")
        found.gaps += warnings
        return found

    async def check(self, search: Search) -> str:
        with reading_reply(_SERVICE):
            _answer(await self._start("aria-check", search, is_dry_run=True))["jobComplete"]
        return f"BigQuery accepts the query of {self._settings.table}"

    async def close(self) -> None:
        await self._http.close()

    async def _start(self, name: str, search: Search, is_dry_run: bool = False) -> Reply:
        sql, parameters = _query(self._settings.table, name, search)
        body = {
            "query": sql,
            "useLegacySql": False,
            "parameterMode": "NAMED",
            "queryParameters": parameters,
            "maximumBytesBilled": str(self._settings.most_bytes_billed),
            "maxResults": _ROWS_A_PAGE,
            "timeoutMs": self._wait_ms,
            "jobTimeoutMs": str(_LONGEST_JOB_MS),
            "requestId": str(uuid.uuid4()),
            "dryRun": is_dry_run,
        }
        return await self._http.request("POST", self._queries, json=body, accept=(403,))

    async def _more(self, job: Mapping[str, str], token: str) -> Reply:
        optional = {"location": job.get("location"), "pageToken": token}
        params: dict[str, str | int] = {"maxResults": _ROWS_A_PAGE, "timeoutMs": self._wait_ms}
        params |= {name: value for name, value in optional.items() if value}
        return await self._http.request("GET", f"{self._queries}/{segment(job['jobId'])}", params=params, accept=(403,))


def _answer(reply: Reply) -> Any:
    if reply.status != HTTPStatus.FORBIDDEN:
        return reply.json()
    if b"rateLimitExceeded" in reply.body or b"quotaExceeded" in reply.body:
        raise UpstreamError("rate_limited", f"{_SERVICE} is limiting ARIA's rate{reply.why}.")
    raise UpstreamError("forbidden", f"{_SERVICE} does not let ARIA's account query this table{reply.why}.")


def _query(table: str, name: str, search: Search) -> tuple[str, list[dict[str, object]]]:
    conditions = ["entry.timestamp BETWEEN @earliest AND @latest"]
    values = {
        "earliest": ("TIMESTAMP", search.start.isoformat(" ")),
        "latest": ("TIMESTAMP", search.end.isoformat(" ")),
        "most": ("INT64", str(search.limit + 1)),
    }
    # With its quotes, the name matches a whole field and not a part of another name.
    for index, text in enumerate([quoted(name), *(quoted(word)[1:-1] for word in search.words)]):
        conditions.append(f"STRPOS(LOWER({_ROW}), @text{index}) > 0")
        values[f"text{index}"] = ("STRING", text.lower())
    if table.endswith("*"):
        conditions.append("_TABLE_SUFFIX BETWEEN @first_day AND @last_day")
        values |= {"first_day": ("STRING", f"{search.start:%Y%m%d}"), "last_day": ("STRING", f"{search.end:%Y%m%d}")}
    if search.only_errors:
        conditions.append(f"entry.severity IN ({', '.join(map(quoted, SEVERE))})")
    sql = (
        f"SELECT {_ROW} FROM `{table}` AS entry WHERE {' AND '.join(conditions)}"
        f" ORDER BY entry.timestamp {'ASC' if search.keeps_oldest else 'DESC'} LIMIT @most"
    )
    return sql, [
        {"name": parameter, "parameterType": {"type": kind}, "parameterValue": {"value": value}}
        for parameter, (kind, value) in values.items()
    ]
