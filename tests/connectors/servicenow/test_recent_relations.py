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
