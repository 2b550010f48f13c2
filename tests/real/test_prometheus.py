"""A real Prometheus, from conda-forge, scraping a real process once a second."""

import json
import subprocess
import sys
import time
from datetime import UTC, datetime
from pathlib import Path
from statistics import median
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest

from agents.advisers.advisers import Advisers
from agents.common.windows import WindowRequest
from agents.models import Incident, SignalQuery, Window
from agents.ports import UpstreamError
from bot.settings.config import Config
from bot.wiring.language_models import Models
from bot.wiring.pipeline import InlineWorkers, build_pipeline
from tests.fakes.sources._signals import source_of
from tests.real.conda_server import fetch, installed, running, wait_until
from tests.support.loopback import free_port

HOST = "billing-01"
FINE = {"step_seconds": 1, "rate_seconds": 4}


def value_of(url, expression):
    with fetch(f"{url}/api/v1/query?{urlencode({'query': expression})}", timeout=30) as reply:
        return max((float(each["value"][1]) for each in json.load(reply)["data"]["result"]), default=0)


def wait_for_scrapes(url, count):
    wait_until(lambda: value_of(url, "min(sum_over_time(up[10m]))") >= count, 180)


@pytest.fixture(scope="module")
def prometheus(tmp_path_factory):
    program, folder = installed("prometheus", "prometheus"), tmp_path_factory.mktemp("prometheus")
    port, url = free_port(), f"http://127.0.0.1:{free_port()}"
    target = {"targets": [f"127.0.0.1:{port}"]}
    jobs = [
        {"job_name": "app", "static_configs": [target | {"labels": {"instance": f"{HOST}.corp.example:{port}"}}]},
        {"job_name": "imitations", "metrics_path": "/imitations", "honor_labels": True, "static_configs": [target]},
    ]
    (folder / "prometheus.yml").write_text(json.dumps({"global": {"scrape_interval": "1s"}, "scrape_configs": jobs}))
    scraped = [sys.executable, Path(__file__).with_name("scraped_process.py"), str(port)]
    with subprocess.Popen(scraped, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            with running([program, f"--web.listen-address={url.removeprefix('http://')}"], folder, f"{url}/-/ready"):
                wait_for_scrapes(url, 10)
                yield SimpleNamespace(url=url, process=process)
        finally:
            process.kill()


async def read(prometheus, *entities, **settings):
    window = Window(start=datetime.fromtimestamp(time.time() - 5, UTC))
    async with source_of("prometheus", prometheus.url, **FINE, **settings) as source:
        await source.check()
        series = await source.series(SignalQuery(entities=entities, window=window))
    return {(each.entity, each.metric): median(each.values) for each in series}


async def test_the_default_templates_read_hosts_pods_and_containers(prometheus):
    expected = {"node-1": (25, 3000, 90), "orders": (50, 700, 20), "cache (eu)": (50, 700, 20)}
    assert await read(prometheus, *expected, "absent") == {
        (entity, metric): pytest.approx(value, rel=0.2 if metric == "cpu" else 1e-6)
        for entity, values in expected.items()
        for metric, value in zip(("cpu", "memory", "disk"), values, strict=True)
    }


async def test_a_process_is_found_by_its_host_or_its_job(prometheus):
    assert set(await read(prometheus, HOST)) == {(HOST, "cpu"), (HOST, "memory")}
    assert set(await read(prometheus, "app")) == {("app", "cpu"), ("app", "memory")}


async def test_names_full_of_syntax_are_only_names(prometheus):
    assert await read(prometheus, ".*", 'x"} or up{job!="', "x|app", "\\", "(", "`'", "é☃", "fd00::1", "$range") == {}


async def test_the_check_names_a_template_that_does_not_parse(prometheus):
    with pytest.raises(UpstreamError, match=r"refused the query for `load`.*parse error"):
        await read(prometheus, queries={"load": "sum(node_load1"})


async def test_aria_says_cpu_of_a_process_that_became_busy(prometheus):
    """Last, since it ends the process's idleness. There are no logs, so the verdict rests on the scrapes alone."""

    async def triage():
        async with source_of("prometheus", prometheus.url, **FINE) as source:
            chain = build_pipeline(Config(), [], InlineWorkers(), (), Models(), Advisers(), signal_sources=[source])
            incident = Incident(
                number="INC1", short_description="Billing is slow", ci=HOST, opened_at=datetime.now(UTC)
            )
            return (await chain.triage(chain.begin(incident), WindowRequest())).finding

    wait_for_scrapes(prometheus.url, 40)
    assert (await triage()).culprit is None

    began = datetime.now(UTC)
    print(60, file=prometheus.process.stdin, flush=True)
    wait_until(lambda: value_of(prometheus.url, 'increase(process_cpu_seconds_total{job="app"}[30s])') > 8, 60)
    finding = await triage()
    assert (finding.error_class, finding.culprit) == ("cpu", HOST)
    assert abs(finding.chart.onset - began).total_seconds() < 10
