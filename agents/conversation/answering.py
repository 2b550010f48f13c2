"""Answers with the model and its tools if there is one, and falls back to the plain requests."""

import asyncio
from collections.abc import Sequence

from pydantic import BaseModel

from agents.conversation.asked import Asked
from agents.conversation.plain import plain_answer
from agents.conversation.searches import hint_in
from agents.conversation.terms import stamp, time_in
from agents.conversation.topics import understand
from agents.investigator.budget import ModelBudget, NoAnswerError
from agents.investigator.conclusion import cite, tamed
from agents.investigator.inquiry import Inquiry
from agents.investigator.investigator import Investigator
from agents.investigator.risk import CAUTION, holds_a_command
from agents.models import Answer, Hint
from agents.prompts import describe_report, tagged

Exchange = tuple[str, str]
"""An earlier question and its answer."""

_NEED_NO_LOGS = ("owner", "changes", "impact", "meaning", "help", "thanks")
_BETTER_WITHOUT_MODEL = ("ongoing", "trace", "help")
"""The model's tools cannot diagnose a later window, or give a record whole."""


class ModelAnswer(BaseModel):
    answer: str
    record_ids: list[str]
    reconsider: bool


async def answer_question(
    asked: Asked, earlier: Sequence[Exchange], investigator: Investigator | None, model_budget: ModelBudget
) -> Answer:
    question, log_search, report = asked.question, asked.log_search, asked.report
    understanding = await asyncio.to_thread(understand, question)
    if not (report.finding and report.evidence) and understanding.topic not in _NEED_NO_LOGS:
        failed = " ".join(step.detail for step in report.failed_steps)
        return Answer(
            text=f"I have no evidence to answer from. {failed}" if report.final else "I am still reading the logs."
        )
    if investigator is None or not report.finding or understanding.topic in _BETTER_WITHOUT_MODEL:
        return await plain_answer(asked, understanding)
    if time := time_in(question, asked.zone, log_search.anchor):
        question += f"\n(In the asker's time zone, that is {stamp(time)}.)"
    # Each question starts a new conversation from stored text, so it survives a restart or a change of model.
    history = [tagged("earlier", f"Q: {put[:1000]}\nA: {said}") for put, said in earlier]
    inquiry = Inquiry(investigator.model, "answer", ModelAnswer, investigator.tools, log_search, model_budget)
    read_before = log_search.targets_read
    try:
        reply = await inquiry.answer("\n".join([describe_report(report), *history, tagged("question", question)]))
    except NoAnswerError as error:
        fallback = await plain_answer(asked, understanding)
        return fallback.model_copy(update={"footnote": f"Answered without the model. {error}"})
    citations = cite(reply.record_ids, log_search)[:4]
    footnote = f"Answered by {model_budget.calls[-1].reply.model}."
    footnote += "" if citations else " It cites no log line, so take it as opinion."
    hint = await hint_in(asked.question, log_search, read_before)
    if reply.reconsider:
        looked_at = [target for target in log_search.targets_read if target not in read_before]
        hint = Hint(text=asked.question[:1000], hosts=tuple(dict.fromkeys([*(hint.hosts if hint else ()), *looked_at])))
    text = tamed(reply.answer, 2_000)
    return Answer(
        text=f"⚠️ {CAUTION}\n{text}" if holds_a_command(text) else text,
        citations=citations,
        footnote=footnote,
        hint=hint,
    )
