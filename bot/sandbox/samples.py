"""Sample incidents: logs of real jobs, made to look as if they had just happened."""

import gzip
import json
import re
import shutil
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from bot.sandbox.servicenow import ServiceNowSandbox

GROUP = "Data Platform OPS"


@dataclass(frozen=True)
class Sample:
    folder: Path
    """A bundle: incident.json, and logs/<host>/…"""
    series: int = 0
    """Keeps its hosts apart from other samples': in series 1, edge-01 is edge-11."""
    service: str = "Reporting"
    """What depends on its cluster. The service and the change are made up for the demo."""
    service_owner: str = "Analytics"
    criticality: int = 3
    change: str = ""
    """The title of a change made to its cluster some hours before."""

    @property
    def ticket(self) -> dict[str, str]:
        return dict(json.loads((self.folder / "incident.json").read_text(encoding="utf-8")))

    @property
    def recorded_hosts(self) -> list[Path]:
        return sorted(path for path in (self.folder / "logs").iterdir() if path.is_dir())

    def retold_at(self, now: datetime) -> "Retelling":
        then = datetime.fromisoformat(self.ticket["opened_at"]).replace(tzinfo=UTC)
        return Retelling(self.series, then, now.astimezone(UTC).replace(microsecond=0))


_FOLDER = Path(__file__).with_name("incidents")
SILENT_FAULT = Sample(_FOLDER / "orders-low", 7, "Order analytics", "Finance BI", criticality=2)
SAMPLES = (
    Sample(_FOLDER / "customer-history", 0, "CRM mart", "Sales Analytics", change="Apply operating system patches"),
    Sample(_FOLDER / "events-load", 1, "Product dashboards", "Product Analytics", criticality=2),
    Sample(_FOLDER / "customer-snapshot", 2, "Campaign audiences", "Marketing Operations"),
    Sample(_FOLDER / "inventory-rollover", 3, "Stock planning", "Supply Chain"),
    Sample(_FOLDER / "orders-publish", 4, "Revenue reporting", "Finance BI", criticality=1),
    Sample(_FOLDER / "log-monitor", 5, "Daily sales report", "Sales Analytics"),
    SILENT_FAULT,
)

_HOST_NUMBER = re.compile(r"(?<=[a-z]-)0(?=\d\b)")
_DATE = r"20\d\d-\d\d-\d\d"
_DATE_ALONE = "%Y-%m-%d"
# The first that fits at a position wins, so a date alone comes last.
_STAMP_SHAPES = {
    "%Y-%m-%d %H:%M:%S": rf"{_DATE} \d\d:\d\d:\d\d",
    "%Y-%m-%dT%H:%M:%S": rf"{_DATE}T\d\d:\d\d:\d\d",
    "%Y-%m-%dT%H-%M-%S": rf"{_DATE}T\d\d-\d\d-\d\d",
    "%y/%m/%d %H:%M:%S": r"\d\d/\d\d/\d\d \d\d:\d\d:\d\d",
    "%a %b %d %H:%M:%S UTC %Y": r"[A-Z][a-z]{2} [A-Z][a-z]{2} \d\d \d\d:\d\d:\d\d UTC \d{4}",
    "%Y%m%dT%H%M%S": r"20\d{6}T\d{6}",
    "%Y%m%d%H%M%S": r"20\d{12}(?!\d)",
    _DATE_ALONE: _DATE,
}
_STAMP = re.compile(r"(?<!\d)(?:" + "|".join(f"({shape})" for shape in _STAMP_SHAPES.values()) + ")")
_STAMP_FORMATS = tuple(_STAMP_SHAPES)


def open_sample(sample: Sample, servicenow: ServiceNowSandbox, log_root: Path, now: datetime) -> str:
    """Write the logs, fill the CMDB, open the ticket at `now` and give its number.

    Opening a sample again replaces its hosts' folders under `log_root`.
    """
    ticket, retelling = sample.ticket, sample.retold_at(now)
    now, cluster = retelling.now, retelling.of("etl-cluster-01")
    servicenow.add_item(cluster, "cmdb_ci_cluster", owner=GROUP)
    for recorded in sample.recorded_hosts:
        host = retelling.of(recorded.name)
        _write_logs(recorded, log_root / host, retelling)
        servicenow.add_item(host, owner=GROUP)
        servicenow.relate(cluster, host)
    servicenow.add_item(sample.service, owner=sample.service_owner, criticality=sample.criticality)
    servicenow.relate(sample.service, cluster, "Depends on::Used by")
    if sample.change:
        began, ended = now - timedelta(hours=5), now - timedelta(hours=4)
        servicenow.add_change(
            short_description=sample.change, cmdb_ci=cluster, state="Closed", work_start=began, work_end=ended
        )
    incident = servicenow.add_incident(
        short_description=retelling.of(ticket["short_description"]),
        description=retelling.of(ticket["description"]),
        priority=ticket["priority"],
        cmdb_ci=retelling.of(ticket["cmdb_ci"]),
        assignment_group=GROUP,
        opened_at=now,
    )
    return incident["number"]


@dataclass(frozen=True)
class Retelling:
    """Moves text to other hosts and another time."""

    series: int
    then: datetime
    now: datetime

    def of(self, text: str) -> str:
        return _STAMP.sub(self._shifted, _HOST_NUMBER.sub(str(self.series), text))

    def _shifted(self, stamp: re.Match[str]) -> str:
        form = _STAMP_FORMATS[(stamp.lastindex or 1) - 1]
        shift: timedelta = self.now.date() - self.then.date() if form == _DATE_ALONE else self.now - self.then
        try:
            return (datetime.strptime(stamp[0], form).replace(tzinfo=UTC) + shift).strftime(form)
        except ValueError:
            return stamp[0]  # An id that only looks like a time.


def _write_logs(recorded: Path, folder: Path, retelling: Retelling) -> None:
    if folder.exists():
        shutil.rmtree(folder)
    for source in filter(Path.is_file, recorded.rglob("*")):
        content = gzip.decompress(source.read_bytes()) if source.suffix == ".gz" else source.read_bytes()
        # Windows allows no colon in a name.
        name = retelling.of(source.relative_to(recorded).as_posix()).removesuffix(".gz").replace(":", "-")
        target = folder / name
        target.parent.mkdir(parents=True, exist_ok=True)
        # Latin-1 carries any byte through unchanged.
        target.write_bytes(retelling.of(content.decode("latin-1")).encode("latin-1"))
