import re
import time
from datetime import UTC, datetime, timedelta

import pytest
from pydantic import ValidationError

from agents.models import Series, SignalQuery, Window
from agents.ports import UpstreamError
from connectors.telemetry.prometheus import PrometheusSettings
from connectors.telemetry.prometheus.names import Entity
from tests.fakes.sources import OPENED, WINDOW
from tests.fakes.sources._signals import Prometheus, matrix

REFUSAL = (400, {"status": "error", "errorType": "bad_data", "error": "1:4: parse error: unexpected <op:*>"})


def result(*values, **labels):
    return {"metric": labels, "values": [[at, str(value)] for at, value in enumerate(values) if value is not None]}


async def read(server, *entities, window=WINDOW, **settings):
    async with server.source(**settings) as source:
        return await source.series(SignalQuery(entities=entities, window=window))


def reasons(caplog):
    return [record.fields["reason"] for record in caplog.records if record.msg == "signals_incomplete"]


async def test_each_entity_takes_the_first_template_that_knows_it_and_its_busiest_replica():
    server = Prometheus(
        {
            "node_cpu": [result(1, 2, instance="CDP-01.corp.example:9100")],
            "container_cpu": [
                result(5, 1, pod="orders-5d8f7c9b6-x2k4q"),
                result(2, 9, 3, pod="orders-5d8f7c9b6-zzzzz"),
            ],
            "process_cpu": [result(7, instance="cdp-01:9100")],
        }
    )
    assert await read(server, "cdp-01", "orders") == [
        Series("orders", "cpu", (0, 1, 2), (5, 9, 3)),
        Series("cdp-01", "cpu", (0, 1), (1, 2)),
    ]
    _, containers = [form["query"] for form in server.requests if "cpu" in form["query"]]
    assert "cdp-01" not in containers


@pytest.mark.parametrize(
    ("name", "label", "its", "others"),
    [
        ("db", "instance", ["db", "DB:9100", "db.corp.example:9100"], ["db-2", "db2:9100", "mydb", ""]),
        ("db.corp.example", "instance", ["db:9100", "db.corp.example"], ["db.test.example", "dbxcorp.example"]),
        ("10.0.0.1", "instance", ["10.0.0.1:9100"], ["10.0.0.12:9100", "10:9100"]),
        ("10", "instance", ["10:9100"], ["10.0.0.1:9100"]),
        ("fd00::1", "instance", ["[fd00::1]:9100"], ["[fd00::12]:9100"]),
        ("api", "pod", ["api-0", "api-x2k4q", "api-5d8f7c9b6-x2k4q"], ["api-cache", "api-gateway-5d8f7c9b6-x2k4q"]),
        (".*", "job", [".*"], ["anything", ""]),
        ("café (eu)", "job", ["Café (EU)"], ["café eu"]),
    ],
)
def test_a_name_matches_its_own_labels_only(name, label, its, others):
    assert [value for value in (*its, *others) if Entity(name).is_named_by(label, value)] == its


@pytest.mark.parametrize("name", ['a"} or up{b="', "a\\", "a|.*", "$range", "a`'#", "a\n# b", "\ud800", "x" * 300, ""])
async def test_a_name_cannot_change_the_query(name):
    plain, odd = Prometheus(), Prometheus()
    await read(plain, "db")
    async with odd.source() as source:
        await source.series(SignalQuery.model_construct(entities=("db", name), window=WINDOW))

    def outside_the_patterns(server):
        return sorted(
            re.sub(r'"\(\?i:[^"\'`$#*\n]*(?:\]\*[^"\'`$#*\n]*)*"', "", form["query"]) for form in server.requests
        )

    assert outside_the_patterns(odd) == outside_the_patterns(plain)
    assert "?i" not in "".join(outside_the_patterns(plain))


async def test_values_that_are_no_numbers_become_gaps():
    results = [result(1, "NaN", None, "+Inf", 4, instance="a"), result("NaN", instance="b"), {"metric": {"job": "c"}}]
    assert await read(Prometheus({"node_cpu": results}), "a", "b", "c") == [Series("a", "cpu", (0, 4), (1, 4))]


