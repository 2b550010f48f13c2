"""The evidence of one application. YARN forgets finished containers, so the failed ones are found in its text."""

import asyncio
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from agents.common.host_names import hosts_named, same_host
from agents.models import RunFacts, Target
from agents.ports import LogFile, LogListing, UpstreamError
from connectors.common.host_globs import is_well_formed
from connectors.logs.runs import GOOD_RUNS, Gaps, to_milliseconds
from connectors.logs.yarn.containers import Container, ContainerLogs
from connectors.logs.yarn.manager import MOST_APPLICATIONS, Application, Attempt, Manager, Node

MOST_CONTAINERS = 4
_MOST_ATTEMPTS = 2
_MOST_NODES = 10
_BASELINE_SECONDS = 2
_LAST_GOOD_REACH = timedelta(days=8)
_HEALTH_CHECK_GAP = timedelta(minutes=15)
"""A node's last report can be this much older than the moment it went silent."""
_FAILED_CONTAINER = re.compile(
    r"(container_(?:e\d{1,9}_)?(\d{10,13}_\d{4,9})_\d{2,9}_\d{6,12}) on host: ([\w.-]{0,252}\w)"
    r"[^\n]{0,40}[Ee]xit status: -?[1-9]"
)


@dataclass(frozen=True)
class FailedApplication:
    manager: Manager
    logs: ContainerLogs
    application: Application
    gaps: Gaps

    async def read(self) -> LogListing:
        attempts, nodes, others = await asyncio.gather(self._attempts(), self._nodes(), self._other_runs())
        masters = masters_of(attempts, nodes)
        started = self.application.started or datetime.now(UTC)
        good = [other for other in others if other.has_succeeded and other.started and other.started < started]
        logs, *baselines = await asyncio.gather(
            self._read_all(masters), *(self._baseline(each, masters[0], nodes) for each in good[:GOOD_RUNS] if masters)
        )
        files = [self._diagnostics(), *map(_as_masters, logs)]
        failed = await self._failed_containers(files, nodes, masters)
        files += await self._read_all(failed)
        named = hosts_named(self.application.diagnostics or "", [node.host for node in nodes])
        used = [*(container.host for container in (*failed, *masters)), *named]
        sick = self._sick_nodes(nodes, used)
        hosts = dict.fromkeys([*(node.host for node in sick), *used])
        return LogListing(
            [*files, *map(_report_of, sick), *(file for each in baselines for file in each)],
            query=f"diagnostics and failed containers of {self.application.id}",
            left_out=str(self.gaps),
            leads=[Target(name=host) for host in hosts if is_well_formed(host)][:_MOST_NODES],
            run=RunFacts(
                title=f"application {self.application.name}",
                seconds=self.application.seconds,
                last_good_seconds=good[0].seconds if good else None,
                is_retrying=any(other.is_going and other.started and other.started > started for other in others),
            ),
        )

    def _diagnostics(self) -> LogFile:
        application = self.application
        state = f"The application is in state {application.state}, with final status {application.final_status}"
        if application.final_status == "SUCCEEDED":
            state = "A DAG of this Tez session failed, though the session itself ended in order"
        records = [(application.ended or datetime.now(UTC), text) for text in (application.diagnostics, state) if text]
        return LogFile.of_records(application.id, "diagnostics", records, is_failed_run=True)

    async def _read_all(self, containers: Sequence[Container]) -> list[LogFile]:
        return [file for files in await asyncio.gather(*map(self.logs.read, containers)) for file in files]

    async def _failed_containers(
        self, files: Sequence[LogFile], nodes: Sequence[Node], masters: Sequence[Container]
    ) -> list[Container]:
        """A job writes its own logs, so only its own containers count, and only on nodes that YARN lists."""
        text = b"\n".join([await file.read(0, file.size) for file in files]).decode(errors="replace")
        hosts = {
            container: host
            for container, owner, host in _FAILED_CONTAINER.findall(text)
            if self.application.id == f"application_{owner}" and all(container != master.id for master in masters)
        }
        if len(hosts) > MOST_CONTAINERS:
            self.gaps.append(f"read the first {MOST_CONTAINERS} of {len(hosts)} failed containers")
        containers = []
        for container, host in list(hosts.items())[:MOST_CONTAINERS]:
            if node := _node_called(host, nodes):
                containers.append(Container(container, node.host, node.id, _address_of(node)))
            else:
                self.gaps.append(f"YARN does not list the node of {container}")
        return containers

    def _sick_nodes(self, nodes: Sequence[Node], used: Collection[str]) -> list[Node]:
        """A large cluster always has some. Those that had no part in this run would mislead."""
        start, end = self.application.started, self.application.ended or datetime.now(UTC)

        def was_lost_meanwhile(node: Node) -> bool:
            heard = node.last_health_update
            return node.state == "LOST" and bool(start and heard and start - _HEALTH_CHECK_GAP <= heard <= end)

        # With no container at all, the lack of nodes may be the reason.
        sick = [node for node in nodes if node.state in ("LOST", "UNHEALTHY")]
        sick = [node for node in sick if not used or node.host in used or was_lost_meanwhile(node)]
        if len(sick) > _MOST_NODES:
            self.gaps.append(f"read {_MOST_NODES} of {len(sick)} lost or unhealthy nodes")
        return sorted(sick, key=lambda node: node.host not in used)[:_MOST_NODES]

    async def _attempts(self) -> list[Attempt]:
        with self.gaps.unless_read("the application's attempts"):
            return await self.manager.attempts(self.application.id)
        return []

    async def _nodes(self) -> list[Node]:
        with self.gaps.unless_read("the list of nodes"):
            return await self.manager.nodes()
        return []

    async def _other_runs(self) -> list[Application]:
        """Newest first."""
        this = self.application
        with self.gaps.unless_read("the job's other runs"):
            since = to_milliseconds((this.started or datetime.now(UTC)) - _LAST_GOOD_REACH)
            listed = await self.manager.applications({"user": this.user, "startedTimeBegin": since})
            if len(listed) >= MOST_APPLICATIONS:
                self.gaps.append(f"looked for the last good run among only {MOST_APPLICATIONS:,} applications")
            return [other for other in listed if other.task_name == this.task_name and other.id != this.id]
        return []

    async def _baseline(self, good: Application, master: Container, nodes: Sequence[Node]) -> list[LogFile]:
        """Its master's logs, if they are to hand. Old ones are often gone, which is no gap in tonight's."""
        with suppress(UpstreamError, TimeoutError):
            async with asyncio.timeout(_BASELINE_SECONDS):
                for container in masters_of(await self.manager.attempts(good.id), nodes)[:1]:
                    files = map(_as_masters, await replace(self.logs, gaps=Gaps()).read(container))
                    return [replace(each, host=master.host, is_baseline=True, is_failed_run=False) for each in files]
        return []


