"""A CMDB as Discovery and the cloud connectors fill it."""

from types import SimpleNamespace

import pytest

from agents.advisers.impact import impact_of
from agents.reader.reader import Reader
from connectors.servicenow.cmdb import ServiceNowCmdb
from connectors.servicenow.tickets import ServiceNowTickets
from tests.support.servicenow import connected

CONTAINS, HOSTED = "Contains::Contained by", "Hosted on::Hosts"
ITEMS = {
    "cmdb_ci_linux_server": ["cdp-worker-01", "cdp-worker-02", "pay-01"],
    "cmdb_ci_file_system": ["/", "/var"],
    "cmdb_ci_disk": ["sda"],
    "u_cmdb_ci_gadget": ["gadget"],
    "cmdb_ci_cloud_database": ["scratch-db"],
    "cmdb_ci_aws_datacenter": ["us-east-1"],
    "cmdb_ci_availability_zone": ["us-east-1a"],
    "cmdb_ci_query_based_service": ["CDP workers"],
    "service_offering": ["Hadoop Gold"],
}


async def no_hosts():
    return []


@pytest.fixture
async def site():
    async with connected() as (snow, api):
        for ci_class, names in ITEMS.items():
            for name in names:
                snow.add_item(name, ci_class)
        snow.add_item("Payroll", criticality=1)
        snow.add_item("Analytics", criticality=3)
        for part in ("/", "/var", "sda", "gadget"):
            snow.relate("cdp-worker-01", part, CONTAINS)
        for hosted in ("scratch-db", "pay-01"):
            snow.relate(hosted, "us-east-1", HOSTED)
            snow.relate("us-east-1a", hosted, CONTAINS)
        snow.relate("Payroll", "pay-01", "Depends on::Used by")
        snow.relate("Payroll", "us-east-1a", HOSTED)
        snow.relate("Analytics", "Hadoop Gold", "Depends on::Used by")
        snow.relate("Hadoop Gold", "CDP workers", CONTAINS)
        snow.associate("CDP workers", "cdp-worker-01", "cdp-worker-02", "/var")
        cmdb = ServiceNowCmdb(api)

        async def hosts(**fields):
            incident = await ServiceNowTickets(api).get(snow.add_incident(**fields)["number"])
            anything = SimpleNamespace(known_hosts=no_hosts, serves=lambda host: not host.startswith("us-"))
            return [host.name for host in (await Reader([anything], cmdb).resolve(incident)).targets.hosts]

        async def hit(name, services=()):
            return [each.name for each in (await impact_of([name], "P3", cmdb, services)).services]

        yield SimpleNamespace(snow=snow, hosts=hosts, hit=hit)


async def test_parts_and_places_are_not_hosts(site):
    assert await site.hosts(cmdb_ci="cdp-worker-01") == ["cdp-worker-01"]
    assert await site.hosts(cmdb_ci="scratch-db", short_description="slow in us-east-1") == ["scratch-db"]


async def test_impact_does_not_walk_through_a_place(site):
    assert await site.hit("scratch-db") == []
    assert await site.hit("pay-01") == ["Payroll"]


async def test_a_dynamic_group_leads_to_its_members_and_they_to_its_services(site):
    assert await site.hosts(cmdb_ci="CDP workers") == ["cdp-worker-01", "cdp-worker-02"]
    assert await site.hit("cdp-worker-02") == ["CDP workers", "Hadoop Gold", "Analytics"]
    site.snow.forbid("svc_ci_assoc")
    assert await site.hit("pay-01") == ["Payroll"]


async def test_the_incidents_service_gives_hosts_when_nothing_else_does_and_counts_as_hit(site):
    assert await site.hosts(business_service="Analytics") == ["cdp-worker-01", "cdp-worker-02"]
    assert await site.hosts(business_service="Payroll", short_description="cdp-worker-02 is down") == ["cdp-worker-02"]
    assert await site.hit("scratch-db", ["Payroll"]) == ["Payroll"]
