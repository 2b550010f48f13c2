"""`aria audit`."""

import asyncio
import csv
import json
import sys
from collections.abc import Callable
from contextlib import AsyncExitStack

from bot.cli.since import start_of
from bot.common.errors import SetupError
from bot.settings.environment import load_environment
from bot.wiring.stores import has_database, open_store, sqlite_path
from storage.drivers.database import Row, StorageError, milliseconds, moment
from storage.repositories.audit import hash_of

_COLUMNS = ("position", "time", "made_at", "actor", "event", "incident_number", "detail", "hash")


def export_audit(since: str | None, incident: str | None, as_csv: bool) -> int:
    """The exit status: 1 if the trail was altered."""
    start = milliseconds(start_of(since)) if since else 0
    table = csv.DictWriter(sys.stdout, _COLUMNS, lineterminator="\n")

    def show(entry: Row) -> None:
        if entry["made_at"] < start or (incident and entry["incident_number"] != incident.strip().upper()):
            return
        entry = {**entry, "time": moment(entry["made_at"]).isoformat(timespec="milliseconds")}
        if as_csv:
            table.writerow(entry)
        else:
            print(json.dumps({name: entry[name] for name in _COLUMNS} | {"detail": _parsed(entry["detail"])}))

    try:
        altered = asyncio.run(_read(show, table.writeheader if as_csv else lambda: None))
    except StorageError as error:
        raise SetupError(str(error)) from None
    if altered:
        print(f"aria: The trail was altered: entry {altered[0]} does not follow from the one before.", file=sys.stderr)
    return 1 if altered else 0


async def _read(show: Callable[[Row], None], begin: Callable[[], object]) -> list[int]:
    """The whole trail is checked, however little of it is shown."""
    environment = load_environment()
    if not has_database(environment):
        raise SetupError(f"There is no database at {sqlite_path(environment)}; check ARIA_DATA_DIR.")
    altered, previous_hash = [], ""
    async with AsyncExitStack() as cleanup:
        store = await open_store(environment, cleanup, exclusive=False)
        begin()
        async for entry in store.audit.entries():
            if hash_of(entry, previous_hash) != entry["hash"]:
                altered.append(entry["position"])
            previous_hash = entry["hash"]
            show(entry)
    return altered


def _parsed(detail: str) -> object:
    try:
        return json.loads(detail)
    except ValueError:
        return detail
