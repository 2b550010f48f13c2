import json
import os
from datetime import UTC, datetime

import pytest

from agents.common.host_names import UNNAMED_HOST
from agents.models import LogQuery, Target, Window
from bot.bundles.opening import open_bundle, read_ticket
from bot.common.errors import SetupError
from tests.support.archives import FORMS, packed

TICKET = {"number": "INC1", "short_description": "Données", "priority": "2", "opened_at": "2026-03-01 03:12:00"}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "incident.json"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "record",
    [
        {"result": [TICKET]},
        TICKET | {"priority": 2, "opened_at": "2026-03-01T04:12:00+01:00", "cmdb_ci": None},
        TICKET | {"priority": "2 - High", "opened_at": {"value": "2026/03/01 3:12", "display_value": "01/03/2026"}},
        TICKET | {"short_description": "\x1b[32mDonnées\x1b[0m\0"},
    ],
)
def test_a_ticket_reads_the_same_however_it_was_exported(path, record, encoding):
    path.write_text(json.dumps(record, indent=1, ensure_ascii=False), encoding=encoding, newline="\r\n")
    ticket = read_ticket(path)
    assert (ticket.short_description, ticket.priority) == ("Données", "P2")
    assert ticket.opened_at == datetime(2026, 3, 1, 3, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"number": "INC1",\n"opened_at": "01/03/2026 03:12"}', "line 2: write opened_at as YYYY-MM-DD"),
        ('{"number": "INC1",\n"priority": "urgent"}', "line 2: priority should be 1 to 5"),
        ('{"number": "INC1",\n"description": []}', "line 2: description should be text"),
        ('{"number": "INC1"\n"priority": "2"}', "line 2, column 1: not valid JSON"),
        ('{"number": "INC1", "number": "INC2"}', "given twice"),
        ('{"result": []}', "one ticket"),
        ("{}", "number is missing"),
    ],
)
def test_a_fault_in_a_ticket_names_its_place_and_cause(path, text, message):
    path.write_text(text)
    with pytest.raises(SetupError, match=rf"incident\.json.*{message}"):
        read_ticket(path)


@pytest.mark.parametrize(
    ("files", "hosts"),
    [
        (["logs/edge-01/a.log", "logs/pg-01/b.log", ".DS_Store"], ["edge-01", "pg-01"]),
        (["logs/edge-01/a.log", "work/stderr"], ["local"]),
        (["logs/a.log"], ["local"]),
    ],
)
def test_a_folder_is_split_by_host_only_if_that_leaves_nothing_out(tmp_path, files, hosts):
    for name in files:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert list(open_bundle(tmp_path, "UTC").source.places) == hosts


BUNDLE = {"incident.json": json.dumps(TICKET).encode(), "logs/db-01/a.log": b"one\n", "logs/etl-01/b.log": b"two\n"}


async def files_of(bundle, host):
    async with bundle.source.open(LogQuery(target=Target(name=host), window=Window())) as listing:
        return listing


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("top", ["", "./INC1/"])
async def test_a_packed_bundle_opens_as_its_folder_does_and_leaves_nothing_behind(tmp_path, form, top):
    (path := tmp_path / f"a.{form}").write_bytes(packed({top + name: data for name, data in BUNDLE.items()}, form))
    bundle = open_bundle(path, "UTC")
    (file,) = (await files_of(bundle, "etl-01")).files
    assert (bundle.incident.number, list(bundle.source.places)) == ("INC1", ["db-01", "etl-01"])
    assert await file.read(0, 9) == b"two\n"
    folder = bundle.source.places["db-01"]
    del bundle
    assert not folder.exists()


async def test_a_bad_archive_is_named_and_what_it_lost_is_told(tmp_path):
    (path := tmp_path / "a.tar").write_bytes(packed(BUNDLE | {"logs/etl-01/c.log": b"x" * 9000}, "tar")[:6000])
    assert "a.tar is an archive that is damaged" in (await files_of(open_bundle(path, "UTC"), "db-01")).left_out
    path.write_bytes(packed(BUNDLE | {"incident.json": b"{"}, "tar"))
    with pytest.raises(SetupError, match=r"a\.tar.incident\.json, line 1"):
        open_bundle(path, "UTC")
    path.write_bytes(packed(BUNDLE, "zip")[:-30])
    with pytest.raises(SetupError, match=r"a\.tar is an archive that is damaged"):
        open_bundle(path, "UTC")


async def test_a_copy_keeps_only_times_from_before_the_ticket(tmp_path):
    for name, data in BUNDLE.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    written = datetime(2026, 2, 28, 7, tzinfo=UTC)
    os.utime(tmp_path / "logs/db-01/a.log", (0, written.timestamp()))
    bundle = open_bundle(tmp_path, "UTC")
    assert [(await files_of(bundle, host)).files[0].modified for host in ("db-01", "etl-01")] == [written, None]


async def test_no_file_of_thousands_is_left_out(tmp_path):
    for number in range(2100):
        (tmp_path / f"{number}.log").touch()
    listing = await files_of(open_bundle(tmp_path, "UTC"), UNNAMED_HOST)
    assert (len(listing.files), listing.left_out) == (2100, "")
