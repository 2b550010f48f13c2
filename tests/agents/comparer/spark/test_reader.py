"""Finding and reading event logs, through the whole pipeline."""

import io
import json
import os
import random
from datetime import UTC, datetime

import pytest
from xopen import xopen

from agents.advisers.advisers import Advisers
from agents.common.windows import WindowRequest
from agents.comparer.spark.reader import SparkReader
from agents.investigator.log_search import LogSearch
from agents.investigator.spark_tool import spark_tool
from agents.investigator.tools import run_tool
from agents.models import Chart, Incident, ToolCall
from blocks.charts.chart_image import chart_png
from blocks.slack.chart import chart_reply
from bot.settings.config import Config
from bot.wiring.language_models import Models
from bot.wiring.pipeline import InlineWorkers, build_pipeline
from connectors.common.network import Network
from connectors.logs.files import FilesSettings, FilesSource
from connectors.logs.spark_history import SparkHistorySettings, SparkHistorySource
from connectors.logs.ssh import SshSettings, SshSource
from tests.fakes.sources.spark_history import history_server
from tests.fakes.spark_events import NOON, EventLog, nights, skewed, usual
from tests.support.sshd import running_sshd

SKEW = "orders_daily has data skew in stage 1"
ALARMING = {"spark.executor.extraJavaOptions": "ERROR java.io.IOException: No space left on device"}


def zstd(data):
    with xopen(packed := io.BytesIO(), "wb", format="zst", threads=0) as file:
        file.write(data)
    return packed.getvalue()


def pipeline_of(*sources, **config):
    return build_pipeline(Config.model_validate(config), sources, InlineWorkers(), (), Models(), Advisers())


async def triage(pipeline, text="Orders daily is slow", ci="", later=600):
    opened = datetime.fromtimestamp(NOON + later, UTC)
    incident = Incident(number="INC1", short_description=text, ci=ci, opened_at=opened)
    return await pipeline.triage(pipeline.begin(incident), WindowRequest())


def folder_of(root, logs, host="edge-01"):
    (folder := root / host / "events").mkdir(parents=True, exist_ok=True)
    for log in logs:
        (folder / log.id).write_bytes(log.data)
        os.utime(folder / log.id, (log.now, log.now))
    return FilesSource(FilesSettings(type="files", root=root))


async def from_server(logs, behaviour="records", requests=None, most_megabytes=10, **ticket):
    async with history_server(logs, behaviour, requests) as server:
        url = str(server.make_url(""))
        settings = SparkHistorySettings(type="spark_history", url=url, most_megabytes=most_megabytes)
        try:
            return await triage(pipeline_of(source := SparkHistorySource(settings, Network())), **ticket)
        finally:
            await source.close()


async def test_the_run_before_the_ticket_is_compared_with_good_runs_of_its_name():
    broken, rerun = usual(NOON - 3600), usual(NOON + 3600)
    broken.events.pop()
    good, tonight, asked = nights(many=6, name="orders_daily_2026-03-01"), skewed(), []
    report = await from_server([*good, broken, tonight, usual(NOON + 5, name="other"), rerun], requests=asked)
    assert (report.finding.label, report.finding.band, report.finding.culprit) == (SKEW, "high", None)
    assert asked == [log.id for log in (tonight, broken, *good[:1:-1])]


async def test_an_id_reaches_an_old_run_but_a_name_does_not_calm_with_one():
    logs = [*nights(), skewed(), usual(NOON + 60)]
    assert (await from_server(logs, text=f"{logs[3].id} was slow", later=86_400)).finding.label == SKEW
    assert (await from_server(logs, later=86_400)).finding.error_class == "unknown"
    assert (await from_server(logs)).finding.error_class == "none"


@pytest.mark.parametrize(
    ("options", "words"), [({"behaviour": "cut"}, "not a whole zip"), ({"most_megabytes": 1e-4}, "most_megabytes")]
)
async def test_a_download_that_fails_is_reported(options, words):
    report = await from_server([usual()], **options)
    assert report.finding.error_class == "unknown"
    assert words in report.evidence.unreached[0].detail


async def test_an_id_in_the_schedulers_log_leads_to_the_host_that_keeps_event_logs(tmp_path):
    tonight = skewed()
    (tmp_path / "airflow-01").mkdir()
    (tmp_path / "airflow-01" / "task.log").write_text(f"2026-03-04 12:00:01,000 INFO Submitted {tonight.id}\n")
    source = folder_of(tmp_path, [*nights(), tonight], "history-01")
    pipeline = pipeline_of(source, spark={"event_log_hosts": "history-01"})
    assert (await triage(pipeline, "The night's load is late", "airflow-01")).finding.label == SKEW


async def test_event_logs_among_a_hosts_logs_are_not_scanned_as_text(tmp_path):
    source = folder_of(tmp_path, [*nights(settings=ALARMING), usual(settings=ALARMING)])
    (tmp_path / "edge-01" / "application_1772590000000_0009").write_text("2026-03-04 12:00:01,000 INFO Saved by hand\n")
    report = await triage(pipeline_of(source), ci="edge-01")
    assert (report.finding.error_class, report.finding.band, report.evidence.lines_scanned) == ("none", "high", 1)


