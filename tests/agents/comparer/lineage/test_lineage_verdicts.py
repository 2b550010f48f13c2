"""The walks within the whole pipeline."""

import json
from datetime import time

from agents.advisers.advisers import Advisers
from agents.common.windows import WindowRequest
from agents.comparer.lineage.impact import Promise
from agents.comparer.lineage.reader import LineageReader
from agents.investigator.lineage_tool import lineage_tool
from agents.investigator.log_search import LogSearch
from agents.investigator.tools import run_tool
from agents.models import Affected, Incident, Target, Targets, ToolCall
from blocks.common.deadlines import deadline_of
from bot.settings.config import Config
from bot.settings.lineage import LineageSettings
from bot.wiring.language_models import Models
from bot.wiring.pipeline import InlineWorkers, build_pipeline
from bot.workflows.lineage import LineageUpkeep
from connectors.logs.files import CopiedLogs
from connectors.servicenow.cmdb import ServiceNowCmdb
from storage.drivers.sqlite import SqliteDatabase
from storage.repositories.lineage import LineageHistory
from tests.support.lineage import OPENED, history_of, parts_of, run_of, traced, week
from tests.support.servicenow import connected

ELSEWHERE = "2026-03-12 02:40:00 ERROR load_reviews: java.io.IOException: No space left on device\n"


async def triage(folder, events, log=ELSEWHERE, cmdb=None, due=None, text="Finance dashboard is stale", ci=""):
    (folder / "shared.log").write_text(log)
    promises = [Promise("finance_dashboard", due, "Asia/Tokyo")] if due else []
    reader, source = LineageReader(history_of(events), promises, clock=None), CopiedLogs({"etl-01": folder}, {})
    pipeline = build_pipeline(Config(), [source], InlineWorkers(), (), Models(), Advisers(cmdb), lineage=reader)
    incident = Incident(number="INC1", short_description=text, priority="P3", opened_at=OPENED, ci=ci)
    report = await pipeline.triage(pipeline.begin(incident, Targets(hosts=(Target(name="etl-01"),))), WindowRequest())
    return report, lineage_tool(reader), LogSearch(report, pipeline.extractor)


async def test_an_origin_that_failed_with_no_message_takes_its_reason_from_a_shared_log(tmp_path):
    own = "2026-03-12 01:09:59 ERROR load_orders: java.lang.OutOfMemoryError: Java heap space\n"
    report, *_ = await triage(tmp_path, week(load_orders=run_of("load_orders", ending="FAIL")), own + ELSEWHERE)
    assert (report.finding.error_class, report.finding.label.partition(":")[0]) == ("oom", "load_orders failed")


async def test_one_stray_word_does_not_outrank_the_log_of_a_job_that_failed_on_the_tickets_host(tmp_path):
    events = week(load_orders=run_of("load_orders", ending="FAIL"))
    log = ELSEWHERE.replace("load_reviews", "sync_stock")
    report, *_ = await triage(tmp_path, events, log, text="sync_stock failed, revenue is incomplete", ci="etl-01")
    assert (report.finding.error_class, report.advice.impact) == ("disk", None)


async def test_the_host_that_logged_the_harm_is_not_the_culprit(tmp_path):
    harm = (
        "2026-03-12 02:40:00 ERROR report: FileNotFoundError: [Errno 2] No such file or directory: '/in/orders.csv'\n"
    )
    report, *_ = await triage(tmp_path, week(load_orders=[]), harm)
    assert (report.finding.label, report.finding.culprit) == ("load_orders did not run", None)


async def test_exposures_merge_with_the_cmdb_and_a_deadline_is_told_in_its_own_zone(tmp_path):
    async with connected() as (snow, api):
        snow.add_item("finance_dashboard", owner="Finance BI")
        snow.add_item("Month-end close", owner="Controlling", criticality=1)
        snow.relate("Month-end close", "finance_dashboard", "Depends on::Used by")
        report, *_ = await triage(tmp_path, week(load_orders=[]), cmdb=ServiceNowCmdb(api), due=time(14))
    impact = report.advice.impact
    assert impact.services == (
        Affected(name="Month-end close", owner="Controlling", is_critical=True),
        Affected(name="finance_dashboard", owner="Finance BI"),
    )
    assert impact.priority_looks_low
    assert deadline_of(impact.deadlines[0]) == "finance_dashboard is due Thu 14:00 JST; restart by 13:30"
    late, *_ = await triage(tmp_path, week(load_orders=[]), due=time(12, 10))
    assert "will be about 20 min late" in deadline_of(late.advice.impact.deadlines[0])


async def test_the_model_can_walk_from_another_name_and_cite_what_it_finds(tmp_path):
    events = week(load_reviews=run_of("load_reviews", rows=3))
    _, tool, log_search = await triage(tmp_path, events, "")

    async def ask(name):
        return await run_tool([tool], log_search, ToolCall(id="1", name="trace_lineage", arguments={"name": name}))

    assert tool.is_offered(log_search)
    said = (await ask("raw.reviews")).text
    (cited,) = (each for each in log_search.records.values() if each.text == "load_reviews wrote 3 rows to raw.reviews")
    assert cited.id in said
    assert "Nothing differed" in (await ask("marts.int_totals")).text
    assert (await ask("raw.nothing")).is_error
    assert not tool.is_offered((await triage(tmp_path, events, text="The disk is full"))[2])


async def test_a_manifest_gives_an_exposure_its_owner_and_a_missing_one_does_no_harm(tmp_path):
    exposure = {"name": "finance_dashboard", "label": "Morning numbers", "owner": {"name": "BI"}}
    (tmp_path / "manifest.json").write_text(json.dumps({"nodes": {}, "exposures": {"a": exposure}}))
    database = await SqliteDatabase.open(tmp_path / "aria.db")
    history = LineageHistory(database)
    await LineageUpkeep(history, LineageSettings(manifests=[tmp_path / "gone", tmp_path / "manifest.json"])).keep_up()
    await history.add(*parts_of(week(load_orders=[])))
    (found,) = await traced((), "The morning numbers are stale", history=history)
    await database.close()
    assert found.impact.services == (Affected(name="finance_dashboard", owner="BI"),)


async def test_a_good_run_in_the_lineage_does_not_cover_an_error_that_the_job_logged_later(tmp_path):
    report, *_ = await triage(tmp_path, week(), text="load_reviews failed", ci="etl-01")
    assert report.finding.error_class == "disk"
