"""`aria triage`."""

import asyncio
import json
import shutil
import sys
import tempfile
import uuid
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, nullcontext
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from agents.advisers.advisers import Advisers
from agents.common.windows import WindowRequest, parse_duration
from agents.comparer.lineage.reader import LineageReader
from agents.models import Evidence, Report
from agents.ports import UpstreamError
from agents.signatures.catalogue import SiteFiles
from blocks.envelope.envelope import envelope, pipeline_envelope
from bot.bundles.opening import open_bundle
from bot.cli.start import configure_process
from bot.common.errors import SetupError
from bot.common.times import parse_moment
from bot.observability.logs import configure_logs, run_context
from bot.settings.config import Config
from bot.settings.environment import from_environment, load_environment
from bot.settings.network import build_network
from bot.wiring.language_models import Models, build_models
from bot.wiring.pipeline import (
    InlineWorkers,
    build_advisers,
    build_lineage,
    build_pipeline,
    build_runbooks,
    read_site_signatures,
)
from bot.wiring.sources import build_signal_sources, build_sources
from bot.wiring.stores import has_database, open_store
from connectors.common.settings import ZoneName
from connectors.servicenow.references import ticket_reference
from connectors.servicenow.settings import ServiceNowLogin

_QUIET_BYTES = 32 << 20
"""A read shorter than this is over before a progress line could be read."""


@dataclass(frozen=True)
class Options:
    use_model: bool = True
    window: WindowRequest = field(default_factory=WindowRequest)
    timezone: str = "UTC"


def window_request(since: str | None, until: str | None) -> WindowRequest:
    start = None if since is None else parse_duration(since) or parse_moment(since)
    end = None if until is None else parse_moment(until)
    if since is not None and start is None:
        raise SetupError(f"--since is {since!r}; give a duration such as 2h, or a time such as '2026-03-01 03:00'.")
    if until is not None and end is None:
        raise SetupError(f"--until is {until!r}; give a time such as '2026-03-01 04:00'.")
    if isinstance(start, datetime) and end and start > end:
        raise SetupError("--since is later than --until.")
    return WindowRequest(since=start, until=end)


def triage_targets(targets: Sequence[str], options: Options, as_json: bool) -> int:
    """The exit status: 1 if any target got no finding, or had nothing that could be read."""

    async def triage_all() -> int:
        status = 0
        async with open_triage(options) as triage:
            for target in targets:
                try:
                    report = await triage.of(target)
                except (SetupError, UpstreamError) as error:
                    status = 1
                    if as_json:
                        print(json.dumps(envelope(None, None, str(error))), flush=True)
                    print(f"aria: {error}", file=sys.stderr)
                    continue
                status = status if _could_look(report) else 1
                _print(report, as_json)
        return status

    return asyncio.run(triage_all())


def _could_look(report: Report) -> bool:
    evidence = report.evidence or Evidence()
    outcomes = (*evidence.outcomes, *(each for each in evidence.signal_outcomes if each.lines))
    has_read = bool(evidence.comparisons) or any(outcome.status != "failed" for outcome in outcomes)
    return report.finding is not None and has_read


@asynccontextmanager
async def open_triage(options: Options) -> AsyncIterator["Triage"]:
    environment = load_environment()
    config = configure_process(environment)
    configure_logs(environment, sys.stderr, "info" if environment.aria_log_format else "critical")
    if options.timezone != "UTC":
        try:
            TypeAdapter(ZoneName).validate_python(options.timezone)
        except ValidationError:
            raise SetupError(f"--timezone is {options.timezone!r}; use a name such as Europe/Paris.") from None
    async with AsyncExitStack() as cleanup:
        models = build_models(environment, config, cleanup) if options.use_model else Models()
        # What the bot has learnt, if it has ever run here.
        store = await open_store(environment, cleanup, exclusive=False) if has_database(environment) else None
        yield Triage(
            config,
            read_site_signatures(config.signatures),
            models,
            options,
            build_advisers(build_runbooks(config), store.memories if store else None),
            build_lineage(config, store.database) if store else None,
        )


