"""The reader's three paths, through the real ServiceNow and Claude connectors."""

from fnmatch import fnmatch

import pytest
import stamina

from agents.models import Incident, Target
from agents.reader.reader import MOST_HOSTS, Reader
from bot.sandbox.servicenow import ServiceNowSandbox
from bot.sandbox.serving import serve
from connectors.servicenow.cmdb import ServiceNowCmdb
from connectors.servicenow.settings import ServiceNowLogin
from connectors.servicenow.table_api import TableApi
from tests.fakes.anthropic_server import AnthropicServer, answer, overloaded
from tests.support.providers import models_from, settings_for

CLUSTER = "cdp-prod-01"
WORKERS = ["cdp-worker-01", "cdp-worker-02", "cdp-worker-03"]


class Source:
    """Like the ssh source, it lists some hosts and serves any that fits its glob."""

    def __init__(self, *listed, glob="cdp-*"):
        self.listed, self.glob = listed, glob

    async def known_hosts(self):
        return self.listed

    def serves(self, host):
        return host in self.listed or fnmatch(host, self.glob)


def names(targets):
    return [target.name for target in targets]


@pytest.fixture
def snow():
    snow = ServiceNowSandbox()
    snow.add_item(CLUSTER, "cmdb_ci_cluster")
    snow.add_item("cdp-empty-01", "cmdb_ci_cluster")
    snow.add_item("pg-01", ip_address="192.0.2.7")
    for worker in WORKERS:
        snow.add_item(worker, fqdn=f"{worker}.example.com")
        snow.relate(CLUSTER, worker)
    return snow


@pytest.fixture
async def resolve(snow):
    async with serve(snow.app) as url:
        cmdb = ServiceNowCmdb(TableApi(ServiceNowLogin(url=url, user=snow.user, password=snow.password)))

        async def resolve(ci, text, source=None, model=None):
            incident = Incident(number="INC0010001", ci=ci, short_description=text)
            with stamina.set_testing(True):
                return await Reader([source or Source("edge-01")], cmdb, model).resolve(incident)

        yield resolve


@pytest.fixture
def anthropic():
    return AnthropicServer()


@pytest.fixture
async def model(anthropic):
    async with serve(anthropic.app) as url, models_from(settings_for("anthropic", url, anthropic.api_key)) as models:
        yield models.reader


async def test_a_known_node_has_its_address_and_the_siblings_that_the_text_names(resolve):
    targets = (await resolve("cdp-worker-01", "cannot reach CDP-Worker-03.example.com.")).targets
    assert targets.resolution_path == "known_ci"
    assert targets.hosts[0] == Target(name="cdp-worker-01", address="cdp-worker-01.example.com")
    assert names(targets.hosts) == ["cdp-worker-01", "cdp-worker-03"]
    assert names(targets.neighbours) == ["cdp-worker-02"]


@pytest.mark.parametrize(
    ("source", "hosts"), [(Source(), ["cdp-worker-02"]), (Source("cdp-hive2"), ["cdp-hive2", "cdp-worker-02"])]
)
async def test_a_service_means_the_hosts_it_runs_on_and_itself_only_if_a_source_lists_it(snow, resolve, source, hosts):
    snow.add_item("cdp-hive2", "cmdb_ci_appl")
    snow.relate("cdp-hive2", "cdp-worker-02", "Runs on::Runs")
    snow.relate("cdp-hive2", "pg-01", "Depends on::Used by")
    targets = (await resolve("cdp-hive2", "cdp-hive2 is slow", source)).targets
    assert names(targets.hosts) == hosts
    assert names(targets.neighbours) == ["pg-01"]


