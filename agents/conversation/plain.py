"""Answers with no model: each topic's answerer, and what is said when there is none."""

from collections.abc import Awaitable, Callable

from agents.conversation import advice, searches, verdict
from agents.conversation.asked import Asked
from agents.conversation.codes import meaning
from agents.conversation.ongoing import ongoing
from agents.conversation.topics import Topic, Understanding
from agents.conversation.trace import trace
from agents.models import Answer

OFFERS: dict[Topic, str] = {
    "summary": "Summary",
    "cause": "Why did it fail?",
    "next": "What should I do?",
    "rerun": "Can I rerun it?",
    "ongoing": "Is it still happening?",
    "impact": "What's affected?",
    "changes": "What changed?",
    "differences": "Compare with the last good run",
    "history": "Seen this before?",
    "owner": "Who owns this?",
    "runbook": "Runbook",
    "trace": "Stack trace",
    "onset": "When did it start?",
    "host": "Which host?",
    "evidence": "Evidence",
    "confidence": "How sure are you?",
    "timeline": "Timeline",
    "sources": "What did you read?",
}
"""A button asks its own label."""
HELP = (
    "Ask in your own words, or press a button. I also take: why not the network, what does ORA-01653 mean, "
    "what happened at 2:49 pm, logs for HOST, check HOST too, search WORDS. Paste or upload a log, and I will say "
    "whether it is the same fault."
)
_FIXED: dict[Topic, Answer] = {
    "help": Answer(text=HELP, offers=tuple(OFFERS.values())),
    "thanks": Answer(text="Any time."),
    "action": Answer(
        text="I change nothing on a message's word. What I can do is on the card, as buttons.",
        offers=(OFFERS["next"], OFFERS["rerun"], OFFERS["owner"]),
    ),
}
_MOST_OFFERED = 4


async def plain_answer(asked: Asked, understanding: Understanding) -> Answer:
    if answerer := _ANSWERERS.get(understanding.topic):
        return await answerer(asked)
    if fixed := _FIXED.get(understanding.topic):
        return fixed
    nearest = [OFFERS[topic] for topic in understanding.nearest if topic in OFFERS][:_MOST_OFFERED]
    return await _look_up(asked) or Answer(
        text="I did not understand that, or it is not something that I know. I can answer these:",
        offers=(*nearest, "What can I ask?"),
    )


async def _meaning(asked: Asked) -> Answer:
    return await _look_up(asked) or await verdict.cause(asked)


async def _look_up(asked: Asked) -> Answer | None:
    return await asked.extractor.workers.run(meaning, asked.question, asked.extractor.site_files)


_ANSWERERS: dict[Topic, Callable[[Asked], Awaitable[Answer]]] = {
    "cause": verdict.cause,
    "summary": verdict.summary,
    "evidence": verdict.evidence,
    "confidence": verdict.confidence,
    "alternative": verdict.alternative,
    "next": verdict.next_steps,
    "rerun": verdict.rerun,
    "host": verdict.host,
    "onset": verdict.onset,
    "timeline": verdict.timeline,
    "sources": verdict.sources,
    "differences": verdict.differences,
    "owner": advice.owner,
    "history": advice.history,
    "changes": advice.changes,
    "impact": advice.impact,
    "runbook": advice.runbook,
    "logs": searches.logs,
    "moment": searches.moment,
    "search": searches.search,
    "trace": trace,
    "ongoing": ongoing,
    "meaning": _meaning,
}
