"""Sends each resource to its filter in Cloud Logging, or to the sink that holds its logs."""

from collections import Counter
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import partial

from agents.models import LogQuery
from agents.ports import LogListing, LogSource
from connectors.common.clouds.gcp import GcpSignIn
from connectors.common.network import Network
from connectors.logs.gcp.bigquery_sink import BigQuerySink
from connectors.logs.gcp.cloud_logging import CloudLogging, filter_for
from connectors.logs.gcp.settings import FILTERS, GcpSourceSettings
from connectors.logs.gcp.storage_sink import StorageSink
from connectors.logs.resources import Resources, check_template
from connectors.logs.search import Search
from connectors.logs.selection import telling_records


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
        self._services_in_use = set(settings.resources.values())
        sign_in = GcpSignIn(settings, network)
        self._logging = CloudLogging(settings, network, sign_in)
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

    @asynccontextmanager
    async def open(self, query: LogQuery) -> AsyncIterator[LogListing]:
        name, service = self._resources.named(query.target.name)
        if sink := self._sinks.get(service):
            yield await telling_records(query, Search.of(query), partial(sink.fetch, name), sink.describe(name))
        else:
            template = self._filters[service]
            asked = filter_for(template, name, Search.of(query))
            yield await telling_records(query, Search.of(query), partial(self._logging.fetch, template, name), asked)

    async def check(self) -> None:
        for store in dict.fromkeys(self._sinks.get(service, self._logging) for service in self._services_in_use):
            await store.check(Search.trial())

    async def close(self) -> None:
        await self._logging.close()
        for sink in self._sinks.values():
            await sink.close()
