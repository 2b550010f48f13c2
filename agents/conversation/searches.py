"""Answers that go back to the logs for a host, a moment or some words."""

import re
from collections.abc import Sequence
from datetime import timedelta

from agents.common.host_names import hosts_named, possible_hosts
from agents.conversation.asked import MOST_SHOWN, Asked
from agents.conversation.terms import CLOCK, stamp, time_in
from agents.extractor.excerpts import quote
from agents.investigator.log_search import LogSearch, Look
from agents.models import Answer, Citation, Hint, LogPattern, Target, Window
from agents.signatures.index import folded

MOST_HOSTS_SEARCHED = 10
_CHECK_TOO = re.compile(r"\b(?:check|look at|read|include|try)\b|\bwhat about\b", re.IGNORECASE)
_AROUND_THE_WORDS = re.compile(
    r"^.*?\b(?:(?:search|grep|find|look(?= for))(?: -\w+)*(?: the logs)?(?: for| lines \w+)?"
    r"|mentions?(?: of)?|lines with)\b"
    r"|^does\b|(?: appear| show up)? in the logs?\b",
    re.IGNORECASE,
)
_NEAR = timedelta(seconds=60)


async def logs(asked: Asked) -> Answer:
    log_search = asked.log_search
    read_before, targets = log_search.targets_read, await _targets_named(asked.question, log_search)
    if not targets:
        return Answer(text="No configured source covers a host of that name.", offers=("What did you read?",))
    look = await log_search.search(targets)
    answer = _found(asked, look, f"from {', '.join(target.name for target in targets)}")
    hint = await hint_in(asked.question, log_search, read_before) if look.records else None
    return answer.model_copy(update={"hint": hint})


async def moment(asked: Asked) -> Answer:
    log_search, clock = asked.log_search, CLOCK.search(asked.question)
    if not (clock and (time := time_in(asked.question, asked.zone, log_search.anchor))):
        return Answer(text="At what time? Say, for example, what happened at 2:49 pm.")
    targets = await _targets_named(asked.question, log_search) or log_search.targets_read[:MOST_HOSTS_SEARCHED]
    look = await log_search.search(targets, window=Window(start=time - _NEAR, end=time + 2 * _NEAR))
    timed = Look(tuple(record for record in look.records if record.first_seen), look.outcomes)
    answer = _found(asked, timed, f"around {stamp(time)}")
    if clock["utc"] or not time.astimezone(asked.zone).utcoffset():
        return answer
    return answer.model_copy(update={"footnote": f"I read that time in {asked.zone}. Add UTC if you meant that."})


async def search(asked: Asked) -> Answer:
    log_search, wanted = asked.log_search, _AROUND_THE_WORDS.sub("", asked.question).strip(" ?:")
    place = re.search(r" (?:on|in) (\S+)$", wanted)
    target = place and await log_search.target(place[1])
    wanted = wanted[: place.start()] if place and target else wanted
    parts = re.findall(r"[\"“`']([^\"”`']+)[\"”`']|(\S+)", wanted)
    words = [quoted or bare for quoted, bare in parts]
    if wanted == asked.question.strip(" ?:"):
        words = [quoted for quoted, _ in parts if quoted]
    if not words:
        return Answer(text="Search for what? Say, for example, search disk quota.")
    look = await log_search.search([target] if target else log_search.targets_read[:MOST_HOSTS_SEARCHED], words)
    # A pasted log has no source to go back to, so its evidence is all that there is.
    kept = [each for each in log_search.records.values() if all(word.lower() in each.text.lower() for word in words)]
    return _found(asked, look if look.outcomes else Look(tuple(kept), ()), f"with {' '.join(words)}", words[0])


async def hint_in(question: str, log_search: LogSearch, already_read: Sequence[Target]) -> Hint | None:
    """A request to take in a host that has not been read."""
    if not _CHECK_TOO.search(question):
        return None
    unread = tuple(
        each
        for each in await _targets_named(question, log_search)
        if all(each.name != read.name for read in already_read)
    )
    return Hint(text=question[:1000], hosts=unread) if unread else None


def quoting(record: LogPattern, word: str) -> Citation:
    start = folded(record.text).find(word.lower())
    return Citation(
        record=record, quote=quote(record.text, record.text[start : start + len(word)] if start >= 0 else "")
    )


async def _targets_named(text: str, log_search: LogSearch) -> list[Target]:
    names = [*hosts_named(text, [target.name for target in log_search.targets_read]), *possible_hosts(text)]
    names += re.findall(r"\b(?:logs (?:for|from|of|on)|check) (?:the )?([\w.-]*\w)", text, re.IGNORECASE)
    targets = [await log_search.target(name) for name in list(dict.fromkeys(names))[:5]]
    return list(dict.fromkeys(filter(None, targets)))


def _found(asked: Asked, look: Look, description: str, word: str = "") -> Answer:
    gaps = [f"I could not read {each.host}. {each.detail}" for each in look.outcomes if each.status == "failed"]
    lead = f"Records {description}:" if look.records else f"I found no record {description}."
    is_blind = look.outcomes and len(gaps) == len(look.outcomes)
    quoted = tuple(quoting(record, word) for record in look.records[:MOST_SHOWN]) if word else asked.cite(look.records)
    return Answer(text=" ".join(gaps if is_blind else [*gaps, lead]), citations=quoted)
