"""Input past each limit in docs/security.md is refused in plain words."""

import gzip
import os
import subprocess
import sys
from pathlib import Path
from unittest.mock import AsyncMock

import pytest
from aiohttp import web

from agents.extractor.excerpts import excerpt, redacted_record
from agents.extractor.folding import Chunk, fold
from agents.extractor.searching import with_words
from agents.ports import UpstreamError
from agents.signatures.catalogue import SignatureError, parse_signatures
from agents.signatures.schema import SiteSignature
from bot.bundles.opening import open_bundle, read_ticket
from bot.cli.evaluate import evaluate_set
from bot.common.errors import SetupError
from bot.sandbox.serving import serve
from bot.settings.config_file import load_config
from connectors.common import folders
from connectors.common.http import Reply
from connectors.logs.files import list_logs
from connectors.runbooks.documents import parse_runbook
from connectors.runbooks.folder import Folder
from connectors.servicenow.settings import ServiceNowLogin
from connectors.servicenow.table_api import TableApi
from tests.support.logs import AROUND_OPENED, at, log_file, scan
from tests.support.running import ROOT

DEEP = "[" * 100_000 + "]" * 100_000
# Each line repeats the one before nine times, so the last stands for billions of values.
ALIASES = "- &a0 [x]\n" + "".join(f"- &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12))
HOSTILE_YAML = [
    (DEEP, "nest"),
    ("[" * 51 + "]" * 51, "limit is 50 levels"),
    (ALIASES, "over 50,000 values"),
    ("&a [*a]", "refers to itself"),
]


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces RLIMIT_AS.")
def test_a_gzip_bomb_of_4_gb_is_cut_short_within_1_gb_and_its_neighbour_is_read(tmp_path):
    (tmp_path / "bomb.gz").write_bytes(gzip.compress(b"all is well\n" * 350_000) * 1024)
    (tmp_path / "app.log").write_text("ERROR java.lang.OutOfMemoryError: Java heap space\n")
    cap = "import resource, runpy; resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))"
    program = f"{cap}; runpy.run_module('tests.support.guarded_aria', run_name='__main__')"
    environment = os.environ | {"PYTHONPATH": str(ROOT), "MALLOC_ARENA_MAX": "2"}
    done = subprocess.run(
        [sys.executable, "-c", program, "triage", "."], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert "bomb.gz unpacks to over 250 times its size" in done.stdout, done.stderr
    assert "Java heap exhausted" in done.stdout


async def test_a_file_that_unzips_to_nothing_still_meets_the_deadline():
    scanned = await scan(log_file(gzip.compress(b"") * 500_000), most_seconds=0.002, whole_file_bytes=1 << 30)
    assert "hit the time limit" in scanned.problems[0]


@pytest.mark.parametrize("make", [Path.touch, Path.mkdir])
@pytest.mark.parametrize("name", ["{}.md", ".{}", "a/{}"])
def test_a_folder_with_too_many_entries_of_any_kind_is_refused(tmp_path, monkeypatch, caplog, make, name):
    monkeypatch.setattr(folders, "MOST_ENTRIES", 5)
    (tmp_path / "a").mkdir()
    for number in range(4):
        make(tmp_path / name.format(number))
    assert list_logs(tmp_path, "host", "UTC", read=AsyncMock()).left_out == ""

    make(tmp_path / name.format(4))
    with pytest.raises(UpstreamError, match="holds over 5 files and folders"):
        list_logs(tmp_path, "host", "UTC", read=AsyncMock())
    assert Folder(tmp_path).pages() == []
    assert "holds over 5" in caplog.records[-1].fields["reason"]
    if "/" not in name:
        with pytest.raises(OSError, match="holds over 5"):
            open_bundle(tmp_path, "UTC")


@pytest.mark.parametrize(("text", "cause"), HOSTILE_YAML, ids=["deep", "one too deep", "aliases", "circle"])
def test_hostile_yaml_is_refused_wherever_yaml_is_read(tmp_path, text, cause):
    (tmp_path / "conf.yaml").write_text(text)
    with pytest.raises(SetupError, match=rf"conf.yaml, line \d+: .*{cause}"):
        load_config(tmp_path / "conf.yaml")
    with pytest.raises(SignatureError, match=rf"ours.yaml, line \d+: .*{cause}"):
        parse_signatures("ours.yaml", text, SiteSignature)
    indented = text.replace("\n", "\n  ")
    assert (
        parse_runbook("a.md", f"---\ntitle: Disk full\ntags:\n  {indented}\n---\nFree some space.").title == "Disk full"
    )


@pytest.mark.parametrize("value", ["9" * 5_000, "!!int x", "!!bool x"], ids=range(3))
def test_a_value_that_yaml_cannot_build_is_refused(tmp_path, value):
    (tmp_path / "conf.yaml").write_text(f"http: {{port: {value}}}")
    with pytest.raises(SetupError, match="number too long"):
        load_config(tmp_path / "conf.yaml")


def test_deep_json_is_refused_in_a_bundle_in_labels_and_in_a_reply(tmp_path):
    for name in ("incident.json", "labels.jsonl"):
        (tmp_path / name).write_text(DEEP)
    with pytest.raises(SetupError, match="nested too deeply"):
        read_ticket(tmp_path / "incident.json")
    with pytest.raises(SetupError, match=r"line 1: .*recursion limit"):
        evaluate_set(tmp_path, use_model=False, as_json=False)
    with pytest.raises(UpstreamError, match="not its API's"):
        Reply("Splunk", 200, {}, DEEP.encode()).json()


@pytest.mark.parametrize("login", [{"user": "a", "password": "b"}, {"client_id": "a", "client_secret": "b"}])
async def test_deep_json_from_servicenow_is_a_garbled_answer(login):
    async def answer(_request):
        return web.json_response(text=f'{{"result": {DEEP}}}')

    app = web.Application()
    app.router.add_route("*", "/{path:.*}", answer)
    async with serve(app) as url:
        with pytest.raises(UpstreamError, match="not the API's JSON"):
            await TableApi(ServiceNowLogin(url=url, **login)).count("incident", "")


def test_a_long_routine_record_is_not_cut_inside_a_secret():
    for padding in range(3_930, 3_960):
        line = at(0, f"INFO {'x' * padding} postgresql://etl:hunter2hunter2@db-01/sales and more")
        ((_, example, _),) = fold([Chunk(("host", "path"), line.encode())], AROUND_OPENED).routine.values()
        assert b"hunter" not in example or b"@db-01" in example


def test_a_huge_record_is_redacted_only_around_what_can_be_shown():
    filler = "postgresql://etl:hunter2hunter2@db-01/sales " * 10_000
    text = redacted_record(f"{filler} Disk FULL {filler}", ["disk full"])
    assert len(text) <= 200_000
    shown = excerpt(text, ["Disk FULL"], 2_400)
    assert "Disk FULL" in shown
    assert "hunter" not in shown


def test_a_search_cannot_tell_a_right_guess_at_a_secret_from_a_wrong_one():
    chunks = [Chunk(("host", "path"), at(0, "ERROR login failed with password=hunter2hunter2").encode())]
    assert with_words(chunks, AROUND_OPENED, ("login",)).sightings
    assert not with_words(chunks, AROUND_OPENED, ("login", "hunter")).sightings
