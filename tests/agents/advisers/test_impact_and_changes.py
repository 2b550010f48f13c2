from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest

from agents.advisers.changes import changes_near
from agents.advisers.impact import MOST_LOOKUPS, MOST_STEPS, impact_of
from agents.models import Affected, Impact
from agents.ports import UpstreamError
from bot.sandbox.samples import SAMPLES, open_sample
from connectors.servicenow.changes import ServiceNowChanges
from connectors.servicenow.cmdb import ServiceNowCmdb
from tests.support.servicenow import connected

NEEDS = "Depends on::Used by"
NOON = datetime(2026, 3, 4, 12, tzinfo=UTC)


def names(impact):
    return [service.name for service in impact.services]


def add_estate(snow):
    snow.add_item("cdp", "cmdb_ci_cluster")
    snow.add_item("hive", "cmdb_ci_appl", owner="Data Platform")
    snow.add_item("billing", owner="Finance", criticality=1)
    for name in ("reports", "spark", "kerberos", "sibling-app"):
        snow.add_item(name, "cmdb_ci_service")
    for node in ("node-1", "node-2"):
        snow.relate("cdp", node)
    for service, host in (("hive", "cdp"), ("spark", "cdp"), ("sibling-app", "node-2")):
        snow.relate(service, host, "Runs on::Runs")
    for user, used in (("reports", "hive"), ("billing", "reports"), ("hive", "billing"), ("node-1", "kerberos")):
        snow.relate(user, used, NEEDS)


async def test_impact_goes_downstream_through_a_cluster_and_a_cycle_with_the_critical_first():
    async with connected() as (snow, api):
        add_estate(snow)
        assert await impact_of(["node-1"], "P3", ServiceNowCmdb(api)) == Impact(
            services=(
                Affected(name="billing", owner="Finance", is_critical=True),
                Affected(name="hive", owner="Data Platform"),
                Affected(name="spark"),
                Affected(name="reports"),
            ),
            priority_looks_low=True,
        )


@pytest.mark.parametrize(
    ("name", "priority", "services"), [("hive", "P2", ["billing", "reports"]), ("spark", "P5", [])]
)
async def test_a_service_does_not_harm_the_others_on_its_cluster(name, priority, services):
    async with connected() as (snow, api):
        add_estate(snow)
        impact = await impact_of([name], priority, ServiceNowCmdb(api))
    assert (names(impact), impact.priority_looks_low, impact.is_partial) == (services, False, False)


async def test_a_deep_or_a_wide_estate_is_cut_and_says_so():
    async with connected() as (snow, api):
        chain, fan = [f"link-{n}" for n in range(10)], [f"leaf-{n:02}" for n in range(50)]
        for name in chain + fan:
            snow.add_item(name, "cmdb_ci_appl")
        for used, user in [*pairwise(chain), *(("hub", leaf) for leaf in fan)]:
            snow.relate(user, used, NEEDS)

        wide = await impact_of(["hub"], "P3", ServiceNowCmdb(api))
        assert (names(wide), wide.is_partial, len(snow.requests)) == (fan, True, 1 + 2 * MOST_LOOKUPS)
        deep = await impact_of(["link-0"], "P3", ServiceNowCmdb(api))
        assert (names(deep), deep.is_partial) == (chain[1 : MOST_STEPS + 1], True)


async def test_a_failure_keeps_the_services_found_and_never_passes_for_no_impact():
    async with connected() as (snow, api):
        add_estate(snow)

        class FailsAfterTheCluster(ServiceNowCmdb):
            async def relations(self, item):
                found = await super().relations(item)
                if item.is_cluster:
                    snow.forbid("cmdb_rel_ci")
                return found

        cmdb = FailsAfterTheCluster(api)
        impact = await impact_of(["node-1"], "P3", cmdb)
        assert (names(impact), impact.is_partial) == (["hive", "spark"], True)
        with pytest.raises(UpstreamError, match="cmdb_rel_ci"):
            await impact_of(["node-1"], "P3", cmdb)
        assert await impact_of(["unheard-of"], "P3", cmdb) is None


async def test_changes_on_the_item_come_before_its_neighbours_and_the_latest_first():
    async with connected() as (snow, api):
        add_estate(snow)
        hours_before = {"node-1": [11, 5, 13, -1], "cdp": [2, 4, 6], "kerberos": [3], "node-2": [1]}
        for name, all_hours in hours_before.items():
            for hours in all_hours:
                began = NOON - timedelta(hours=hours)
                snow.add_change(f"{name} {hours}", cmdb_ci=name, work_start=began, work_end=began)

        async def near(name):
            found = await changes_near([name], NOON, ServiceNowCmdb(api), ServiceNowChanges(api))
            return [change.number for change in found]

        assert await near("node-1") == ["node-1 5", "node-1 11", "cdp 2", "kerberos 3", "cdp 4"]
        assert await near("unheard-of") == []
        snow.forbid("cmdb_rel_ci")
        assert await near("node-1") == ["node-1 5", "node-1 11"]


async def test_each_sample_hits_a_service_of_its_own_and_the_first_follows_a_change(tmp_path):
    async with connected() as (snow, api):
        cmdb, services, change_counts = ServiceNowCmdb(api), [], []
        for sample in SAMPLES:
            open_sample(sample, snow, tmp_path, NOON)
            ci = snow.tickets()[-1]["ci"]
            [service] = (await impact_of([ci], "P3", cmdb)).services
            services.append(service)
            change_counts.append(len(await changes_near([ci], NOON, cmdb, ServiceNowChanges(api))))

    assert len({service.name for service in services if service.owner}) == len(SAMPLES)
    assert change_counts == [1] + [0] * (len(change_counts) - 1)
