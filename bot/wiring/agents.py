"""The pipeline of a process that stays up, with its workers kept warm."""

from contextlib import AsyncExitStack

from agents.comparer.lineage.reader import LineageReader
from agents.pipeline import Pipeline
from agents.ports import Memories
from bot.dispatch.dispatcher import in_background, repeat
from bot.observability.telemetry import tracing
from bot.settings.config import Config
from bot.settings.environment import Environment
from bot.wiring.language_models import Models
from bot.wiring.pipeline import build_advisers, build_pipeline, build_runbooks, read_site_signatures
from bot.wiring.remote_agents import with_remote_agents
from bot.wiring.sources import build_signal_sources, build_sources
from bot.wiring.workers import ProcessWorkers
from connectors.servicenow.table_api import TableApi


async def start_pipeline(
    environment: Environment,
    config: Config,
    models: Models,
    memories: Memories,
    servicenow: TableApi | None,
    cleanup: AsyncExitStack,
    lineage: LineageReader | None = None,
) -> Pipeline:
    cleanup.enter_context(tracing())
    sources, signal_sources = build_sources(config, cleanup), build_signal_sources(config, cleanup)
    workers = ProcessWorkers(site_files := read_site_signatures(config.signatures))
    advisers = build_advisers(build_runbooks(config, servicenow), memories, servicenow)
    pipeline = build_pipeline(
        config, sources, workers, site_files, models, advisers, signal_sources=signal_sources, lineage=lineage
    )
    await cleanup.enter_async_context(in_background(repeat(workers.keep_warm)))
    return with_remote_agents(pipeline, environment, config, cleanup)
