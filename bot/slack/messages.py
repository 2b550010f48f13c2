"""Hears messages, and stores those that are for ARIA."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from slack_bolt.async_app import AsyncApp

from agents.redaction.masking import redact
from bot.slack.addressing import as_typed, question_for_aria
from bot.slack_client.uploads import address_of
from storage.repositories.questions import Question
from storage.store import Posts, Questions

_LONGEST_MESSAGE = 40_000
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
        said, channel, thread_ts = (
            (event.get("text") or "")[:_LONGEST_MESSAGE],
            event["channel"],
            event.get("thread_ts"),
        )
        is_direct = event.get("channel_type") == "im"
        thread_ts = thread_ts or (None if is_direct else event["ts"])
        conversation = channel if is_direct else f"{channel}:{thread_ts}"
        text = (as_typed(said) or "help") if is_direct else question_for_aria(said, self.bot_user_id)
        if text is None:
            return None
        card_of = thread_ts and await self.posts.incident_in_thread(channel, thread_ts)
        is_invited = is_direct or card_of or f"<@{self.bot_user_id}" in said
        if not (is_invited or await self.questions.last_subject(conversation)):
            return None
        files = event.get("files") or []
        uploads = tuple((redact(each.get("name") or "upload"), address_of(each)) for each in files)
        key = f"{channel}:{event['ts']}"
        return Question(key, channel, thread_ts, conversation, event["user"], redact(text), uploads, card_of or "")