@dataclass(frozen=True)
class Triage:
    config: Config
    site_files: SiteFiles
    models: Models
    options: Options
    advisers: Advisers
    lineage: LineageReader | None = None

    async def of(self, target: str) -> Report:
        if not target:
            # An unset shell variable would otherwise mean the current folder.
            raise SetupError("A target is empty; give a file, a folder or a ticket number.")
        try:
            with _on_disk(target) as path:
                if path:
                    return await self._of_path(path)
        except OSError as error:
            raise SetupError(f"Cannot read {error.filename or target}: {error.strerror}.") from None
        if reference := ticket_reference(target):
            return await self._of_ticket(reference)
        raise SetupError(f"{target} is not a file, a folder or a ticket number.")

    async def _of_path(self, path: Path) -> Report:
        bundle, promises = open_bundle(path, self.options.timezone), self.config.lineage.promises
        with _progress() as on_bytes, run_context(uuid.uuid4().hex, bundle.incident.number):
            pipeline = build_pipeline(
                self.config,
                [bundle.source],
                InlineWorkers(),
                self.site_files,
                self.models,
                self.advisers,
                on_bytes,
                signal_sources=[bundle.signals] if bundle.signals else (),
                event_logs=bundle.event_logs,
                lineage=LineageReader(bundle.lineage, promises, clock=None) if bundle.lineage else None,
            )
            return await pipeline.triage(pipeline.begin(bundle.incident, bundle.targets), self.options.window)

    async def _of_ticket(self, reference: str) -> Report:
        from connectors.servicenow.table_api import TableApi
        from connectors.servicenow.tickets import ServiceNowTickets

        api = TableApi(from_environment(ServiceNowLogin), build_network(self.config.network))
        if (incident := await ServiceNowTickets(api).get(reference)) is None:
            raise SetupError(f"ServiceNow has no ticket {reference} that ARIA may read.")
        async with AsyncExitStack() as cleanup:
            sources = build_sources(self.config, cleanup)
            advisers = build_advisers(build_runbooks(self.config, api), self.advisers.memories, api)
            with _progress() as on_bytes, run_context(uuid.uuid4().hex, incident.number):
                pipeline = build_pipeline(
                    self.config,
                    sources,
                    InlineWorkers(),
                    self.site_files,
                    self.models,
                    advisers,
                    on_bytes,
                    signal_sources=build_signal_sources(self.config, cleanup),
                    lineage=self.lineage,
                )
                return await pipeline.triage(pipeline.begin(incident), self.options.window)


@contextmanager
def _on_disk(target: str) -> Iterator[Path | None]:
    path = Path(target)
    if target != "-" and (path.is_file() or path.is_dir() or not path.exists()):
        yield path if path.exists() else None
        return
    # A pipe cannot be read twice or from the end, so it is spooled first.
    with tempfile.TemporaryDirectory() as folder:
        spooled = Path(folder, "stdin")
        with spooled.open("wb") as file, nullcontext(sys.stdin.buffer) if target == "-" else path.open("rb") as stream:
            shutil.copyfileobj(stream, file)
        yield spooled


@contextmanager
def _progress() -> Iterator[Callable[[int], None]]:
    total, is_terminal = 0, sys.stderr.isatty()

    def on_bytes(count: int) -> None:
        nonlocal total
        total += count
        if is_terminal and total > _QUIET_BYTES:
            print(f"\rReading logs: {total / 1e6:,.0f} MB", end="", file=sys.stderr, flush=True)

    try:
        yield on_bytes
    finally:
        if is_terminal and total > _QUIET_BYTES:
            print(f"\r{' ' * 40}\r", end="", file=sys.stderr, flush=True)


def _print(report: Report, as_json: bool) -> None:
    if as_json:
        print(json.dumps(pipeline_envelope(report)), flush=True)
        return
    from rich.console import Console

    from blocks.documents.terminal import terminal_report

    console = Console(highlight=False)
    # Piped output is not wrapped, so that a quoted line can be found with grep.
    console.print(terminal_report(report, console), soft_wrap=True)
