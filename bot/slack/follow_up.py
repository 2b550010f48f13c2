"""`/aria report`, and the buttons that open a record: a postmortem's issue or problem, and an alert's incident."""

from contextlib import AsyncExitStack
from functools import partial
from typing import Any

from slack_bolt.async_app import AsyncApp

from agents.models import OperatingMode
from agents.models.filing import RECORD_NAMES, Document, FilingKind, Tracker
from agents.redaction.masking import redact
from blocks.documents.postmortem import postmortem
from blocks.slack.filing import FILE_AS_PROBLEM, FILE_IN_JIRA, draft_reply, incident_document
from blocks.slack.ticket import OPEN_INCIDENT, filing_line
from bot.outbox.filer import Filer
from bot.settings.config import Config
from bot.slack.acknowledging import listen_to_buttons
from bot.slack.postmortem_facts import FactFinder
from bot.slack_client.access import Access
from bot.slack_client.connection import Workspace
from connectors.servicenow.new_records import NewRecords
from connectors.servicenow.table_api import TableApi
from connectors.trackers.jira import Jira
from storage.repositories.filings import Filings
from storage.store import Store

Body = dict[str, Any]

_KINDS: dict[str, FilingKind] = {FILE_IN_JIRA: "jira", FILE_AS_PROBLEM: "problem", OPEN_INCIDENT: "incident"}


class FollowUp:
    def __init__(
        self,
        config: Config,
        mode: OperatingMode,
        store: Store,
        workspace: Workspace,
        access: Access,
        servicenow: TableApi,
        cleanup: AsyncExitStack,
    ) -> None:
        self._mode = mode
        self._audit, self._board, self._runs, self._truths = store.audit, store.board, store.runs, store.truths
        self._access = access
        self._client = workspace.client
        self._finder = FactFinder(store.audit, store.board, store.truths, workspace, access)
        self._trackers = _trackers(config, servicenow, cleanup)
        offered: list[FilingKind] = [kind for kind in self._trackers if kind != "incident" and mode != "inform"]
        self._filings = Filings(store.database, partial(draft_reply, offered))
        self.filer = Filer(self._filings, self._trackers, mode)

    def listen(self, app: AsyncApp) -> None:
        async def on_click(kind: FilingKind, body: Body, key: str) -> str | None:
            return await self.click(kind, key, body["user"]["id"])

        listen_to_buttons(app, self._client, {action: partial(on_click, kind) for action, kind in _KINDS.items()})

    async def draft_report(self, number: str, user: str) -> str:
        """For `/aria report`, from a reader. Gives the private answer."""
        board = self._board
        entry = await board.entry(number)
        run = entry and await self._runs.shown(entry.ticket.number)
        if not (entry and run):
            return f"I have not triaged {number}, so I have nothing to draft from. Start with `/aria {number}`."
        if run.status == "running":
            return f"I am still looking at {number}. Ask again when its card has a verdict."
        await board.give_card(number)
        if await self._filings.add_draft(postmortem(await self._finder.facts(entry, run)), user):
            return f"The postmortem draft is going into the thread of {number}'s card in <#{entry.channel}>."
        return f"Nothing has changed since the draft in the thread of {number}'s card in <#{entry.channel}>."

    async def click(self, kind: FilingKind, key: str, user: str) -> str | None:
        """`key` is a draft's id or an alert's number. Gives the private answer, if the click did nothing."""
        document = await (self._incident_of(key, user) if kind == "incident" else self._filings.draft(key))
        about = document.about.number if document else key
        refusal = await self._access.refusal_to_decide(user, self._mode, about)
        if refusal := refusal or await self._request(kind, document, user):
            entry = await self._board.entry(about)
            summary = f"Pressed the button for a {RECORD_NAMES[kind]}, which did nothing."
            number = entry.ticket.number if entry else ""
            await self._audit.record(user, "click_refused", number, summary=summary, kind=kind, reason=refusal)
        return refusal

    async def _request(self, kind: FilingKind, document: Document | None, user: str) -> str | None:
        if kind not in self._trackers:
            return f"Filing a {RECORD_NAMES[kind]} is no longer set up, so I did nothing."
        if document is None and kind == "incident":
            return "That alert has no final verdict, so I did nothing. The button comes back with one."
        if document is None:
            return "I no longer have that draft, so I did nothing. `/aria report` makes a new one."
        earlier = await self._filings.request(kind, document, user)
        return f"{filing_line(earlier)} I did not open another." if earlier else None

    async def _incident_of(self, number: str, user: str) -> Document | None:
        entry, truth = await self._board.entry(number), await self._truths.of(number)
        if not (entry and entry.alert and entry.alert.has_verdict and truth):
            return None
        name = redact(await self._access.name_of(user, user))
        return incident_document(entry.ticket, truth.report, f"{name} ({user})")


def _trackers(config: Config, servicenow: TableApi, cleanup: AsyncExitStack) -> dict[FilingKind, Tracker]:
    settings = config.follow_up
    trackers: dict[FilingKind, Tracker] = {"incident": NewRecords(servicenow, "incident", settings.incident_fields)}
    if settings.jira:
        trackers["jira"] = jira = Jira(settings.jira, config.network)
        cleanup.push_async_callback(jira.close)
    if settings.servicenow_problem:
        trackers["problem"] = NewRecords(servicenow, "problem", settings.problem_fields)
    return trackers
