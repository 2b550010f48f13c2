import json
from datetime import UTC, datetime

import pytest

from bot.bundles.opening import open_bundle, read_ticket
from bot.common.errors import SetupError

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
