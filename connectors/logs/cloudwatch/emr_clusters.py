"""Which EMR cluster a ticket names. A job that starts its own cluster leaves many of one name."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple

from agents.common.job_names import is_distinct, job_name, jobs_named
from agents.models import Incident, Reference, Window
from connectors.common.clouds.aws import Aws
from connectors.logs.runs import LOOK_BACK, edges, run_meant, work_of

_ALIVE = ["STARTING", "BOOTSTRAPPING", "RUNNING", "WAITING"]
_MOST_PAGES = 4


class _Listed(NamedTuple):
    created: datetime
    id: str
    name: str
    ended: datetime | None
    reason: str
    """Why it ended. Empty while it lives."""

    @property
    def has_succeeded(self) -> bool:
        return self.reason == "ALL_STEPS_COMPLETED"

    @property
    def has_failed(self) -> bool:
        return bool(self.reason) and not self.has_succeeded

    @property
    def was_stopped(self) -> bool:
        return self.reason == "USER_REQUEST"


async def find_clusters(aws: Aws, incident: Incident, window: Window) -> Sequence[Reference]:
    start, end = edges(window)
    listed: set[_Listed] = set()
    for filters in ({"ClusterStates": _ALIVE}, {"CreatedAfter": start - LOOK_BACK}):
        listed.update(await aws.call("emr", partial(_list, {**filters, "CreatedBefore": end})))
    clusters: dict[str, list[_Listed]] = {}
    for cluster in sorted(listed, key=lambda each: each.created, reverse=True):
        if is_distinct(cluster.name, incident) or "emr" in incident.text.lower():
            clusters.setdefault(job_name(cluster.name), []).append(cluster)
    meant = {name: one for name, alike in clusters.items() if (one := run_meant(alike, window))}
    work = {name: [Reference(kind="emr_cluster", value=cluster.id)] for name, cluster in meant.items()}
    return work_of(jobs_named(incident, clusters), work)


def _list(request: dict[str, Any], emr: Any) -> list[_Listed]:
    listed = []
    for _ in range(_MOST_PAGES):
        reply = emr.list_clusters(**request)
        for cluster in reply["Clusters"]:
            status, times = cluster["Status"], cluster["Status"]["Timeline"]
            reason = "" if status["State"] in _ALIVE else status.get("StateChangeReason", {}).get("Code", "UNKNOWN")
            listed.append(
                _Listed(times["CreationDateTime"], cluster["Id"], cluster["Name"], times.get("EndDateTime"), reason)
            )
        if not reply.get("Marker"):
            break
        request = {**request, "Marker": reply["Marker"]}
    return listed
