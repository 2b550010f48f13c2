"""What the advisers read from ServiceNow, through the real pysnow, against the sandbox."""

from datetime import UTC, datetime, timedelta

import pytest

from agents.models import Window
from agents.ports import UpstreamError
from connectors.servicenow.article_text import article_text
from connectors.servicenow.changes import ServiceNowChanges
from connectors.servicenow.cmdb import ServiceNowCmdb
from connectors.servicenow.knowledge import ServiceNowKnowledge
from connectors.servicenow.tickets import ServiceNowTickets
from tests.support.servicenow import connected

NOON = datetime(2026, 3, 4, 12, tzinfo=UTC)
ZONES = ["Pacific/Kiritimati", "Etc/GMT+12"]


def at(hours):
    return NOON + timedelta(hours=hours)


def numbers(records):
    return [record.number for record in records]


async def changes_on(api, *names):
    items = [item for name in names for item in await ServiceNowCmdb(api).find_items([name])]
    return await ServiceNowChanges(api).on(items, Window(start=at(-12), end=NOON))


async def test_refresh_reads_many_tickets_open_or_not_in_few_requests():
    async with connected() as (snow, api):
        sys_ids = [snow.add_incident()["sys_id"] for _ in range(61)]
        snow.update_incident("INC0010001", state="Resolved", assigned_to="On-call", close_notes="Grew the disk.")
        found = await ServiceNowTickets(api).refresh([*sys_ids[:60], "f" * 32, "", "a^NQactive=true"])

    assert {ticket.sys_id for ticket in found} == set(sys_ids[:60])
    assert [(each.assigned_to, each.close_notes) for each in found if not each.is_open] == [
        ("On-call", "Grew the disk.")
    ]
    assert len(snow.requests) == 2


@pytest.mark.parametrize("zone", ZONES)
async def test_resolved_since_gives_solved_tickets_newest_first(zone):
    async with connected() as (snow, api):
        snow.tables.display_zone = zone
        snow.add_incident("INC0001", state="Closed", resolved_at=at(0), assignment_group="DBA")
        snow.add_incident("INC0002", state="Resolved", resolved_at=at(2), assignment_group="Network")
        snow.add_incident("INC0003", state="Closed", closed_at=at(1), assignment_group="DBA")
        snow.add_incident(state="Closed", resolved_at=at(-1), assignment_group="DBA")
        snow.add_incident(state="Canceled", resolved_at=at(3), assignment_group="DBA")
        snow.add_incident(state="In Progress", resolved_at=at(3), assignment_group="DBA")
        tickets = ServiceNowTickets(api)

        assert [each.number async for each in tickets.resolved_since(NOON, None)] == ["INC0002", "INC0001", "INC0003"]
        assert [each.number async for each in tickets.resolved_since(NOON, ["dba"])] == ["INC0001", "INC0003"]


async def test_resolved_since_streams_past_the_cap_on_lists_and_repeats_none():
    async with connected(page_size=2, max_pages=2) as (snow, api):
        wanted = [snow.add_incident(state="Resolved", resolved_at=at(9 - age))["number"] for age in range(9)]
        stream = ServiceNowTickets(api).resolved_since(NOON, None)
        first = await anext(stream)
        assert len(snow.requests) == 1
        snow.add_incident(state="Resolved", resolved_at=at(10))

        assert numbers([first, *[each async for each in stream]]) == wanted


async def test_services_and_their_criticality_are_known_however_they_are_reached():
    async with connected() as (snow, api):
        snow.add_item("billing", criticality=1)
        snow.add_item("portal", "cmdb_ci_service_auto", criticality=2)
        snow.add_item("wiki", criticality=3)
        snow.add_item("svc-etl", "cmdb_ci_service_account")
        names = ["billing", "portal", "svc-etl", "wiki"]
        for name in names:
            snow.relate(name, "pg-01", "Depends on::Used by")
        cmdb = ServiceNowCmdb(api)
        [host], items = await cmdb.find_items(["pg-01"]), await cmdb.find_items(names)

        assert [item.name for item in items if item.is_service] == ["billing", "portal", "wiki"]
        assert [item.name for item in items if item.is_critical] == ["billing", "portal"]
        assert [relation.item for relation in await cmdb.relations(host)] == items
        snow.forbid("cmdb_ci_service")
        assert [item.is_critical for item in await cmdb.find_items(["billing"])] == [False]


