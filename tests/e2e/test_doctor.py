"""`aria init` and `aria doctor`, against the sandbox."""

import asyncio
import logging
import os
import re
from pathlib import Path

import psycopg
import pytest
import yaml

from bot.cli.doctor import run_doctor
from bot.cli.init import write_starting_config
from bot.common.errors import SetupError
from bot.doctor.slack import BOT_SCOPES, OPTIONAL_SCOPES
from bot.settings.config_file import load_config
from connectors.logs.files import FilesSource
from storage.drivers.sqlite import SqliteDatabase
from tests.fakes import anthropic_server as claude
from tests.support.postgres import PASSWORD, running_postgres
from tests.support.running import MANIFEST


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def doctor(world, monkeypatch, capsys):
    """Gives the exit status, and each check's status and detail by its name."""

    def run():
        for name, value in world.environment.items():
            monkeypatch.setenv(name, value)
        Path("conf.yaml").write_text(yaml.safe_dump(world.config))
        capsys.readouterr()
        status, output = run_doctor(), capsys.readouterr()
        assert output.err == ""
        print(output.out)
        rows = [re.fullmatch(r"(\w+) +(.+?)(?:  +(.*))?", line) for line in output.out.splitlines()[:-2]]
        return status, {row[2]: f"{row[1]} {row[3] or ''}" for row in rows}

    world.servicenow.add_incident(short_description="orders_daily failed")
    world.servicenow.relate("cdp-prod", "etl-01")
    yield lambda: asyncio.to_thread(run)
    logging.disable(logging.NOTSET)


def with_status(checks, status):
    return [name for name, said in checks.items() if said.startswith(status)]


def test_the_starting_file_is_valid_with_its_examples_on_or_off(monkeypatch):
    write_starting_config()
    assert load_config(None).sources == ()
    monkeypatch.setenv("AIRFLOW_TOKEN", "dummy")
    Path("conf.yaml").write_text(Path("conf.yaml").read_text().replace("\n  # ", "\n  "))
    config = load_config(None)
    assert [entry.type for entry in config.sources] == ["files", "ssh", "airflow"]
    assert config.servicenow.assignment_groups == ("Data Platform OPS",)


def test_init_never_overwrites(monkeypatch):
    monkeypatch.setenv("ARIA_CONFIG_PATH", "mine.yaml")
    Path("mine.yaml").write_text("http: {port: 1}")
    with pytest.raises(SetupError, match=r"mine\.yaml already exists"):
        write_starting_config()
    assert Path("mine.yaml").read_text() == "http: {port: 1}"


def test_the_scopes_checked_are_those_of_the_manifest():
    assert sorted([*BOT_SCOPES, *OPTIONAL_SCOPES]) == sorted(MANIFEST["oauth_config"]["scopes"]["bot"])


async def test_a_sound_setup_passes_and_nothing_is_posted_or_written(world, doctor):
    world.use_model()
    world.claude.script(claude.answer({}))
    status, checks = await doctor()
    assert (status, len(checks)) == (0, 12)
    assert "ok " not in checks.values()
    [request] = world.claude.requests
    assert (len(request["tools"]) > 3, set(request["output_config"])) == (True, {"effort", "format"})
    assert with_status(checks, "ok") == list(checks)
    assert {call.method for call in world.slack.calls} == {"auth.test", "apps.connections.open", "conversations.list"}
    assert {request.method for request in world.servicenow.requests} == {"GET"}
    assert sorted(os.listdir()) == ["conf.yaml", "logs"]  # noqa: PTH208


async def test_an_account_that_can_read_no_row_and_a_model_that_refuses_the_real_request_fail(world, doctor):
    world.use_model()
    world.config["model"] = {"roles": {"reader": "claude-next"}}
    world.claude.models["claude-next"] = "active"
    refusal = claude.error(400, message="tools are not enabled for this key")
    world.claude.default = lambda request: refusal if "tools" in request else claude.answer({})
    for table in ("incident", "cmdb_ci"):
        world.servicenow.access.hidden_records |= {each["sys_id"] for each in world.servicenow.tables.records(table)}
    _, checks = await doctor()
    assert with_status(checks, "FAIL") == ["ServiceNow incidents", "model claude-sonnet-5-6"]
    assert with_status(checks, "warn") == ["ServiceNow CMDB", "model claude-next"]
    assert "may read none" in checks["ServiceNow incidents"]
    assert "tools are not enabled" in checks["model claude-sonnet-5-6"]
    assert "set `price`" in checks["model claude-next"]


