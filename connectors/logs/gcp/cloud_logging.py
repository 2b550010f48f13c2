"""Reads Cloud Logging over gRPC.

The SDK's friendlier `Client` is avoided: it has no timeout, and asks the metadata server about every entry.
"""

import asyncio
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

from agents.ports import Failure, UpstreamError
from connectors.common.clouds.gcp import GcpSignIn
from connectors.common.clouds.sdk import ca_bundle
from connectors.common.http import LARGEST_REPLY, reading_reply
from connectors.common.network import Network
from connectors.common.reasons import bracketed, reason_in
from connectors.logs.gcp.entries import record_of
from connectors.logs.gcp.settings import GcpSourceSettings
from connectors.logs.records import Record
from connectors.logs.search import Page, Search, quoted, read_pages

Item = TypeVar("Item")

_SERVICE = "Cloud Logging"
_SDK = "google.cloud.logging_v2.services.logging_service_v2"
_LARGEST_PAGE = 1_000
_MOST_LABEL_VALUES = 4
_FAILURES: dict[str, tuple[Failure, str]] = {
    "UNAUTHENTICATED": ("refused", "refused ARIA's credentials"),
    "PERMISSION_DENIED": ("forbidden", "does not let ARIA's account read this project"),
    "RESOURCE_EXHAUSTED": ("rate_limited", "is limiting ARIA's rate"),
    "DEADLINE_EXCEEDED": ("timeout", "did not answer in time"),
    "UNAVAILABLE": ("unreachable", "could not be reached, or its certificate is not trusted"),
    "INTERNAL": ("unreachable", "failed"),
    "UNKNOWN": ("garbled", "sent a reply that is not its API's; check `url` and any proxy"),
    "UNIMPLEMENTED": ("garbled", "sent a reply that is not its API's; check `url` and any proxy"),
}


def filter_for(template: str, name: str, search: Search) -> str:
    clauses = [
        # The line ends before the bracket does, in case the template ends in a comment.
        f"({template.replace('{name}', quoted(name))}\n)",
        f'timestamp>="{search.start.isoformat()}"',
        f'timestamp<="{search.end.isoformat()}"',
        *map(quoted, search.words),
        *(["severity>=WARNING"] if search.only_errors else []),
    ]
    return " AND ".join(clauses)


class CloudLogging:
    def __init__(self, settings: GcpSourceSettings, network: Network, sign_in: GcpSignIn) -> None:
        self._url = settings.url or "https://logging.googleapis.com"
        self._project = f"projects/{settings.project}"
        self._network = network
        self._sign_in = sign_in
        self._client: Any = None

    async def fetch(self, template: str, name: str, search: Search) -> Page:
        request = {
            "resource_names": [self._project],
            "filter": filter_for(template, name, search),
            "order_by": "timestamp asc" if search.keeps_oldest else "timestamp desc",
            "page_size": min(search.limit, _LARGEST_PAGE),
        }
        return await read_pages(lambda token: self._page(request | {"page_token": token}, _records), search.limit)

    async def check(self, search: Search) -> str:
        entries, _ = await self._page(self._newest("", search), _records)
        return f"Cloud Logging's newest entry is in {entries[0].path}" if entries else "Cloud Logging showed no entry"

    async def label_values(self, resource_type: str, label: str) -> list[str]:
        """Those of the last day. The API cannot group, so each read asks for a value that is not known yet."""
        values: list[str] = []
        for _ in range(_MOST_LABEL_VALUES):
            others = "".join(f"resource.labels.{label}!={quoted(value)} AND " for value in values)
            request = self._newest(f"resource.type={quoted(resource_type)} AND {others}", Search.trial())
            found, _ = await self._page(request, lambda entries: [each.resource.labels.get(label) for each in entries])
            if not any(found) or found[0] in values:
                break
            values.append(found[0])
        return values

    def _newest(self, conditions: str, search: Search) -> dict[str, object]:
        wanted = f'{conditions}timestamp>="{search.start.isoformat()}"'
        return {"resource_names": [self._project], "filter": wanted, "order_by": "timestamp desc", "page_size": 1}

    async def close(self) -> None:
        if self._client:
            await self._client.transport.close()

    async def _page(self, request: dict[str, object], parse: Callable[[Any], list[Item]]) -> tuple[list[Item], str]:
        client = await self._connected()
        from google.api_core.exceptions import GoogleAPICallError

        async def attempt() -> tuple[list[Item], str]:
            metadata = tuple((await self._sign_in.headers()).items())
            seconds = self._network.settings.timeout_seconds
            try:
                # The pager would fetch further pages without limit, so only its first is used.
                page = await client.list_log_entries(request=request, retry=None, timeout=seconds, metadata=metadata)
            except GoogleAPICallError as error:
                raise _failure(error) from None
            with reading_reply(_SERVICE):
                return await asyncio.to_thread(parse, page.entries), page.next_page_token

        return await self._network.call(self._url, attempt)

    async def _connected(self) -> Any:
        if self._client is None:
            sdk, authorities = await asyncio.to_thread(self._load)
            if self._client is None:
                transport = sdk.transports.LoggingServiceV2GrpcAsyncIOTransport(channel=self._channel(authorities))
                self._client = sdk.LoggingServiceV2AsyncClient(transport=transport)
        return self._client

    def _load(self) -> tuple[Any, bytes | None]:
        bundle = ca_bundle(self._network)
        return import_module(_SDK), Path(bundle).read_bytes() if bundle else None

    def _channel(self, authorities: bytes | None) -> Any:
        import grpc

        url = urlsplit(self._url)
        options: dict[str, object] = {"grpc.enable_retries": 0, "grpc.max_receive_message_length": LARGEST_REPLY}
        if url.scheme == "http":
            return grpc.aio.insecure_channel(url.netloc, [*options.items(), ("grpc.enable_http_proxy", 0)])
        if proxy := self._network.settings.proxy:
            options["grpc.http_proxy"] = proxy
        return grpc.aio.secure_channel(url.netloc, grpc.ssl_channel_credentials(authorities), list(options.items()))


def _failure(error: Any) -> UpstreamError:
    code = error.grpc_status_code.name if error.grpc_status_code else "UNKNOWN"
    failure, words = _FAILURES.get(code, ("rejected", f"answered {code}"))
    # gRPC's own account of a lost connection names addresses, and may name the proxy's.
    why = bracketed(reason_in(str(error.message))) if failure not in ("unreachable", "timeout") else ""
    return UpstreamError(failure, f"{_SERVICE} {words}{why}.")


def _records(entries: Any) -> list[Record]:
    return [record_of(_as_json(type(entry).pb(entry))) for entry in entries]


def _as_json(entry: Any) -> Any:
    """Protobuf refuses a whole entry over one packed message of a type it has not loaded, so those are dropped."""
    to_dict = import_module("google.protobuf.json_format").MessageToDict
    if not entry.HasField("proto_payload"):
        return to_dict(entry)
    audit = import_module("google.cloud.audit.audit_log_pb2").AuditLog()
    payload = {"@type": entry.proto_payload.type_url}
    if entry.proto_payload.Unpack(audit):
        audit.ClearField("service_data")
        audit.status.ClearField("details")
        payload = to_dict(audit)
    entry.ClearField("proto_payload")
    return to_dict(entry) | {"protoPayload": payload}
