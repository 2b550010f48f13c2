"""From metrics and traces to a verdict, through the whole chain."""

import json
import random
from types import SimpleNamespace

import pytest
from rich.console import Console

from agents.common.metric_names import MetricNames
from agents.models import ConfigurationItem, Relation
from agents.ports import UpstreamError
from blocks.common.phrases import failures
from blocks.documents.terminal import terminal_report
from blocks.documents.work_note import work_note
from blocks.envelope.envelope import classification, log_result, pipeline_envelope
from blocks.envelope.parsing import cleaned, evidence_of, finding_of
from blocks.slack.card import card
from bot.settings.config import Config
from bot.wiring.pipeline import InlineWorkers
from bot.wiring.workers import ProcessWorkers
from tests.support.logs import OPENED, at
from tests.support.reports import a_truth
from tests.support.signals import LINES, Shop, diagnose, series

CALM = [10, 12, 9, 11] * 6
BUSY = [*CALM, 97, 99, 98]


def verdict(report):
    return report.finding.error_class, report.finding.culprit


def outputs(report):
    terminal = terminal_report(report, Console()).plain
    return json.dumps(pipeline_envelope(report)), json.dumps(card(a_truth(report))), work_note(report), terminal


@pytest.mark.parametrize(
    ("metric", "values", "error_class", "said"),
    [
        ("cpu", BUSY, "cpu", "from a normal 10% to 99%, from 03:10:00"),
        ("CPUUtilization", [10, None, None, 11, 95, 9, 10, None, 12, 10, 96, None, 99], "cpu", "to 99%"),
        ("cpu_usage_ratio", [value / 100 for value in BUSY], "cpu", "to 99%"),
        ("mem.used_percent", [50] * 20 + [80, 96, 98], "oom", "from a normal 50% to 98%"),
        ("disk", [70 + at for at in range(30)], "disk", "to 99%"),
    ],
)
async def test_a_resource_that_left_its_range_is_the_cause(metric, values, error_class, said):
    report = await diagnose(metrics=[series(values, metric=metric), series(CALM, "edge-02")])
    assert (*verdict(report), report.finding.band) == (error_class, "edge-01", "high")
    assert said in report.finding.citations[0].quote
    assert report.finding.chart.onset == report.finding.citations[0].record.first_seen <= OPENED


@pytest.mark.parametrize(
    ("metric", "values"),
    [
        ("cpu", [95, 97, 96] * 9),
        ("cpu", [0.2] * 24 + [3, 4, 3]),
        ("cpu", [*CALM, 99, 99, *CALM[:12]]),
        ("cpu", [5, 99]),
        ("cpu_idle", BUSY),
        ("requests", BUSY),
    ],
    ids=["always busy", "still idle", "long over", "no history", "more is better", "no resource"],
)
async def test_other_metrics_accuse_nobody(metric, values):
    assert (await diagnose(metrics=[series(values, metric=metric)])).finding.culprit is None


async def test_memory_with_no_known_limit_is_never_sure():
    report = await diagnose(metrics=[series([1e9] * 20 + [9e9] * 3, metric="memory")])
    assert (report.finding.error_class, report.finding.band) == ("oom", "low")
    assert "from a normal 1.0 GB to 9.0 GB" in report.finding.citations[0].quote


def test_a_site_names_its_own_metrics():
    names = MetricNames(**dict(Config(metrics={"cpu": "Busy*", "disk": ["blocks_total"]}).metrics))
    assert [*map(names.resource_of, ("busy_pct", "cpu", "blocks_total", "heap"))] == ["cpu", None, "disk", "memory"]


