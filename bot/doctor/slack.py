from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
from pydantic import SecretStr
from slack_sdk.web.async_client import AsyncWebClient

from bot.common.errors import SetupError
from bot.doctor.outcome import Outcome, outcome_of, skipped
from bot.settings.environment import Environment
from bot.slack_client.connection import SLACK_FAILURES, error_code, sign_in, slack_client, slack_tokens
from connectors.common.network import Network
from storage.store import Bookmarks

BOT_SCOPES = (
    "chat:write", "commands", "channels:history", "groups:history", "im:history", "channels:read", "groups:read",
    "files:read", "users:read", "usergroups:read",
)  # fmt: skip
OPTIONAL_SCOPES = {"files:write": "charts come as text", "mpim:history": "group messages go unheard"}
"""With those above, the same as manifest.yml, which the wheel does not hold. Each says what its lack costs."""


class _NoBookmarks(Bookmarks):
    """The bot looks its channel up once and remembers it. The doctor looks every time."""

    def __init__(self) -> None:
        pass

    async def get(self, name: str) -> None:
        return None

    async def set(self, name: str, value: str) -> None:
        return None


async def check_slack(environment: Environment, channels: list[str] | None, network: Network) -> list[Outcome]:
    """`channels` is None when conf.yaml could not be read."""
    async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=10)) as session:
        slack = _Slack(environment, session, network)
        bot = await outcome_of("Slack bot token", slack.bot_token())
        app = await outcome_of("Slack app token", slack.app_token())
        if bot.status != "ok":
            return [bot, app, *skipped("the bot token", "Slack scopes", "Slack channel")]
        outcomes = [bot, app, slack.scopes()]
        if channels is None or app.status != "ok":
            return outcomes + skipped("conf.yaml" if channels is None else "the app token", "Slack channel")
        return [*outcomes, await outcome_of("Slack channel", slack.channels(channels))]


class _Slack:
    def __init__(self, environment: Environment, session: aiohttp.ClientSession, network: Network) -> None:
        self._network = network
        self._environment = environment
        self._session = session
        self._url = environment.slack_api_url.rstrip("/") + "/"
        self._granted: str | None = None

    async def bot_token(self) -> str:
        token, _ = self._tokens(slack_app_token=SecretStr("xapp-other"))
        with self._asking_about("SLACK_BOT_TOKEN", "copy it again from the app's OAuth & Permissions page"):
            me = await self._client(token).auth_test()
        self._granted = next((value for name, value in me.headers.items() if name.lower() == "x-oauth-scopes"), None)
        return f"@{me.get('user')} in {me.get('team')}"

    async def app_token(self) -> str:
        _, token = self._tokens(slack_bot_token=SecretStr("xoxb-other"))
        with self._asking_about("SLACK_APP_TOKEN", "make one with connections:write under Basic Information"):
            # This only gives an address. Connecting to it would take events away from a running bot.
            await self._client(token).apps_connections_open(app_token=token)
        return "Socket Mode gave an address"

    def scopes(self) -> Outcome:
        if self._granted is None:
            return Outcome("Slack scopes", "warn", "Slack's reply did not list them; a proxy may drop the header.")
        granted = {scope.strip() for scope in self._granted.split(",")}
        if missing := ", ".join(scope for scope in BOT_SCOPES if scope not in granted):
            return Outcome(
                "Slack scopes", "FAIL", f"The app lacks {missing}; update it from manifest.yml and reinstall."
            )
        if costs := [f"Without {scope}, {cost}" for scope, cost in OPTIONAL_SCOPES.items() if scope not in granted]:
            return Outcome("Slack scopes", "warn", f"{'. '.join(costs)}; update the app from manifest.yml.")
        return Outcome("Slack scopes", "ok", f"all {len(BOT_SCOPES) + len(OPTIONAL_SCOPES)}")

    async def channels(self, channels: list[str]) -> str:
        await sign_in(self._environment, channels, self._session, _NoBookmarks(), self._network)
        return ", ".join(channels)

    def _tokens(self, **other: SecretStr) -> tuple[str, str]:
        """With a well-formed stand-in for the other token, so that each is judged alone."""
        return slack_tokens(self._environment.model_copy(update=other))

    def _client(self, token: str) -> AsyncWebClient:
        return slack_client(self._environment, token, self._session, self._network)

    @contextmanager
    def _asking_about(self, variable: str, advice: str) -> Iterator[None]:
        try:
            yield
        except SLACK_FAILURES as error:
            if (code := error_code(error)) == "ratelimited":
                raise SetupError("Slack is limiting ARIA's rate; try again in a minute.") from None
            if code:
                raise SetupError(f"Slack refused {variable} ({code}); {advice}.") from None
            raise SetupError(
                f"Slack did not answer at {self._url}; check the network, any proxy and SLACK_API_URL."
            ) from None
