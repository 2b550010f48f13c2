"""Sends a resource to its log groups, and an EMR cluster or step to EMR."""

import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from agents.models import LogQuery, Reference
from agents.ports import LogListing, LogSource, UpstreamError
from connectors.common.clouds.aws import Aws, AwsSettings
from connectors.common.network import Network
from connectors.logs.cloudwatch.emr import read_emr
from connectors.logs.cloudwatch.log_groups import LOG_GROUPS, read_glue_job, read_groups
from connectors.logs.resources import Resources
from connectors.logs.search import Search
from connectors.logs.selection import telling_records

_CLUSTER = re.compile(r"j-[A-Z0-9]{6,32}")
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

    async def known_hosts(self) -> Sequence[str]:
        return self._resources.names

    def serves(self, host: str) -> bool:
        return self._resources.covers(host)

    def follows(self, reference: Reference) -> bool:
        if not self._settings.emr:
            return False
        if reference.kind == "emr_step":
            return bool(_STEP.fullmatch(reference.value) and _CLUSTER.fullmatch(reference.within))
        return reference.kind == "emr_cluster" and bool(_CLUSTER.fullmatch(reference.value))

    @asynccontextmanager
    async def open(self, query: LogQuery) -> AsyncIterator[LogListing]:
        if reference := query.target.reference:
            if not self.follows(reference):
                raise UpstreamError("rejected", "That is not an EMR cluster or step that this source reads.")
            yield await read_emr(self._aws, reference, query)
            return
        name, service = self._resources.named(query.target.name)
        groups = [group.replace("{name}", name) for group in self._log_groups[service]]
        fetch = (
            partial(read_glue_job, self._aws, name, groups)
            if service == "glue"
            else partial(read_groups, self._aws, groups)
        )
        yield await telling_records(query, Search.of(query), fetch, f"events of {name} in {', '.join(groups)}")

    async def check(self) -> None:
        if self._settings.resources:
            await self._aws.call("logs", lambda logs: logs.describe_log_groups(limit=1)["logGroups"])
        if self._settings.emr:
            await self._aws.call("emr", lambda emr: emr.list_clusters(ClusterStates=["STARTING"])["Clusters"])

    async def close(self) -> None:
        await self._aws.close()