@pytest.mark.parametrize(
    ("fault", "expected"),
    [
        ({"delay_to": {"stock": 800}}, ("network", "stock")),
        ({"delay_to": {"cart": 800}}, ("network", "cart")),
        ({"delay_from": {"cart": 800}}, ("network", "cart")),
        ({"delay_to": {"search": 800}, "delay_from": {"search": 800}}, ("network", "search")),
        ({"work": {"prices": 800}}, ("unknown", "prices")),
        ({"returns_after": {"prices": 1}}, ("code", "prices")),
        ({"returns_after": {"cart": 2}}, ("code", "cart")),
        ({"returns_after": {"stock": 1}, "end": -30}, ("code", "stock")),
        ({"gone": ("prices",)}, ("service_down", "prices")),
        ({}, ("unknown", None)),
    ],
    ids=str,
)
async def test_traces_name_the_service_and_the_fault(fault, expected):
    assert verdict(await diagnose(Shop(**fault))) == expected


async def test_scattered_hiccups_accuse_nobody():
    shop, dice = Shop(), random.Random(1)
    shop.spans = [span._replace(duration_ms=span.duration_ms + 300 * (dice.random() < 0.03)) for span in shop.spans]
    assert (await diagnose(shop)).finding.culprit is None


@pytest.mark.parametrize(
    "line_form",
    [
        "{time} {text} trace_id=abc span_id={span}",
        '{{"time":"{time}","span_id":"{span}","msg":"{text}"}}',
        'time={time} span={span} msg="{text}"',
    ],
)
async def test_a_departure_is_told_in_the_logs_own_words_and_its_callers_are_downstream(line_form):
    finding = (await diagnose(Shop(returns_after={"prices": 1}, line_form=line_form))).finding
    assert '18 of 18 requests ended after logging "INFO Request received"' in finding.citations[0].quote
    assert {each.name: each.follows for each in finding.suspects} == {"prices": "", "cart": "prices", "web": "prices"}


async def test_two_statements_with_the_same_words_are_told_apart_by_their_place():
    shop = Shop(
        returns_after={"prices": 1}, lines=("rates.py:10", "rates.py:20"), line_form="{time} {text} {span} Done"
    )
    assert 'logged "Done" at rates.py:20' in (await diagnose(shop)).finding.citations[0].quote


async def test_a_log_that_stops_is_not_a_departure():
    shop = Shop()
    shop.logs["prices"] = "".join(shop.logs["prices"].splitlines(keepends=True)[: 40 * len(LINES)])
    assert verdict(await diagnose(shop)) == ("unknown", None)


async def test_a_caller_whose_error_names_a_callee_that_it_did_not_reach_is_not_blamed():
    shop = Shop(returns_after={"search": 1})
    called = {span.parent_id for span in shop.spans}
    for span in [span for span in shop.spans if span.operation == "/search" and span.span_id not in called]:
        shop._log("search", span.span_id, span.start + 0.002, "ERROR Nothing is registered as stock")
    assert verdict(await diagnose(shop)) == ("service_down", "stock")


async def test_cpu_explains_the_delay_that_it_causes():
    report = await diagnose(Shop(delay_to={"stock": 800}, work={"stock": 500}), [series(BUSY, "stock")])
    assert (*verdict(report), report.finding.band) == ("cpu", "stock", "high")
    assert [each.record.path for each in report.finding.citations] == ["cpu", "traces", "traces"]


async def test_two_unrelated_faults_lower_the_confidence():
    finding = (await diagnose(Shop(delay_to={"prices": 2000}), [series(BUSY, "edge-09")])).finding
    assert (finding.band, [each.name for each in finding.suspects]) == ("medium", ["edge-09", "prices"])
    assert finding.rivals[0].error_class == "network"


async def test_the_cmdb_says_which_of_two_hosts_is_downstream():
    app, database = (ConfigurationItem(sys_id=name, name=name) for name in ("edge-01", "pg-01"))

    async def find_items(names):
        return [app] if app.name in names else []

    async def relations(item):
        return [Relation(role="dependency", item=database)]

    metrics = [series(BUSY), series([50] * 20 + [99] * 7, "pg-01", "disk")]
    finding = (
        await diagnose(metrics=metrics, cmdb=SimpleNamespace(find_items=find_items, relations=relations))
    ).finding
    assert (finding.error_class, finding.band) == ("disk", "high")
    assert [(each.name, each.follows) for each in finding.suspects] == [("pg-01", ""), ("edge-01", "pg-01")]


