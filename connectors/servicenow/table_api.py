"""The one module that imports pysnow, which blocks, shares state between calls and is quiet about failures."""

import asyncio
import json
import time
import warnings
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import Any

import requests

from agents.ports import UpstreamError
from connectors.common.network import Network
from connectors.common.through_requests import unanswered
from connectors.servicenow import failures
from connectors.servicenow.query import one_of
from connectors.servicenow.references import is_sys_id
from connectors.servicenow.row import Row, require_readable
from connectors.servicenow.settings import ServiceNowLogin
from connectors.servicenow.sign_in import SignIn

with warnings.catch_warnings():
    # It warns about libmagic, which only attachments need, and its old pytz warns about itself.
    warnings.simplefilter("ignore")
    import pysnow

_IDS_PER_QUERY = 50
"""Keeps the URL within what proxies take."""
_LONGEST_LINKED_QUERY = 200
_MOST_STREAMED_PAGES = 5000

Send = Callable[[Any], Any]
"""Makes one request on a pysnow resource, and gives pysnow's response."""


@dataclass(frozen=True)
class _Page:
    rows: list[Row]
    total: int | None
    """Counted before ACLs."""
    links_to_next: bool


class TableApi:
    """Every failure is an `UpstreamError`. Build queries with `connectors.servicenow.query`."""

    def __init__(
        self, login: ServiceNowLogin, network: Network | None = None, *, page_size: int = 200, max_pages: int = 50
    ) -> None:
        self._may_write = login.may_write
        self.url = login.url
        self._uses_oauth = login.uses_oauth
        self._network = network or Network()
        self._sign_in = SignIn(login, self._network)
        self._page_size = page_size
        self._max_pages = max_pages
        self._clock: tuple[datetime, float] | None = None
        """The instance's time in its last reply, and the monotonic clock then."""

    @property
    def now(self) -> datetime | None:
        """By the instance's clock, which dates its records. None until it has replied."""
        return self._clock and self._clock[0] + timedelta(seconds=time.monotonic() - self._clock[1])

    async def check(self) -> None:
        """Raises unless the instance is awake, takes the credentials and lets them read incidents."""
        await self._read("incident", "", ["sys_id"], limit=1, offset=0)

    async def rows(self, table: str, query: str, fields: Sequence[str]) -> list[Row]:
        """Every readable match, once each. More than the pages hold is an error, never a shortened list.

        ServiceNow drops a condition that it does not understand, so the caller must check what comes back.
        """
        pages = self._pages(table, query, fields, self._max_pages)
        return list({row.value("sys_id"): row async for page in pages for row in page}.values())

    async def rows_by_id(
        self, table: str, key: str, sys_ids: Sequence[str], fields: Sequence[str], conditions: Sequence[str] = ()
    ) -> list[Row]:
        """The rows whose `key` is one of these ids, however many. Only the key is checked here."""
        wanted = list(dict.fromkeys(sys_id.lower() for sys_id in sys_ids if is_sys_id(sys_id)))
        found: list[Row] = []
        for start in range(0, len(wanted), _IDS_PER_QUERY):
            batch = wanted[start : start + _IDS_PER_QUERY]
            rows = await self.rows(table, "^".join([one_of([key], batch), *conditions]), [key, *fields])
            require_readable(table, rows, [key])
            found.extend(row for row in rows if row.value(key) in batch)
        return found

    async def first(self, table: str, query: str, fields: Sequence[str], most: int) -> list[Row]:
        """Those that this account may read, of the first so many matches."""
        return (await self._read(table, query, list(fields), limit=most, offset=0)).rows

    async def count(self, table: str, query: str) -> int | None:
        """Of the matches, those that this account may not read included. None if the instance does not say."""
        return (await self._read(table, query, ["sys_id"], limit=1, offset=0)).total

    async def stream(self, table: str, query: str, fields: Sequence[str]) -> AsyncIterator[list[Row]]:
        """Like `rows`, for results too large to hold. A page is asked for when the one before has been taken."""
        seen: set[str] = set()
        async for page in self._pages(table, query, fields, _MOST_STREAMED_PAGES):
            yield [row for row in page if row.value("sys_id") not in seen]
            seen.update(row.value("sys_id") for row in page)

    async def patch(self, table: str, sys_id: str, changes: Mapping[str, str]) -> None:
        """Never retried. After a passing failure the change may or may not have been made."""
        self._fail_if_dry_run()
        if not is_sys_id(sys_id):
            raise UpstreamError("rejected", "ARIA writes to ServiceNow only by sys_id, and this record has none.")

        def send(resource: Any) -> Any:
            resource.parameters.fields = ["sys_id"]
            return resource.request("PATCH", path_append=f"/{sys_id}", data=json.dumps(changes))

        await self._call(table, send, f"write to the {table} table", once=True)

    async def create(self, table: str, values: Mapping[str, str], fields: Sequence[str]) -> Row:
        """Never retried. After a passing failure the record may or may not have been made."""
        self._fail_if_dry_run()

        def send(resource: Any) -> Any:
            resource.parameters.fields = list(fields)
            return resource.request("POST", data=json.dumps(values))

        page = await self._call(table, send, f"create records in the {table} table", once=True)
        return page.rows[0] if page.rows else Row({})

    async def _pages(self, table: str, query: str, fields: Sequence[str], most_pages: int) -> AsyncIterator[list[Row]]:
        """A row may come more than once."""
        asked = list(dict.fromkeys(["sys_id", *fields]))
        offset, total = 0, None
        for _ in range(most_pages):
            page = await self._read(table, f"{query}^ORDERBYsys_id", asked, self._page_size, offset)
            if any("sys_id" not in row for row in page.rows):
                raise UpstreamError("forbidden", f"ARIA's ServiceNow account may not read {table}.sys_id.")
            yield page.rows
            gone = total - page.total if total is not None and page.total is not None else 0
            total = page.total
            if gone > 0:
                # Rows left the result between two pages, so unread ones may have moved up behind the offset.
                offset = max(0, offset - gone)
                continue
            # ACLs apply after the limit, so a short or empty page is not the end.
            offset += self._page_size
            if not (page.links_to_next or len(page.rows) >= self._page_size if total is None else offset < total):
                return
        most = self._page_size * most_pages
        raise UpstreamError(
            "rejected", f"More than {most} {table} records match in ServiceNow, which is more than ARIA reads at once."
        )

    async def _read(self, table: str, query: str, fields: list[str], limit: int, offset: int) -> _Page:
        def send(resource: Any) -> Any:
            return resource.get(
                query=query,
                fields=fields,
                limit=limit,
                offset=offset,
                display_value="all",
                exclude_reference_link=True,
                # The Link header repeats the query four times, and ServiceNow refuses a query too long for that.
                suppress_pagination_header=len(query) > _LONGEST_LINKED_QUERY,
            )

        return await self._call(table, send, f"read the {table} table")

    def _fail_if_dry_run(self) -> None:
        if not self._may_write:
            raise UpstreamError("rejected", "This is a dry run, so ARIA writes nothing to ServiceNow.")

    async def _call(self, table: str, send: Send, action: str, *, once: bool = False) -> _Page:
        async def attempt() -> _Page:
            try:
                return await asyncio.to_thread(self._exchange, table, send, action, not once)
            except requests.TooManyRedirects:
                raise failures.garbled() from None
            except requests.RequestException as error:
                raise unanswered("ServiceNow", error, self._network, "SERVICENOW_URL") from None

        # Each table has its own circuit, so that a slow CMDB does not stop the tickets.
        return await self._network.call(f"{self.url}/{table}", attempt, once=once)

    def _exchange(self, table: str, send: Send, action: str, is_read: bool) -> _Page:
        authorization = self._sign_in.authorization()
        reply, http = self._send(table, send, authorization, is_read)
        if self._uses_oauth and http.status_code == HTTPStatus.UNAUTHORIZED:
            # The token was revoked early. Nothing was done with the request, so even a write can go again.
            reply, http = self._send(table, send, self._sign_in.authorization(refused=authorization), is_read)
            if http.status_code == HTTPStatus.UNAUTHORIZED:
                raise UpstreamError(
                    "refused",
                    "ServiceNow refused a new OAuth token; give SERVICENOW_CLIENT_ID an active OAuth Application User.",
                )
        if not http.ok:
            raise failures.from_status(failures.reply_of(http), action)
        try:
            records = reply.all()
        except (ValueError, AttributeError, RecursionError, pysnow.exceptions.PysnowException):
            raise failures.garbled(http.text) from None
        if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
            raise failures.garbled()
        with suppress(ValueError):
            self._clock = parsedate_to_datetime(http.headers.get("Date", "")).astimezone(UTC), time.monotonic()
        total = http.headers.get("X-Total-Count", "")
        links_to_next = 'rel="next"' in http.headers.get("Link", "")
        return _Page([Row(record) for record in records], int(total) if total.isdecimal() else None, links_to_next)

    def _send(self, table: str, send: Send, authorization: str, is_read: bool) -> tuple[Any, requests.Response]:
        """pysnow's response, and the HTTP response, whose status and body pysnow keeps to itself."""
        scheme, host = self.url.split("://")
        responses: list[requests.Response] = []
        with self._sign_in.session(authorization, is_read=is_read) as session:
            session.hooks["response"].append(lambda response, **_: responses.append(response))
            client = pysnow.Client(host=host, use_ssl=scheme == "https", session=session)
            # A resource keeps its parameters between calls, so none is used twice. Only this timeout has effect.
            reply = send(client.resource(api_path=f"/table/{table}", timeout=self._network.settings.timeout_seconds))
        return reply, responses[-1]