async def test_it_works_while_the_bot_holds_the_database(world, doctor):
    database = await SqliteDatabase.open(world.folder / "data" / "aria.db")
    try:
        assert (await doctor())[0] == 0
    finally:
        await database.close()


async def test_every_failure_is_named_in_one_run(world, doctor):
    world.use_model()
    wrong = {"SLACK_APP_TOKEN": "xapp-wrong", "SERVICENOW_PASSWORD": "wrong", "ANTHROPIC_API_KEY": "wrong"}
    world.environment |= wrong | {"ARIA_DATA_DIR": "conf.yaml/data"}
    world.config["model"] = {"name": "claude-x"}
    world.config["sources"].insert(0, {"type": "files", "root": "gone"})
    status, checks = await doctor()
    failures = ["data folder", "Slack app token", "ServiceNow sign-in", "model claude-x", "source 1 (files)"]
    assert (status, with_status(checks, "FAIL")) == (1, failures)
    assert with_status(checks, "ok") == ["conf.yaml", "Slack bot token", "Slack scopes", "source 2 (files)"]
    assert "SERVICENOW_PASSWORD" in checks["ServiceNow sign-in"]
    assert "wrong" not in str(checks)


async def test_missing_rights_are_named_and_the_cmdb_is_only_a_warning(world, doctor, monkeypatch):
    monkeypatch.setattr("bot.doctor.slack.BOT_SCOPES", (*BOT_SCOPES, "pins:write"))
    world.config["slack"] = {"channel": "#nowhere"}
    world.servicenow.access.hidden_fields.add(("incident", "work_notes"))
    world.servicenow.access.forbidden_tables.add("cmdb_rel_ci")
    _, checks = await doctor()
    assert with_status(checks, "FAIL") == ["Slack scopes", "Slack channel", "ServiceNow work notes"]
    assert "lacks pins:write;" in checks["Slack scopes"]
    assert "/invite" in checks["Slack channel"]
    assert with_status(checks, "warn") == ["ServiceNow CMDB", "models"]


async def test_a_broken_conf_yaml_does_not_hide_the_credentials(world, doctor):
    world.config["slak"] = {}
    world.environment["SLACK_BOT_TOKEN"] = ""
    world.servicenow.access.forbidden_tables.add("incident")
    _, checks = await doctor()
    assert with_status(checks, "FAIL") == ["conf.yaml", "Slack bot token", "ServiceNow incidents"]
    assert "did you mean slack" in checks["conf.yaml"]
    assert {"Slack app token", "ServiceNow sign-in"} <= set(with_status(checks, "ok"))


async def test_sources_are_checked_side_by_side_and_one_that_breaks_stops_no_other(world, doctor, monkeypatch):
    both_started = asyncio.Barrier(2)

    async def check(source):
        if await both_started.wait():
            raise KeyError("a bug")

    monkeypatch.setattr(FilesSource, "check", check)
    world.config["sources"] *= 2
    _, checks = await doctor()
    assert sorted(checks[f"source {number} (files)"] for number in (1, 2)) == [
        "FAIL The check broke with KeyError: 'a bug'",
        "ok ",
    ]


async def test_postgres_is_signed_in_to_and_left_empty(world, doctor):
    with running_postgres() as server:
        url = world.environment["ARIA_DATABASE_URL"] = server.new_database()
        assert (await doctor())[1]["PostgreSQL"].startswith("ok")
        with psycopg.connect(url) as connection:
            assert connection.execute("SELECT * FROM pg_stat_user_tables").fetchall() == []

        world.environment["ARIA_DATABASE_URL"] = url.replace(PASSWORD, "mistyped")
        status, checks = await doctor()
    assert (status, with_status(checks, "FAIL")) == (1, ["PostgreSQL"])
    assert "password authentication failed" in checks["PostgreSQL"]
    assert "mistyped" not in checks["PostgreSQL"]
