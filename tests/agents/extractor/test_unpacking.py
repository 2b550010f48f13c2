import gzip
import json
import tarfile
from datetime import timedelta

import pytest

from agents.common.host_names import UNNAMED_HOST
from agents.extractor import archives
from agents.extractor.preparing import prepared
from tests.support.archives import FORMS, packed
from tests.support.logs import OPENED, at, log_file, triage

FAULT = "ERROR java.io.IOException: No space left on device"
FOLDER = {
    "etl/job.log": (at(-3, FAULT) + at(-2, "INFO bye")).encode(),
    "etl/job.log.1.gz": gzip.compress(at(-24 * 60 - 5, "WARN Connection refused").encode()),
    "etl/other.log": at(-5, "WARN Connection refused").encode(),
}


async def opened(data, path, host="edge-01", **limits):
    files, gaps = await prepared([log_file(data, host, path)], OPENED.timestamp(), **limits)
    return {(file.host, file.path): await file.read(0, file.size) for file in files}, gaps


@pytest.mark.parametrize("form", FORMS)
async def test_an_archive_gives_what_its_folder_does(form):
    loose = await triage({"edge-01": FOLDER})
    report = await triage({"edge-01": {f"logs.{form}": packed(FOLDER, form)}})
    assert loose.finding.error_class == "disk"
    assert (report.finding, report.evidence.patterns) == (loose.finding, loose.evidence.patterns)
    assert [each.status for each in report.evidence.outcomes] == ["read"]


async def test_an_archive_is_known_by_its_content_and_may_hold_another():
    logs, gaps = await opened(packed({"inner.zip": packed({"a.log": b"one\n"}, "zip")}, "tar.gz"), "upload")
    assert (logs, gaps) == ({("edge-01", "a.log"): b"one\n"}, [])


async def test_an_uploaded_bundle_names_its_hosts():
    bundle = {"INC1/incident.json": b"{}", "INC1/logs/db-01/pg/a.log": b"one\n"}
    assert (await opened(packed(bundle, "zip"), "a.zip", UNNAMED_HOST))[0] == {("db-01", "pg/a.log"): b"one\n"}


async def test_links_and_hidden_files_are_left_out_and_no_path_leaves_the_folder():
    link = tarfile.TarInfo("link")
    link.type, link.linkname = tarfile.SYMTYPE, "elsewhere"
    data = packed(
        {"../../a.log": b"1", "/b.log": b"2", "__MACOSX/._a": b"3", "a.jar": packed({"c": b"4"}, "zip"), link: b""},
        "tar",
    )
    assert (await opened(data, "x/y.tar"))[0] == {("edge-01", "x/a.log"): b"1", ("edge-01", "x/b.log"): b"2"}


async def test_what_comes_before_a_limit_or_a_fault_is_kept_and_the_gap_is_named(monkeypatch):
    two = {"a.log": b"one\n", "b.log": b"two\n" * 3_000_000}
    nested = packed({"a.log": b"one\n"}, "zip")
    for _ in range(3):
        nested = packed({"a.log": b"one\n", "n.zip": nested}, "zip")
    cases = [
        (packed(two, "tar")[:40_000], {}, "damaged, cut short"),
        (packed(two, "tar.gz"), {}, "over 250 times"),
        (packed(two, "tar"), {"room": 1000}, "size limit"),
        (nested, {}, "inside too many others"),
    ]
    for data, limits, gap in cases:
        logs, gaps = await opened(data, "x.tar", **limits)
        assert logs["edge-01", "a.log"] == b"one\n"
        assert gap in gaps[0]
    monkeypatch.setattr(archives, "MOST_MEMBERS", 1)
    assert (await opened(packed(two, "zip"), "x.zip"))[1] == ["x.zip holds over 1 files, so only those were read"]


def entry(minutes, host, message, **fields):
    time = int((OPENED + timedelta(minutes=minutes)).timestamp() * 1e6)
    return json.dumps(
        {"__CURSOR": "s=1", "__REALTIME_TIMESTAMP": str(time), "_HOSTNAME": host, "MESSAGE": message, **fields}
    )


@pytest.mark.parametrize("save", [str.encode, lambda text: gzip.compress(text.encode())])
async def test_a_journal_is_read_as_the_logs_of_its_hosts(save):
    lines = [
        entry(-1200, "db-02", "java.lang.OutOfMemoryError: Java heap space", SYSLOG_IDENTIFIER="java"),
        entry(-4, "edge-01.acme.example", None, _CMDLINE="java -XX:OnOutOfMemoryError=kill"),
        entry(-3, "db-01", list(b"write: No space left on device"), PRIORITY="3", _SYSTEMD_UNIT="pg.service", _PID="7"),
        '{"__CURSOR": "cut sho',
    ]
    report = await triage({"edge-01": {"j": save("\n".join(lines))}})
    record = report.finding.citations[0].record
    assert (report.finding.error_class, report.finding.culprit) == ("disk", "db-01")
    assert (record.path, record.level, record.first_seen) == ("j/pg.service", "ERROR", OPENED - timedelta(minutes=3))
    assert set(report.evidence.outcomes[0].log_hosts) == {"db-01", "db-02", "edge-01"}


async def test_a_yarn_dump_is_read_as_its_containers_logs():
    def part(number, host, text, contents):
        head = f"Container: container_1_1_01_00000{number} on {host}\nLogAggregationType: AGGREGATED\n{'=' * 40}\n"
        return f"{head}LogType:stderr\nLogLength:9\n{contents}:\n{text}End of LogType:stderr\n{'*' * 40}\n\n"

    dump = "26/03/04 09:00:00 INFO client.RMProxy: Connecting\n" + part(1, "w-01_8041", "one\n", "LogContents")
    assert (await opened(dump + part(2, "w-02.acme_45454", "two\n", "Log Contents"), "app.txt"))[0] == {
        ("w-01", "app.txt/container_1_1_01_000001/stderr"): b"one\n",
        ("w-02.acme", "app.txt/container_1_1_01_000002/stderr"): b"two\n",
    }
