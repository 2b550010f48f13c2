"""Works out what a question is about and whether its asker may know, and has the pipeline answer it."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass

from agents.conversation.codes import meaning
from agents.conversation.pasted import log_in
from agents.conversation.same_fault import kinship
from agents.conversation.terms import CHANGE, TICKET
from agents.conversation.topics import understand
from agents.models import Answer, Hint, Report
from agents.pipeline import Pipeline, redacted
from agents.ports import UpstreamError
from agents.signatures.alarm import alarm_of
from blocks.common import phrases
from blocks.common.kit import Message
from blocks.slack.answers import answer_reply, pasted_log_reply
from bot.observability.logs import run_context
from bot.slack_client.access import Access
from bot.slack_client.connection import Workspace
from bot.slack_client.uploads import download
from connectors.servicenow.references import ticket_reference
from storage.repositories.questions import Question, Subject
from storage.repositories.runs import Run
from storage.store import Board, Ledgers, Questions, Runs, Truths

_LONGEST_QUESTION = 4_000
_HINTS_KEPT = 5
_MOST_TICKETS = 5
_NO_SUBJECT = (
    "Name a ticket that has a card, as in “why did INC0010001 fail?”, or paste or upload a log and I will find its "
    "cause. To triage a ticket, type /aria and its number."
)


@dataclass(frozen=True)
class Reply:
    message: Message
    said: str = ""
    """As the conversation remembers it."""
    subject: Subject | None = None
    another_look: Run | None = None
    is_refusal: bool = False

    @classmethod
    def of(cls, answer: Answer, subject: Subject | None = None, another_look: Run | None = None) -> "Reply":
        return cls(answer_reply(answer, subject.incident_number if subject else ""), answer.text, subject, another_look)


def tickets_in(words: Iterable[str]) -> list[str]:
    """Among other words, only a long number tells a ticket from a host."""
    named = (reference for word in words if (reference := ticket_reference(word)))
    return [each for each in named if (TICKET.fullmatch(each) or each.islower()) and not CHANGE.fullmatch(each)]


@dataclass(frozen=True)
class Replies:
    workspace: Workspace
    access: Access
    board: Board
    ledger: Ledgers
    questions: Questions
    runs: Runs
    truths: Truths
    pipeline: Pipeline

    async def to(self, question: Question) -> Reply:
        try:
            return await self.refusal(question, question.card_of) or await self._reply(question)
        except UpstreamError as error:
            return Reply.of(Answer(text=str(error)))

    async def refusal(self, question: Question, about: str) -> Reply | None:
        refusal = await self.access.refusal(question.asked_by, "read", about)
        return Reply({"text": refusal}, is_refusal=True) if refusal else None

    async def _reply(self, question: Question) -> Reply:
        if (pasted := log_in(question.text)) or question.uploads:
            return await self._triage_pasted(question, pasted)
        text = question.text[:_LONGEST_QUESTION]
        subject = await self._subject(question, text)
        if subject and (refusal := await self.refusal(question, subject.incident_number)):
            return refusal
        run, report = await self._standing(subject.incident_number) if subject else (None, None)
        if not (subject and (report := report or subject.pasted)):
            return await self._without_subject(question, text)
        user, run_id = question.asked_by, run.run_id if run else question.id
        text = " ".join("it" if ticket_reference(word) == subject.incident_number else word for word in text.split(" "))
        earlier = await self.questions.exchanges(question.conversation, subject.incident_number)
        may_roam, zone = await self.access.is_listed(user), await self.access.zone_of(user)
        report = await self._as_readable(report, user)
        with run_context(run_id, report.incident.number):
            answer = await self.pipeline.answer(
                "summary" if text == "it" else text, earlier, report, self.ledger(run_id), may_roam, zone
            )
        # Only a stored question can start a run.
        if not (run and (hint := answer.hint) and question.channel):
            return Reply.of(answer, subject)
        answer = answer.model_copy(update={"footnote": f"{answer.footnote} I am looking at the verdict again."})
        return Reply.of(answer, subject, self._another_look(run, hint, user))

    async def _subject(self, question: Question, text: str) -> Subject | None:
        if question.card_of:
            return Subject(question.card_of)
        named = tickets_in(text.split())[:_MOST_TICKETS]
        for reference in named:
            if number := await self.board.card_number(reference):
                return Subject(number)
        is_another = any(each.startswith("INC") for each in named)
        return None if is_another else await self.questions.last_subject(question.conversation)

    async def _standing(self, number: str) -> tuple[Run | None, Report | None]:
        """With a person's word in place of a rejected verdict, and the ticket's state and people as they are now."""
        run = await self.runs.shown(number)
        if not (run and (truth := await self.truths.of_run(run.run_id))):
            return None, None
        now = redacted(truth.ticket).model_dump(
            include={"priority", "state", "is_open", "assignment_group", "assigned_to"}
        )
        return run, truth.report.model_copy(update={"incident": truth.report.incident.model_copy(update=now)})

    async def _as_readable(self, report: Report, user: str) -> Report:
        """The card names the nearest earlier incident. The others may belong to a channel that is closed to them."""
        earlier = report.advice.precedents
        others = await self.access.readable(user, earlier[1:], lambda each: each.memory.incident_number)
        return report.model_copy(
            update={"advice": report.advice.model_copy(update={"precedents": (*earlier[:1], *others)})}
        )

    async def _without_subject(self, question: Question, text: str) -> Reply:
        if tickets_in(text.split()):
            return Reply.of(Answer(text=_NO_SUBJECT))
        understanding, extractor = await asyncio.to_thread(understand, text), self.pipeline.extractor
        if alarm_of(text) and not understanding.is_for_aria:
            return await self._triage_pasted(question, text)
        answer = await extractor.workers.run(meaning, text, extractor.site_files)
        return Reply.of(answer or Answer(text="Any time." if understanding.topic == "thanks" else _NO_SUBJECT))

    async def _triage_pasted(self, question: Question, pasted: str | None) -> Reply:
        files = [await download(self.workspace, name, url) for name, url in question.uploads]
        files += [("pasted", pasted.encode(errors="replace"))] if pasted else []
        with run_context(question.id, ""):
            report = await self.pipeline.triage_pasted(files, "" if pasted else question.text, self.ledger(question.id))
        _, incident = await self._standing(question.card_of)
        bearing = kinship(report, incident) if incident else ""
        said = f"{bearing} {phrases.verdict(report.finding) if report.finding else 'No diagnosis.'}".strip()
        return Reply(pasted_log_reply(report, bearing), said, Subject(question.card_of, None if incident else report))

    def _another_look(self, run: Run, hint: Hint, user: str) -> Run:
        report = self.pipeline.begin(run.report.incident, hints=(*run.report.hints, hint)[-_HINTS_KEPT:])
        return Run.new(report, "hint", user, run.window)