@pytest.mark.parametrize(
    ("line", "metric", "error_class", "has_chart"),
    [
        ("ERROR Writer: No space left on device", "cpu", "disk", False),
        ("ERROR Writer: No space left on device", "disk", "disk", True),
        ("ERROR java.lang.NullPointerException", "memory", "oom", True),
    ],
    ids=["proof beats coincidence", "they agree", "the metric explains the line"],
)
async def test_logs_and_metrics_are_settled_by_strength(line, metric, error_class, has_chart):
    finding = (await diagnose(metrics=[series(BUSY, metric=metric)], logs={"edge-01": at(-1, line)})).finding
    assert (finding.error_class, finding.band, finding.chart is not None) == (error_class, "high", has_chart)


async def test_a_vague_error_in_other_services_does_not_take_the_headline():
    shop = Shop(returns_after={"prices": 1})
    for service in shop.logs.keys() - {"prices"}:
        shop.logs[service] += at(-1, "ERROR java.lang.IllegalStateException: The pool is wound up")
    report = await diagnose(shop)
    assert (*verdict(report), report.finding.label) == ("code", "prices", "Requests leave their normal path")


async def test_a_signature_says_why_requests_left_their_path():
    shop = Shop(returns_after={"prices": 1})
    shop.logs["prices"] += at(-1, "ERROR Writer: No space left on device")
    report = await diagnose(shop)
    assert verdict(report) == ("disk", "prices")
    assert report.finding.citations[-1].record.path == "traces"


async def test_every_output_ranks_the_suspects():
    report = await diagnose(Shop(returns_after={"prices": 1}))
    as_json, *texts = outputs(report)
    assert json.loads(as_json)["data"]["classification"]["suspects"][0]["name"] == "prices"
    assert all("Suspects" in text and "downstream of prices" in text for text in texts)


async def test_findings_survive_the_trip_to_another_aria():
    report = await diagnose(Shop(returns_after={"prices": 1}))
    assert evidence_of(cleaned(log_result(report))).specialists == report.evidence.specialists
    assert finding_of(cleaned(classification(report.finding)), None).suspects == report.finding.suspects


async def test_secrets_in_names_and_statements_reach_no_output():
    shop = Shop(returns_after={"prices": 1}, lines=("INFO Bearer hunterhunterhunterhunterhunterhunterXY", *LINES))
    shop.spans = [span._replace(operation=f"{span.operation}?password=hunter22") for span in shop.spans]
    report = await diagnose(shop, [series(BUSY, "pg://ann:hunter22@db", "cpu{token=hunter22hunter22}")])
    assert {each.kind for finding in report.evidence.specialists for each in finding.anomalies} == {"cpu", "left_path"}
    assert "hunter" not in "".join([*outputs(report), report.model_dump_json()])


async def test_a_source_that_fails_is_on_the_card_and_costs_no_verdict():
    logs = {"edge-01": at(-1, "ERROR Writer: No space left on device")}
    report = await diagnose(logs=logs, error=UpstreamError("unreachable", "It refused the connection."))
    assert report.finding.error_class == "disk"
    assert "No metrics from memory (It refused the connection)" in json.dumps(card(a_truth(report)))


async def test_a_specialist_that_fails_costs_no_verdict():
    class Dying(InlineWorkers):
        async def run(self, function, *arguments):
            if getattr(function, "__name__", "") == "examine_resources":
                raise UpstreamError("timeout", "Too slow.")
            return function(*arguments)

    logs = {"edge-01": at(-1, "ERROR Writer: No space left on device")}
    report = await diagnose(metrics=[series(BUSY)], logs=logs, workers=Dying())
    assert report.finding.error_class == "disk"
    assert failures(report) == ["Specialists failed. Too slow."]


async def test_the_specialists_run_in_worker_processes():
    report = await diagnose(Shop(returns_after={"prices": 1}), [series(CALM)], workers=ProcessWorkers())
    assert verdict(report) == ("code", "prices")
    assert all(each.examined for each in report.evidence.specialists)
