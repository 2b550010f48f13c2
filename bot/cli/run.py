import asyncio
import os
import signal
import sys
from collections.abc import Coroutine
from contextlib import AbstractAsyncContextManager, suppress
from typing import Any

from bot.cli.start import configure_process
from bot.common.errors import SetupError
from bot.observability.logs import configure_logs
from bot.settings.config import Config
from bot.settings.environment import Environment, from_environment, load_environment
from connectors.servicenow.settings import ServiceNowLogin


def run_bot() -> None:
    environment = load_environment()
    config = configure_process(environment)
    service = _service(environment, config)
    os.umask(0o077)  # For every file to come, such as SQLite's journal and tomorrow's log.
    # A dry run leaves the data folder alone.
    usual_folder = None if environment.aria_dry_run else environment.aria_data_dir / "logs"
    configure_logs(environment, sys.stdout, "info", environment.aria_log_dir or usual_folder)

    async def serve() -> None:
        async with service:
            await asyncio.Event().wait()

    run_until_stopped(serve())


def _service(environment: Environment, config: Config) -> AbstractAsyncContextManager[None]:
    """Each is imported only if it is chosen, since Slack's and the engine's libraries are slow to load."""
    if environment.aria_dry_run:
        from bot.cli.dry_run import running_dry

        return running_dry(environment, config, _login_if_set())
    if environment.aria_api_token and not (environment.slack_bot_token or environment.slack_app_token):
        from bot.api_app import running_agents

        return running_agents(environment, config, _login_if_set())

    from bot.app import running_bot
    from bot.slack_client.connection import slack_tokens

    slack_tokens(environment)
    if environment.aria_mode == "api" and environment.aria_agent4_url:
        raise SetupError(
            "An ARIA with Slack tokens posts its own cards, which ARIA_AGENT4_URL would double; unset it, or them."
        )
    return running_bot(environment, config, from_environment(ServiceNowLogin))


def _login_if_set() -> ServiceNowLogin | None:
    return from_environment(ServiceNowLogin) if os.environ.get("SERVICENOW_URL", "").strip() else None


def run_until_stopped(work: Coroutine[Any, Any, None]) -> None:
    """SIGTERM, like Ctrl-C, cancels the work and lets it clean up."""

    async def main() -> None:
        if (task := asyncio.current_task()) and sys.platform != "win32":
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
        await work

    with suppress(KeyboardInterrupt, asyncio.CancelledError):
        asyncio.run(main())
