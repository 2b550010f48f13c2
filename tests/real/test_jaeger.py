"""A real Jaeger, from conda-forge, that is sent an hour of traces."""

import json
import time
from collections import Counter
from datetime import UTC, datetime
from urllib.request import Request

import pytest

from agents.models import SignalQuery, Span, Window
from tests.fakes.sources._signals import source_of
from tests.real.conda_server import fetch, installed, running, wait_until
from tests.support.loopback import free_port

START = int(time.time()) - 7200
SECONDS = range(1, 3600, 10)
LISTENERS = (
    "query.http-server.host-port", "query.grpc-server.host-port", "admin.http.host-port", "http-server.host-port",
    "collector.zipkin.host-port", "collector.grpc-server.host-port", "collector.http-server.host-port",
    "processor.jaeger-binary.server-host-port", "processor.jaeger-compact.server-host-port",
    "processor.zipkin-compact.server-host-port",
)  # fmt: skip


def zipkin_spans(second):
    def span(number, service, microseconds, **more):
        ids = {"traceId": f"{second:016x}", "id": f"{number:016x}", "name": "pay"}
        times = {"timestamp": (START + second) * 10**6 + 1000 * number, "duration": microseconds}
        return ids | times | {"localEndpoint": {"serviceName": service}} | more

    return [span(1, "front", 9000), span(2, "orders & co", 2500, parentId=f"{1:016x}", tags={"error": "true"})]


@pytest.fixture(scope="module")
def jaeger(tmp_path_factory):
    addresses = {flag: f"127.0.0.1:{free_port()}" for flag in LISTENERS}
    addresses["reporter.grpc.host-port"] = addresses["collector.grpc-server.host-port"]
    command = [installed("jaeger", "jaeger-all-in-one"), *(f"--{flag}={at}" for flag, at in addresses.items())]
    url = f"http://{addresses['query.http-server.host-port']}"

    def holds_all():
        with fetch(f"{url}/api/traces?service=front&start={START * 10**6}&limit=1000", timeout=30) as reply:
            return sum(len(trace["spans"]) for trace in json.load(reply)["data"] or ()) == 2 * len(SECONDS)

    # Without the variable it would trace itself, to the default agent's port.
    with running(command, tmp_path_factory.mktemp("jaeger"), f"{url}/api/v3/services", {"JAEGER_DISABLED": "true"}):
        body = json.dumps([span for second in SECONDS for span in zipkin_spans(second)]).encode()
        collector = f"http://{addresses['collector.zipkin.host-port']}/api/v2/spans"
        wait_until(lambda: fetch(Request(collector, body, {"Content-Type": "application/json"}), timeout=30)).close()
        wait_until(holds_all)
        yield url


async def read(url, seconds, *entities):
    start, end = (datetime.fromtimestamp(START + offset, UTC) for offset in (0, seconds))
    async with source_of("jaeger", url, most_traces=48) as source:
        await source.check()
        return await source.spans(SignalQuery(entities=entities, window=Window(start=start, end=end)))


async def test_a_trace_comes_back_whole_with_its_parents_and_errors(jaeger):
    trace, one, two = f"{1:032x}", f"{1:016x}", f"{2:016x}"
    assert sorted(await read(jaeger, 5, "Orders & Co", "cdp-worker-03")) == [
        Span(trace, one, "", "front", "pay", pytest.approx(START + 1.001, abs=1e-6), 9.0),
        Span(trace, two, one, "orders & co", "pay", pytest.approx(START + 1.002, abs=1e-6), 2.5, is_error=True),
    ]


async def test_a_bounded_sample_covers_the_window(jaeger):
    spans = await read(jaeger, 3600, "front")
    assert Counter((span.start - START) // 150 for span in spans) == dict.fromkeys(range(24), 4)


async def test_a_name_that_is_no_service_finds_nothing(jaeger):
    assert not await read(jaeger, 3600, "cdp-worker-03")
