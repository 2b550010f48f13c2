"""The Bolt app that the listeners are added to."""

import logging

from slack_bolt.async_app import AsyncApp
from slack_bolt.authorization import AuthorizeResult

from bot.slack_client.connection import Workspace


def bolt_app(workspace: Workspace) -> AsyncApp:
    async def as_signed_in() -> AuthorizeResult:
        """Bolt would ask Slack again at the first event, and miss its three seconds whenever Slack is slow."""
        return AuthorizeResult(
            enterprise_id=workspace.enterprise_id or None,
            team_id=workspace.team_id,
            bot_user_id=workspace.bot_user_id,
            bot_token=workspace.client.token,
        )

    logger = logging.getLogger("slack_bolt")
    # Bolt warns that it has no use for SLACK_BOT_TOKEN, since it is given a client and an identity.
    logger.addFilter(lambda record: "`token`" not in record.getMessage())
    # Unnamed, it looks through every loaded module for a name, which slows the start.
    return AsyncApp(
        name="aria", client=workspace.client, authorize=as_signed_in, logger=logger, request_verification_enabled=False
    )
