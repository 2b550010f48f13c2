"""Opens what `aria triage` is given on disk: a bundle, a folder of logs or one log."""

import json
import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from agents.common.host_names import UNNAMED_HOST
from agents.common.references import platform_of, references_in
from agents.comparer.lineage.history import History
from agents.models import Incident, Target, Targets
from bot.bundles.lineage import open_lineage
from bot.bundles.packed import is_packed_folder, unpack
from bot.bundles.signal_files import CopiedSignals, open_signals
from bot.bundles.tables import TERMINAL_CODES
from bot.common.errors import SetupError
from bot.common.text_files import line_at, read_text
from bot.common.times import parse_moment
from connectors.common.folders import entries_of
from connectors.logs.files import CopiedLogs

TICKET_FILE = "incident.json"
_SPARK_EVENTS = "spark-events"
_BUNDLE_FOLDERS = {"logs", "baseline", "metrics", "traces", "lineage", "dbt", _SPARK_EVENTS}
_TIME_TO_COPY = timedelta(minutes=5)
_PRIORITY_LABELS = {"critical": "1", "high": "2", "moderate": "3", "medium": "3", "low": "4", "planning": "5"}


@dataclass(frozen=True)
class Bundle:
    incident: Incident
    source: CopiedLogs
    signals: CopiedSignals | None = None
    event_logs: CopiedLogs | None = None
    lineage: History | None = None
    scratch: TemporaryDirectory[str] | None = None
    """Holds what was unpacked, for as long as the bundle is in use."""

    @property
    def targets(self) -> Targets:
        text = f"{self.incident.ci}\n{self.incident.text}"
        hosts = tuple(Target(name=host) for host in self.source.places)
        return Targets(hosts=hosts, platform=platform_of(text), references=references_in(text), resolution_path="given")


def open_bundle(path: Path, timezone: str) -> Bundle:
    return _open_packed(path, timezone) if is_packed_folder(path) else _open_unpacked(path, timezone)


def _open_packed(path: Path, timezone: str) -> Bundle:
    scratch = TemporaryDirectory(prefix="aria-")
    (root := Path(scratch.name, re.sub(r"(?i)(?<=.)(\.tar)?\.\w+$", "", path.name))).mkdir()
    gap, folder = unpack(path, root), root
    # Most archives hold the one folder that was packed.
    if len(entries := _visible(root)) == 1 and entries[0].is_dir() and entries[0].name not in _BUNDLE_FOLDERS:
        folder = entries[0]
    try:
        bundle = _open_unpacked(folder, timezone)
    except SetupError as error:
        raise SetupError(f"{gap}." if gap else str(error).replace(str(root), str(path))) from None
    return replace(bundle, source=replace(bundle.source, left_out=gap), scratch=scratch)


def _open_unpacked(path: Path, timezone: str) -> Bundle:
    path = path.parent if path.name == TICKET_FILE and path.is_file() else path
    event_logs, lineage = _event_logs(path), None
    if (path / TICKET_FILE).exists():
        incident, signals, lineage = read_ticket(path / TICKET_FILE), open_signals(path), open_lineage(path)
        if not ((path / "logs").is_dir() or signals or event_logs or lineage):
            raise SetupError(f"{path} has {TICKET_FILE} but no logs folder; put the logs in logs/<host>/.")
    else:
        incident = Incident(number=path.resolve().name)
        signals = open_signals(path) if (has_layout := _has_layout(path)) else None
        if not (has_layout and ((path / "logs").is_dir() or signals or event_logs)):
            return Bundle(incident, CopiedLogs({UNNAMED_HOST: path}, {}, timezone))
    logs = CopiedLogs(_by_host(path / "logs"), _by_host(path / "baseline" / "logs"), timezone)
    if incident.opened_at:
        logs.copied_after = min(incident.opened_at, _written(path / TICKET_FILE) - _TIME_TO_COPY)
    return Bundle(incident, logs, signals, event_logs, lineage)


def _written(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime, UTC)