def masters_of(attempts: Sequence[Attempt], nodes: Sequence[Node]) -> list[Container]:
    return [master for attempt in attempts if (master := _master_of(attempt, nodes))][:_MOST_ATTEMPTS]


def _as_masters(file: LogFile) -> LogFile:
    """Or else its path would differ from an executor's only in digits, and the two would be compared."""
    return replace(file, path=f"master/{file.path}")


def _master_of(attempt: Attempt, nodes: Sequence[Node]) -> Container | None:
    host = (attempt.node_id or "").rpartition(":")[0]
    if not attempt.container_id or not is_well_formed(host):
        return None
    node = _node_called(host, nodes)
    address = "" if node and node.state == "LOST" else attempt.node_http_address or ""
    return Container(attempt.container_id, host, attempt.node_id or "", address)


def _node_called(host: str, nodes: Sequence[Node]) -> Node | None:
    """A node that came back on another port is listed twice."""
    return min((node for node in nodes if same_host(node.host, host)), key=lambda n: n.state == "LOST", default=None)


def _address_of(node: Node) -> str:
    """Asking a lost node would only wait for the timeout."""
    return "" if node.state == "LOST" else node.http_address or ""


def _report_of(node: Node) -> LogFile:
    state = "is in state LOST" if node.state == "LOST" else "reported UNHEALTHY"
    text = f"Node {node.id} {state}" + (f" with details: {node.health_report}" if node.health_report else "")
    return LogFile.of_records(
        node.host, "node report", [(node.last_health_update or datetime.now(UTC), text)], is_failed_run=True
    )
