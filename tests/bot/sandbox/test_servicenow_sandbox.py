"""The oddities that the connector's tests rely on, seen over plain HTTP."""

import base64
from datetime import UTC, datetime

import aiohttp
import pytest

from bot.sandbox.servicenow import ServiceNowSandbox
from bot.sandbox.servicenow.tables import Schema
from bot.sandbox.serving import serve

INCIDENTS = "/api/now/table/incident"


@pytest.fixture
def snow():
    snow = ServiceNowSandbox()
    snow.add_incident("INC0001", cmdb_ci="pg-01", priority=1, opened_at=datetime(2026, 1, 2, 3, 4, 5, tzinfo=UTC))
    snow.add_incident("INC0002", short_description="a^b", priority=2)
    snow.add_incident("INC0003", state="Closed")
    return snow


@pytest.fixture
async def http(snow):
    basic = base64.b64encode(f"{snow.user}:{snow.password}".encode()).decode()
    async with serve(snow.app) as url, aiohttp.ClientSession(url, headers={"Authorization": f"Basic {basic}"}) as http:
        yield http


async def read(http, path=INCIDENTS, **parameters):
    response = await http.get(path, params={f"sysparm_{name}": value for name, value in parameters.items()})
    return (await response.json())["result"]


async def test_display_modes_dot_walks_and_missing_fields(snow, http):
    snow.hide_field("incident", "description")
    fields = "priority,opened_at,cmdb_ci.name,caller_id,description,nonsense"
    stored, shown, both = [
        (await read(http, fields=fields, display_value=mode))[0] for mode in ("False", "true", "all")
    ]

    assert stored == {"priority": "1", "opened_at": "2026-01-02 03:04:05", "cmdb_ci.name": "pg-01", "caller_id": ""}
    assert (shown["priority"], shown["opened_at"]) == ("1 - Critical", "01/01/2026 19:04:05")
    assert both == {name: {"value": stored[name], "display_value": shown[name]} for name in stored}
    assert (await read(http))[0]["cmdb_ci"].keys() == {"link", "value"}


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("nmber=INC0001", "123"),
        ("nmber=INC0001^active=true", "12"),
        ("cmdb_ci.nameSTARTSWITHPG", "1"),
        ("active=true^priority=2^ORpriority=3", "2"),
        ("number=INC0001^NQactive=false", "13"),
        ("numberININC0001,INC0003^ORDERBYDESCnumber", "31"),
        ("short_description=a^^b", "2"),
        ("opened_atRELATIVEGT@hour@ago@1", "23"),
        ("opened_at=2026-01-01 19:04:05", "1"),
    ],
)
async def test_encoded_queries(http, query, found):
    assert "".join(row["number"][-1] for row in await read(http, query=query)) == found


async def test_the_limit_comes_before_acls(snow, http):
    sys_id = snow.incident("INC0001")["sys_id"]
    snow.hide_record(sys_id)

    response = await http.get(INCIDENTS, params={"sysparm_limit": 1})

    assert await response.json() == {"result": []}
    assert response.headers["X-Total-Count"] == "3"
    assert response.links["next"]["url"].query["sysparm_offset"] == "1"
    assert (await http.get(f"{INCIDENTS}/{sys_id}")).status == 404


async def test_a_journal_appends_and_bumps_the_ticket(snow, http):
    record = snow.add_incident("INC0004", created_at=datetime(2020, 1, 1, tzinfo=UTC))
    path = f"{INCIDENTS}/{record['sys_id']}"
    for note in ("first", "second"):
        await http.patch(path, json={"work_notes": note})

    row = await read(http, path, display_value="all")

    assert row["work_notes"]["value"] == ""
    assert row["work_notes"]["display_value"].splitlines()[1::3] == ["second", "first"]
    assert row["sys_updated_on"]["value"] > row["sys_created_on"]["value"]
    assert [note["text"] for note in snow.tickets()[-1]["work_notes"]] == ["first", "second"]


async def test_rights_can_be_taken_away(snow, http):
    snow.forbid("incident", only_writes=True)
    assert [(await http.request(method, INCIDENTS, json={})).status for method in ("GET", "POST")] == [200, 403]
    snow.access.allows_basic = False
    assert (await http.get(INCIDENTS)).status == 401


async def test_a_table_can_be_added(snow, http):
    path = "/api/now/table/u_leaks"
    assert (await http.get(path)).status == 400
    snow.tables.schemas["u_leaks"] = Schema(plain=("name",))
    assert (await http.post(path, json={"name": "leak"})).status == 201
    assert await read(http, path, fields="name") == [{"name": "leak"}]


async def test_a_fault_strikes_only_its_table_and_only_so_often(snow, http):
    snow.fail_next(status=502, times=2, table="incident")
    paths = ["/api/now/table/cmdb_ci", INCIDENTS, INCIDENTS, INCIDENTS]
    assert [(await http.get(path)).status for path in paths] == [200, 502, 502, 200]


async def test_a_ticket_link_leads_to_the_demo_page(snow, http):
    snow.page_url = "http://127.0.0.1:8000/"
    link = f"/nav_to.do?uri=incident.do%3Fsys_id%3D{snow.incident('INC0002')['sys_id']}"
    response = await http.get(link, allow_redirects=False)
    assert response.headers["Location"] == "http://127.0.0.1:8000/#ticket=INC0002"
