"""Splunk, through the export endpoint, which streams its results and leaves no job to poll."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from http import HTTPStatus
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, SecretStr

from agents.ports import UpstreamError
from agents.redaction.masking import redact
from connectors.common.http import Reply, UntrustedCertificateError, reading_reply
from connectors.common.network import Network
from connectors.common.settings import one_or_more
from connectors.logs.aggregator import ERROR_WORDS, Aggregator, AggregatorSettings, fragments_of
from connectors.logs.records import Record
from connectors.logs.search import LARGEST_PAGE_BYTES, Page, Search

_SERVICE = "Splunk"
_EXPORT = "/services/search/v2/jobs/export"
# A term is a whole segment, so "error" alone would miss KeyError.
_ERROR_TERMS = " OR ".join(f'"{term}"' for term in (*ERROR_WORDS, "*error", "*exception"))
# `_time` is exported in the account's own zone, by a name such as IST. A copy of it stays a number.
_COLUMNS = "eval epoch=_time | fields epoch, source, _raw"

IndexName = Annotated[str, Field(pattern=r"^[A-Za-z0-9_*-]+$")]


class SplunkSettings(AggregatorSettings):
    type: Literal["splunk"]
    token: SecretStr | None = None
    index: Annotated[tuple[IndexName, ...], BeforeValidator(one_or_more)] = Field(default=("*",), min_length=1)
    host_field: str = Field(default="host", pattern=r"^[A-Za-z_][A-Za-z0-9_.]*$")
    fingerprint: str = Field(default="", pattern=r"^([0-9A-Fa-f]{2}:?){32}$")
    """SHA-256 of the one certificate to accept. The stock one names no host, and any Splunk can sign another."""


class SplunkSource(Aggregator):
    name = "splunk"
    settings_model = SplunkSettings

    def __init__(self, settings: SplunkSettings, network: Network) -> None:
        token = settings.token.get_secret_value().strip() if settings.token else ""
        if not token and not settings.user:
            raise ValueError("it needs `token`, or `user` and `password`")
        if settings.fingerprint and not settings.url.startswith("https:"):
            raise ValueError("`fingerprint` needs an https `url`")
        super().__init__(_SERVICE, settings, network, token and f"Bearer {token}", settings.fingerprint)
        self._settings = settings
        self._indexes = " OR ".join(f'index="{index}"' for index in settings.index)

    async def check(self) -> str:
        """Splunk answers with no events, and no error, for an index that is absent or closed to the account."""
        field = self._settings.host_field
        page = await self._export(f'search ({self._indexes}) {field}="*" | head 1 | {_COLUMNS}', earliest_time="-24h")
        if not page.records:
            raise UpstreamError(
                "rejected", "Splunk shows ARIA no event from the last day; check `index`, `host_field` and its role."
            )
        return f"Its newest event is in {page.records[0].path}, at {page.records[0].time:%Y-%m-%d %H:%M} UTC."

    def _describe(self, hosts: Sequence[str], search: Search) -> str:
        # No host or fragment holds a character that can end a quoted string or start a macro.
        any_host = " OR ".join(f'{self._settings.host_field}="{host}"' for host in hosts)
        terms = [f'"*{fragment}*"' for fragment in fragments_of(search)]
        if search.only_errors:
            terms.append(f"({_ERROR_TERMS})")
        return " ".join([f"search ({self._indexes}) ({any_host})", *terms])

    async def _fetch(self, hosts: Sequence[str], search: Search) -> Page:
        # Events flow newest first, and `tail` gives the last of them in reverse.
        cut = f"{'tail' if search.keeps_oldest else 'head'} {search.limit + 1}"
        edges = {"earliest_time": search.start, "latest_time": search.end + timedelta(milliseconds=1)}
        times = {name: f"{time.timestamp():.6f}"[:-3] for name, time in edges.items()}
        page = await self._export(f"{self._describe(hosts, search)} | {cut} | {_COLUMNS}", **times)
        return Page(page.records[: search.limit], page.has_more or len(page.records) > search.limit, page.gaps)

    async def _export(self, spl: str, **times: str) -> Page:
        # Each preview of a `tail` repeats its rows, and those would use up the reply.
        form = {"search": spl, "output_mode": "json", "preview": "false", **times}
        try:
            reply = await self._http.request("POST", _EXPORT, data=form, accept=(404,), most_bytes=LARGEST_PAGE_BYTES)
        except UntrustedCertificateError as error:
            raise UpstreamError(error.failure, f"{error} For Splunk's stock one, set `fingerprint`.") from None
        if reply.status == HTTPStatus.NOT_FOUND:
            raise UpstreamError("rejected", "No search API answers; `url` needs port 8089 of Splunk 9.0.2 or later.")
        with reading_reply(_SERVICE):
            return _read_stream(reply)


def _read_stream(reply: Reply) -> Page:
    """The records stay in the order that they came in."""
    lines = reply.body.split(b"\n")
    rows = [json.loads(line.decode(errors="replace")) for line in lines[: -1 if reply.is_cut else None] if line.strip()]
    if not all(row.keys() & {"preview", "result", "messages"} for row in rows):
        raise ValueError("not an export")
    records = [_record(row["result"]) for row in rows if "result" in row and not row.get("preview")]
    messages = [message for row in rows for message in row.get("messages", ())]
    errors = [_said(message) for message in messages if message["type"] in ("FATAL", "ERROR")]
    if errors and not records:
        raise UpstreamError("rejected", f"{errors[0]}.")
    gaps = [*errors, *(_said(message) for message in messages if message["type"] == "WARN")][:2]
    if reply.is_cut:
        gaps.append(f"Splunk's reply was cut at {LARGEST_PAGE_BYTES >> 20} MB")
    return Page(records, reply.is_cut, gaps)


def _record(result: dict[str, Any]) -> Record:
    time = datetime.fromtimestamp(float(result["epoch"]), UTC)
    return Record(time, _joined(result.get("source", "splunk"), " "), _joined(result.get("_raw", ""), "\n"))


def _joined(value: str | list[str], separator: str) -> str:
    """A field with several values comes as a list."""
    return value if isinstance(value, str) else separator.join(value)


def _said(message: dict[str, str]) -> str:
    return f"Splunk said: {' '.join(redact(message['text'][:2000]).split())[:160].rstrip('.')}"
