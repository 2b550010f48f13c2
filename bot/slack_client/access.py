"""Who may ask and who may decide. Slack itself lets anyone who sees a button press it."""

import time
from collections.abc import Awaitable, Callable, Iterable
from datetime import UTC, tzinfo
from functools import partial
from typing import Any, Literal, TypeVar
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from agents.models import OperatingMode
from blocks.slack.ticket import mention
from bot.settings.slack import SlackSettings
from bot.slack_client.connection import SLACK_FAILURES, Workspace, error_code
from storage.store import Board, Runs

Right = Literal["read", "decide"]
Item = TypeVar("Item")

_CACHE_SECONDS = 60
_NEWCOMER_SECONDS = 2
"""Someone who is called into an incident joins the channel and clicks at once."""
_MOST_CACHED = 5_000
_NOT_FULL_MEMBER = ("is_restricted", "is_ultra_restricted", "is_stranger", "is_bot", "deleted")
_DEEDS = {"read": "use ARIA", "decide": "approve, edit or reject"}


class Access:
    """`about` is a ticket's number or a run's id. With "", or if that has no card, any of ARIA's channels will do."""

    def __init__(self, workspace: Workspace, settings: SlackSettings, board: Board, runs: Runs) -> None:
        self._workspace = workspace
        self._settings = settings
        self._board, self._runs = board, runs
        self._cache: dict[str, tuple[float, Any]] = {}

    async def refusal(self, user: str, right: Right, about: str) -> str | None:
        """None if they may. Otherwise a sentence that tells them who can."""
        return await self.refusal_in(user, right, await self.channel_of(about))

    async def refusal_in(self, user: str, right: Right, channel: str | None) -> str | None:
        readers, approvers = self._settings.readers, self._settings.approvers
        # To decide is also to read, so an unset list of approvers never reaches beyond the readers.
        allowed = approvers if right == "decide" and approvers is not None else readers
        channels = [channel] if channel else list(dict.fromkeys(self._workspace.channel_ids.values()))
        try:
            if await self._is_among(user, (*(approvers or ()), *(allowed or ()))):
                return None
            if allowed is None and await self._is_full_member(user) and await self._is_in_any(user, channels):
                return None
        except SLACK_FAILURES as error:
            return f"Slack would not say who you are ({error_code(error) or 'no answer'}), so I did nothing."
        if allowed is None:
            places = " or ".join(f"<#{each}>" for each in channels[:20])
            return f"Only full members of {places} can {_DEEDS[right]}, not guests or outside users."
        mentions = [mention(member) for member in allowed[:20]]
        return f"Only {', '.join(mentions)} can {_DEEDS[right]}." if mentions else f"Nobody may {_DEEDS[right]} here."

    async def refusal_to_decide(self, user: str, mode: OperatingMode, about: str) -> str | None:
        if mode == "inform":
            return "ARIA is in inform mode, so it takes no decisions and writes nothing."
        return await self.refusal(user, "decide", about)

    async def refusal_to_fix(self, user: str, mode: OperatingMode) -> str | None:
        if not self._settings.approvers:
            return "Fixes need named approvers, and conf.yaml names none."
        return await self.refusal_to_decide(user, mode, "")

    async def readable(self, user: str, items: Iterable[Item], number_of: Callable[[Item], str]) -> list[Item]:
        """Of a list of tickets, those that they may see. One that never had a card counts as the default channel's."""
        default = self._workspace.channel_ids[self._settings.channel]
        placed = [(item, await self._board.entry(number_of(item))) for item in items]
        channels = await self.channels_open_to(user, [entry.channel if entry else default for _, entry in placed])
        return [item for item, entry in placed if (entry.channel if entry else default) in channels]

    async def channels_open_to(self, user: str, channels: Iterable[str]) -> set[str]:
        return {channel for channel in set(channels) if not await self.refusal_in(user, "read", channel)}

    async def is_listed(self, user: str) -> bool:
        """Named in conf.yaml, and not merely in a channel that anyone may be able to join."""
        try:
            return await self._is_among(user, (*(self._settings.readers or ()), *(self._settings.approvers or ())))
        except SLACK_FAILURES:
            return False

    async def channel_of(self, about: str) -> str | None:
        if not about:
            return None
        run = await self._runs.get(about)
        entry = await self._board.entry(run.incident_number if run else about)
        return entry.channel if entry else None

    async def name_of(self, user: str, fallback: str) -> str:
        try:
            details = await self._user(user)
        except SLACK_FAILURES:
            return fallback
        return str(
            details.get("real_name") or details.get("profile", {}).get("real_name") or details.get("name") or fallback
        )

    async def zone_of(self, user: str) -> tzinfo:
        try:
            return ZoneInfo((await self._user(user)).get("tz") or "UTC")
        except (*SLACK_FAILURES, ZoneInfoNotFoundError):
            return UTC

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

    async def _is_in_any(self, user: str, channels: list[str]) -> bool:
        for seconds in (_CACHE_SECONDS, _NEWCOMER_SECONDS):
            for channel in channels:
                if user in await self._cached(channel, partial(self._members, channel), seconds):
                    return True
        return False

    async def _members(self, channel: str) -> set[str]:
        try:
            pages = await self._workspace.client.conversations_members(channel=channel, limit=1000)
            return {member async for page in pages for member in page["members"]}
        except SLACK_FAILURES as error:
            if error_code(error) == "channel_not_found":
                return set()
            raise

    async def _user(self, user: str) -> dict[str, Any]:
        return dict((await self._cached(user, lambda: self._workspace.client.users_info(user=user)))["user"])

    async def _group(self, group: str) -> list[str]:
        return list(
            (await self._cached(group, lambda: self._workspace.client.usergroups_users_list(usergroup=group)))["users"]
        )

    async def _cached(self, key: str, fetch: Callable[[], Awaitable[Any]], seconds: float = _CACHE_SECONDS) -> Any:
        fetched_at, value = self._cache.get(key, (0.0, None))
        if value is None or time.monotonic() - fetched_at >= seconds:
            value = await fetch()
            if len(self._cache) > _MOST_CACHED:
                self._cache.clear()
            self._cache[key] = (time.monotonic(), value)
        return value
