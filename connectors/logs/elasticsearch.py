"""Elasticsearch and OpenSearch, through the search API that they share. The default fields are those of ECS."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Annotated, Any, Literal
from urllib.parse import quote

from pydantic import BeforeValidator, Field, SecretStr

from agents.ports import UpstreamError
from agents.signatures.alarm import level_of
from connectors.common.http import Reply, reading_reply
from connectors.common.network import Network
from connectors.common.settings import one_or_more
from connectors.logs.aggregator import ERROR_WORDS, Aggregator, AggregatorSettings, fragments_of
from connectors.logs.records import Record
from connectors.logs.runs import to_milliseconds
from connectors.logs.search import LARGEST_PAGE_BYTES, Page, Search

_SERVICE = "Elasticsearch"
_SERVER_SHARE_OF_TIMEOUT = 0.7
"""The server then gives what it has found so far, before ARIA stops waiting."""
_ERROR_PREFIX = "java."
"""An index holds `java.io.IOException` as one word, and searching by a word's end is slow."""
_ERROR_LEVELS = ("error", "err", "fatal", "severe", "critical")

Query = dict[str, Any]
IndexName = Annotated[str, Field(pattern=r"^\.?[^\s/.][^\s/]*$")]
FieldName = Annotated[str, Field(min_length=1)]


class ElasticsearchSettings(AggregatorSettings):
    type: Literal["elasticsearch"]
    api_key: SecretStr | None = None
    index: Annotated[tuple[IndexName, ...], BeforeValidator(one_or_more)] = Field(
        default=("logs-*", "filebeat-*", "logstash-*"), min_length=1
    )
    time_field: FieldName = "@timestamp"
    host_field: FieldName = "host.name"
    message_field: FieldName = "message"
    path_field: FieldName = "log.file.path"
    level_field: FieldName = "log.level"
    trace_field: FieldName = "error.stack_trace"


