"""From a ticket or a reference to one application."""

import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from agents.common.job_names import job_name, jobs_named
from agents.models import Incident, LogQuery, Reference, Window
from agents.ports import LogListing, LogSource, UpstreamError
from connectors.common.network import Network
from connectors.logs.runs import LOOK_BACK, MOST_FOUND, Gaps, edges, ids_in, latest_failure, to_milliseconds, work_of
from connectors.logs.yarn.containers import ContainerLogs
from connectors.logs.yarn.failed_application import FailedApplication, masters_of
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
        if ids_in(incident, _KIND):
            return ()
        start, end = edges(window)
        filters = {"finishedTimeBegin": to_milliseconds(start - LOOK_BACK), "startedTimeEnd": to_milliseconds(end)}
        applications = await self._manager.applications(filters)
        if workflows := tuple(f":ID={each.value}" for each in ids_in(incident, "oozie_workflow")):
            failed = [each for each in applications if each.name.endswith(workflows) and each.has_failed]
            return [Reference(kind=_KIND, value=each.id) for each in failed[:MOST_FOUND]]
        jobs: dict[str, list[Application]] = {}
        for application in applications:
            jobs.setdefault(job_name(application.name), []).append(application)
        failures = {name: failure for name, runs in jobs.items() if (failure := latest_failure(runs, window))}
        work = {name: [Reference(kind=_KIND, value=failure.id)] for name, failure in failures.items()}
        return work_of(jobs_named(incident, jobs), work)

    @asynccontextmanager
    async def open(self, query: LogQuery) -> AsyncIterator[LogListing]:
        reference, gaps = query.target.reference, Gaps.about(query.target.reference)
        if reference is None or not self.follows(reference):
            raise UpstreamError("rejected", "That is not a YARN application id.")
        application = await self._manager.application(reference.value)
        if application is None or application.has_succeeded:
            yield LogListing([], query=f"{reference.value}, which {'succeeded' if application else 'is not listed'}")
        else:
            logs = ContainerLogs(self._servers, self._settings, gaps)
            yield await FailedApplication(self._manager, logs, application, gaps).read()

    async def check(self) -> str:
        """The list of applications is open to all, so only a log shows that the ACLs and `hosts` are right."""
        # A standby answers /info by itself, so that would not prove that one is active.
        if not (applications := await self._manager.applications({}, most=50)):
            return "The ResourceManager lists no application yet."
        newest, gaps = applications[0], Gaps()
        masters = masters_of(await self._manager.attempts(newest.id), [])
        if not masters:
            return f"It sees {newest.id}, which has no log yet."
        if files := await ContainerLogs(self._servers, self._settings, gaps).read(masters[0]):
            return f"Read {files[0].path} on {files[0].host}."
        return f"It sees {newest.id}, but only its diagnostics: {gaps or 'its logs are empty'}."

    async def close(self) -> None:
        await self._servers.close()
