"""Hears messages, and stores those that are for ARIA."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from slack_bolt.async_app import AsyncApp

from agents.redaction.masking import redact
from bot.slack.addressing import as_typed, question_for_aria
from bot.slack_client.uploads import address_of
from storage.repositories.questions import Question
from storage.store import Posts, Questions

LONGEST_MESSAGE = 40_000
_NOT_LOGS = ("image/", "video/", "audio/", "application/pdf")
_FROM_A_PERSON = (None, "thread_broadcast", "file_share")


@dataclass(frozen=True)
class Messages:
    bot_user_id: str
    posts: Posts
    questions: Questions

    def listen(self, app: AsyncApp) -> None:
        # Bolt acknowledges an event before its listener runs, but after the listener's middleware.
        async def store_first(event: dict[str, Any], next_: Callable[[], Awaitable[None]]) -> None:
            if question := await self._question_in(event):
                await self.questions.add(question)
            await next_()

        async def on_message() -> None:
            """The stored question is all that the engine needs."""

        # The manifest asks for messages alone. An app that also subscribes to mentions gets each one twice.
        for event_type in ("message", "app_mention"):
            app.event(event_type, middleware=[store_first])(on_message)

    async def _question_in(self, event: dict[str, Any]) -> Question | None:
        if event.get("subtype") == "message_changed":
            # Only an edit that adds the mention asks anything. Slack also edits, as when it unfurls a link.
            mention, edited = f"<@{self.bot_user_id}", event.get("message") or {}
            before = (event.get("previous_message") or {}).get("text") or ""
            if mention in before or mention not in (edited.get("text") or ""):
                return None
            event = edited | {"channel": event["channel"], "channel_type": event.get("channel_type")}
        if not event.get("user") or event.get("bot_id") or event.get("subtype") not in _FROM_A_PERSON:
            return None
        said, channel = (event.get("text") or "")[:LONGEST_MESSAGE], event["channel"]
        is_direct, is_mentioned = event.get("channel_type") == "im", f"<@{self.bot_user_id}" in said
        if not (is_direct or is_mentioned or event.get("thread_ts")):
            return None
        thread_ts = event.get("thread_ts") or (None if is_direct else event["ts"])
        question = await self.question_at(f"{channel}:{event['ts']}", event["user"], channel, thread_ts)
        if not (
            is_direct or is_mentioned or question.card_of or await self.questions.last_subject(question.conversation)
        ):
            return None
        uploads = logs_in(event)
        if is_direct:
            text: str | None = as_typed(said) or "help"
        else:
            text = await asyncio.to_thread(question_for_aria, said, self.bot_user_id, bool(uploads))
        return None if text is None else replace(question, text=redact(text), uploads=uploads)

    async def question_at(self, key: str, user: str, channel: str, thread_ts: str | None) -> Question:
        """With its place, and no words yet."""
        card_of = thread_ts and await self.posts.incident_in_thread(channel, thread_ts)
        conversation = channel if channel.startswith("D") else f"{channel}:{thread_ts}"
        return Question(key, channel, thread_ts, conversation, user, "", card_of=card_of or "")


def logs_in(message: Mapping[str, Any]) -> tuple[tuple[str, str], ...]:
    """The name and address of each upload that may be one."""
    files = (each for each in message.get("files") or () if not (each.get("mimetype") or "").startswith(_NOT_LOGS))
    return tuple((redact(each.get("name") or "upload"), address_of(each)) for each in files)
