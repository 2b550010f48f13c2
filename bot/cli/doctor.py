"""`aria doctor`."""

import asyncio
import logging
import os
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

from agents.ports import Failure
from bot.cli.start import configure_process
from bot.common.errors import SetupError
from bot.doctor.channels import check_channels
from bot.doctor.language_models import check_model
from bot.doctor.outcome import Outcome, failed, outcome_of, skipped
from bot.doctor.servicenow import check_servicenow
from bot.doctor.slack import check_slack
from bot.settings.config import Config
from bot.settings.config_file import DEFAULT_PATH
from bot.settings.environment import Environment, load_environment
from bot.settings.network import build_network
from bot.settings.source_entry import SourceEntry
from bot.wiring.language_models import build_models
from bot.wiring.pipeline import read_site_signatures
from bot.wiring.sources import build_source
from connectors.common.network import Network, log_retries_as_events
from connectors.fixes.registry import build_fixer
from connectors.fixes.settings import FixSettings
from connectors.trackers.jira import check_jira
from storage.drivers.database import StorageError
from storage.drivers.postgres import PostgresDatabase

Pending = Awaitable[list[Outcome]]

_NAME_WIDTH = 26
_REACHING = "Check its address, the network and any proxy."
_ADVICE: dict[Failure, str] = {
    "refused": "Check its credentials, and that they have not expired.",
    "forbidden": "Give the account the rights that its page in the docs lists.",
    "rejected": "Check its settings in conf.yaml.",
    "rate_limited": "Try again in a minute.",
    "unreachable": _REACHING,
    "timeout": _REACHING,
    "garbled": _REACHING,
}


def run_doctor() -> int:
    """The exit status."""
    logging.disable()  # Libraries would log, in their own words, the failures that are reported here.
    log_retries_as_events()
    counts: Counter[str] = Counter()

    def show(outcome: Outcome) -> None:
        counts[outcome.status] += 1
        print(f"{outcome.status:<5} {outcome.name:<{_NAME_WIDTH}} {outcome.detail}".rstrip(), flush=True)

    asyncio.run(check_all(show))
    words = {"ok": "passed", "FAIL": "failed", "warn": "to note", "skip": "skipped"}
    print(f"\n{', '.join(f'{counts[status]} {word}' for status, word in words.items() if counts[status])}.")
    return 1 if counts["FAIL"] else 0


async def check_all(show: Callable[[Outcome], None]) -> None:
    """The checks run side by side, and are shown in a fixed order."""
    try:
        environment = load_environment()
    except SetupError as error:
        for outcome in (failed("variables", error), *skipped("the variables", "everything else")):
            show(outcome)
        return
    config, outcome = _config(environment)
    show(outcome)
    show(_data_folder(environment.aria_data_dir))
    async with AsyncExitStack() as cleanup:
        network = build_network((config or Config()).network)
        pending: list[Pending] = [
            check_slack(environment, config.slack.channels if config else None, network),
            check_servicenow((config or Config()).servicenow, network),
        ]
        if url := environment.aria_database_url:
            pending.append(_asked("PostgreSQL", partial(_sign_in_to_postgres, url.get_secret_value())))
        if config:
            pending += _models(environment, config, cleanup)
            pending += [_source(number, entry, network, cleanup) for number, entry in enumerate(config.sources, 1)]
            if not config.sources:
                pending.append(_known(Outcome("sources", "warn", "There is none, so no log is read; add `sources`.")))
            pending += [_fix(name, settings, network, cleanup) for name, settings in config.fixes.items()]
            pending.append(check_channels(config))
            if jira := config.follow_up.jira:
                pending.append(_asked("Jira", partial(check_jira, jira, config.network)))
        else:
            pending.append(_known(*skipped("conf.yaml", "models", "sources")))
        for task in [asyncio.ensure_future(each) for each in pending]:
            for outcome in await task:
                show(outcome)


def _config(environment: Environment) -> tuple[Config | None, Outcome]:
    try:
        config = configure_process(environment)
        build_network(config.network)
        read_site_signatures(config.signatures)
    except SetupError as error:
        return None, failed("conf.yaml", error)
    path = environment.aria_config_path or DEFAULT_PATH
    if not path.exists():
        return config, Outcome("conf.yaml", "warn", "There is none, so the defaults apply; `aria init` writes one.")
    return config, Outcome("conf.yaml", "ok", str(path.absolute()))


def _data_folder(folder: Path) -> Outcome:
    folder = folder.absolute()
    # The bot makes whatever is missing, so the nearest part that exists decides.
    nearest = next(each for each in (folder / "aria.db", folder, *folder.parents) if os.path.lexists(each))
    if nearest.parent != folder and not os.path.isdir(nearest):  # noqa: PTH112  Path.is_dir raises without rights.
        return Outcome("data folder", "FAIL", f"{nearest} is not a folder; set another ARIA_DATA_DIR.")
    for path in (nearest, folder) if nearest.parent == folder else (nearest,):
        if not os.access(path, os.R_OK | os.W_OK):
            return Outcome("data folder", "FAIL", f"Cannot write to {path}; allow it, or set another ARIA_DATA_DIR.")
    return Outcome("data folder", "ok", str(folder))


async def _sign_in_to_postgres(url: str) -> str:
    try:
        await (await PostgresDatabase.open(url, migrate=False)).close()
    except StorageError as error:
        raise SetupError(str(error)) from None
    return "signed in; nothing is written"


def _models(environment: Environment, config: Config, cleanup: AsyncExitStack) -> list[Pending]:
    try:
        models = build_models(environment, config, cleanup).distinct
    except SetupError as error:
        return [_known(failed("models", error))]
    if not models:
        return [_known(Outcome("models", "warn", "There is none, so signatures alone answer; set ANTHROPIC_API_KEY."))]
    return [check_model(model, investigates) for model, investigates in models]


def _source(number: int, entry: SourceEntry, network: Network, cleanup: AsyncExitStack) -> Pending:
    """Built before any check starts, since importing an SDK would use up the others' timeouts."""
    name = f"source {number} ({entry.type})"
    try:
        return _asked(name, build_source(entry, network, cleanup).check)
    except ValueError as error:
        return _known(Outcome(name, "FAIL", f"In conf.yaml: {str(error).rstrip('.')}."))
    except Exception as error:  # noqa: BLE001  The source may be another package's.
        return _known(failed(name, error))


def _fix(name: str, settings: FixSettings, network: Network, cleanup: AsyncExitStack) -> Pending:
    try:
        fixer = build_fixer(settings, network)
    except ValueError as error:
        return _known(Outcome(f"fix {name}", "FAIL", f"In conf.yaml: {str(error).rstrip('.')}."))
    cleanup.push_async_callback(fixer.close)
    return _asked(f"fix {name}", fixer.check)


async def _asked(name: str, check: Callable[[], Awaitable[str | None]]) -> list[Outcome]:
    return [await outcome_of(name, check(), _ADVICE)]


async def _known(*outcomes: Outcome) -> list[Outcome]:
    return list(outcomes)
