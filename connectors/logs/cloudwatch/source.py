"""Sends a resource to its log groups, a Glue job to its run, and an EMR cluster or step to EMR."""

import asyncio
import re
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from agents.models import Incident, LogQuery, Reference, Window
from agents.ports import LogListing, LogSource, UpstreamError
from connectors.common.clouds.aws import Aws, AwsSettings
from connectors.common.network import Network
from connectors.logs.cloudwatch.emr import read_emr
from connectors.logs.cloudwatch.emr_clusters import find_clusters
from connectors.logs.cloudwatch.glue import check_glue, glue_jobs, read_glue
from connectors.logs.cloudwatch.log_groups import LOG_GROUPS, names_in_groups, read_groups
from connectors.logs.name_lists import NameList
from connectors.logs.resources import Resources, as_work
from connectors.logs.runs import ids_in
from connectors.logs.search import Search
from connectors.logs.selection import telling_records

_CLUSTER = re.compile(r"j-[A-Z0-9]{6,32}")
_RUN = re.compile(r"jr_\w{1,100}", re.ASCII)
_STEP = re.compile(r"s-[A-Z0-9]{6,32}")

LogGroup = Annotated[str, Field(pattern=r"^([A-Za-z0-9._/#-]|\{name\})+$")]


class CloudWatchSettings(AwsSettings):
    type: Literal["cloudwatch"]
    resources: dict[str, str] = Field(default_factory=dict)
    """From a name or a glob to a service in `log_groups`."""
    log_groups: dict[str, Annotated[tuple[LogGroup, ...], Field(min_length=1, max_length=10)]] = Field(
        default_factory=dict
    )
    """They replace or add to the built-in ones. `{name}` becomes the resource's name."""
    emr: bool = True


class CloudWatchSource(LogSource):
    name = "cloudwatch"
    settings_model = CloudWatchSettings

    def __init__(self, settings: CloudWatchSettings, network: Network) -> None:
        if not (settings.resources or settings.emr):
            raise ValueError("with no resources and emr off, there is nothing to read")
        self._settings = settings
        self._log_groups = LOG_GROUPS | settings.log_groups
        self._resources = Resources(settings.resources, self._log_groups)
        self._aws = Aws(settings, network)
        self._lists = [
            NameList(partial(glue_jobs, self._aws) if service == "glue" else partial(names_in_groups, self._aws, group))
            for service in self._resources.services
            for group in self._log_groups[service][:1] or ("",)
            if service == "glue" or "{name}" in group
        ]

    async def known_hosts(self) -> Sequence[str]:
        return [name for name in self._resources.names if self.serves(name)]

    def serves(self, host: str) -> bool:
        return self._resources.covers(host)

    def follows(self, reference: Reference) -> bool:
        match reference.kind:
            case "aws_resource":
                return bool(self._resources.service_of(reference.value))
            case "glue_run":
                return bool(_RUN.fullmatch(reference.value)) and self._resources.service_of(reference.within) == "glue"
            case "emr_step" if self._settings.emr:
                return bool(_STEP.fullmatch(reference.value) and _CLUSTER.fullmatch(reference.within))
        return self._settings.emr and reference.kind == "emr_cluster" and bool(_CLUSTER.fullmatch(reference.value))

    async def find(self, incident: Incident, window: Window) -> Sequence[Reference]:
        resources, clusters = await asyncio.gather(self._find_resources(incident), self._find_emr(incident, window))
        return [*resources, *clusters]

    @asynccontextmanager
    async def open(self, query: LogQuery) -> AsyncIterator[LogListing]:
        reference = query.target.reference
        if not (self.follows(reference) if reference else self.serves(query.target.name)):
            raise UpstreamError("rejected", "That is not among this source's resources, clusters or steps.")
        if reference and reference.kind.startswith("emr_"):
            yield await read_emr(self._aws, reference, query)
            return
        run_id = reference.value if reference and reference.kind == "glue_run" else ""
        name, service = self._resources.named((reference.within or reference.value) if reference else query.target.name)
        groups = [group.replace("{name}", name) for group in self._log_groups[service]]
        if service == "glue":
            yield await read_glue(self._aws, name, run_id, groups, query)
        else:
            asked = f"events of {name} in {', '.join(groups)}"
            yield await telling_records(query, Search.of(query), partial(read_groups, self._aws, groups), asked)

    async def check(self) -> str:
        said, listed = [], [name for each in self._lists for name in await each.ids_by_name()]
        names = dict.fromkeys([*self._resources.names, *filter(self._resources.service_of, listed)])
        for name, service in {each.service: each for each in map(self._resources.named, reversed(names))}.values():
            groups = [group.replace("{name}", name) for group in self._log_groups[service]]
            if service == "glue":
                said.append(await check_glue(self._aws, name, groups))
            else:
                page = await read_groups(self._aws, groups, Search.trial())
                said.append(f"{name} has {'events' if page.records else 'no event'} from the last day")
        if self._lists and not said:
            raise UpstreamError("rejected", "Nothing in this region matches `resources`; check them, and `region`.")
        if self._settings.emr:
            clusters = await self._aws.call("emr", lambda emr: emr.list_clusters()["Clusters"])
            said.append(f"EMR's newest cluster is {clusters[0].get('Name')}" if clusters else "EMR lists no cluster")
        return f"{'; '.join(said) or 'No name in `resources` is spelt out, so nothing was read'}."

    async def close(self) -> None:
        await self._aws.close()

    async def _find_resources(self, incident: Incident) -> Sequence[Reference]:
        listed = self._resources.words_of(incident)
        with _unless_forbidden():
            listed = [name for each in self._lists for name in await each.ids_by_name()]
        fits = self._resources.named_by(incident, listed)
        jobs = [name for fit in fits for name in fit if self._resources.service_of(name) == "glue"]
        if jobs and (runs := ids_in(incident, "glue_run")):
            return [run.model_copy(update={"within": jobs[0]}) for run in runs]
        return as_work(fits, "aws_resource")

    async def _find_emr(self, incident: Incident, window: Window) -> Sequence[Reference]:
        if not self._settings.emr or any(map(self.follows, ids := ids_in(incident, "emr_step", "emr_cluster"))):
            return ()
        with _unless_forbidden():
            clusters = await find_clusters(self._aws, incident, window)
            # A step's id that came alone belongs to the cluster that the ticket names in words.
            return [step.model_copy(update={"within": each.value}) for step in ids for each in clusters[:1]] or clusters
        return ()


@contextmanager
def _unless_forbidden() -> Iterator[None]:
    """An account that may not list names can still follow ids. `aria doctor` says so once, and no card need."""
    try:
        yield
    except UpstreamError as error:
        if error.failure != "forbidden":
            raise
