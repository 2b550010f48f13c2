"""Asking by a click: an answer's buttons, and the "Triage this" shortcut on any message."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from slack_bolt.async_app import AsyncAck, AsyncApp, AsyncRespond

from agents.conversation.pasted import log_in
from agents.redaction.masking import redact
from blocks.common.kit import Message
from blocks.slack.answers import ASK, TRIAGE_THIS
from bot.slack.acknowledging import Body, answer_privately
from bot.slack.addressing import as_typed
from bot.slack.commands import Commands
from bot.slack.messages import LONGEST_MESSAGE, Messages, logs_in
from bot.slack_client.connection import Workspace
from bot.workflows.replies import Replies, tickets_in
from storage.repositories.questions import Question
from storage.store import Questions

_WORDED = ("text", "pretext", "title", "value", "title_link", "url")


@dataclass(frozen=True)
class Asking:
    workspace: Workspace
    questions: Questions
    messages: Messages
    commands: Commands
    replies: Replies

    def listen(self, app: AsyncApp) -> None:
        @app.action(re.compile(rf"^{ASK}\d+$"))
        async def on_click(ack: AsyncAck, respond: AsyncRespond, body: Body, action: Body) -> None:
            await answer_privately(ack, respond, self._ask(body, action), body["container"].get("thread_ts"))

        @app.message_shortcut(TRIAGE_THIS)
        async def on_shortcut(ack: AsyncAck, respond: AsyncRespond, body: Body) -> None:
            await answer_privately(ack, respond, self._triage(body), body["message"].get("thread_ts"))

    async def _ask(self, body: Body, action: Body) -> Message | None:
        place, channel = body["container"], body["container"]["channel_id"]
        thread_ts = place.get("thread_ts") or body.get("message", {}).get("thread_ts")
        question = await self.messages.question_at(
            f"{channel}:{action['action_ts']}", body["user"]["id"], channel, thread_ts
        )
        about = [] if question.card_of else tickets_in([action["value"]])
        question = replace(question, text=" ".join([action["text"]["text"], *about]))
        return await self._put(question, is_private=bool(place.get("is_ephemeral")))

    async def _triage(self, body: Body) -> str | Message | None:
        user, channel, message = body["user"]["id"], body["channel"]["id"], body["message"]
        # An alerting bot keeps its words in attachments or blocks. A person's blocks only repeat the text.
        parts = [message.get("text") or "", *_texts(message.get("attachments"))]
        parts += _texts(message.get("blocks")) if message.get("bot_id") else ()
        text, uploads = redact(as_typed("\n".join(dict.fromkeys(parts))[:LONGEST_MESSAGE])), logs_in(message)
        thread_ts = message.get("thread_ts") or message["ts"]
        question = await self.messages.question_at(f"{channel}:{body['action_ts']}", user, channel, thread_ts)
        if (tickets := tickets_in(text.split())) and not (question.card_of and (uploads or log_in(text))):
            return await self.commands.answer(user, min(tickets, key=lambda each: not each.startswith("INC")))
        log = text if log_in(text) else f"```{text}```"
        if not (uploads or log_in(log)):
            return "I see no ticket, error or log in that message."
        is_ours = channel in self.workspace.channel_ids.values()
        return await self._put(
            replace(question, text=text if uploads else log, uploads=uploads), is_private=not is_ours
        )

    async def _put(self, question: Question, is_private: bool) -> Message | None:
        """ARIA may not be in the channel, so a private answer goes back the way that the click came."""
        if is_private:
            return (await self.replies.to(question)).message
        await self.questions.add(question)
        return None


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, list):
        for each in value:
            yield from _texts(each)
    elif isinstance(value, dict):
        for key, each in value.items():
            yield from [each] if isinstance(each, str) and key in _WORDED else _texts(each)
