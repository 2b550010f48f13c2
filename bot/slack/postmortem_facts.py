"""Collects what is on record about an incident: its run, its audit trail and what people said in its thread."""

import html
import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from agents.models.acting import ARIA
from agents.models.board import Entry
from agents.redaction.masking import redact
from blocks.documents.postmortem import Facts, Happening
from bot.slack.addressing import as_typed
from bot.slack_client.access import Access
from bot.slack_client.connection import SLACK_FAILURES, Workspace
from storage.drivers.database import Row, moment
from storage.repositories.runs import Run
from storage.store import Audit, Board, Truths

_MOST_THREAD_PAGES = 5
_LONGEST_MESSAGE = 4_000
_MENTION = re.compile(r"<@([UW][A-Z0-9]+)(?:\|[^>]*)?>")
_NOT_THE_RESPONSE = ("postmortem_drafted", "click_refused", "filing_sent", "notification_ended", "verdict_asked")
_FIX_RESULTS = ("fix_recovered", "fix_still_failing", "fix_cannot_tell")


@dataclass(frozen=True)
class FactFinder:
    audit: Audit
    board: Board
    truths: Truths
    workspace: Workspace
    access: Access

    async def facts(self, entry: Entry, run: Run) -> Facts:
        number = entry.ticket.number
        trail = await self.audit.of_incident(number)
        result = next((row for row in reversed(trail) if row["event"] in _FIX_RESULTS), None)
        return Facts(
            truth=(await self.truths.of_runs([(run.run_id, run.report)]))[0],
            entry=entry,
            concluded_at=run.ended_at,
            related=[each.ticket.number for each in await self.board.under(number)],
            decisions=[await self._happening(row) for row in trail if row["event"] not in _NOT_THE_RESPONSE],
            recovery=await self._happening(result) if result and result["event"] == "fix_recovered" else None,
            thread=await self._thread(entry),
        )

    async def _happening(self, row: Row) -> Happening:
        summary = str(json.loads(row["detail"]).get("summary") or row["event"].replace("_", " "))
        text = redact(html.unescape(await self._with_names(summary)))
        return Happening(moment(row["made_at"]), text, await self._name(row["actor"]))

    async def _thread(self, entry: Entry) -> list[Happening] | None:
        try:
            messages = await self._replies(entry.channel, entry.ts) if entry.ts else []
        except SLACK_FAILURES:
            return None
        said = []
        for message in messages:
            if message.get("user") and not message.get("bot_id"):
                text = redact(as_typed(await self._with_names((message.get("text") or "")[:_LONGEST_MESSAGE])))
                at = datetime.fromtimestamp(float(message["ts"]), UTC)
                said += [Happening(at, text, await self._name(message["user"]))] if text else []
        return said

    async def _replies(self, channel: str, ts: str) -> list[dict[str, Any]]:
        messages: list[dict[str, Any]] = []
        cursor = None
        for _ in range(_MOST_THREAD_PAGES):
            page = await self.workspace.client.conversations_replies(channel=channel, ts=ts, limit=200, cursor=cursor)
            messages += page["messages"]
            if not (cursor := (page.get("response_metadata") or {}).get("next_cursor")):
                break
        return messages

    async def _with_names(self, text: str) -> str:
        """A mention means nothing in a tracker, and in Slack it would call the person again."""
        names = {user: await self._name(user) for user in set(_MENTION.findall(text)[:10])}
        return _MENTION.sub(lambda found: html.escape(names.get(found[1], found[1]), quote=False), text)

    async def _name(self, actor: str) -> str:
        return "ARIA" if actor == ARIA else redact(await self.access.name_of(actor, actor))
