"""ARIA_DRY_RUN: the real bot, with a stand-in Slack whose messages are printed, and a throwaway database."""

import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from pydantic import SecretStr

from bot.app import running_bot
from bot.dispatch.dispatcher import in_background, repeat
from bot.sandbox.samples import GROUP, SAMPLES, open_sample
from bot.sandbox.servicenow import ServiceNowSandbox
from bot.sandbox.serving import serve
from bot.sandbox.slack import SlackSandbox
from bot.sandbox.transcript import as_text
from bot.settings.config import Config
from bot.settings.environment import Environment
from connectors.servicenow.settings import ServiceNowLogin

# What is not listed is dropped, so a setting that is added later cannot make a dry run post or write.
_KEPT_SECTIONS = (
    "servicenow", "http", "model", "investigation", "network", "scan", "runbooks", "signatures", "sources",
    "metrics", "lineage", "spark",
)  # fmt: skip
_KEPT_VARIABLES = (
    "anthropic_api_key", "anthropic_base_url", "aria_agent1_model", "aria_agent3_model", "aria_api_token",
    "aria_webhook_token", "aria_mode", "aria_agent1_url", "aria_agent2_url", "aria_agent3_url", "aria_agent_token",
    "aria_lineage_token",
)  # fmt: skip
_PRINT_EVERY_SECONDS = 0.5


class ReadOnlyLogin(ServiceNowLogin):
    may_write = False


@asynccontextmanager
async def running_dry(environment: Environment, config: Config, login: ServiceNowLogin | None) -> AsyncIterator[None]:
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="aria-dry-run-")))
        slack = SlackSandbox(rate_limits=False)
        is_informing = (environment.aria_operating_mode or config.runtime.operating_mode) == "inform"
        environment = Environment.model_construct(
            slack_bot_token=SecretStr(slack.bot_token),
            slack_app_token=SecretStr(slack.app_token),
            slack_api_url=f"{await stack.enter_async_context(serve(slack.app))}/api/",
            aria_data_dir=folder,
            # A note is then shown, and waits for an approval that nobody can give.
            aria_operating_mode="inform" if is_informing else "hitm",
            **{name: getattr(environment, name) for name in _KEPT_VARIABLES},
        )
        config = Config().model_copy(update={name: getattr(config, name) for name in _KEPT_SECTIONS})
        without = "your sources are read for alerts alone" if config.sources else "these are sample incidents"
        tickets = "ServiceNow is only read" if login else f"ServiceNow is not set, so {without}"
        if login is None:
            config, login = await _without_servicenow(config, folder / "logs", stack)
        print(f"Dry run: nothing is posted, written or kept. {tickets}. Press Ctrl-C to stop.", flush=True)
        await stack.enter_async_context(in_background(repeat(_Printer(slack).print_news)))
        await stack.enter_async_context(running_bot(environment, config, ReadOnlyLogin.model_construct(**dict(login))))
        yield


async def _without_servicenow(config: Config, logs: Path, stack: AsyncExitStack) -> tuple[Config, ServiceNowLogin]:
    """The samples come only when there are no sources, which would otherwise be asked about their made-up hosts."""
    servicenow = ServiceNowSandbox()
    for sample in () if config.sources else SAMPLES:
        open_sample(sample, servicenow, logs, datetime.now(UTC))
    url = await stack.enter_async_context(serve(servicenow.app))
    samples = Config.model_validate(
        {"servicenow": {"assignment_groups": [GROUP]}, "sources": [{"type": "files", "root": logs}]}
    )
    login = ServiceNowLogin.model_construct(url=url, user=servicenow.user, password=SecretStr(servicenow.password))
    return config.model_copy(
        update={"servicenow": samples.servicenow, "sources": config.sources or samples.sources}
    ), login


@dataclass
class _Printer:
    slack: SlackSandbox
    printed: dict[str, str] = field(default_factory=dict)

    async def print_news(self) -> float:
        """A card is printed once it has its verdict, and again if it changes."""
        for card in self.slack.cards():
            if not (replies := self.slack.replies(card)) or "⏳" in as_text(card):
                continue
            for place, message in [("post", card), *(("reply in the thread", reply) for reply in replies)]:
                text = as_text(message)
                if text != self.printed.get(message.ts):
                    action = "change that card to" if message.ts in self.printed else place
                    print(f"\n--- ARIA would {action}:\n{text}", flush=True)
                    self.printed[message.ts] = text
        return _PRINT_EVERY_SECONDS