def _event_logs(path: Path) -> CopiedLogs | None:
    own, earlier = path / _SPARK_EVENTS, path / "baseline" / _SPARK_EVENTS
    return (
        CopiedLogs({UNNAMED_HOST: own}, {UNNAMED_HOST: earlier} if earlier.exists() else {}) if own.exists() else None
    )


def _has_layout(path: Path) -> bool:
    return path.is_dir() and {entry.name for entry in _visible(path)} <= _BUNDLE_FOLDERS


def _visible(folder: Path) -> list[Path]:
    return [Path(entry.path) for entry in entries_of(folder)] if folder.is_dir() else []


def _by_host(folder: Path) -> dict[str, Path]:
    """A file that lies beside the hosts' folders stands for a host of its own."""
    entries = _visible(folder)
    if entries and not any(entry.is_dir() for entry in entries):
        return {UNNAMED_HOST: folder}
    return {entry.name: entry for entry in entries if entry.is_dir() or entry.is_file()}


def read_ticket(path: Path) -> Incident:
    """A Table API record, bare or in its reply's wrapping, with or without display values."""
    source = read_text(path)
    record = _parse(path, source)
    for wrapper in ("result", "records"):
        record = record.get(wrapper, record) if isinstance(record, dict) else record
    if isinstance(record, list) and len(record) == 1:
        record = record[0]
    if not isinstance(record, dict):
        raise SetupError(f"{path} should hold one ticket, as a JSON object.")
    fields = {str(name).strip().lower(): value for name, value in record.items()}

    def place(name: str) -> str:
        key = re.search(rf'"\s*{re.escape(name)}\s*"\s*:', source, re.IGNORECASE)
        return f"{path}, line {line_at(source, key.start())}" if key else str(path)

    def text(name: str, *parts: str) -> str:
        value = fields.get(name)
        if isinstance(value, dict):
            value = next((value[part] for part in parts or ("display_value", "value") if value.get(part)), "")
        if isinstance(value, list | dict):
            raise SetupError(f"{place(name)}: {name} should be text.")
        return "" if value is None else TERMINAL_CODES.sub("", str(value)).encode(errors="replace").decode().strip()

    if not text("number"):
        raise SetupError(f"{path}: number is missing.")
    return Incident.model_validate(
        {
            "number": text("number"),
            "short_description": text("short_description"),
            "description": text("description"),
            "priority": _priority(place("priority"), text("priority", "value", "display_value")),
            "state": text("state") or "New",
            "ci": text("cmdb_ci", "display_value") or text("cmdb_ci.name"),
            "assignment_group": text("assignment_group", "display_value"),
            "caller": text("caller_id", "display_value"),
            "opened_at": _opened_at(place("opened_at"), text("opened_at", "value", "display_value")),
        }
    )


def _parse(path: Path, source: str) -> Any:
    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        values = dict(pairs)
        if repeated := next((name for name, value in pairs if values[name] != value), None):
            raise SetupError(f"{path}: {repeated} is given twice, with different values.")
        return values

    try:
        return json.loads(source, strict=False, object_pairs_hook=unique)
    except json.JSONDecodeError as error:
        raise SetupError(f"{path}, line {error.lineno}, column {error.colno}: not valid JSON ({error.msg}).") from None
    except (RecursionError, ValueError):
        raise SetupError(f"{path} is nested too deeply, or holds a number too long, to be a ticket.") from None


def _priority(place: str, given: str) -> str:
    hit = re.fullmatch(r"p?0?([1-5])(?:\.0)?(?: ?-.*)?", _PRIORITY_LABELS.get(given.lower(), given.lower() or "3"))
    if not hit:
        raise SetupError(f"{place}: priority should be 1 to 5.")
    return f"P{hit[1]}"


def _opened_at(place: str, given: str) -> datetime | None:
    if not given:
        return None
    if (moment := parse_moment(given)) is None or ":" not in given:
        raise SetupError(f"{place}: write opened_at as YYYY-MM-DD HH:MM:SS, in UTC.")
    return moment
