"""Each kind of record is opened once, whatever happens to the request."""

import asyncio
from contextlib import AsyncExitStack
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import pytest

from agents.models.filing import Document, Part
from blocks.slack.filing import draft_reply
from bot.cli.dry_run import ReadOnlyLogin
from bot.outbox.filer import Filer
from bot.sandbox.serving import serve
from connectors.common.network import NetworkSettings
from connectors.servicenow.new_records import NewRecords
from connectors.servicenow.table_api import TableApi
from connectors.trackers.jira import Jira
from connectors.trackers.settings import JiraSettings
from storage.drivers.sqlite import SqliteDatabase
from storage.repositories.filings import Filings, filing_of
from tests.fakes.jira_server import JiraServer
from tests.support.reports import APPROVER, an_incident
from tests.support.servicenow import connected

DOCUMENT = Document(title="Postmortem", parts=(Part(heading="Cause", lines=("heap",)),), about=an_incident())


def only(*places):
    return pytest.mark.parametrize("desk", places, indirect=True)


@pytest.fixture(params=["cloud", "data_center", "problem", "incident"])
async def desk(request, tmp_path):
    async with AsyncExitStack() as stack:
        database = await SqliteDatabase.open(tmp_path / "aria.db")
        stack.push_async_callback(database.close)
        if request.param in ("problem", "incident"):
            kind, (server, api) = request.param, await stack.enter_async_context(connected())
            tracker, records = NewRecords(api, kind, {"correlation_display": "x"}), partial(server.tables.records, kind)
            spoil = partial(server.fail_next, method="POST")
        else:
            kind, server = "jira", JiraServer(request.param == "cloud")
            settings = JiraSettings(**server.settings(await stack.enter_async_context(serve(server.app))))
            tracker, records, spoil = Jira(settings, NetworkSettings()), server.issues.values, server.fail_next_post
            stack.push_async_callback(tracker.close)
        filings = Filings(database, partial(draft_reply, []))

        async def turn(mode="hitm", minutes_later=0, trackers=None):
            sql = "UPDATE filings SET retry_at = 0, attempted_at = attempted_at - :passed"
            await database.rows(sql, passed=minutes_later * 60_000)
            await Filer(filings, {kind: tracker} if trackers is None else trackers, mode).send_due()
            return filing_of((await database.rows("SELECT * FROM filings"))[0])

        click = partial(filings.request, kind, DOCUMENT, APPROVER)
        await click()
        yield SimpleNamespace(server=server, tracker=tracker, records=records, spoil=spoil, turn=turn, click=click)


async def test_more_clicks_and_two_processes_make_one_record(desk):
    assert (await desk.click()).state == "waiting"
    await asyncio.gather(desk.turn(), desk.turn())
    assert (await desk.click()).filed.key in ("OPS-1", "PRB0010001", "INC0010001")
    await desk.turn(minutes_later=10)
    assert len(desk.records()) == 1


async def test_a_record_whose_reply_was_lost_is_found(desk):
    desk.spoil("apply_then_drop")
    assert (await desk.turn()).state == "waiting"
    assert (await desk.turn(minutes_later=10)).state == "filed"
    assert len(desk.records()) == 1


async def test_a_request_that_never_arrived_goes_again_but_only_after_a_wait(desk):
    desk.spoil("drop")
    await desk.turn()
    assert "looking for it" in (await desk.turn()).problem
    assert not desk.records()
    assert (await desk.turn(minutes_later=6)).state == "filed"
    assert len(desk.records()) == 1


@only("cloud")
async def test_a_slow_search_index_is_waited_for(desk):
    desk.spoil("apply_then_drop")
    desk.server.is_index_behind = True
    await desk.turn()
    await desk.turn(minutes_later=1)
    desk.server.is_index_behind = False
    assert (await desk.turn()).filed.key == "OPS-1"
    assert len(desk.records()) == 1


@only("cloud")
async def test_an_account_that_cannot_search_says_so_and_a_later_click_still_looks_first(desk):
    desk.spoil("apply_then_drop")
    desk.server.permissions.remove("BROWSE_PROJECTS")
    await desk.turn()
    filing = await desk.turn(minutes_later=10)
    assert filing.state == "failed"
    assert f"may or may not exist; search for “ARIA ref {filing.id}”" in filing.problem

    desk.server.permissions.add("BROWSE_PROJECTS")
    assert await desk.click() is None
    assert (await desk.turn()).state == "filed"
    assert len(desk.records()) == 1


@only("problem")
@pytest.mark.parametrize("rule", ["hides the record", "correlation_id", "description"])
async def test_an_access_rule_causes_no_second_record(desk, rule):
    desk.server.skip_on_write("problem", rule)
    desk.spoil("apply_then_drop")
    await desk.turn()
    if is_hidden := rule == "hides the record":
        desk.server.hide_record(desk.records()[0]["sys_id"])
    assert (await desk.turn(minutes_later=10)).state == ("waiting" if is_hidden else "filed")
    assert len(desk.records()) == 1


@only("problem")
async def test_unclear_answers_are_not_tried_for_ever(desk):
    desk.spoil("status", times=None)
    states = [(await desk.turn(minutes_later=10)).state for _ in range(4)]
    assert states == ["waiting", "waiting", "waiting", "failed"]
    assert sum(each.method == "POST" for each in desk.server.requests) == 3


async def test_a_refusal_is_reported_and_the_button_works_again(desk):
    desk.spoil("status", status=403)
    assert "was not opened. ARIA's" in (await desk.turn()).problem
    assert await desk.click() is None
    assert (await desk.turn()).state == "filed"


async def test_a_row_from_an_earlier_mode_writes_nothing_in_inform(desk):
    assert "inform mode" in (await desk.turn("inform")).problem
    assert (await desk.turn()).state == "failed"
    assert not desk.records()


@only("cloud")
async def test_a_tracker_that_was_taken_out_of_the_settings_gets_nothing(desk):
    assert "no longer set up" in (await desk.turn(trackers={})).problem


@only("incident")
async def test_a_dry_run_posts_nothing(desk):
    login = ReadOnlyLogin(url=desk.tracker.api.url, user=desk.server.user, password=desk.server.password)
    assert "dry run" in (await desk.turn(trackers={"incident": replace(desk.tracker, api=TableApi(login))})).problem
    assert {each.method for each in desk.server.requests} == {"GET"}


@only("incident")
async def test_the_record_has_the_priority_and_only_references_that_exist(desk):
    item = desk.server.add_item("cdp-prod-01")
    await desk.turn()
    (record,) = desk.records()
    assert (record["priority"], record["cmdb_ci"], record["assignment_group"]) == ("2", item["sys_id"], "")
