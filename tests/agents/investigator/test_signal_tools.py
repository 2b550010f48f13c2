"""What the model is shown of metrics and traces, through the real SDK."""

import pytest

from agents.investigator.investigator import Investigator
from agents.investigator.signal_tools import SIGNAL_TOOLS
from agents.models import Memory, Remedy
from agents.prompts import describe_memory
from bot.sandbox.serving import serve
from tests.fakes import anthropic_server as claude
from tests.support.conclusions import concluding, reviewing
from tests.support.providers import models_from, settings_for
from tests.support.signals import Shop, diagnose, series

BUSY = series([10] * 24 + [97, 99, 98], "stock")


@pytest.fixture
async def investigate():
    server = claude.AnthropicServer()

    async def run(shop, metrics, *replies):
        server.script(*replies)
        async with models_from(settings_for("anthropic", url, server.api_key)) as models:
            investigator = Investigator(models.investigator, models.reviewer, SIGNAL_TOOLS)
            report = await diagnose(shop, metrics, investigator=investigator)
        return report.finding, [claude.prompt_of(request) for request in server.requests]

    async with serve(server.app) as url:
        yield run


async def test_the_model_sees_each_specialist_and_may_rest_on_a_metric_alone(investigate):
    finding, (prompt,) = await investigate(None, [BUSY], concluding("rose from", error_class="cpu", culprit="stock"))
    assert "<specialist name=resource>\nexamined: 1 metric" in prompt
    assert "<specialist name=network>\nIt had no data." in prompt
    assert (finding.answered_by, finding.culprit, finding.band) == ("model", "stock", "high")
    assert finding.chart.title == "cpu on stock"
    assert finding.suspects[0].name == "stock"


async def test_the_model_queries_the_same_data_and_cites_what_it_gets(investigate):
    shop = Shop(delay_to={"stock": 800}, onset=-400)
    shop.spans = [span._replace(operation=f"{span.operation}?password=hunter22") for span in shop.spans]
    asking = claude.tool_calls(
        ("query_metrics", {"entity": "STOCK", "metric": "CP"}),
        ("query_traces", {"service": "stock"}),
        ("query_traces", {"service": "billing"}),
    )
    conclusion = concluding("time between the two spans", error_class="network", culprit="stock")
    finding, prompts = await investigate(shop, [BUSY], lambda _request: asking, conclusion, reviewing())
    assert "03:11:00 99, 03:12:00 98" in prompts[1]
    assert "cart to stock, time between the two spans: 60 calls, median 802 ms" in prompts[1]
    assert "Services with traces: cart, prices, search, stock, web" in prompts[1]
    assert "hunter22" not in "".join(prompts)
    assert (finding.answered_by, finding.citations[0].record.path) == ("model", "traces")


def test_a_memory_is_described_with_its_remedy_and_how_that_went():
    memory = Memory(incident_number="INC1", remedy=Remedy(summary="Clear load_orders", outcome="still_failing"))
    assert describe_memory(memory).endswith("ARIA ran: Clear load_orders; it still failed.")
