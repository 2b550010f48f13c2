"""Builds the pipeline from the settings."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from agents.advisers.advisers import Advisers
from agents.advisers.tools import advice_tools
from agents.common.metric_names import MetricNames
from agents.comparer.lineage.reader import LineageReader
from agents.comparer.spark.reader import SparkReader
from agents.extractor.extractor import Extractor
from agents.extractor.scanning import Budget
from agents.investigator.budget import Limits
from agents.investigator.investigator import Investigator
from agents.investigator.lineage_tool import lineage_tool
from agents.investigator.log_tools import LOG_TOOLS
from agents.investigator.signal_tools import SIGNAL_TOOLS
from agents.investigator.spark_tool import spark_tool
from agents.pipeline import Pipeline
from agents.ports import Arguments, LogSource, Memories, Result, Runbooks, SignalSource, Workers
from agents.reader.reader import Reader
from agents.signatures.catalogue import SignatureError, SiteFiles, load_catalogue
from bot.common.errors import SetupError
from bot.common.text_files import read_text
from bot.settings.config import Config
from bot.settings.policy import offers_of
from bot.wiring.language_models import Models
from connectors.runbooks.library import RunbookLibrary
from connectors.servicenow.recent_relations import RecentRelations
from storage.drivers.database import Database
from storage.repositories.lineage import LineageHistory

if TYPE_CHECKING:
    from connectors.servicenow.table_api import TableApi


class InlineWorkers:
    """For the command line, where nothing else waits on the event loop."""

    async def run(self, function: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        return function(*arguments)


def read_site_signatures(folder: Path | None) -> SiteFiles:
    if folder is None:
        return ()
    if not folder.is_dir():
        raise SetupError(f"`signatures` in conf.yaml names {folder}, which is not a folder.")
    paths = sorted(path for path in folder.iterdir() if path.suffix.lower() in (".yaml", ".yml"))
    files = tuple((str(path), read_text(path)) for path in paths)
    try:
        load_catalogue(files)
    except SignatureError as error:
        raise SetupError(str(error)) from None
    return files


def build_runbooks(config: Config, servicenow: "TableApi | None" = None) -> RunbookLibrary:
    articles, bases = None, config.runbooks.knowledge_bases
    if servicenow and bases:
        from connectors.servicenow.knowledge import ServiceNowKnowledge

        articles = ServiceNowKnowledge(servicenow, None if bases == "all" else bases).articles
    try:
        return RunbookLibrary(config.runbooks, articles)
    except ValueError as error:
        raise SetupError(f"`runbooks` in conf.yaml: {str(error).rstrip('.')}.") from None


def build_advisers(runbooks: Runbooks, memories: Memories | None, servicenow: "TableApi | None" = None) -> Advisers:
    if servicenow is None:
        return Advisers(memories=memories, runbooks=runbooks)
    from connectors.servicenow.changes import ServiceNowChanges
    from connectors.servicenow.cmdb import ServiceNowCmdb

    return Advisers(RecentRelations(ServiceNowCmdb(servicenow)), ServiceNowChanges(servicenow), memories, runbooks)


def build_lineage(config: Config, database: Database) -> LineageReader:
    return LineageReader(LineageHistory(database), config.lineage.promises)


def build_pipeline(
    config: Config,
    sources: Sequence[LogSource],
    workers: Workers,
    site_files: SiteFiles,
    models: Models,
    advisers: Advisers,
    on_bytes: Callable[[int], None] = lambda count: None,
    *,
    signal_sources: Sequence[SignalSource] = (),
    event_logs: LogSource | None = None,
    lineage: LineageReader | None = None,
) -> Pipeline:
    """`event_logs` are a bundle's."""
    spark = SparkReader(workers, sources, config.spark.event_log_hosts, event_logs)
    budget = Budget(round(config.scan.most_megabytes * (1 << 20)), config.scan.most_seconds)
    model = models.investigator
    tools = (*LOG_TOOLS, *(SIGNAL_TOOLS if signal_sources else ()), *advice_tools(advisers), spark_tool(spark))
    tools += (lineage_tool(lineage),) if lineage else ()
    return Pipeline(
        Reader(sources, advisers.cmdb, models.reader),
        Extractor(sources, workers, site_files, budget, on_bytes, signal_sources, MetricNames(**dict(config.metrics))),
        Investigator(model, models.reviewer or model, tools, offers_of(config.fixes)) if model else None,
        Limits(**dict(config.investigation)),
        advisers,
        run_readers=[lineage, spark] if lineage else [spark],
    )
