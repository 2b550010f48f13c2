"""The sandbox as the demo and the tests handle it: tickets and items by name, switches and faults."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from aiohttp import web

from bot.sandbox.servicenow.access import Access
from bot.sandbox.servicenow.faults import Fault, FaultKind
from bot.sandbox.servicenow.schemas import (
    CHANGE_STATES,
    CRITICALITIES,
    INACTIVE_CHANGE_STATES,
    INACTIVE_STATES,
    SCHEMAS,
    STATES,
)
from bot.sandbox.servicenow.server import TableServer
from bot.sandbox.servicenow.tables import Record, Tables, stored_time

_STAMPED_IN_STATE = {"6": "resolved_at", "7": "closed_at"}

FieldValue = str | int | datetime


class ServiceNowSandbox:
    """Serve `app`. To add a table, put its `Schema` in `tables.schemas`."""

    def __init__(self) -> None:
        self.tables = Tables(SCHEMAS)
        self.access = Access()
        self._server = TableServer(self.tables, self.access)
        self.requests = self._server.requests
        self.page_url = ""
        """Where a browser that opens a ticket's link is sent."""
        self.app = self._server.app
        self.app.add_routes([web.get("/nav_to.do", self._open_ticket), web.get("/incident.do", self._open_ticket)])
        self.app.router.add_get("/kb_view.do", self._open_article)

    @property
    def user(self) -> str:
        return self.access.user

    @property
    def password(self) -> str:
        return self.access.password

    @property
    def client_id(self) -> str:
        return self.access.client_id

    @property
    def client_secret(self) -> str:
        return self.access.client_secret

    def add_incident(
        self,
        number: str = "",
        *,
        opened_at: datetime | None = None,
        created_at: datetime | None = None,
        updated_at: datetime | None = None,
        **fields: FieldValue,
    ) -> Record:
        """References go by name, and what they name is made if need be.

        The record is created and last updated now unless told otherwise, whenever the ticket says that it opened.
        """
        created_at = created_at or self.tables.now()
        values: dict[str, FieldValue] = {
            "number": number or self.tables.free_number("incident", "INC"),
            "state": "New",
            "priority": "3",
            "opened_at": opened_at or created_at,
            "sys_created_on": created_at,
            "sys_updated_on": updated_at or created_at,
        }
        return self.tables.insert("incident", self._incident_values(values | fields, updated_at or created_at))

    def update_incident(self, number: str, **fields: FieldValue) -> None:
        self.tables.update("incident", self.incident(number), self._incident_values(fields, self.tables.now()))

    def incident(self, number: str) -> Record:
        record = self.tables.find("incident", number=number)
        if record is None:
            raise KeyError(f"the sandbox has no ticket {number}")
        return record

    def add_item(
        self,
        name: str,
        ci_class: str = "",
        *,
        fqdn: str = "",
        ip_address: str = "",
        owner: str = "",
        criticality: str | int = "",
    ) -> Record:
        """Add a configuration item, or change the one of that name.

        `criticality` runs from 1, the most critical, to 4. With no class, an item that has one is a service, and
        any other a Linux server.
        """
        ci_class = ci_class or ("cmdb_ci_service" if criticality else "cmdb_ci_linux_server")
        item = self.tables.find_or_insert("cmdb_ci", name=name)
        group = self._named("sys_user_group", owner)
        values = {"sys_class_name": ci_class, "fqdn": fqdn, "ip_address": ip_address, "support_group": group}
        self.tables.update("cmdb_ci", item, values)
        if criticality:
            service = self.tables.find_or_insert("cmdb_ci_service", sys_id=item["sys_id"], name=name)
            service["busines_criticality"] = CRITICALITIES.get(str(criticality), str(criticality))
        return item

    def relate(self, parent: str, child: str, kind: str = "Members::Member of") -> None:
        """Read it as "parent <first half of the kind> child"."""
        self.tables.find_or_insert(
            "cmdb_rel_ci",
            parent=self._named("cmdb_ci", parent),
            child=self._named("cmdb_ci", child),
            type=self._named("cmdb_rel_type", kind),
        )

    def associate(self, service: str, *members: str) -> None:
        """As a dynamic group or a mapped service holds its items, with no relationship drawn."""
        for member in members:
            ids = {"service_id": self._named("cmdb_ci", service), "ci_id": self._named("cmdb_ci", member)}
            self.tables.insert("svc_ci_assoc", ids)

    def add_change(
        self, number: str = "", *, state: str = "Implement", affected: Sequence[str] = (), **fields: FieldValue
    ) -> Record:
        """`cmdb_ci` names the main item, and `affected` the others.

        The planned times are `start_date` and `end_date`, and the actual ones `work_start` and `work_end`.
        """
        state = _code(CHANGE_STATES, state)
        values = {
            "number": number or self.tables.free_number("change_request", "CHG"),
            "sys_class_name": "change_request",
            "state": state,
            "active": str(state not in INACTIVE_CHANGE_STATES).lower(),
        }
        change = self.tables.insert("change_request", values | self._stored("change_request", fields))
        for name in affected:
            self.tables.insert("task_ci", {"task": change["sys_id"], "ci_item": self._named("cmdb_ci", name)})
        return change

    def add_article(self, title: str, html: str, *, base: str = "IT", number: str = "", **fields: FieldValue) -> Record:
        """It is published unless `workflow_state` says otherwise."""
        values: dict[str, FieldValue] = {
            "number": number or self.tables.free_number("kb_knowledge", "KB"),
            "short_description": title,
            "text": html,
            "kb_knowledge_base": base,
            "workflow_state": "published",
        }
        return self.tables.insert("kb_knowledge", self._stored("kb_knowledge", values | fields))

    def work_notes(self, number: str) -> list[str]:
        """Oldest first."""
        return [entry.text for entry in self.tables.journal(self.incident(number), "work_notes")]

    def tickets(self) -> list[dict[str, Any]]:
        """Every ticket as JSON for the demo page, in the order they were added."""
        return [
            {
                **{name: record[name] for name in ("number", "short_description", "description")},
                "priority": f"P{record['priority']}",
                "state": STATES.get(record["state"], record["state"]),
                "ci": (self.tables.get("cmdb_ci", record["cmdb_ci"]) or {}).get("name", ""),
                "work_notes": [
                    {"time": entry.time.isoformat(timespec="seconds"), "text": entry.text}
                    for entry in self.tables.journal(record, "work_notes")
                ],
            }
            for record in self.tables.records("incident")
        ]

    def forbid(self, table: str, *, only_writes: bool = False) -> None:
        (self.access.read_only_tables if only_writes else self.access.forbidden_tables).add(table)

    def hide_field(self, table: str, name: str) -> None:
        self.access.hidden_fields.add((table, name))

    def hide_record(self, sys_id: str) -> None:
        self.access.hidden_records.add(sys_id)

    def skip_on_write(self, table: str, name: str) -> None:
        """Writes to the field are answered with 200 and have no effect."""
        self.access.skipped_fields.add((table, name))

    def fail_next(
        self,
        kind: FaultKind = "status",
        *,
        times: int | None = 1,
        method: str | None = None,
        table: str | None = None,
        status: int = 503,
        retry_after: int = 60,
    ) -> Fault:
        """Spoil the next requests of this method and table, or with `times=None` all until the fault is released."""
        fault = Fault(kind, times, method, table, status, retry_after)
        self._server.faults.append(fault)
        return fault

    def _named(self, table: str, name: str) -> str:
        return self.tables.find_or_insert(table, **{self.tables.schemas[table].display: name})["sys_id"] if name else ""

    def _stored(self, table: str, fields: dict[str, FieldValue]) -> Record:
        values = {
            name: stored_time(value) if isinstance(value, datetime) else str(value) for name, value in fields.items()
        }
        for name, target in self.tables.schemas[table].references.items():
            if name in values:
                values[name] = self._named(target, values[name])
        return values

    def _incident_values(self, fields: dict[str, FieldValue], changed_at: datetime) -> Record:
        values = self._stored("incident", fields)
        if "priority" in values:
            values["priority"] = values["priority"].removeprefix("P")
        if "state" in values:
            values["state"] = _code(STATES, values["state"])
            if stamped := _STAMPED_IN_STATE.get(values["state"]):
                values.setdefault(stamped, stored_time(changed_at))
            values.setdefault("active", str(values["state"] not in INACTIVE_STATES))
        if "active" in values:
            values["active"] = values["active"].lower()
        return values

    async def _open_ticket(self, request: web.Request) -> web.Response:
        named = re.search(r"sys_id=(\w+)", request.query.get("uri", request.query_string))
        if named and (change := self.tables.get("change_request", named[1])):
            return web.Response(text=f"{change['number']}: {change['short_description']}")
        if named and (problem := self.tables.get("problem", named[1])):
            return web.Response(text=f"{problem['number']}: {problem['short_description']}\n\n{problem['description']}")
        record = self.tables.get("incident", named[1]) if named else None
        if record is None:
            raise web.HTTPNotFound(text="The sandbox has no such ticket.")
        if self.page_url:
            raise web.HTTPFound(f"{self.page_url}#ticket={record['number']}")
        return web.Response(text=f"{record['number']}: {record['short_description']}\n\n{record['description']}")

    async def _open_article(self, request: web.Request) -> web.Response:
        article = self.tables.find("kb_knowledge", number=request.query.get("sysparm_article", ""))
        if article is None:
            raise web.HTTPNotFound(text="The sandbox has no such article.")
        return web.Response(text=f"{article['number']}: {article['short_description']}\n\n{article['text']}")


def _code(choices: Mapping[str, str], label_or_code: str) -> str:
    return next((code for code, label in choices.items() if label == label_or_code), label_or_code)
