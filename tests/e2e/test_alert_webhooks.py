"""The webhooks by themselves, with an intake that only stores what it is given."""

import base64
import json
import re
from datetime import UTC, datetime, timedelta

import pytest

from agents.models import Reference
from agents.reader.reader import Reader
from bot.web.alerts import LARGEST_ALERT_BODY, MOST_NEW_AT_ONCE
from tests.support.alerts import alertmanager_body, receiving_alerts
from tests.support.running import ROOT, WEBHOOK_TOKEN


@pytest.fixture
async def hooks(tmp_path):
    async with receiving_alerts(tmp_path) as hooks:
        yield hooks


def basic(password):
    return f"Basic {base64.b64encode(f'databricks:{password}'.encode()).decode()}"


def databricks(event="jobs.on_failure", **changes):
    usual = {"workspace_id": 77, "run": {"run_id": 9001}, "job": {"job_id": 5, "name": "orders"}}
    return {"event_type": event, **usual, **changes}


async def test_only_the_token_lets_a_sender_in(hooks):
    for route in ("alert", "alertmanager"):
        for wrong in ("", "Bearer other", basic("other"), basic(""), "Basic %%%", "Basic /w==", WEBHOOK_TOKEN):
            assert (await hooks.post(route, {"title": "x"}, wrong))[0] == 401
    assert hooks.admitted == {}
    assert (await hooks.post("alert", databricks(), basic(WEBHOOK_TOKEN)))[0] == 202


async def test_a_bad_body_is_named_and_starts_nothing(hooks):
    good = alertmanager_body()["alerts"][0]
    for route, body, status, named in [
        ("alert", '{"title": "café"}'.encode("cp1252"), 400, "in UTF-8"),
        ("alert", b'{"title": "x",\n "key": backup}', 400, "line 2 column 9"),
        ("alert", b"[" * 100_000, 400, "JSON object"),
        ("alert", [], 400, "JSON object"),
        ("alert", {"title": " "}, 400, '"title"'),
        ("alert", {"title": "x", "priority": "urgent"}, 400, "priority"),
        ("alert", {"title": "x", "started_at": "2026-03-04T03:12:00"}, 400, "timezone"),
        ("alert", {"title": "x", "dag_id": "../x"}, 400, "dag_id"),
        ("alert", {"title": "x", "hosts": ["a b"]}, 400, "hosts"),
        ("alert", {"title": "x" * LARGEST_ALERT_BODY}, 413, "over 1 MB"),
        ("alert", databricks(run={"run_id": "1/2"}), 400, "run.run_id"),
        ("alert", alertmanager_body(), 400, "/webhooks/alertmanager"),
        ("alertmanager", {"title": "x"}, 400, "alerts"),
        ("alertmanager", {"alerts": [good, good | {"startsAt": "soon"}]}, 400, "alerts.1.startsAt"),
    ]:
        answered, reply = await hooks.post(route, body)
        assert (answered, named in json.dumps(reply).replace('\\"', '"')) == (status, True), reply
    assert hooks.admitted == {}


async def test_odd_values_are_taken_safely(hooks):
    for started in ("0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-12:00", "2001-01-01T00:00:00Z"):
        body = {"title": "a\x00\ud800 password=hunter2hunter2 " + "x" * 500, "started_at": started, "url": "http://a"}
        status, reply = await hooks.post("alert", json.dumps(body).encode())
        assert status == 202, reply
        incident = hooks.admitted[reply["data"]["started"][0]]
        assert abs(incident.opened_at - datetime.now(UTC)) < timedelta(minutes=30)
        assert (incident.url, incident.sys_id, len(incident.short_description)) == ("", "", 160)
        assert "hunter2" not in incident.model_dump_json()


async def test_a_scripts_colour_codes_are_dropped(hooks):
    await hooks.post("alert", {"title": "\x1b[1;31mBackup failed\x1b[0m", "description": "\x1b[31mERROR\x1b[0m: full"})
    (incident,) = hooks.admitted.values()
    assert (incident.short_description, incident.description) == ("Backup failed", "ERROR: full")


async def test_alertmanager_repeats_ends_and_fires_again(hooks):
    began = datetime.now(UTC) - timedelta(minutes=20)
    bodies = [alertmanager_body(began=began)] * 2
    bodies += [alertmanager_body(began=began, ended=began + timedelta(minutes=5)), alertmanager_body()]
    outcomes = [(await hooks.post("alertmanager", body))[1]["data"] for body in bodies]
    assert [{name: value for name, value in each.items() if value} for each in outcomes] == [
        {"started": ["ALERT0000001"]},
        {"repeated": ["ALERT0000001"]},
        {"resolved": ["ALERT0000001"]},
        {"started": ["ALERT0000002"]},
    ]
    first = hooks.admitted["ALERT0000001"]
    assert (first.hosts, first.priority, first.opened_at) == (("cdp-worker-03",), "P2", began)


async def test_a_large_group_is_taken_over_its_repeats(hooks):
    body = {"alerts": [alertmanager_body(f"node-{n}")["alerts"][0] for n in range(MOST_NEW_AT_ONCE + 3)]}
    assert [(await hooks.post("alertmanager", body))[1]["data"]["left_out"] for _ in range(2)] == [3, 0]
    assert len(hooks.admitted) == MOST_NEW_AT_ONCE + 3


async def test_a_databricks_run_is_one_firing_until_the_whole_job_succeeds(hooks):
    task = {"task": {"task_key": "load"}, "run": {"run_id": "9002", "parent_run_id": "9001"}}
    for body in (databricks("jobs.on_start"), databricks(**task), databricks(), databricks("jobs.on_success", **task)):
        assert (await hooks.post("alert", body))[1]["data"]["resolved"] == []
    (incident,) = hooks.admitted.values()
    assert incident.references == (Reference(kind="databricks_run", value="9001"),)
    assert (await hooks.post("alert", databricks("jobs.on_success")))[1]["data"]["resolved"] == [incident.number]


async def test_the_reader_follows_an_alerts_run_and_only_the_hosts_that_a_source_serves(hooks):
    class Source:
        def serves(self, host):
            return host in ("warehouse", "etl")

        async def known_hosts(self):
            return []

    body = {"title": "x", "dag_id": "orders", "run_id": "20260304", "hosts": ["other", "warehouse", "etl:9100"]}
    await hooks.post("alert", body)
    targets = (await Reader([Source()]).resolve(hooks.admitted["ALERT0000001"])).targets
    assert [host.name for host in targets.hosts] == ["warehouse", "etl"]
    assert targets.references == (Reference(kind="dag_run", value="20260304", within="orders"),)


async def test_the_manuals_examples_are_accepted(hooks):
    examples = re.findall(r"(?:```json\n|-d ')(\{.*?\})(?:\n```|')", (ROOT / "docs/alerts.md").read_text(), re.DOTALL)
    for example in examples:
        assert (await hooks.post("alert", example.encode()))[0] == 202
    assert len(hooks.admitted) == len(examples) == 2
