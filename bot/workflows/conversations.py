"""Answers a stored question: works out what it is about, asks the pipeline, and queues the reply."""

import logging
from contextlib import suppress
from dataclasses import dataclass

from agents.common.events import log_event
from agents.conversation.pasted import log_in
from agents.models import Answer, Hint
from agents.pipeline import Pipeline
from agents.ports import UpstreamError
from blocks.common import phrases
from blocks.common.kit import Message
from blocks.slack.thread import answer_reply, pasted_log_reply
from bot.observability.logs import run_context
from bot.slack_client.access import Access
from bot.slack_client.connection import SLACK_FAILURES, Workspace
from bot.slack_client.uploads import download
from connectors.servicenow.references import ticket_reference
from storage.repositories.questions import Question, Subject
from storage.repositories.runs import Run
from storage.store import Board, Ledgers, Questions, Runs, Truths

_LONGEST_QUESTION = 4_000
_HINTS_KEPT = 5
_NO_SUBJECT = (
    "Name a ticket that has a card, as in “why did INC0010001 fail?”, or paste or upload a log and I will find its "
    "cause. To triage a ticket, type /aria and its number."
)


@dataclass(frozen=True)
class Conversations:
    workspace: Workspace
    access: Access
    board: Board
    ledger: Ledgers
    questions: Questions
    runs: Runs
    truths: Truths
    pipeline: Pipeline

    async def answer(self, question_id: str) -> None:
        question = await self.questions.get(question_id)
        if question is None or question.is_answered:
            return
        if await self._is_refused(question, question.card_of):
            return
        try:
            await self._respond(question)
        except UpstreamError as error:
            await self._say(question, Answer(text=str(error)))

    async def give_up(self, question_id: str, activity: str, reason: str) -> None:
        log_event("question_failed", logging.ERROR, reason=reason)
        if question := await self.questions.get(question_id):
            await self._say(question, Answer(text="That failed inside ARIA, and its log has the reason."))

    async def _is_refused(self, question: Question, about: str) -> bool:
        if refusal := await self.access.refusal(question.asked_by, "read", about):
            await self.questions.close(question)
            await self._tell_privately(question, {"text": refusal})
        return refusal is not None

    async def _respond(self, question: Question) -> None:
        pasted = None if question.card_of else log_in(question.text)
        if question.uploads or pasted:
            await self._triage_pasted(question, pasted)
            return
        named = (
            reference for word in question.text[:_LONGEST_QUESTION].split() if (reference := ticket_reference(word))
        )
        number = question.card_of or await self.board.card_number(next(named, ""))
        subject = Subject(number) if number else await self.questions.last_subject(question.conversation)
        run = await self.runs.shown(subject.incident_number) if subject else None
        truth = await self.truths.of_run(run.run_id) if run else None
        report = truth.report if truth else subject and subject.pasted
        if not (subject and report):
            await self._say(question, Answer(text=_NO_SUBJECT))
            return
        if await self._is_refused(question, subject.incident_number):
            return
        may_roam = await self.access.is_listed(question.asked_by)
        earlier = await self.questions.exchanges(question.conversation, subject.incident_number)
        run_id = run.run_id if run else question.id
        with run_context(run_id, report.incident.number):
            answer = await self.pipeline.answer(
                question.text[:_LONGEST_QUESTION], earlier, report, self.ledger(run_id), may_roam
            )
        another_look = self._another_look(run, answer.hint, question.asked_by) if run and answer.hint else None
        if another_look:
            answer = answer.model_copy(update={"footnote": f"{answer.footnote} I am looking at the verdict again."})
        await self._say(question, answer, subject, another_look)

    async def _triage_pasted(self, question: Question, pasted: str | None) -> None:
        files = [await download(self.workspace, name, url) for name, url in question.uploads]
        files += [("pasted", pasted.encode(errors="replace"))] if pasted else []
        with run_context(question.id, ""):
            report = await self.pipeline.triage_pasted(files, "" if pasted else question.text, self.ledger(question.id))
        said = phrases.verdict(report.finding) if report.finding else "No diagnosis."
        await self._deliver(question, said, pasted_log_reply(report), Subject(pasted=report))

    def _another_look(self, run: Run, hint: Hint, user: str) -> Run:
        report = self.pipeline.begin(run.report.incident, hints=(*run.report.hints, hint)[-_HINTS_KEPT:])
        return Run.new(report, "hint", user, run.window)

    async def _say(
        self, question: Question, answer: Answer, subject: Subject | None = None, run: Run | None = None
    ) -> None:
        await self._deliver(question, answer.text, answer_reply(answer), subject, run)

    async def _deliver(
        self, question: Question, said: str, reply: Message, subject: Subject | None, run: Run | None = None
    ) -> None:
        # Evidence goes only to its card's channel and to the person who asked.
        home = await self.access.channel_of(subject.incident_number if subject else "")
        channels = [home] if home else self.workspace.channel_ids.values()
        is_shared = question.channel in channels or question.card_of or question.channel.startswith("D")
        await self.questions.close(question, said, reply if is_shared else None, subject, run)
        if not is_shared:
            await self._tell_privately(question, reply)

    async def _tell_privately(self, question: Question, message: Message) -> None:
        # A private reply is not shown in a thread that does not exist yet.
        thread_ts = None if question.id == f"{question.channel}:{question.thread_ts}" else question.thread_ts
        with suppress(*SLACK_FAILURES):
            await self.workspace.client.chat_postEphemeral(
                channel=question.channel, user=question.asked_by, thread_ts=thread_ts, **message
            )
