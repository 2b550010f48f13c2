"""A container's log files, from its node or, once they are aggregated, from the log server."""

import asyncio
import re
from dataclasses import dataclass, replace
from http import HTTPStatus
from typing import Any

from agents.ports import LogFile, UpstreamError
from connectors.common.http import reading_reply, segment
from connectors.logs.runs import Gaps
from connectors.logs.yarn.manager import as_list
from connectors.logs.yarn.servers import SERVICE, Params, Servers
from connectors.logs.yarn.settings import YarnSettings

MOST_LOG_BYTES = 2 << 20
_MOST_FILES = 5
_WRAPPING_BYTES = 4096
# Not launch_container.sh, which holds the job's environment, or directory.info and prelaunch.out, which say nothing.
_LOG_NAME = re.compile(r"stderr|stdout|prelaunch\.err|syslog[\w.-]{0,100}|(?!gc\b)\w[\w.-]{0,100}\.(?:log|err|stderr)")
_HEADER = re.compile(rb"\A.{0,2000}?^Log ?Contents:\n", re.DOTALL | re.MULTILINE)
_ACL = "Add its user to the job's view ACL (spark.ui.view.acls, tez.am.view-acls or mapreduce.job.acl-view-job)."
_NOT_THERE = (404, 500)
"""A NodeManager answers 500 about a container that it has forgotten."""


@dataclass(frozen=True)
class Container:
    id: str
    host: str
    node_id: str
    http_address: str
    """Empty when the node is lost."""


@dataclass(frozen=True)
class ContainerLogs:
    servers: Servers
    settings: YarnSettings
    gaps: Gaps

    async def read(self, container: Container) -> list[LogFile]:
        with self.gaps.unless_read(f"the logs of {container.id}"):
            url, params, sizes = await self._locate(container)
            names = [name for name, size in sizes.items() if size and _LOG_NAME.fullmatch(name)]
            names.sort(key=lambda name: (not name.startswith("std"), name))
            if len(names) > _MOST_FILES:
                self.gaps.append(f"read {_MOST_FILES} of the {len(names)} logs of {container.id}")
            reads = (self._file(container, url, params, name, sizes[name]) for name in names[:_MOST_FILES])
            return [file for file in await asyncio.gather(*reads) if file]
        return []

    async def _locate(self, container: Container) -> tuple[str, Params, dict[str, int]]:
        places: list[tuple[str, Params]] = []
        if container.http_address:
            places.append((self.servers.node_url(container.http_address), {}))
        if self.settings.log_server_url:
            # Or else the log server could send ARIA back to the node.
            places.append((self.settings.log_server_url, {"nm.id": container.node_id, "redirected_from_node": "true"}))
        advice = "" if self.settings.log_server_url else "; set `log_server_url` to read aggregated logs"
        failure = UpstreamError("rejected", f"They are no longer on {container.host}{advice}.")
        for url, params in places:
            try:
                reply = await self.servers.get(f"{url}/containers/{segment(container.id)}/logs", params, _NOT_THERE)
                if reply.status == HTTPStatus.OK and (sizes := _file_sizes(reply.json())):
                    return url, params, sizes
            except UpstreamError as error:
                failure = UpstreamError(error.failure, f"{error} {_ACL}") if error.failure == "forbidden" else error
        raise failure

    async def _file(self, container: Container, url: str, params: Params, name: str, size: int) -> LogFile | None:
        path = f"{container.id}/{name}"
        with self.gaps.unless_read(path):
            reply = await self.servers.get(
                f"{url}/containerlogs/{segment(container.id)}/{segment(name)}",
                {**params, "size": -MOST_LOG_BYTES},
                accept=(),
                media="text/plain",
                most_bytes=MOST_LOG_BYTES + _WRAPPING_BYTES,
                keep_end=True,
            )
            text = _unwrapped(reply.body, name)
            if size > MOST_LOG_BYTES or reply.is_cut:
                self.gaps.append(f"read only the last {MOST_LOG_BYTES >> 20} MB of {path}")
            file = LogFile.of_text(container.host, path, text, is_failed_run=True)
            return replace(file, timezone=self.settings.timezone)
        return None


def _file_sizes(answer: Any) -> dict[str, int]:
    """Hadoop's versions wrap this list in none, one or two objects."""
    with reading_reply(SERVICE):
        for wrapper in ("containerLogsInfoes", "containerLogsInfo"):
            answer = answer.get(wrapper, answer) if isinstance(answer, dict) else answer
        files = (file for copy in as_list(answer) for file in as_list(copy.get("containerLogInfo")))
        return {str(file["fileName"]): int(file["fileSize"]) for file in files}


def _unwrapped(body: bytes, name: str) -> bytes:
    """Without YARN's header and footer, or the aggregated copy that a node can add after them."""
    text = _HEADER.sub(b"", body, count=1)
    return (text.partition(f"End of LogType:{name}".encode())[0].rstrip(b"\n") or text) + b"\n"
