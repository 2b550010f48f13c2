"""Records in memory, and how their fields read."""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import count
from zoneinfo import ZoneInfo

SYSTEM_FIELDS = ("sys_id", "sys_created_on", "sys_updated_on")
_FIRST_NUMBER = 10001
_STORED_TIME = "%Y-%m-%d %H:%M:%S"
_DISPLAY_TIME = "%d/%m/%Y %H:%M:%S"

Record = dict[str, str]


def stored_time(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime(_STORED_TIME)


def parse_time(stored: str, zone: str = "UTC") -> datetime:
    return datetime.strptime(stored, _STORED_TIME).replace(tzinfo=ZoneInfo(zone))


@dataclass(frozen=True)
class Schema:
    plain: tuple[str, ...] = ()
    times: tuple[str, ...] = ()
    journals: tuple[str, ...] = ()
    references: Mapping[str, str] = field(default_factory=dict)
    """From a field to the table that it points into."""
    choices: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    display: str = "name"
    """The field that stands for a record wherever another refers to it."""

    @property
    def fields(self) -> tuple[str, ...]:
        return (*SYSTEM_FIELDS, *self.plain, *self.times, *self.journals, *self.references, *self.choices)


@dataclass(frozen=True)
class Cell:
    value: str
    display: str
    is_time: bool = False
    refers_to: str = ""


@dataclass(frozen=True)
class JournalEntry:
    time: datetime
    author: str
    text: str


class Tables:
    def __init__(self, schemas: Mapping[str, Schema]) -> None:
        self.schemas = dict(schemas)
        self.display_zone = "America/Los_Angeles"
        """The API user's zone. It is not UTC, so that a client that parses display times is caught out."""
        self.clock_offset = timedelta()
        """How far the instance's clock is ahead of this machine's."""
        self._records: dict[str, dict[str, Record]] = {}
        self._journals: dict[tuple[str, str], list[JournalEntry]] = {}

    def now(self) -> datetime:
        return datetime.now(UTC) + self.clock_offset

    def records(self, table: str) -> list[Record]:
        return list(self._records.get(table, {}).values())

    def get(self, table: str, sys_id: str) -> Record | None:
        return self._records.get(table, {}).get(sys_id)

    def find(self, table: str, **values: str) -> Record | None:
        return next((record for record in self.records(table) if values.items() <= record.items()), None)

    def free_number(self, table: str, prefix: str) -> str:
        taken = {record["number"] for record in self.records(table)}
        return next(number for serial in count(_FIRST_NUMBER) if (number := f"{prefix}{serial:07}") not in taken)

    def insert(self, table: str, values: Mapping[str, str], author: str = "admin") -> Record:
        record = dict.fromkeys(self.schemas[table].fields, "")
        record |= {"sys_id": uuid.uuid4().hex, "sys_created_on": stored_time(self.now())}
        record["sys_id"] = values.get("sys_id", record["sys_id"])
        self.update(table, record, values, author)
        self._records.setdefault(table, {})[record["sys_id"]] = record
        return record

    def find_or_insert(self, table: str, **values: str) -> Record:
        return self.find(table, **values) or self.insert(table, values)

    def update(self, table: str, record: Record, values: Mapping[str, str], author: str = "admin") -> None:
        if unknown := values.keys() - record.keys():
            raise KeyError(f"{table} has no field {min(unknown)}")
        now = self.now()
        record["sys_updated_on"] = stored_time(now)
        for name, value in values.items():
            if name not in self.schemas[table].journals:
                record[name] = value
            elif value.strip():
                self._journals.setdefault((record["sys_id"], name), []).append(JournalEntry(now, author, value))

    def journal(self, record: Record, name: str) -> list[JournalEntry]:
        """Oldest first."""
        return list(self._journals.get((record["sys_id"], name), ()))

    def cell(self, table: str, record: Record, path: str) -> Cell | None:
        """A field, or a dot-walk through references. None when there is no such field."""
        schema = self.schemas[table]
        name, _, rest = path.partition(".")
        if name not in schema.fields:
            return None
        value = record.get(name, "")
        if target := schema.references.get(name):
            other = self.get(target, value) or {}
            if rest:
                return self.cell(target, other, rest)
            return Cell(value, other.get(self.schemas[target].display, ""), refers_to=target)
        if rest:
            return None
        if name in schema.journals:
            return Cell("", self._journal_text(record, name) if record else "")
        if name in (*schema.times, "sys_created_on", "sys_updated_on"):
            return Cell(value, self._display_time(parse_time(value)) if value else "", is_time=True)
        return Cell(value, schema.choices.get(name, {}).get(value, value))

    def _journal_text(self, record: Record, name: str) -> str:
        title = name.replace("_", " ").capitalize()
        return "".join(
            f"{self._display_time(entry.time)} - {entry.author} ({title})\n{entry.text}\n\n"
            for entry in reversed(self.journal(record, name))
        )

    def _display_time(self, moment: datetime) -> str:
        return moment.astimezone(ZoneInfo(self.display_zone)).strftime(_DISPLAY_TIME)
