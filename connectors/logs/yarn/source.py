"""From a ticket or a reference to one application."""

import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from agents.models import Incident, LogQuery, Reference, Window
from agents.ports import LogListing, LogSource, UpstreamError
from connectors.common.network import Network
from connectors.logs.runs import LOOK_BACK, MOST_FOUND, Gaps, edges, latest_failure, named_in, to_milliseconds
from connectors.logs.yarn.containers import ContainerLogs
from connectors.logs.yarn.failed_application import FailedApplication
from connectors.logs.yarn.manager import Application, Manager
from connectors.logs.yarn.servers import Servers
from connectors.logs.yarn.settings import YarnSettings

_KIND = "yarn_application"
_APPLICATION_ID = re.compile(r"application_[0-9]{10,13}_[0-9]{4,9}")


class YarnSource(LogSource):
    name = "yarn"
    settings_model = YarnSettings

    def __init__(self, settings: YarnSettings, network: Network) -> None:
        self._settings = settings
        self._servers = Servers(settings, network)
        self._manager = Manager(self._servers)

    def follows(self, reference: Reference) -> bool:
        return reference.kind == _KIND and bool(_APPLICATION_ID.fullmatch(reference.value))

    async def find(self, incident: Incident, window: Window) -> Sequence[Reference]:
        start, end = edges(window)
        filters = {"finishedTimeBegin": to_milliseconds(start - LOOK_BACK), "startedTimeEnd": to_milliseconds(end)}
        jobs: dict[str, list[Application]] = {}
        for application in await self._manager.applications(filters):
            jobs.setdefault(application.job_name, []).append(application)
        failures = (latest_failure(jobs[name], window) for name in named_in(f"{incident.text}\n{incident.ci}", jobs))
        return [Reference(kind=_KIND, value=failure.id) for failure in failures if failure][:MOST_FOUND]

    @asynccontextmanager
    async def open(self, query: LogQuery) -> AsyncIterator[LogListing]:
        reference, gaps = query.target.reference, Gaps()
        if reference is None or not self.follows(reference):
            raise UpstreamError("rejected", "That is not a YARN application id.")
        application = await self._manager.application(reference.value)
        if application is None or application.has_succeeded:
            yield LogListing([], query=f"{reference.value}, which {'succeeded' if application else 'is not listed'}")
        else:
            logs = ContainerLogs(self._servers, self._settings, gaps)
            yield await FailedApplication(self._manager, logs, application, gaps).read()

    async def check(self) -> None:
        # A standby answers /info by itself, so that would not prove that one is active.
        await self._manager.applications({}, most=1)

    async def close(self) -> None:
        await self._servers.close()
