"""Metrics as Prometheus reads them, and traces as a collector receives them."""

import sys

import aiohttp
import pytest
from aiohttp import web
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from prometheus_client.parser import text_string_to_metric_families

from agents.common.events import listening, log_event
from blocks.slack.card import APPROVE
from bot.common.errors import SetupError
from bot.observability.telemetry import tracing, watching
from bot.sandbox.serving import serve
from bot.sandbox.slack import ON_CALL
from bot.web.metrics import MOST_NAMES, Metrics
from tests.support.conclusions import concluding

TOKEN = "dummy-api-token"


@pytest.fixture
async def collector():
    bodies, app = [], web.Application()

    async def receive(request):
        bodies.append(await request.read())
        return web.Response(content_type="application/x-protobuf")

    app.router.add_post("/v1/traces", receive)
    async with serve(app) as url:
        yield url, bodies


def spans_in(bodies):
    resources = [each for body in bodies for each in ExportTraceServiceRequest.FromString(body).resource_spans]
    return [span for each in resources for scope in each.scope_spans for span in scope.spans]


async def scrape(world, token=TOKEN):
    url = f"http://127.0.0.1:{world.port}/metrics"
    async with aiohttp.request("GET", url, headers={"Authorization": f"Bearer {token}"}) as response:
        return response.status, await response.text()


async def test_a_run_gives_one_trace_and_its_metrics_even_when_the_log_is_quiet(collector, world):
    url, bodies = collector
    world.use_model()
    world.claude.script(concluding("OutOfMemoryError"))
    world.environment |= {"ARIA_API_TOKEN": TOKEN, "ARIA_LOG_LEVEL": "error", "OTEL_EXPORTER_OTLP_ENDPOINT": url}
    await world.start()
    number, card = await world.triaged()
    await world.slack.click(ON_CALL, card, APPROVE)
    await world.until(lambda: world.servicenow.work_notes(number))

    assert (await scrape(world, "wrong"))[0] == 401
    _, text = await scrape(world)
    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]

    def total(name, **labels):
        return sum(each.value for each in samples if each.name == name and labels.items() <= each.labels.items())

    assert total("aria_runs_total", status="success", error_class="oom") == 1
    assert total("aria_agent_steps_total", agent="investigator", status="done") == 1
    assert total("aria_source_reads_total", source="files", status="read") >= 1
    assert total("aria_model_calls_total", status="done") >= 1
    assert total("aria_model_tokens_total", direction="in") > 0
    assert total("aria_model_cost_usd_total") > 0
    assert total("aria_decisions_total", decision="approved") == 1
    assert "\naria_outbox_backlog " in text

    world.process.terminate()
    await world.process.wait()
    spans = spans_in(bodies)
    names = {span.span_id: span.name for span in spans}
    parents = {span.name: names.get(span.parent_span_id) for span in spans}
    [model] = [name for name in parents if name.startswith("model claude")]
    assert len({span.trace_id for span in spans}) == 1
    assert [name for name, parent in parents.items() if parent is None] == ["run"]
    assert {parents[f"agent {name}"] for name in ("reader", "extractor", "classifier", "investigator")} == {"run"}
    assert (parents["source files"], parents[model]) == ("agent extractor", "agent investigator")
    for private in ("OutOfMemoryError", "orders_daily", "cdp-worker"):
        assert private.encode() not in b"".join(bodies) + text.encode()


def test_a_provider_cannot_make_labels_without_end():
    metrics = Metrics()
    with watching(metrics.count):
        for each in range(MOST_NAMES + 7):
            log_event("llm_call_completed", model=f"m{each}", tokens_in=1, tokens_out=1, cost_usd=None, duration_ms=5)
    assert metrics.registry.get_sample_value("aria_model_calls_total", {"model": "other", "status": "done"}) == 7


def test_failures_are_counted_apart():
    metrics = Metrics()
    with watching(metrics.count):
        log_event("agent_failed", agent_name="reader", duration_ms=5, error_class="TimeoutError")
        log_event("llm_call_failed", purpose="investigate", duration_ms=5)
    value = metrics.registry.get_sample_value
    assert value("aria_agent_steps_total", {"agent": "reader", "status": "failed"}) == 1
    assert value("aria_model_calls_total", {"model": "unknown", "status": "failed"}) == 1


def test_a_broken_listener_is_logged_and_stops_nothing(caplog):
    with listening(lambda name, fields: fields["missing"]):
        log_event("agent_started")
    assert "listener_failed" in caplog.text


def test_tracing_without_its_extra_gives_the_install_command(monkeypatch):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", "http://127.0.0.1:1")
    monkeypatch.setitem(sys.modules, "bot.observability.traces", None)
    with pytest.raises(SetupError, match=r'pip install "\.\[tracing\]"'), tracing():
        pass
