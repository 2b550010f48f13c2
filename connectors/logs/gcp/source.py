"""Sends each resource to its filter in Cloud Logging, or to the sink that holds its logs."""

from collections import Counter
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial

from agents.models import Incident, LogQuery, Reference, Window
from agents.ports import LogListing, LogSource, UpstreamError
from connectors.common.clouds.gcp import GcpSignIn
from connectors.common.network import Network
from connectors.logs.gcp.bigquery_sink import BigQuerySink
from connectors.logs.gcp.cloud_logging import CloudLogging, filter_for
from connectors.logs.gcp.dataproc import Dataproc
from connectors.logs.gcp.dataproc_api import DataprocApi
from connectors.logs.gcp.settings import FILTERS, GcpSourceSettings
from connectors.logs.gcp.storage_sink import StorageSink
from connectors.logs.resources import Resources, as_work, check_template
from connectors.logs.search import Search
from connectors.logs.selection import telling_records

_RESOURCE = "gcp_resource"


class GcpSource(LogSource):
    name = "gcp"
    settings_model = GcpSourceSettings

    def __init__(self, settings: GcpSourceSettings, network: Network) -> None:
        for service, template in settings.filters.items():
            check_template(f"filters.{service}", template)
        self._filters = FILTERS | settings.filters
        services = Counter([*self._filters, *settings.bigquery_sinks, *settings.gcs_sinks])
        if repeated := [service for service, count in services.items() if count > 1]:
            raise ValueError(f"the sink {repeated[0]} has the name of a filter or of another sink")
        self._resources = Resources(settings.resources, services)
        sign_in = GcpSignIn(settings, network)
        self._logging = CloudLogging(settings, network, sign_in)
        api = DataprocApi(settings, network, sign_in)
        self._dataproc = Dataproc(api, self._logging, self._resources, settings.dataproc.regions)
        self._has_dataproc = "dataproc" in self._resources.services
        self._sinks: dict[str, BigQuerySink | StorageSink] = {
            **{
                name: BigQuerySink(sink, settings.project, network, sign_in)
                for name, sink in settings.bigquery_sinks.items()
            },
            **{name: StorageSink(sink, network, sign_in) for name, sink in settings.gcs_sinks.items()},
        }

    async def known_hosts(self) -> Sequence[str]:
        return self._resources.names

    def serves(self, host: str) -> bool:
        return self._resources.covers(host)

    def follows(self, reference: Reference) -> bool:
        if reference.kind == _RESOURCE:
            return bool(self._resources.service_of(reference.value))
        return self._has_dataproc and self._dataproc.follows(reference)

    async def find(self, incident: Incident, window: Window) -> Sequence[Reference]:
        fits = self._resources.named_by(incident, self._resources.words_of(incident))
        resources = as_work(fits, _RESOURCE)
        clusters = [fit for fit in fits if self._resources.service_of(fit[0]) == "dataproc"]
        jobs = await self._dataproc.find(incident, window, clusters) if self._has_dataproc else []
        return [*jobs, *resources]

    @asynccontextmanager
    async def open(self, query: LogQuery) -> AsyncIterator[LogListing]:
        reference = query.target.reference
        if not (self.follows(reference) if reference else self.serves(query.target.name)):
            raise UpstreamError("rejected", "That name is not among this source's resources.")
        if reference and reference.kind != _RESOURCE:
            yield await self._dataproc.read(reference, query.target.name)
            return
        name, service = self._resources.named(query.target.name)
        if sink := self._sinks.get(service):
            yield await telling_records(query, Search.of(query), partial(sink.fetch, name), sink.describe(name))
        else:
            template = self._filters[service]
            asked = filter_for(template, name, Search.of(query))
            listing = await telling_records(
                query, Search.of(query), partial(self._logging.fetch, template, name), asked
            )
            gaps = [listing.left_out, self._dataproc.gap if service == "dataproc" else ""]
            yield replace(listing, left_out="; ".join(filter(None, gaps)))

    async def check(self) -> str:
        stores = dict.fromkeys(self._sinks.get(service, self._logging) for service in self._resources.services)
        said = [await store.check(Search.trial()) for store in stores]
        return f"{'; '.join([*said, await self._dataproc.check()] if self._has_dataproc else said)}."

    async def close(self) -> None:
        await self._logging.close()
        await self._dataproc.close()
        for sink in self._sinks.values():
            await sink.close()
