import asyncio
import time
from collections import Counter
from datetime import datetime

import pytest
from aiohttp import web

from agents.models import SignalQuery, Span, Window
from agents.ports import UpstreamError
from connectors.common.network import NetworkSettings
from connectors.telemetry.jaeger.spans import traces_of
from tests.fakes.sources import WINDOW
from tests.fakes.sources._signals import Jaeger

START = WINDOW.start.timestamp()


def trace(second, **changes):
    def resource(service, **span):
        start = int(START + second) * 10**9
        times = {"startTimeUnixNano": str(start), "endTimeUnixNano": str(start + 2_500_000)}
        spans = [{"traceId": f"t{second}", "name": "GET /"} | times | span]
        named = {"attributes": [{"key": "service.name", "value": {"stringValue": service}}]}
        return {"resource": named, "scopeSpans": [{"spans": spans}]}

    return [resource("Front", spanId="a"), resource("orders", **{"spanId": "b", "parentSpanId": "a"} | changes)]


def spans_of(resources):
    [spans] = traces_of(resources)
    return spans


BUSY_HOUR = [trace(second) for second in range(1, 3600, 5)]


async def read(server, *entities, **settings):
    async with server.source(**settings) as source:
        return await source.spans(SignalQuery(entities=entities, window=WINDOW))


def test_a_trace_becomes_spans_and_one_stored_twice_counts_once():
    assert spans_of(trace(0) * 2) == [
        Span("t0", "a", "", "Front", "GET /", START, 2.5),
        Span("t0", "b", "a", "orders", "GET /", START, 2.5),
    ]


@pytest.mark.parametrize(
    ("key", "value", "is_error"),
    [
        ("error", {"boolValue": True}, True),
        ("error", {"stringValue": "true"}, True),
        ("error", {"boolValue": False}, False),
        ("http.status_code", {"intValue": "503"}, True),
        ("http.response.status_code", {"stringValue": "500"}, True),
        ("http.status_code", {"intValue": "404"}, False),
        ("retries", {"intValue": "500"}, False),
    ],
)
def test_attributes_mark_errors(key, value, is_error):
    assert spans_of(trace(0, attributes=[{"key": key, "value": value}]))[1].is_error is is_error


@pytest.mark.parametrize(("code", "is_error"), [(2, True), ("STATUS_CODE_ERROR", True), (1, False)])
def test_the_status_marks_errors(code, is_error):
    assert spans_of(trace(0, status={"code": code}))[1].is_error is is_error


@pytest.mark.parametrize(
    ("given", "parent"), [("AAAAAAAAAAE=", "0000000000000001"), ("AAAAAAAAAAA=", ""), ("b", ""), (None, "")]
)
def test_the_parent_is_another_span_and_its_id_is_hex(given, parent):
    assert spans_of(trace(0, parentSpanId=given))[1].parent_id == parent


def test_a_secret_in_an_operations_name_is_redacted():
    assert "hunter2" not in spans_of(trace(0, name="GET /login?password=hunter2hunter2"))[1].operation


@pytest.mark.parametrize("entities", [("front",), ("front", "orders")])
async def test_whole_traces_come_from_all_over_the_window(entities):
    spans = await read(Jaeger(BUSY_HOUR), *entities, most_traces=50)
    sizes = Counter(span.trace_id for span in spans)
    assert set(sizes.values()) == {2}
    assert 30 <= len(sizes) <= 50
    assert {(span.start - START) // 300 for span in spans} == set(range(12))


async def test_only_jaegers_own_services_are_asked_about():
    server = Jaeger(BUSY_HOUR[:1])
    async with server.source() as source:
        assert not await source.spans(SignalQuery(entities=("cdp-worker-03", "front&limit=0"), window=WINDOW))
        assert server.requests == []
        assert await source.spans(SignalQuery(entities=("cdp-worker-03", "front"), window=WINDOW))
    assert {query["query.serviceName"] for query in server.requests} == {"Front"}


async def test_traces_that_may_still_be_arriving_are_left_alone():
    server = Jaeger(BUSY_HOUR[:1])
    async with server.source() as source:
        await source.spans(SignalQuery(entities=("front",), window=Window()))
    assert (
        datetime.fromisoformat(max(query["query.startTimeMax"] for query in server.requests)).timestamp()
        <= time.time() - 15
    )


async def test_the_limit_on_spans_cuts_no_trace(monkeypatch, caplog):
    monkeypatch.setattr("connectors.telemetry.jaeger.source._MOST_SPANS", 9)
    assert len(await read(Jaeger(BUSY_HOUR), "front")) == 8
    assert "Left out 236" in caplog.records[-1].fields["reason"]


async def test_searches_that_fail_or_hang_cost_only_their_slices(caplog):
    server = Jaeger(BUSY_HOUR[::30])

    async def trouble(number):
        if number == 2:
            await asyncio.Event().wait()
        return web.Response(status=500) if number == 3 else None

    server.trouble = trouble
    assert len(await read(server, "front", network=NetworkSettings(attempts=1, timeout_seconds=2))) == 2 * 22
    assert any("2 of 24 searches failed" in getattr(each, "fields", {}).get("reason", "") for each in caplog.records)


@pytest.mark.parametrize(
    ("body", "cause"),
    [({"error": {"message": "storage is down"}}, "storage is down"), ({"data": [{}]}, "not its API's")],
)
async def test_failed_searches_are_not_taken_for_an_empty_window(body, cause):
    server = Jaeger(BUSY_HOUR[:1])

    async def trouble(number):
        return web.json_response(body)

    server.trouble = trouble
    with pytest.raises(UpstreamError, match=cause):
        await read(server, "front")


async def test_the_check_fails_when_no_traces_arrive():
    async with Jaeger().source() as source:
        with pytest.raises(UpstreamError, match="knows no service"):
            await source.check()