@pytest.mark.parametrize(
    ("ci", "text", "path", "hosts"),
    [
        (CLUSTER, "orders_daily failed", "cluster", WORKERS),
        (CLUSTER, "lost cdp-worker-03, then cdp-worker-01", "cluster", ["cdp-worker-03", "cdp-worker-01"]),
        (CLUSTER, "cdp-worker-02 cannot reach pg-01 or cdp-worker-99", "cluster", ["cdp-worker-02"]),
        ("", f"jobs on {CLUSTER} fail", "cluster", WORKERS),
        ("", "pg-01 refuses cdp-worker-01", "text", ["pg-01", "cdp-worker-01"]),
        ("", "no answer from 192.0.2.7", "text", ["pg-01"]),
        ("cdp-worker-01", f"a node of {CLUSTER} is down", "known_ci", ["cdp-worker-01"]),
        ("cdp-empty-01", "cdp-empty-01 is down", "cluster", []),
        ("cdp-empty-01", "cdp-empty-01 is down, says edge-01", "cluster", ["edge-01"]),
        ("Reporting", "edge-01 and mystery-07 are slow", "text", ["edge-01"]),
        ("edge-01", f"cannot submit to {CLUSTER}", "text", ["edge-01"]),
        ("", "", "text", []),
    ],
)
async def test_a_ticket_resolves_to_hosts_and_never_to_a_cluster(resolve, ci, text, path, hosts):
    targets = (await resolve(ci, text)).targets
    assert (targets.resolution_path, names(targets.hosts)) == (path, hosts)
    assert not {CLUSTER, "cdp-empty-01", *hosts} & set(names(targets.neighbours))


async def test_a_named_host_outside_the_cluster_is_the_first_neighbour(resolve):
    targets = (await resolve(CLUSTER, "cdp-worker-02 cannot reach edge-01")).targets
    assert names(targets.neighbours) == ["edge-01", "cdp-worker-01", "cdp-worker-03"]


async def test_a_cluster_with_no_members_is_reported(resolve):
    assert (await resolve("cdp-empty-01", "down")).note == "The CMDB lists no members of cdp-empty-01."


async def test_the_rest_of_a_large_cluster_become_neighbours(snow, resolve):
    for number in range(4, 31):
        snow.relate(CLUSTER, f"cdp-worker-{number:02}")
    targets = (await resolve(CLUSTER, "slow")).targets
    assert (len(targets.hosts), len(targets.neighbours)) == (MOST_HOSTS, 30 - MOST_HOSTS)


@pytest.mark.parametrize("snow", [ServiceNowSandbox()])
async def test_an_empty_cmdb_is_no_failure(resolve):
    resolution = await resolve("cdp-worker-01", "edge-01 cannot submit")
    assert (names(resolution.targets.hosts), resolution.note) == (["cdp-worker-01", "edge-01"], "")


@pytest.mark.parametrize("status", [403, 503])
@pytest.mark.parametrize(("table", "ci"), [("cmdb_ci", ""), ("cmdb_rel_ci", CLUSTER)])
async def test_a_forbidden_or_down_cmdb_leaves_the_names_in_the_text(snow, resolve, table, ci, status):
    snow.fail_next(times=None, table=table, status=status)
    resolution = await resolve(ci, "cdp-worker-02 is down")
    assert names(resolution.targets.hosts) == ["cdp-worker-02"]
    assert resolution.note.startswith("Went on without the CMDB")


async def test_words_and_file_names_do_not_become_hosts_even_if_a_source_takes_any_name(resolve):
    text = "Follow-up: the cdp-related re-run of load_orders.py on db7 wrote non-UTF-8 to orders-2026.csv, see sha256"
    assert names((await resolve("", text, Source("orders", glob="*"))).targets.hosts) == ["db7"]


async def test_a_host_is_found_after_many_hyphenated_words(resolve):
    words = " ".join(f"re-{'x' * length}" for length in range(1, 60))
    assert names((await resolve("", f"{words} pg-01")).targets.hosts) == ["pg-01"]


async def test_the_model_can_give_only_served_names_from_the_ticket_or_the_sources(resolve, anthropic, model):
    offered = ["cdp-invented-09", "cdp-gate", "gateway", "", "cdp-empty-01", "EDGE-01", "cdp-gateway"]
    anthropic.script(answer({"hosts": offered, "platform": "cdp"}))
    resolution = await resolve("cdp-empty-01", "the gateway cdp-gateway of cdp-empty-01 hangs", model=model)
    assert names(resolution.targets.hosts) == ["edge-01", "cdp-gateway"]
    assert resolution.targets.model_extraction.affected_ci == "edge-01"
    assert len(resolution.model_calls) == 1


async def test_the_model_is_not_asked_when_the_hosts_are_known(resolve, anthropic, model):
    await resolve(CLUSTER, "slow", model=model)
    assert anthropic.requests == []


async def test_both_outages_are_reported(snow, resolve, anthropic, model):
    snow.forbid("cmdb_ci")
    anthropic.script(overloaded())
    resolution = await resolve("Reporting", "the report is late", model=model)
    assert resolution.targets.hosts == ()
    assert "without the CMDB" in resolution.note
    assert "without the model" in resolution.note