async def test_a_rolled_log_is_read_in_order_and_a_lost_part_is_owned_up_to(tmp_path):
    source, tonight = folder_of(tmp_path, nights()), skewed()
    (folder := tmp_path / "edge-01" / f"eventlog_v2_{tonight.id}").mkdir()
    (folder / f"appstatus_{tonight.id}").touch()
    lines = tonight.data.splitlines(keepends=True)
    for number, at in enumerate(range(0, len(lines), 4), 1):
        (folder / f"events_{number}_{tonight.id}.zstd").write_bytes(zstd(b"".join(lines[at : at + 4])))
    whole = await triage(pipeline_of(source), ci="edge-01")
    assert (whole.finding.label, whole.finding.doubts) == (SKEW, ())
    (folder / f"events_3_{tonight.id}.zstd").unlink()
    assert "lacks some of its rolled files" in " ".join(
        (await triage(pipeline_of(source), ci="edge-01")).finding.doubts
    )


def in_two_frames(data):
    return b"".join(map(zstd, (data[:-60], data[-60:])))


@pytest.mark.parametrize("pack", [bytes, in_two_frames])
async def test_a_log_that_is_cut_short_gives_what_it_holds_and_never_calms(pack):
    async def pasted(log):
        return (await pipeline_of().triage_pasted([("saved", pack(log.data)[:-12])], "it is slow")).finding

    finding = await pasted(skewed())
    assert finding.label == SKEW
    assert "cut short" in " ".join(finding.doubts)
    assert (await pasted(usual())).error_class == "unknown"


async def test_a_task_that_hangs_is_timed_up_to_the_ticket():
    tonight = EventLog().scan().stage([1000] * 8, 1, hangs=True)
    tonight.events.pop()
    finding = (await from_server([*nights(), tonight], text="orders_daily is still running")).finding
    assert "1 task had not finished after 10 min" in finding.explanation
    assert (finding.error_class, finding.band) == ("data", "medium")


@pytest.mark.parametrize(
    ("tonight", "text"), [(usual(), "orders_daily failed"), (EventLog().end(), "Is orders_daily all right?")]
)
async def test_sparks_own_good_ending_does_not_calm_when_its_driver_may_have_failed(tonight, text):
    assert (await from_server([*nights(), tonight], text=text)).finding.error_class != "none"


async def test_a_codec_that_cannot_be_read_is_named():
    report = await pipeline_of().triage_pasted([("app-20260304120000-0001.lz4", b"LZ4Block\x25")], "")
    assert "compressed with lz4" in report.evidence.outcomes[-1].detail


async def test_no_misshapen_event_breaks_a_step():
    chance, oddities = random.Random(1), [None, "x", -1, 0, 1e300, [], {}, "\ud800", True, float("nan")]

    def spoil(value):
        if chance.random() < 0.01:
            return chance.choice(oddities)
        if isinstance(value, dict):
            return {key: spoil(each) for key, each in value.items()}
        return list(map(spoil, value)) if isinstance(value, list | tuple) else value

    for _ in range(40):
        logs = [log.events[:3] + spoil(log.events)[3:] for log in (usual(NOON - 86_400), skewed())]
        files = [(f"log{at}", "\n".join(map(json.dumps, events)).encode()) for at, events in enumerate(logs)]
        assert not (await pipeline_of().triage_pasted(files, "slow")).failed_steps


async def test_the_thread_gets_a_chart_and_the_model_a_tool_for_this_job_alone(tmp_path):
    other = usual(name="payroll")
    source = folder_of(tmp_path, [*nights(), skewed(NOON + 1), other])
    report = await triage(pipeline := pipeline_of(source), ci="edge-01")
    reply = chart_reply(report)
    assert "Stage 1: 90 s, last good run 10 s. Stage 0 (read orders): 10 s, last good run 10 s." in reply["text"]
    assert chart_png(Chart.model_validate(reply["chart"])).startswith(b"\x89PNG")

    tool, log_search = spark_tool(SparkReader(InlineWorkers())), LogSearch(report, pipeline.extractor)

    async def ask(application, part):
        call = ToolCall(id="1", name="read_spark_run", arguments={"application": application, "part": part})
        return (await run_tool([tool], log_search, call)).text

    for part, words in {
        "stages": "most 73,000",
        "queries": "8 files",
        "executors": "worker-1",
        "settings": "yarn",
    }.items():
        assert words in await ask("orders_daily", part)
        assert any(words in record.text for record in log_search.records.values())
    assert "No run has that id" in await ask(other.id, "settings")
    assert not tool.is_offered(LogSearch(await triage(pipeline, "The disk is full", "edge-01"), pipeline.extractor))


async def test_a_folder_of_event_logs_is_read_over_ssh():
    with running_sshd() as sshd:
        folder_of(sshd.logs, [*nights(), skewed()])
        source = SshSource(SshSettings.model_validate(sshd.source(paths=[str(sshd.logs)])))
        report = await triage(pipeline_of(source, spark={"event_log_hosts": "127.0.0.1"}))
    assert (report.finding.label, report.finding.band) == (SKEW, "high")
