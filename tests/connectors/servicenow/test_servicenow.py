"""The connector, through the real pysnow, against the sandbox."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest
import stamina
from aiohttp.test_utils import TestServer

from agents.ports import UpstreamError
from bot.sandbox.servicenow import ServiceNowSandbox
from bot.sandbox.serving import serve
from connectors.common.network import Network, NetworkSettings
from connectors.servicenow.cmdb import ServiceNowCmdb
from connectors.servicenow.references import ticket_reference
from connectors.servicenow.settings import ServiceNowLogin
from connectors.servicenow.table_api import TableApi
from connectors.servicenow.tickets import ServiceNowTickets
from tests.support.loopback import HOST

NUMBER = "INC0010001"


def ago(minutes):
    return datetime.now(UTC) - timedelta(minutes=minutes)


def numbers(incidents):
    return [incident.number for incident in incidents]


async def failure_of(call):
    with pytest.raises(UpstreamError) as raised:
        await call
    return raised.value


@pytest.fixture(autouse=True)
def no_waiting():
    with stamina.set_testing(True, attempts=10, cap=True):
        yield


@pytest.fixture
def snow():
    return ServiceNowSandbox()


@pytest.fixture
async def connect(snow):
    async with serve(snow.app) as url:

        def connect(oauth=False, secret=None, network=None, **options):
            if oauth:
                login = ServiceNowLogin(url=url, client_id=snow.client_id, client_secret=secret or snow.client_secret)
            else:
                login = ServiceNowLogin(url=url, user=snow.user, password=secret or snow.password)
            return TableApi(login, Network(NetworkSettings(**network or {})), **options)

        yield connect


@pytest.fixture
def tickets(connect):
    return ServiceNowTickets(connect())


@pytest.fixture
def cmdb(connect):
    return ServiceNowCmdb(connect())


async def test_a_ticket_is_read_by_number_or_sys_id(snow, tickets):
    opened = datetime(2026, 3, 4, 5, 6, 7, tzinfo=UTC)
    sys_id = snow.add_incident(
        NUMBER, short_description="échec", priority=5, state=2, cmdb_ci="pg-01", caller_id="Ops", opened_at=opened
    )["sys_id"]

    incident = await tickets.get(NUMBER.lower())

    assert incident == await tickets.get(sys_id)
    assert (incident.short_description, incident.priority, incident.state) == ("échec", "P5", "In Progress")
    assert (incident.ci, incident.caller, incident.assignment_group, incident.opened_at) == ("pg-01", "Ops", "", opened)
    assert ticket_reference(incident.url) == sys_id
    assert await tickets.get("INC0099999") is None


async def test_query_syntax_in_a_number_or_a_name_is_never_sent(snow, tickets, cmdb):
    assert await tickets.get(f"{NUMBER}^NQactive=true") is None
    assert await cmdb.find_items(["a^ORnameLIKEb", "JavaScript:gs.now()", "a\nb", " "]) == []
    assert (await failure_of(tickets.changed_since(ago(5), ["a^NQactive=true"]))).failure == "rejected"
    assert (await failure_of(tickets.add_work_note("../sys_user", "note"))).failure == "rejected"
    assert snow.requests == []


async def test_reads_side_by_side_each_get_their_own_ticket(snow, tickets):
    wanted = [snow.add_incident()["number"] for _ in range(20)]
    assert numbers(await asyncio.gather(*map(tickets.get, wanted))) == wanted


@pytest.mark.parametrize("zone", ["America/Los_Angeles", "Asia/Tokyo"])
async def test_changed_since_gives_active_tickets_oldest_first_in_any_zone(snow, tickets, zone):
    snow.tables.display_zone = zone
    snow.add_incident("INC0001", created_at=ago(1))
    snow.add_incident("INC0002", created_at=ago(14.9))
    snow.add_incident("INC0003", created_at=ago(20))
    snow.add_incident("INC0004", state="Closed")
    snow.add_incident("INC0005", created_at=ago(600))
    snow.update_incident("INC0005", priority=1)

    assert numbers(await tickets.changed_since(ago(15), None)) == ["INC0005", "INC0002", "INC0001"]


async def test_groups_are_matched_whole_even_with_a_comma(snow, tickets):
    for group in ("Data Platform OPS", "Storage, EU", "Storage", "DBA", ""):
        snow.add_incident(assignment_group=group)

    found = await tickets.changed_since(ago(5), ["data platform ops", "Storage, EU", "DBA"])

    assert [incident.assignment_group for incident in found] == ["Data Platform OPS", "Storage, EU", "DBA"]
    assert await tickets.changed_since(ago(5), []) == []


async def test_rows_are_checked_when_servicenow_drops_the_conditions(snow, tickets, cmdb, monkeypatch):
    monkeypatch.setattr("bot.sandbox.servicenow.server.select", lambda tables, table, _: tables.records(table))
    snow.add_incident(NUMBER, assignment_group="DBA")
    snow.add_incident(assignment_group="Network")
    snow.add_incident(assignment_group="DBA", state="Closed")
    snow.add_incident(assignment_group="DBA", created_at=ago(600))
    snow.add_item("alone")
    snow.relate("cluster", "node")

    assert numbers(await tickets.changed_since(ago(5), ["DBA"])) == [NUMBER]
    assert await tickets.get("INC0099999") is None
    [alone] = await cmdb.find_items(["alone"])
    assert await cmdb.relations(alone) == []


async def test_a_hidden_field_is_an_error_not_an_empty_poll(snow, tickets):
    snow.add_incident()
    snow.hide_field("incident", "active")
    assert "incident.active" in str(await failure_of(tickets.changed_since(ago(5), None)))


async def test_paging_goes_on_past_pages_that_acls_emptied(snow, connect):
    records = [snow.add_incident(created_at=ago(age)) for age in range(7)]
    for record in records[:5]:
        snow.hide_record(record["sys_id"])

    found = await ServiceNowTickets(connect(page_size=2)).changed_since(ago(15), None)

    assert numbers(found) == ["INC0010007", "INC0010006"]


@pytest.mark.parametrize("change", [{"state": "Closed"}, {"priority": 1}])
async def test_a_change_between_two_pages_loses_no_other_ticket(snow, connect, change):
    everything = [snow.add_incident(created_at=ago(age))["number"] for age in range(1, 7)]
    first_page = snow.fail_next("apply_then_hang")
    polling = asyncio.create_task(ServiceNowTickets(connect(page_size=2)).changed_since(ago(15), None))
    await first_page.reached.wait()
    snow.update_incident(everything[1], **change)
    first_page.release()

    assert numbers(await polling) == everything[::-1]


async def test_more_tickets_than_the_pages_hold_is_an_error(snow, connect):
    tickets = ServiceNowTickets(connect(page_size=2, max_pages=2))
    for _ in range(4):
        snow.add_incident()
    assert len(await tickets.changed_since(ago(5), None)) == 4

    snow.add_incident()
    assert "More than 4" in str(await failure_of(tickets.changed_since(ago(5), None)))


@pytest.mark.parametrize(
    ("fault", "failure", "words", "requests"),
    [
        ({"kind": "html"}, "garbled", "hibernating", 1),
        ({"status": 200}, "garbled", "JSON", 1),
        ({"status": 503}, "unreachable", "503", 3),
        ({"kind": "drop"}, "unreachable", "could not be reached", 3),
        ({"kind": "hang"}, "timeout", "0.2 s", 1),
        ({"status": 401}, "refused", "SERVICENOW_PASSWORD", 1),
        ({"status": 403}, "forbidden", "read the incident table", 1),
        ({"status": 400}, "rejected", "400", 1),
    ],
)
async def test_each_failure_is_explained_and_only_passing_ones_retried(snow, connect, fault, failure, words, requests):
    snow.fail_next(times=None, **fault)

    error = await failure_of(connect(network={"timeout_seconds": 0.2 if failure == "timeout" else 10}).check())

    assert (error.failure, len(snow.requests)) == (failure, requests)
    assert words in str(error)
    assert "sysparm" not in str(error)


@pytest.mark.parametrize("fault", [{"times": 2}, {"kind": "rate_limit", "retry_after": 1}])
async def test_a_read_outlasts_a_blip(snow, tickets, fault):
    snow.add_incident(NUMBER)
    snow.fail_next(**fault)
    assert (await tickets.get(NUMBER)).number == NUMBER


async def test_a_table_that_keeps_failing_is_left_alone_and_the_others_are_not(snow, connect):
    api = connect(network={"attempts": 1})
    sys_id = snow.add_incident(NUMBER)["sys_id"]
    snow.fail_next(times=None, table="incident", status=502)
    errors = [await failure_of(api.patch("incident", sys_id, {})) for _ in range(4)]
    assert ([error.has_ended for error in errors], len(snow.requests)) == ([False, False, False, True], 3)
    assert await api.count("cmdb_ci", "") == 0


async def test_the_proxy_and_the_private_authority_are_used(snow, proxy, private_ca):
    server = TestServer(snow.app)
    await server.start_server(ssl=private_ca.tls)
    async with server:
        url = f"https://{HOST}:{server.port}"
        login = ServiceNowLogin(url=url, client_id=snow.client_id, client_secret=snow.client_secret)
        untrusting = TableApi(login, Network(NetworkSettings(proxy=proxy.url)))
        assert "network.ca_file" in str(await failure_of(untrusting.check()))
        await TableApi(login, Network(NetworkSettings(proxy=proxy.url, ca_file=private_ca.file))).check()
    assert ([request.table for request in snow.requests], len(proxy.heads)) == (["oauth_token", "incident"], 3)


async def test_nothing_is_sent_during_a_long_retry_after(snow, tickets):
    sys_id = snow.add_incident(NUMBER)["sys_id"]
    snow.fail_next("rate_limit", retry_after=900)

    errors = [await failure_of(call) for call in (tickets.get(NUMBER), tickets.add_work_note(sys_id, "note"))]

    assert [error.failure for error in errors] == ["rate_limited"] * 2
    assert 890 < errors[1].retry_after < errors[0].retry_after == 900
    assert len(snow.requests) == 1


@pytest.mark.parametrize(("oauth", "variable"), [(False, "SERVICENOW_PASSWORD"), (True, "SERVICENOW_CLIENT_SECRET")])
async def test_wrong_credentials_name_the_variable_but_not_its_value(connect, oauth, variable):
    error = await failure_of(connect(oauth, secret="wrong-sécret-€").check())
    assert error.failure == "refused"
    assert variable in str(error)
    assert "wrong-" not in str(error)


async def test_a_403_says_why_and_asks_for_a_role_only_when_one_would_help(snow, connect):
    sys_id = snow.add_incident(NUMBER)["sys_id"]
    snow.access.is_broadly_scoped = False
    snow.access.data_policies["incident"] = "The following fields are mandatory: Assigned to"
    snow.forbid("cmdb_ci")
    calls = connect(oauth=True).check(), connect().patch("incident", sys_id, {}), connect().count("cmdb_ci", "")
    scope, policy, role = [str(await failure_of(call)) for call in calls]
    assert ("Broadly scoped" in scope, "mandatory: Assigned to" in policy, "ACL Validation" in role) == (True,) * 3
    assert ["role" in said for said in (scope, policy, role)] == [False, False, True]


async def test_a_long_query_is_read_to_its_end(snow, connect):
    sys_ids = [snow.add_incident()["sys_id"] for _ in range(50)]
    assert len(await ServiceNowTickets(connect(page_size=20)).refresh(sys_ids)) == 50


async def test_one_token_is_shared_until_it_is_revoked(snow, connect):
    sys_id = snow.add_incident(NUMBER)["sys_id"]
    api = connect(oauth=True)
    await asyncio.gather(api.check(), api.check(), api.check())
    snow.access.revoke_tokens()
    await ServiceNowTickets(api).add_work_note(sys_id, "note")

    assert [request.method for request in snow.requests] == ["POST", "GET", "GET", "GET", "PATCH", "POST", "PATCH"]
    assert snow.work_notes(NUMBER) == ["note"]


async def test_an_expired_token_is_renewed_before_use(snow, connect):
    snow.access.token_seconds = 1
    api = connect(oauth=True)
    await api.check()
    await asyncio.sleep(1)
    await api.check()
    assert [request.table for request in snow.requests] == ["oauth_token", "incident"] * 2


async def test_hibernation_is_recognised_on_the_token_route(snow, connect):
    snow.fail_next("html", times=None, table="oauth_token")
    assert "hibernating" in str(await failure_of(connect(oauth=True).check()))


async def test_a_note_is_written_once_and_cannot_become_html(snow, tickets):
    sys_id = snow.add_incident(NUMBER)["sys_id"]
    assert await tickets.has_work_note(sys_id, "ref 42") is False

    await tickets.add_work_note(sys_id, "größe [CODE]<b>[/code]\nref 42")

    assert snow.work_notes(NUMBER) == ["größe [ CODE]<b>[ /code]\nref 42"]
    assert await tickets.has_work_note(sys_id, "ref 42") is True


@pytest.mark.parametrize(("kind", "landed"), [("status", False), ("apply_then_drop", True), ("apply_then_hang", True)])
async def test_a_failed_write_is_not_repeated_and_its_fate_can_be_read(snow, connect, tickets, kind, landed):
    sys_id = snow.add_incident(NUMBER)["sys_id"]
    snow.fail_next(kind, method="PATCH")

    error = await failure_of(
        ServiceNowTickets(connect(network={"timeout_seconds": 0.5})).add_work_note(sys_id, "ref 42")
    )

    assert error.is_passing
    assert len(snow.requests) == 1
    assert await tickets.has_work_note(sys_id, "ref 42") is landed


async def test_a_skipped_note_is_absent_and_unreadable_notes_are_unknown(snow, tickets):
    sys_id = snow.add_incident(NUMBER)["sys_id"]
    snow.skip_on_write("incident", "work_notes")
    await tickets.add_work_note(sys_id, "ref 42")
    assert await tickets.has_work_note(sys_id, "ref 42") is False

    snow.hide_field("incident", "work_notes")
    assert await tickets.has_work_note(sys_id, "ref 42") is None


async def test_items_are_found_by_name_fqdn_or_address_in_any_case(snow, cmdb):
    snow.add_item("CDP-Prod", "cmdb_ci_hadoop_cluster", owner="Data Platform OPS")
    snow.add_item("node-1", "cmdb_ci_unix_cluster_node", fqdn="node-1.example.com", ip_address="192.0.2.1")
    snow.add_item("node-2", ip_address="192.0.2.2")
    snow.add_item("node-3")
    filler = [f"word-{n}" for n in range(30)]

    found = await cmdb.find_items(["cdp-prod", "NODE-1.example.com", *filler, "192.0.2.2", "node-1"])

    assert [(item.name, item.address, item.is_cluster, item.owner) for item in found] == [
        ("CDP-Prod", "", True, "Data Platform OPS"),
        ("node-1", "node-1.example.com", False, ""),
        ("node-2", "192.0.2.2", False, ""),
    ]


@pytest.mark.parametrize(
    ("parent", "kind", "child", "child_is", "parent_is"),
    [
        ("cluster", "Members::Member of", "host", ["member"], ["cluster"]),
        ("cluster", "Contains::Contained by", "host", ["member"], ["cluster"]),
        ("host", "Cluster of::Cluster", "cluster", ["cluster"], ["member"]),
        ("cluster", "Cluster of::Cluster", "host", ["member"], ["cluster"]),
        ("hive", "Runs on::Runs", "host", ["member"], ["dependant"]),
        ("hive", "Hosted on::Hosts", "cluster", ["cluster"], ["dependant"]),
        ("hive", "Depends on::Used by", "host", ["dependency"], ["dependant"]),
        ("hive", "Sends data to::Receives data from", "host", ["dependant"], ["dependency"]),
        ("host", "Powered by::Powers", "hive", [], []),
        ("host", "Depends on::Used by", "host", [], []),
    ],
)
async def test_a_relation_reads_rightly_from_both_ends(snow, cmdb, parent, kind, child, child_is, parent_is):
    snow.add_item("cluster", "cmdb_ci_cluster")
    snow.add_item("host", fqdn="host.example.com", owner="DBA")
    snow.add_item("hive", "cmdb_ci_appl")
    snow.relate(parent, child, kind)
    items = {item.name: item for item in await cmdb.find_items([parent, child])}

    for one, other, roles in ((parent, child, child_is), (child, parent, parent_is)):
        relations = await cmdb.relations(items[one])
        assert [(relation.role, relation.item) for relation in relations] == [(role, items[other]) for role in roles]
    assert [request.table for request in snow.requests].count("cmdb_rel_ci") == 2


async def test_a_forbidden_cmdb_says_so(snow, cmdb):
    snow.forbid("cmdb_ci")
    assert (await failure_of(cmdb.find_items(["pg-01"]))).failure == "forbidden"


async def test_reads_share_a_connection_and_a_write_has_its_own(snow, connect):
    api, sys_id = connect(), snow.add_incident(NUMBER)["sys_id"]
    await api.count("incident", "")
    await api.patch("incident", sys_id, {})
    await api.count("incident", "")
    first, write, second = (each.peer for each in snow.requests)
    assert first == second != write
