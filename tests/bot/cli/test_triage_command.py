"""`aria triage`, from its arguments to its output and exit status."""

import asyncio
import json
import logging
from datetime import UTC, datetime
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.cli import app
from bot.common.errors import SetupError
from bot.sandbox.servicenow import ServiceNowSandbox
from bot.sandbox.serving import serve

DISK = "2026-03-01 01:00:00 ERROR java.io.IOException: No space left on device"
HEAP = "2026-03-01 03:09:41 ERROR java.lang.OutOfMemoryError: Java heap space"
LOG = "bundle/logs/edge-01/job.log"


@pytest.fixture(autouse=True)
def bundle(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(logging.root, "handlers", [])
    Path(LOG).parent.mkdir(parents=True)
    Path(LOG).write_text(f"{DISK}\n{HEAP}\n")
    Path("bundle/incident.json").write_text(json.dumps({"number": "INC0010001", "opened_at": "2026-03-01 01:05:00"}))
    Path("conf.yaml").write_text("sources: [{type: files, root: bundle/logs}]")
    yield
    logging.getLogger("aria").setLevel(logging.NOTSET)
    logging.captureWarnings(False)


def triage(*arguments, stdin=None):
    return CliRunner().invoke(app, ["triage", *arguments], input=stdin, catch_exceptions=False)


def classes(result):
    envelopes = [json.loads(line) for line in result.stdout.splitlines()]
    return [each["data"]["classification"]["error_class"] if each["data"] else "error" for each in envelopes]


@pytest.mark.parametrize(
    ("arguments", "error_class"),
    [
        ([LOG], "oom"),
        (["bundle/logs"], "oom"),
        (["bundle"], "disk"),
        (["bundle/incident.json"], "disk"),
        ([LOG, "--until", "2026-03-01 02:00"], "disk"),
        ([LOG, "--since", "2027-01-01"], "unknown"),
        (["bundle", "--since", "2026-03-01 03:00"], "oom"),
        (["bundle", "--since", "1m"], "unknown"),
        ([LOG, "--since", "2026-03-01 02:00", "--until", "2026-03-01 02:30", "--timezone", "Europe/Paris"], "oom"),
    ],
)
def test_the_target_and_the_window_decide_the_verdict(arguments, error_class):
    result = triage(*arguments, "--json")
    assert (classes(result), result.exit_code) == ([error_class], 0)


def test_the_readable_output_quotes_the_line():
    assert "java.lang.OutOfMemoryError: Java heap space" in triage(LOG).stdout


def test_stdin_is_read_once():
    assert classes(triage("-", "-", "--json", stdin=HEAP)) == ["oom", "unknown"]


@pytest.mark.parametrize("bad", ["missing.log", "", "INC0010001", "x" * 300])
def test_a_bad_target_keeps_its_place_and_the_others_go_on(bad):
    result = triage(LOG, bad, "bundle", "--json")
    assert (classes(result), result.exit_code) == (["oom", "error", "disk"], 1)
    assert result.stderr.startswith("aria: ")


@pytest.mark.parametrize(
    ("content", "says", "status"),
    [(b"", "No logs", 0), (bytes(range(256)) * 40, "not text", 1)],
    ids=["empty", "binary"],
)
def test_finding_nothing_differs_from_being_unable_to_look(content, says, status):
    Path("odd.log").write_bytes(content)
    result = triage("odd.log")
    assert says in result.stdout
    assert result.exit_code == status


@pytest.mark.parametrize(
    "flags",
    [
        ["--since", "01/03/2026"],
        ["--until", "soon"],
        ["--since", "2026-03-02", "--until", "2026-03-01"],
        ["--timezone", "Paris"],
    ],
)
def test_a_bad_flag_is_named(flags):
    with pytest.raises(SetupError, match=flags[0]):
        triage(LOG, *flags)


async def test_a_ticket_is_read_from_servicenow_and_nothing_is_written(monkeypatch):
    snow = ServiceNowSandbox()
    snow.add_incident("INC0010001", cmdb_ci="edge-01", opened_at=datetime(2026, 3, 1, 3, 12, tzinfo=UTC))
    async with serve(snow.app) as url:
        for name, value in {"URL": url, "USER": snow.user, "PASSWORD": snow.password}.items():
            monkeypatch.setenv(f"SERVICENOW_{name}", value)
        result = await asyncio.to_thread(triage, "inc0010001", "INC0019999", "--json")
    assert classes(result) == ["oom", "error"]
    assert "no ticket INC0019999" in result.stderr
    assert snow.work_notes("INC0010001") == []
