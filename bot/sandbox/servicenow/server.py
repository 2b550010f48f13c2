"""The HTTP side: the Table API and the OAuth token route."""

import json
from dataclasses import dataclass
from email.utils import format_datetime

from aiohttp import web
from aiohttp.typedefs import Handler

from bot.sandbox.servicenow.access import Access
from bot.sandbox.servicenow.encoded_query import select
from bot.sandbox.servicenow.faults import Fault, failure
from bot.sandbox.servicenow.schemas import NUMBER_PREFIXES
from bot.sandbox.servicenow.tables import SYSTEM_FIELDS, Cell, Record, Tables, stored_time

_TOKEN_PATH = "/oauth_token.do"
_DEFAULT_LIMIT = 10000
_LONGEST_PAGED_QUERY = 2000
"""A guess: the real threshold is not published."""


@dataclass(frozen=True)
class LoggedRequest:
    method: str
    table: str
    """`oauth_token` for the token route."""
    sys_id: str
    parameters: dict[str, str]
    body: str
    peer: object = None
    """The same for requests that came over one connection."""

    @property
    def query(self) -> str:
        return self.parameters.get("sysparm_query", "")


class TableServer:
    def __init__(self, tables: Tables, access: Access) -> None:
        self._tables = tables
        self._access = access
        self.requests: list[LoggedRequest] = []
        self.faults: list[Fault] = []
        self.app = web.Application(middlewares=[self._log_and_strike, self._guard])
        collection, single = "/api/now/table/{table}", "/api/now/table/{table}/{sys_id}"
        self.app.add_routes(
            [
                web.post(_TOKEN_PATH, self._token),
                web.get(collection, self._list),
                web.post(collection, self._write),
                web.get(single, self._fetch),
                web.patch(single, self._write),
                web.put(single, self._write),
            ]
        )

    @web.middleware
    async def _log_and_strike(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        table = "oauth_token" if request.path == _TOKEN_PATH else request.match_info.get("table")
        if table is None:
            return await handler(request)
        body = (await request.read()).decode(errors="replace")
        sys_id = request.match_info.get("sys_id", "")
        peer = request.get_extra_info("peername")
        self.requests.append(LoggedRequest(request.method, table, sys_id, dict(request.query), body, peer))
        fault = next((fault for fault in self.faults if fault.claim(request.method, table)), None)
        response = await (fault.strike(request, handler) if fault else handler(request))
        response.headers["Date"] = format_datetime(self._tables.now(), usegmt=True)
        return response

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        table = request.match_info.get("table")
        if table is None:
            return await handler(request)
        if not self._access.admits(request.headers.get("Authorization", "")):
            return failure(401, "User Not Authenticated", "Required to provide Auth information")
        if request.headers["Authorization"].startswith("Bearer") and not self._access.is_broadly_scoped:
            return failure(403, "User Not Authorized", "Access to unscoped api is not allowed")
        if request.method != "GET" and (policy := self._access.data_policies.get(table)):
            return failure(403, "Operation Failed", f"Data Policy Exception: {policy}")
        if table not in self._tables.schemas:
            return failure(400, f"Invalid table {table}")
        if table in self._access.forbidden_tables or (
            request.method != "GET" and table in self._access.read_only_tables
        ):
            return failure(403, "User Not Authorized", "Failed API level ACL Validation")
        sys_id = request.match_info.get("sys_id")
        if sys_id and (sys_id in self._access.hidden_records or not self._tables.get(table, sys_id)):
            return failure(404, "No Record found", "Record doesn't exist or ACL restricts the record retrieval")
        return await handler(request)

    async def _token(self, request: web.Request) -> web.Response:
        form = await request.post()
        given = tuple(form.get(name) for name in ("grant_type", "client_id", "client_secret"))
        if given != ("client_credentials", self._access.client_id, self._access.client_secret):
            return web.json_response({"error": "server_error", "error_description": "access_denied"}, status=401)
        token = self._access.issue_token()
        return web.json_response(
            {"access_token": token, "token_type": "Bearer", "expires_in": self._access.token_seconds}
        )

    async def _list(self, request: web.Request) -> web.Response:
        limit_text = request.query.get("sysparm_limit") or str(_DEFAULT_LIMIT)
        offset_text = request.query.get("sysparm_offset") or "0"
        if not (limit_text.isdecimal() and offset_text.isdecimal()):
            return failure(400, "Invalid pagination parameters")
        if len(request.query_string) > _LONGEST_PAGED_QUERY and not _is_on(
            request, "sysparm_suppress_pagination_header"
        ):
            return failure(400, "Pagination not supported", "The requested query is too long to build the header URLs.")
        limit, offset = int(limit_text), int(offset_text)
        matches = select(self._tables, request.match_info["table"], request.query.get("sysparm_query", ""))
        # The limit comes before the ACLs, so a page can be short or empty with more to follow.
        page = [
            record for record in matches[offset : offset + limit] if record["sys_id"] not in self._access.hidden_records
        ]
        headers = {"X-Total-Count": str(len(matches))}
        if offset + limit < len(matches) and not _is_on(request, "sysparm_suppress_pagination_header"):
            headers["Link"] = f'<{request.url.update_query(sysparm_offset=offset + limit)}>;rel="next"'
        return web.json_response({"result": [self._render(request, record) for record in page]}, headers=headers)

    async def _fetch(self, request: web.Request) -> web.Response:
        record = self._tables.get(request.match_info["table"], request.match_info["sys_id"])
        return web.json_response({"result": self._render(request, record or {})})

    async def _write(self, request: web.Request) -> web.Response:
        table = request.match_info["table"]
        try:
            given = json.loads(await request.read())
        except ValueError:
            given = None
        if not isinstance(given, dict):
            return failure(400, "Exception while reading request", "The payload is not a JSON object")
        writable = set(self._tables.schemas[table].fields) - set(SYSTEM_FIELDS)
        values = {
            name: str(value)
            for name, value in given.items()
            if name in writable and (table, name) not in self._access.skipped_fields
        }
        record = self._tables.get(table, request.match_info.get("sys_id", ""))
        if record is None:
            record = self._tables.insert(table, self._as_inserted(table, values), self._access.user)
        elif values:
            self._tables.update(table, record, values, self._access.user)
        status = 201 if request.method == "POST" else 200
        return web.json_response({"result": self._render(request, record)}, status=status)

    def _as_inserted(self, table: str, values: Record) -> Record:
        """A task gets a number and its defaults. Its priority follows from impact and urgency, whatever was sent."""
        if table not in NUMBER_PREFIXES:
            return values
        defaults = {
            "number": self._tables.free_number(table, NUMBER_PREFIXES[table]),
            "state": next(iter(self._tables.schemas[table].choices["state"])),
            "active": "true",
            "opened_at": stored_time(self._tables.now()),
        }
        levels = {name: values[name] if values.get(name) in ("1", "2") else "3" for name in ("impact", "urgency")}
        return defaults | values | levels | {"priority": str(sum(map(int, levels.values())) - 1)}

    def _render(self, request: web.Request, record: Record) -> dict[str, object]:
        table = request.match_info["table"]
        asked = request.query.get("sysparm_fields")
        return {
            path: _shape(request, cell)
            for path in (asked.split(",") if asked else self._tables.schemas[table].fields)
            if not self._is_hidden(table, path) and (cell := self._tables.cell(table, record, path))
        }

    def _is_hidden(self, table: str, path: str) -> bool:
        """A dot-walk needs the right to read each step."""
        name, _, rest = path.partition(".")
        if table in self._access.forbidden_tables or (table, name) in self._access.hidden_fields:
            return True
        target = self._tables.schemas[table].references.get(name)
        return bool(rest) and target is not None and self._is_hidden(target, rest)


def _is_on(request: web.Request, parameter: str) -> bool:
    return request.query.get(parameter, "").lower() == "true"


def _shape(request: web.Request, cell: Cell) -> str | dict[str, str]:
    link = {}
    if cell.refers_to and cell.value and not _is_on(request, "sysparm_exclude_reference_link"):
        link = {"link": f"{request.scheme}://{request.host}/api/now/table/{cell.refers_to}/{cell.value}"}
    if request.query.get("sysparm_display_value") == "all":
        return {"display_value": cell.display, "value": cell.value, **link}
    side, text = ("display_value", cell.display) if _is_on(request, "sysparm_display_value") else ("value", cell.value)
    return {side: text, **link} if link else text
