import asyncio
import time
from collections import Counter

import pytest
from aiohttp import web

from agents.models import SignalQuery, Span, Window
from agents.ports import UpstreamError
from connectors.common.network import NetworkSettings
from connectors.telemetry.jaeger.spans import spans_of
from tests.fakes.sources import WINDOW
from tests.fakes.sources._signals import Jaeger

START = WINDOW.start.timestamp()
PROCESSES = {"p1": {"serviceName": "Front"}, "p2": {"serviceName": "orders"}}


def trace(second, **changes):
    def span(span_id, process, references):
        times = {"startTime": int((START + second) * 1e6), "duration": 2500}
        ids = {"traceID": f"t{second}", "spanID": span_id, "processID": process, "references": references}
        return ids | times | {"operationName": "GET /"}

    spans = [span("a", "p1", None), span("b", "p2", [reference("CHILD_OF", "a", f"t{second}")]) | changes]
    return {"traceID": f"t{second}", "spans": spans, "processes": PROCESSES}


def reference(kind, span_id, trace_id="t0"):
    return {"refType": kind, "traceID": trace_id, "spanID": span_id}


BUSY_HOUR = [trace(second) for second in range(1, 3600, 5)]


async def read(server, *entities, **settings):
    async with server.source(**settings) as source:
        return await source.spans(SignalQuery(entities=entities, window=WINDOW))


def test_a_trace_becomes_spans_and_one_stored_twice_counts_once():
    twice = trace(0) | {"spans": trace(0)["spans"] * 2}
    assert spans_of(twice) == [
        Span("t0", "a", "", "Front", "GET /", START, 2.5),
        Span("t0", "b", "a", "orders", "GET /", START, 2.5),
    ]


@pytest.mark.parametrize(
    ("key", "value", "is_error"),
    [
        ("error", True, True),
        ("error", "true", True),
        ("error", False, False),
        ("otel.status_code", "ERROR", True),
        ("otel.status_code", "OK", False),
        ("http.status_code", 503, True),
        ("http.response.status_code", "500", True),
        ("http.status_code", 404, False),
        ("retries", 500, False),
    ],
)
def test_tags_mark_errors(key, value, is_error):
    assert spans_of(trace(0, tags=[{"key": key, "value": value}]))[1].is_error is is_error


@pytest.mark.parametrize(
    ("references", "parent"),
    [
        ([reference("FOLLOWS_FROM", "x"), reference("CHILD_OF", "y")], "y"),
        ([reference("FOLLOWS_FROM", "x")], "x"),
        ([reference("CHILD_OF", "x", "another")], ""),
        ([reference("CHILD_OF", "b")], ""),
    ],
)
def test_the_parent_is_another_span_of_the_same_trace(references, parent):
    assert spans_of(trace(0, references=references))[1].parent_id == parent


def test_a_secret_in_an_operations_name_is_redacted():
    assert "hunter2" not in spans_of(trace(0, operationName="GET /login?password=hunter2hunter2"))[1].operation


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
    assert {query["service"] for query in server.requests} == {"Front"}


async def test_traces_that_may_still_be_arriving_are_left_alone():
    server = Jaeger(BUSY_HOUR[:1])
    async with server.source() as source:
        await source.spans(SignalQuery(entities=("front",), window=Window()))
    assert max(int(query["end"]) for query in server.requests) / 1e6 <= time.time() - 15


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
    [({"data": None, "errors": [{"msg": "storage is down"}]}, "storage is down"), ({"data": [{}]}, "not its API's")],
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