class ElasticsearchSource(Aggregator):
    name = "elasticsearch"
    settings_model = ElasticsearchSettings

    def __init__(self, settings: ElasticsearchSettings, network: Network) -> None:
        key = settings.api_key.get_secret_value().strip() if settings.api_key else ""
        super().__init__(_SERVICE, settings, network, key and f"ApiKey {key}")
        self._settings = settings
        self._indexes = ",".join(settings.index)

    async def check(self) -> str:
        """A search on a field that does not exist finds nothing and gives no error."""
        settings = self._settings
        fields = (settings.time_field, settings.host_field, settings.message_field)
        has_fields = {"bool": {"filter": [{"exists": {"field": field}} for field in fields]}}
        newest = [{settings.time_field: {"order": "desc", "numeric_type": "date", "unmapped_type": "date"}}]
        reply = await self._post({"size": 1, "_source": [settings.message_field], "query": has_fields, "sort": newest})
        with reading_reply(_SERVICE):
            if not (hits := self._hits(reply.json())) or not (record := self._record(hits[0])):
                raise UpstreamError(
                    "rejected", f"No record in {self._indexes} has all of {', '.join(fields)}; check the field names."
                )
            return f"Its newest record is in {hits[0]['_index']}, at {record.time:%Y-%m-%d %H:%M} UTC."

    def _describe(self, hosts: Sequence[str], search: Search) -> str:
        words = "".join(f" {self._settings.message_field}:*{fragment}*" for fragment in fragments_of(search))
        return f"{self._indexes} {self._settings.host_field}:({' OR '.join(hosts)}){words}"

    async def _fetch(self, hosts: Sequence[str], search: Search) -> Page:
        reply = await self._post(self._body(hosts, search))
        if reply.is_cut and search.limit > 1:
            # Half a JSON document is of no use, so ask for fewer.
            page = await self._fetch(hosts, replace(search, limit=max(search.limit // 8, 1)))
            return replace(
                page, gaps=[*page.gaps, f"fetched fewer records to stay under {LARGEST_PAGE_BYTES >> 20} MB"]
            )
        with reading_reply(_SERVICE):
            answer = reply.json()
            hits, gaps = self._hits(answer), _gaps(answer)
            wanted = hits[: search.limit]
            records = [record for hit in wanted if (record := self._record(hit))]
        if len(records) < len(wanted):
            gaps.append(f"some records have no `{self._settings.message_field}` field")
        return Page(records, len(hits) > len(wanted), gaps)

    async def _post(self, body: Query) -> Reply:
        milliseconds = round(self._timeout_seconds * _SERVER_SHARE_OF_TIMEOUT * 1000)
        return await self._http.request(
            "POST",
            f"/{quote(self._indexes, safe=',*:')}/_search",
            json={**body, "timeout": f"{milliseconds}ms", "track_total_hits": False},
            most_bytes=LARGEST_PAGE_BYTES,
        )

    def _hits(self, answer: Any) -> list[Any]:
        if not answer["_shards"]["total"]:
            raise UpstreamError("rejected", f"No index that ARIA may read matches {self._indexes}; check `index`.")
        return list(answer["hits"]["hits"])

    def _body(self, hosts: Sequence[str], search: Search) -> Query:
        settings = self._settings
        times = {"gte": to_milliseconds(search.start), "lt": to_milliseconds(search.end) + 1}
        filters = [
            {"range": {settings.time_field: {**times, "format": "epoch_millis"}}},
            _is_host(settings.host_field, hosts),
            *map(self._holds, fragments_of(search)),
            *([self._is_error_like()] if search.only_errors else []),
        ]
        order = "asc" if search.keeps_oldest else "desc"
        return {
            "size": search.limit + 1,
            "query": {"bool": {"filter": filters}},
            "sort": [
                # `numeric_type` gives milliseconds even where the field holds nanoseconds.
                {settings.time_field: {"order": order, "numeric_type": "date", "unmapped_type": "date"}},
                # The lines of a stack trace share one time. Filebeat's offset keeps them in order.
                {"log.offset": {"order": order, "unmapped_type": "long"}},
            ],
            "_source": [settings.message_field, settings.path_field, settings.level_field, settings.trace_field],
        }

    def _holds(self, fragment: str) -> Query:
        """A phrase search for OutOfMemoryError would miss java.lang.OutOfMemoryError, which is indexed as one word."""
        fields = (self._settings.message_field, self._settings.trace_field)
        return _any(*(_ignoring_case("wildcard", field, f"*{fragment}*") for field in fields))

    def _is_error_like(self) -> Query:
        settings = self._settings
        return _any(
            {"match": {settings.message_field: " ".join(ERROR_WORDS)}},
            _ignoring_case("prefix", settings.message_field, _ERROR_PREFIX),
            *(_ignoring_case("term", settings.level_field, level) for level in _ERROR_LEVELS),
        )

    def _record(self, hit: Any) -> Record | None:
        settings, document = self._settings, hit["_source"]
        message, trace = _text_at(document, settings.message_field), _text_at(document, settings.trace_field)
        if message is None and trace is None:
            return None
        text = "\n".join(filter(None, [message, trace]))
        if (level := _text_at(document, settings.level_field)) and not level_of(text) and not text[:1].isspace():
            text = f"{level.upper()} {text}"
        path = _text_at(document, settings.path_field) or str(hit["_index"])
        return Record(datetime.fromtimestamp(hit["sort"][0] / 1000, UTC), path, text)


def _is_host(field: str, hosts: Sequence[str]) -> Query:
    """With no index template the field is text, in which `edge` would find `edge-01`. Its keyword twin is exact."""

    def named_in(name: str) -> Query:
        return _any(*(_ignoring_case("prefix" if "*" in host else "term", name, host.rstrip("*")) for host in hosts))

    twin = f"{field}.keyword"
    return _any(named_in(twin), {"bool": {"filter": [named_in(field)], "must_not": [{"exists": {"field": twin}}]}})


def _any(*queries: Query) -> Query:
    return {"bool": {"should": list(queries), "minimum_should_match": 1}}


def _ignoring_case(kind: str, field: str, value: str) -> Query:
    return {kind: {field: {"value": value, "case_insensitive": True}}}


def _text_at(document: Mapping[str, Any], field: str) -> str | None:
    """`log.file.path` may be three nested objects, one key with dots, or a mixture."""
    if (value := document.get(field)) is not None:
        return "\n".join(map(str, value)) if isinstance(value, list) else str(value)
    inner = (
        _text_at(value, field.removeprefix(f"{key}."))
        for key, value in document.items()
        if field.startswith(f"{key}.") and isinstance(value, dict)
    )
    return next((text for text in inner if text is not None), None)


def _gaps(answer: Any) -> list[str]:
    """A partial answer still comes with HTTP 200."""
    gaps = ["the search ran out of time on the server"] if answer["timed_out"] else []
    if failed := answer["_shards"]["failed"]:
        gaps.append(f"{failed:d} of {answer['_shards']['total']:d} shards failed")
    if lacking := sum(answer.get("_clusters", {}).get(state, 0) for state in ("skipped", "partial", "failed")):
        gaps.append(f"{lacking:d} of the remote clusters did not answer in full")
    return gaps
