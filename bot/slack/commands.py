"""`/aria`."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Any
from uuid import uuid4

from slack_bolt.async_app import AsyncAck, AsyncApp, AsyncRespond

from agents.ports import Tickets, UpstreamError
from agents.redaction.masking import redact
from blocks.common.kit import Message, escaped, line
from blocks.slack.advice import search_results
from blocks.slack.notices import HELP, Status, pause_notice, status_text
from bot.intake.intake import Intake
from bot.slack.acknowledging import answer_privately
from bot.slack.addressing import as_typed
from bot.slack.command_parser import Command, CommandError, parse_command
from bot.slack.follow_up import FollowUp
from bot.slack_client.access import Access, Right
from bot.slack_client.connection import SLACK_FAILURES, Workspace
from bot.workflows.replies import Replies
from storage.repositories.questions import Question
from storage.store import Audit, Board, Memories, Pause

_FOR_APPROVERS = ("forget", "pause", "resume")


@dataclass(frozen=True)
class Commands:
    workspace: Workspace
    access: Access
    tickets: Tickets
    intake: Intake
    audit: Audit
    board: Board
    memories: Memories
    pause: Pause
    status: Callable[[], Awaitable[Status]]
    follow_up: FollowUp
    replies: Replies
    channel: str
    """The id of the default channel."""

    def listen(self, app: AsyncApp) -> None:
        @app.command("/aria")
        async def on_command(ack: AsyncAck, respond: AsyncRespond, command: dict[str, Any]) -> None:
            await answer_privately(ack, respond, self.answer(command["user_id"], command.get("text") or ""))

    async def answer(self, user: str, text: str) -> str | Message:
        try:
            command = parse_command(text)
        except CommandError as error:
            return str(error)
        if command.verb == "help":
            return HELP
        right: Right = "decide" if command.verb in _FOR_APPROVERS else "read"
        if refusal := await self.access.refusal(user, right, command.ticket):
            return refusal
        try:
            return await self._carry_out(user, command)
        except UpstreamError as error:
            return f"I could not read {command.ticket}. {line(str(error), 300)}"

    async def _carry_out(self, user: str, command: Command) -> str | Message:
        number = command.ticket
        if command.verb == "ask" and (not number or await self.board.card_number(number)):
            question = Question(f"command:{uuid4()}", "", None, "", user, redact(as_typed(command.words)))
            return (await self.replies.to(question)).message
        if command.verb == "status":
            status = await self.status()
            latest = await self.access.readable(user, status.latest, lambda report: report.incident.number)
            return status_text(replace(status, latest=latest))
        if command.verb == "search":
            found = await self.memories.search(command.words)
            return search_results(await self.access.readable(user, found, lambda memory: memory.incident_number))
        if command.verb == "forget":
            return await self._forget(number, user)
        if command.verb in ("pause", "resume"):
            return await self._pause(command.verb == "pause", user)
        if command.verb == "report":
            return await self.follow_up.draft_report(number, user)
        if command.verb == "split":
            is_split = await self.board.give_card(number)
            return f"{number} is getting its own card." if is_split else f"{number} is not folded under another ticket."
        if command.verb == "triage" and await self.board.entry(number):
            return await self._where_it_is(number, user)
        return await self._triage(user, command)

    async def _forget(self, number: str, user: str) -> str:
        if not await self.memories.forget(number):
            return f"I had no memory of {number}."
        await self.audit.record(user, "memory_forgotten", number, summary="Had ARIA forget this incident.")
        return f"I have forgotten {number}."

    async def _pause(self, is_on: bool, user: str) -> str:
        if not await self.pause.switch(is_on, user, self.channel, pause_notice(is_on, user)):
            return "Unattended writes are paused already." if is_on else "Unattended writes were not paused."
        return "Paused. `/aria resume` ends it." if is_on else "Resumed."

    async def _where_it_is(self, number: str, user: str) -> str:
        await self.intake.wait_for_verdict(number, user)
        entry = await self.board.entry(number)
        if entry and entry.placement == "folded":
            link = await self._link(entry.under)
            return (
                f"{number} is folded under the card of {entry.under}: {link}. `/aria split {number}` gives it its own."
            )
        await self.board.give_card(number)
        return f"{number} already has a card: {await self._link(number)}."

    async def _triage(self, user: str, command: Command) -> str:
        incident = await self.intake.alert(command.ticket) or await self.tickets.get(command.ticket)
        if incident is None:
            return (
                f"I could not find {command.ticket} among the tickets that I may touch. Check the number, and that "
                "its group is in `servicenow.assignment_groups` or `servicenow.on_request`."
            )
        channel = await self.access.channel_of(incident.number) or self.intake.channel_of(incident)
        if refusal := await self.access.refusal_in(user, "read", channel):
            return refusal
        number = line(incident.number, 40)
        if command.verb == "retriage":
            is_started = await self.intake.retriage(incident, user, command.since)
            lead = f"Looking at {number} afresh" if is_started else f"I am still looking at {number}"
            return f"{lead}: {await self._link(incident.number)}."
        if not await self.intake.admit(incident, "command", user):
            return await self._where_it_is(incident.number, user)
        problems = (await self.status()).problems
        return " ".join([f"On it. The card for {number} goes up in <#{self.intake.channel_of(incident)}>.", *problems])

    async def _link(self, number: str) -> str:
        card = await self.board.entry(number)
        if card is None or card.ts is None:
            return f"it is on its way{f' to <#{card.channel}>' if card else ''}"
        try:
            found = await self.workspace.client.chat_getPermalink(channel=card.channel, message_ts=card.ts)
        except SLACK_FAILURES:
            return f"it is in <#{card.channel}>"
        return f"<{escaped(found['permalink'], 500)}|open it>"
