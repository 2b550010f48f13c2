"""Who may ask and who may decide. Slack itself lets anyone who sees a button press it."""

import time
from collections.abc import Awaitable, Callable
from typing import Any, Literal

from agents.models import OperatingMode
from blocks.slack.ticket import mention
from bot.settings.slack import SlackSettings
from bot.slack_client.connection import SLACK_FAILURES, Workspace, error_code

Right = Literal["read", "decide"]

_CACHE_SECONDS = 60
_MOST_CACHED = 5_000
_NOT_FULL_MEMBER = ("is_restricted", "is_ultra_restricted", "is_stranger", "is_bot", "deleted")
_DEEDS = {"read": "use ARIA", "decide": "approve, edit or reject"}


class Access:
    def __init__(self, workspace: Workspace, settings: SlackSettings) -> None:
        self._workspace = workspace
        self._settings = settings
        self._cache: dict[str, tuple[float, Any]] = {}

    async def refusal(self, user: str, right: Right) -> str | None:
        """None if they may. Otherwise a sentence that tells them who can."""
        readers, approvers = self._settings.readers, self._settings.approvers
        try:
            if approvers is not None and await self._is_among(user, approvers):
                return None
            # To decide is also to read, so an unset list of approvers never reaches beyond the readers.
            allowed = approvers if right == "decide" and approvers is not None else readers
            if await (self._is_full_member(user) if allowed is None else self._is_among(user, allowed)):
                return None
        except SLACK_FAILURES as error:
            return f"Slack would not say who you are ({error_code(error) or 'no answer'}), so I did nothing."
        if allowed is None:
            return f"Only full members of this workspace can {_DEEDS[right]}, not guests or outside users."
        mentions = [mention(member) for member in allowed[:20]]
        return f"Only {', '.join(mentions)} can {_DEEDS[right]}." if mentions else f"Nobody may {_DEEDS[right]} here."

    async def refusal_to_decide(self, user: str, mode: OperatingMode) -> str | None:
        if mode == "inform":
            return "ARIA is in inform mode, so it takes no decisions and writes nothing."
        return await self.refusal(user, "decide")

    async def refusal_to_fix(self, user: str, mode: OperatingMode) -> str | None:
        if not self._settings.approvers:
            return "Fixes need named approvers, and conf.yaml names none."
        return await self.refusal_to_decide(user, mode)

    async def name_of(self, user: str, fallback: str) -> str:
        try:
            details = await self._user(user)
        except SLACK_FAILURES:
            return fallback
        return str(
            details.get("real_name") or details.get("profile", {}).get("real_name") or details.get("name") or fallback
        )

    async def _is_among(self, user: str, members: tuple[str, ...]) -> bool:
        if user in members:
            return True
        for group in (member for member in members if member.startswith("S")):
            if user in await self._group(group):
                return True
        return False

    async def _is_full_member(self, user: str) -> bool:
        try:
            details = await self._user(user)
        except SLACK_FAILURES as error:
            if error_code(error) == "user_not_found":
                return False
            raise
        workspace = self._workspace
        organisation = (details.get("enterprise_user") or {}).get("enterprise_id")
        is_ours = (
            details.get("team_id", workspace.team_id) == workspace.team_id or organisation == workspace.enterprise_id
        )
        return is_ours and not any(details.get(flag) for flag in _NOT_FULL_MEMBER)

    async def _user(self, user: str) -> dict[str, Any]:
        return dict((await self._cached(user, lambda: self._workspace.client.users_info(user=user)))["user"])

    async def _group(self, group: str) -> list[str]:
        return list(
            (await self._cached(group, lambda: self._workspace.client.usergroups_users_list(usergroup=group)))["users"]
        )

    async def _cached(self, key: str, fetch: Callable[[], Awaitable[Any]]) -> Any:
        expires, value = self._cache.get(key, (0.0, None))
        if time.monotonic() >= expires:
            value = await fetch()
            if len(self._cache) > _MOST_CACHED:
                self._cache.clear()
            self._cache[key] = (time.monotonic() + _CACHE_SECONDS, value)
        return value
