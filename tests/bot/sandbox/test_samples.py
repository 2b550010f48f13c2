import json
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

from bot.sandbox.samples import SAMPLES, Sample, open_sample
from bot.sandbox.servicenow import ServiceNowSandbox

NOW = datetime(2031, 7, 1, 12, 0, tzinfo=UTC)


def files(root):
    return [path for path in root.rglob("*") if path.is_file()]


def test_each_sample_has_its_own_hosts_and_leads_up_to_now(tmp_path):
    snow = ServiceNowSandbox()
    for sample in SAMPLES:
        root = tmp_path / str(sample.series)
        number = open_sample(sample, snow, root, NOW)

        text = "".join(path.read_text(encoding="latin-1") for path in files(root))
        stamps = re.findall(r"^\[?(?:20)?(\d\d)[-/](\d\d)[-/](\d\d)[ T](\d\d):(\d\d)", text, re.MULTILINE)
        times = [datetime(2000 + int(year), *map(int, rest), tzinfo=UTC) for year, *rest in stamps]
        assert NOW - timedelta(days=8) < min(times)
        assert NOW - timedelta(minutes=15) < max(times) <= NOW
        assert set(re.findall(r"\b(?:edge|pg|etl|worker|master|airflow)-(\d)\d\b", text)) == {str(sample.series)}
        assert snow.incident(number)["opened_at"] == "2031-07-01 12:00:00"
        assert (root / snow.tickets()[-1]["ci"]).is_dir()

    hosts = [path.name for path in tmp_path.glob("*/*")]
    members = [snow.tables.cell("cmdb_rel_ci", link, "child.name").value for link in snow.tables.records("cmdb_rel_ci")]
    members = [name for name in members if "cluster" not in name]
    assert sorted(members) == sorted(hosts) == sorted(set(hosts))


def test_any_bundle_is_retold_in_names_and_text_alike(tmp_path):
    log = tmp_path / "bundle/logs/edge-01/app-20260101095900-0000/edge-01.log"
    log.parent.mkdir(parents=True)
    log.write_bytes(
        b"26/01/01 09:59:00 \xff edge-01 app-20260101095900-0000 dt=2025-12-31 id 20999999999999\r\n"
        b"[2026-01-01T09:59:30.123+0000] Thu Jan 01 09:59:31 UTC 2026"
    )
    ticket = {"short_description": "edge-01 is slow", "description": "", "priority": "2", "cmdb_ci": ""}
    (tmp_path / "bundle/incident.json").write_text(json.dumps(ticket | {"opened_at": "2026-01-01 10:00:00"}))
    snow, sample, root = ServiceNowSandbox(), Sample(tmp_path / "bundle", series=3), tmp_path / "logs"

    opened = [open_sample(sample, snow, root, now) for now in (NOW - timedelta(days=1), NOW)]

    assert opened == ["INC0010001", "INC0010002"]
    assert files(root) == [root / "edge-31/app-20310701115900-0000/edge-31.log"]
    assert files(root)[0].read_bytes() == (
        b"31/07/01 11:59:00 \xff edge-31 app-20310701115900-0000 dt=2031-06-30 id 20999999999999\r\n"
        b"[2031-07-01T11:59:30.123+0000] Tue Jul 01 11:59:31 UTC 2031"
    )
    assert snow.tickets()[0]["short_description"] == "edge-31 is slow"


def test_the_samples_can_be_checked_out_on_windows():
    checkout = Path(__file__).parents[3]
    names = [path.relative_to(checkout).as_posix() for path in files(SAMPLES[0].folder.parent)]
    assert names
    assert [name for name in names if ":" in name or len(name) > 145] == []
