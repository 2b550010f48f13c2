"""Cloud Logging's ListLogEntries over real gRPC, with the SDK's own messages. It applies times and severity."""

import asyncio
import re
from contextlib import asynccontextmanager
from datetime import datetime

import grpc
from google.cloud.logging_v2.types import ListLogEntriesRequest, ListLogEntriesResponse, LogEntry

from connectors.logs.gcp import GcpSource, GcpSourceSettings
from tests.fakes.sources import OPENED, PLANTED, SECRET
from tests.fakes.sources._clouds import closing, query_for

IMPOSSIBLE = ("wrong_shape",)
WARNING = 400


def entry(text=None, time=OPENED, severity="ERROR", **fields):
    payload = {"text_payload": text} if text else {}
    return LogEntry(log_name="projects/acme/logs/yarn-userlogs", timestamp=time, severity=severity, **payload, **fields)


class Logging:
    def __init__(self, entries=(), behaviour="records", failing_from=None):
        """`failing_from` counts requests from 1."""
        self.requests = []
        self._entries, self._behaviour, self._failing_from = entries, behaviour, failing_from

    @asynccontextmanager
    async def source(self, network, key_and_certificate=None, **settings):
        method = grpc.unary_unary_rpc_method_handler(self._list, ListLogEntriesRequest.deserialize)
        service = grpc.method_handlers_generic_handler("google.logging.v2.LoggingServiceV2", {"ListLogEntries": method})
        server = grpc.aio.server(handlers=[service])
        if key_and_certificate:
            port = server.add_secure_port("127.0.0.1:0", grpc.ssl_server_credentials([key_and_certificate]))
            url = f"https://127.0.0.1:{port}"
        else:
            url = f"http://127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
        await server.start()
        usual = {"type": "gcp", "project": "acme", "access_token": SECRET, "resources": {"etl-*": "dataproc"}}
        usual["dataproc"] = {"url": "http://127.0.0.1:1", "storage_url": "http://127.0.0.1:1"}
        try:
            async with closing(GcpSource(GcpSourceSettings(url=url, **usual | settings), network)) as source:
                yield source
        finally:
            await server.stop(None)

    async def _list(self, request, context):
        self.requests.append(request)
        if self._behaviour == "refused" or dict(context.invocation_metadata())["authorization"] != f"Bearer {SECRET}":
            await context.abort(grpc.StatusCode.UNAUTHENTICATED, "Request had invalid authentication credentials.")
        if self._behaviour == "rate_limited" or (self._failing_from and len(self.requests) >= self._failing_from):
            await context.abort(grpc.StatusCode.RESOURCE_EXHAUSTED, "Quota exceeded for 'Read requests'.")
        if self._behaviour == "hang":
            await asyncio.Event().wait()
        if self._behaviour == "garbage":
            return b"<html>Sign in to the proxy</html>"
        if self._behaviour == "endless" or (self._behaviour == "empty_page" and not request.page_token):
            return ListLogEntriesResponse.serialize(ListLogEntriesResponse(next_page_token="0"))
        found, first = self._matching(request), int(request.page_token or 0)
        end = first + request.page_size
        page = ListLogEntriesResponse(entries=found[first:end], next_page_token=str(end) if found[end:] else "")
        return ListLogEntriesResponse.serialize(page)

    def _matching(self, request):
        found = list(self._entries)
        for sign, stamp in re.findall(r'timestamp([<>])="([^"]+)"', request.filter):
            limit = datetime.fromisoformat(stamp)
            found = [each for each in found if (each.timestamp >= limit if sign == ">" else each.timestamp <= limit)]
        if request.filter.endswith("severity>=WARNING"):
            found = [each for each in found if each.severity >= WARNING]
        return sorted(found, key=lambda each: each.timestamp, reverse=request.order_by == "timestamp desc")


@asynccontextmanager
async def stand_in(behaviour, network):
    async with Logging([] if behaviour == "nothing" else [entry(PLANTED)], behaviour).source(network) as source:
        yield source, query_for("etl-cluster")