async def test_a_template_for_everything_is_bounded_and_keeps_those_asked_for(caplog):
    results = [*(result(peak, instance=f"h{peak}.corp.example:9100") for peak in range(30)), result(99), result(98)]
    body = matrix(results) | {"warnings": ["a store is down"]}
    series = await read(Prometheus({"load1": (200, body)}), "h3", queries={"load": "node_load1"}, most_series=3)
    assert [(each.entity, each.metric) for each in series] == [("h3", "load"), ("h29", "load"), ("h28", "load")]
    warned, nameless, cut = reasons(caplog)
    assert ("a store is down" in warned, "entity_labels" in nameless, "30 series" in cut) == (True, True, True)


async def test_a_reply_too_large_to_read_names_its_query(monkeypatch):
    monkeypatch.setattr("connectors.telemetry.prometheus.source.LARGEST_REPLY_BYTES", 200)
    with pytest.raises(UpstreamError, match="`cpu` gives too many series"):
        await read(Prometheus({"node_cpu": [result(*range(100), instance="a")]}), "a")


async def test_a_refused_query_costs_only_its_metric_and_the_check_names_it(caplog):
    server = Prometheus({"node_cpu": REFUSAL, "node_memory": [result(1, instance="a")]})
    async with server.source() as source:
        assert [each.metric for each in await source.series(SignalQuery(entities=("a",), window=WINDOW))] == ["memory"]
        with pytest.raises(UpstreamError, match="refused the query for `cpu`: 1:4: parse error") as raised:
            await source.check()
    assert reasons(caplog) == [str(raised.value)]


@pytest.mark.parametrize(
    ("minutes", "settings", "step", "rate"),
    [
        (60, {}, "15", 120),
        (1440, {}, "120", 120),
        (2, {"step_seconds": 1}, "1", 8),
        (60, {"rate_seconds": 30}, "15", 30),
    ],
)
async def test_the_step_follows_the_window_and_the_rate_does_not(minutes, settings, step, rate):
    server = Prometheus()
    await read(server, "a", window=Window(start=OPENED - timedelta(minutes=minutes), end=OPENED), **settings)
    assert {form["step"] for form in server.requests} == {step}
    assert all(f"[{rate}s]" in form["query"] for form in server.requests if "cpu" in form["query"])


async def test_neither_the_future_nor_nobody_is_asked_about():
    server, soon = Prometheus(), datetime.now(UTC) + timedelta(hours=1)
    async with server.source() as source:
        await source.series(SignalQuery(entities=("a",), window=Window(start=soon)))
        await source.series(SignalQuery(entities=(), window=WINDOW))
        assert server.requests == []
        await source.series(SignalQuery(entities=("a",), window=Window(end=soon)))
    assert int(server.requests[0]["start"]) + 3600 == int(server.requests[0]["end"]) <= time.time()


async def test_a_default_can_be_replaced_or_turned_off():
    server = Prometheus()
    await read(server, "a", queries={"cpu": 'busy{host=~"$hosts"}', "memory": [], "disk": []}, tenant="ops")
    assert [form["query"].partition("{")[0] for form in server.requests] == ["busy"]
    assert server.headers["X-Scope-OrgID"] == "ops"


@pytest.mark.parametrize("template", ["up{job=$hosts}", 'up{job="$hosts"}', 'up{job=~"x$pods"}', "$hosts", " "])
def test_a_name_may_stand_only_as_a_whole_pattern(template):
    with pytest.raises(ValidationError, match=r"whole of a pattern|empty"):
        PrometheusSettings(type="prometheus", url="http://localhost", queries={"up": template})


async def test_the_check_counts_each_metrics_series_and_fails_with_none_at_all():
    server = Prometheus({'count(node_memory_MemTotal_bytes{instance=~"(?i:.+)"}': [result(7)]})
    async with server.source() as source:
        assert await source.check() == "Series now: 0 of cpu, 7 of memory, 0 of disk."
        server.answers.clear()
        with pytest.raises(UpstreamError, match="finds any series"):
            await source.check()