@pytest.mark.parametrize("zone", ZONES)
async def test_a_change_counts_when_its_work_overlaps_the_window(zone):
    changes = {
        "planned": ("Scheduled", {"start_date": at(0), "end_date": at(2)}),
        "done late": ("Closed", {"start_date": at(-99), "end_date": at(-98), "work_start": at(-2), "work_end": at(-1)}),
        "ended as the window began": ("Review", {"work_start": at(-13), "work_end": at(-12)}),
        "overrunning": ("Implement", {"work_start": at(-31), "end_date": at(-30)}),
        "a long one": ("Scheduled", {"start_date": at(-500), "end_date": at(500)}),
        "done early": (
            "Closed",
            {"start_date": at(-2), "end_date": at(-1), "work_start": at(-15), "work_end": at(-13)},
        ),
        "begun afterwards": ("Implement", {"start_date": at(-1), "work_start": at(1)}),
        "left open": ("Implement", {"work_start": at(-40), "end_date": at(-39)}),
        "cancelled": ("Canceled", {"start_date": at(-2), "end_date": at(-1)}),
        "not approved": ("Authorize", {"start_date": at(-2), "end_date": at(-1)}),
        "no dates": ("Closed", {}),
    }
    async with connected() as (snow, api):
        snow.tables.display_zone = zone
        for title, (state, times) in changes.items():
            snow.add_change(short_description=title, state=state, cmdb_ci="pg-01", **times)
        found = await changes_on(api, "pg-01")

    assert [change.title for change in found] == list(changes)[:5]
    assert (found[1].ci, found[1].state, found[1].began_at) == ("pg-01", "Closed", at(-2))


async def test_affected_items_count_too_when_they_can_be_read():
    async with connected() as (snow, api):
        snow.add_change("CHG1", cmdb_ci="san-01", affected=["pg-01"], state="Closed", work_start=at(-1))
        snow.add_change("CHG2", cmdb_ci="pg-02", affected=["pg-01", "pg-02"], work_start=at(-2))
        snow.add_change("CHG3", cmdb_ci="san-01", affected=["pg-03"], work_start=at(-3))

        found = await changes_on(api, "pg-01", "pg-02")
        assert [(change.number, change.ci) for change in found] == [("CHG1", "pg-01"), ("CHG2", "pg-01")]
        snow.forbid("task_ci")
        assert numbers(await changes_on(api, "pg-01", "pg-02")) == ["CHG2"]
        snow.hide_field("change_request", "start_date")
        with pytest.raises(UpstreamError, match=r"change_request\.start_date"):
            await changes_on(api, "pg-02")


@pytest.mark.parametrize("conditions_are_dropped", [False, True])
async def test_only_current_articles_of_the_named_bases_are_read(monkeypatch, conditions_are_dropped):
    if conditions_are_dropped:
        monkeypatch.setattr("bot.sandbox.servicenow.server.select", lambda tables, table, _: tables.records(table))
    async with connected() as (snow, api):
        snow.add_article("Disk full", "<h2>Fix</h2><p>Grow it.</p>", base="Runbooks", sys_updated_on=NOON)
        snow.add_article("Holidays", "Ask first.", base="HR")
        snow.add_article("Draft", "Soon.", base="Runbooks", workflow_state="draft")
        snow.add_article("Expired", "Once.", base="Runbooks", valid_to="2020-01-01")
        snow.add_article("A picture", "<img src='a.png'>", base="Runbooks")

        assert await ServiceNowKnowledge(api, ["runbooks"]).articles() == [
            {
                "number": "KB0010001",
                "title": "Disk full",
                "text": "## Fix\n\nGrow it.",
                "url": f"{api.url}/kb_view.do?sysparm_article=KB0010001",
                "updated": "2026-03-04T12:00:00+00:00",
            }
        ]
        assert [each["title"] for each in await ServiceNowKnowledge(api, None).articles()] == ["Disk full", "Holidays"]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<h1><b>Heap</b>\n&amp;&nbsp;GC</h1>one<br/>two<style>p {}</style>", "# Heap & GC\n\none\ntwo"),
        (
            "<ol><li><p>Stop</p><ul><li>gently</ul></li><li>Start</li></ol>Done",
            "1. Stop\n\n   - gently\n2. Start\n\nDone",
        ),
        (
            "<pre><code># free\n  df -h<br>du &lt;dir&gt;</code></pre>Then",
            "```\n# free\n  df -h\ndu <dir>\n```\n\nThen",
        ),
        (
            "<table><tr><th>Code<th>Fix<tr><td><p>137</p></td><td>More heap</td></tr></table>",
            "| Code | Fix |\n| --- | --- |\n| 137 | More heap |",
        ),
        ("<h2> </h2><p># reboot</p>", "\\# reboot"),
        ("<![if !supportLists]>a<![odd]></ul><pre>c", "a\n\n```\nc\n```"),
        ("<div>" * 2000 + "deep \ud800", "deep ?"),
    ],
    ids=range(7),
)
def test_an_article_keeps_its_shape_as_text(html, text):
    assert article_text(html) == text
