import asyncio

import pytest

from agents.ports import UpstreamError
from connectors.servicenow.cmdb import ServiceNowCmdb
from connectors.servicenow.recent_relations import RecentRelations
from tests.support.servicenow import connected


async def test_relations_are_asked_for_once_but_a_failure_is_not_kept():
    async with connected() as (servicenow, api):
        servicenow.add_item("cluster-01", "cmdb_ci_cluster")
        servicenow.add_item("worker-01")
        servicenow.relate("cluster-01", "worker-01")
        cmdb = RecentRelations(ServiceNowCmdb(api))
        (cluster,) = await cmdb.find_items(["cluster-01"])
        outage = servicenow.fail_next("status", times=None, status=400)
        with pytest.raises(UpstreamError):
            await cmdb.relations(cluster)

        outage.release()
        first, requests = await cmdb.relations(cluster), len(servicenow.requests)
        assert [relation.item.name for relation in first] == ["worker-01"]
        assert await cmdb.relations(cluster) == first
        assert len(servicenow.requests) == requests


async def test_callers_share_one_search_for_items_and_one_giving_up_does_not_end_it():
    async with connected() as (servicenow, api):
        servicenow.add_item("worker-01")
        cmdb = RecentRelations(ServiceNowCmdb(api))
        outage = servicenow.fail_next("status", times=None, status=400)
        with pytest.raises(UpstreamError):
            await cmdb.find_items(["worker-01"])

        outage.release()
        requests = len(servicenow.requests)
        impatient, patient = (asyncio.create_task(cmdb.find_items(["worker-01"])) for _ in range(2))
        await asyncio.sleep(0)
        impatient.cancel()
        assert [item.name for item in await patient] == ["worker-01"]
        assert await cmdb.find_items(["worker-01"]) == await patient
        assert len(servicenow.requests) == requests + 1
