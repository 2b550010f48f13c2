"""The requests that work with no model."""

import re
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta

from agents.common.host_names import hosts_named, possible_hosts
from agents.common.wording import counted
from agents.extractor.excerpts import quote
from agents.investigator.conclusion import cite
from agents.investigator.log_search import LogSearch, Look
from agents.models import Answer, Citation, ErrorClass, Finding, Hint, LogPattern, Target, Window
from agents.signatures.index import folded

ABILITIES = (
    "With no model I answer plain requests: evidence, timeline, next steps, summary, why not the network, "
    "what happened at 03:05, logs for HOST, check HOST too, search WORDS, what did you read."
)
_CLASS_WORDS: dict[ErrorClass, str] = {
    "oom": "oom|memory|heap", "cpu": "cpu", "disk": "disk|space|storage", "network": "network|dns|firewall",
    "service_down": "down|outage", "auth": "auth|kerberos|permission|password|credential", "quota": "quota|throttl",
    "db_lock": "lock|deadlock", "data": "data|schema", "config": "config|setting", "code": "code|bug",
}  # fmt: skip
_CHECK_TOO = re.compile(r"\b(?:check|look at|read|include|try)\b|\bwhat about\b", re.IGNORECASE)
_SEARCH = re.compile(r"^\W*(?:(?:can you|please) )*(?:search|grep|find)\b(?: the logs)?(?: for)?", re.IGNORECASE)
_NEAR = timedelta(seconds=60)
_MOST_SHOWN = 5
_MOST_HOSTS_SEARCHED = 10


async def plain_answer(question: str, finding: Finding, log_search: LogSearch) -> Answer:
    request = _Request(question, finding, log_search)
    for expression, answer in request.answerers():
        if re.search(expression, question, re.IGNORECASE) and (found := await answer()):
            return found
    return (await request.cause()).model_copy(update={"footnote": ABILITIES})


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


async def _targets_named(text: str, log_search: LogSearch) -> list[Target]:
    names = [*hosts_named(text, [target.name for target in log_search.targets_read]), *possible_hosts(text)]
    names += re.findall(r"\b(?:logs (?:for|from|of|on)|check) ([\w.-]*\w)", text, re.IGNORECASE)
    targets = [await log_search.target(name) for name in list(dict.fromkeys(names))[:5]]
    return list(dict.fromkeys(filter(None, targets)))


@dataclass(frozen=True)
class _Request:
    question: str
    finding: Finding
    log_search: LogSearch

    def answerers(self) -> tuple[tuple[str, Callable[[], Awaitable[Answer | None]]], ...]:
        """The first that fits and has an answer wins."""
        return (
            (r"^\W*help\W*$|what can you do", self.abilities),
            (_SEARCH.pattern, self.search),
            (r"\b\d\d?:\d\d\b", self.at_time),
            (r"\btimeline\b|in what order|when did (?:it|this) (?:start|begin)", self.timeline),
            (r"\bsummar|\bhand-?over\b", self.summary),
            (r"\bwhy not\b|\b(?:is|was|could) (?:it|this)\b|\bwhat about\b", self.other_class),
            (r"", self.host),
            (
                r"\bevidence\b|\bproof\b|how do you know|\b(?:show|which|what)\b.*\b(?:logs?|lines?|errors?)\W*$",
                self.evidence,
            ),
            (r"\bnext\b|\bre-?run\b|\bretry\b|\bfix\b|what (?:do|should|can) (?:i|we) do", self.next_steps),
            (
                r"\b(?:you|hosts?|logs?)\b.*\b(?:read|check(?:ed)?|reach(?:ed)?|look(?:ed)? at)\b|\bsources\b",
                self.sources,
            ),
            (
                r"\bcause\b|\bsure\b|\bconfiden|\bculprit\b|(?:which|what) host|went wrong|^\W*why\W*$|\bwhy did\b",
                self.cause,
            ),
        )

    async def abilities(self) -> Answer:
        return Answer(text=ABILITIES)

    async def cause(self) -> Answer:
        finding = self.finding
        where = f" on {finding.culprit}" if finding.culprit else ""
        sureness = "" if finding.given_by else f" ({finding.band} confidence {finding.confidence:.2f})"
        verdict = f"{finding.label.rstrip('.')}{where}{sureness}."
        return Answer(
            text=" ".join([verdict, finding.explanation, *finding.dissent, *finding.doubts]),
            citations=finding.citations,
        )

    async def summary(self) -> Answer:
        incident, cause = self.log_search.report.incident, await self.cause()
        lines = [
            f"{incident.priority} {incident.number}: {incident.short_description}",
            cause.text,
            (await self.next_steps()).text,
        ]
        return Answer(text="\n".join(lines), citations=cause.citations[:1])

    async def evidence(self) -> Answer:
        evidence = self.log_search.evidence()
        records = [*(each.record for each in self.finding.citations), *evidence.patterns]
        text = (
            f"The most telling of {counted(evidence.lines_scanned, 'line')}:"
            if records
            else "The logs held nothing in the window."
        )
        return Answer(text=text, citations=self._cite(records))

    async def timeline(self) -> Answer:
        stamped = [record for record in self.log_search.evidence().patterns if record.first_seen][:_MOST_SHOWN]
        stamped.sort(key=lambda record: record.first_seen or self.log_search.anchor)
        text = (
            "The most telling records, in the order they first appeared:" if stamped else "These logs carry no times."
        )
        return Answer(text=text, citations=self._cite(stamped))

    async def next_steps(self) -> Answer:
        if self.finding.given_by:
            return Answer(text=f"My steps were for a verdict that is rejected. {(await self.cause()).text}")
        rerun = {"will_fail": "A plain rerun will fail again.", "may_help": "A rerun may help."}
        rerun |= {"not_needed": "No rerun is needed.", "harmful": "A rerun would do harm."}
        steps = [f"{number}. {step.text}" for number, step in enumerate(self.finding.next_steps, 1)]
        lines = [rerun.get(self.finding.rerun, "I cannot tell whether a rerun helps."), *steps, self.finding.warning]
        return Answer(text="\n".join(lines).strip())

    async def sources(self) -> Answer:
        outcomes = self.log_search.evidence().outcomes
        lines = [
            f"{each.host} ({each.source}): {each.status}, {counted(each.lines, 'line')}. {each.detail}"
            for each in outcomes
        ]
        return Answer(text="\n".join(lines) or "The ticket named no host that I can read.")

    async def other_class(self) -> Answer | None:
        finding, asked = self.finding, self.question.lower()
        suspect = next((name for name, words in _CLASS_WORDS.items() if re.search(rf"\b(?:{words})", asked)), None)
        if suspect is None or suspect == finding.error_class or finding.given_by:
            return await self.cause() if suspect else None
        if rival := next((rival for rival in finding.rivals if rival.error_class == suspect), None):
            text = f"There is a sign of that ({rival.label}), but it weighs less than the verdict ({finding.label})."
            return Answer(text=text, citations=tuple(filter(None, [rival.citation, *finding.citations[:1]])))
        text = f"Nothing in the lines I read made {suspect} a leading cause. My verdict: {finding.label}."
        return Answer(text=text, citations=finding.citations[:1])

    async def host(self) -> Answer | None:
        read_before, targets = self.log_search.targets_read, await _targets_named(self.question, self.log_search)
        if not targets:
            is_about_a_host = re.search(
                r"\blogs (?:for|from|of|on) |\b(?:too|as well)\W*$", self.question, re.IGNORECASE
            )
            return Answer(text="No configured source covers a host of that name.") if is_about_a_host else None
        look = await self.log_search.search(targets)
        answer = self._found(look, f"from {', '.join(target.name for target in targets)}")
        hint = await hint_in(self.question, self.log_search, read_before) if look.records else None
        return answer.model_copy(update={"hint": hint})

    async def at_time(self) -> Answer | None:
        clock = re.search(r"\b\d\d?:\d\d(?::\d\d)?\b", self.question)
        if not (time := clock and self.log_search.time_of(clock[0])):
            return None
        look = await self.log_search.search(
            await self._scope(), window=Window(start=time - _NEAR, end=time + 2 * _NEAR)
        )
        timed = Look(tuple(record for record in look.records if record.first_seen), look.outcomes)
        return self._found(timed, f"around {time:%H:%M} UTC")

    async def search(self) -> Answer:
        asked = _SEARCH.sub("", self.question).strip(" ?")
        place = re.search(r" (?:on|in) (\S+)$", asked)
        target = place and await self.log_search.target(place[1])
        asked = asked[: place.start()] if place and target else asked
        words = [quoted or bare for quoted, bare in re.findall(r"[\"“`]([^\"”`]+)[\"”`]|(\S+)", asked)]
        if not words:
            return Answer(text="Search for what? Say, for example, search disk quota.")
        look = await self.log_search.search(
            [target] if target else self.log_search.targets_read[:_MOST_HOSTS_SEARCHED], words
        )
        # A pasted log has no source to go back to, so its evidence is all that there is.
        kept = [
            each
            for each in self.log_search.records.values()
            if all(word.lower() in each.text.lower() for word in words)
        ]
        return self._found(look if look.outcomes else Look(tuple(kept), ()), f"with {' '.join(words)}", words[0])

    async def _scope(self) -> list[Target]:
        return (
            await _targets_named(self.question, self.log_search) or self.log_search.targets_read[:_MOST_HOSTS_SEARCHED]
        )

    def _found(self, look: Look, description: str, word: str = "") -> Answer:
        gaps = [f"I could not read {each.host}. {each.detail}" for each in look.outcomes if each.status == "failed"]
        lead = f"Records {description}:" if look.records else f"I found no record {description}."
        is_blind = look.outcomes and len(gaps) == len(look.outcomes)
        citations = (
            tuple(_quoting(record, word) for record in look.records[:_MOST_SHOWN]) if word else self._cite(look.records)
        )
        return Answer(text=" ".join(gaps if is_blind else [*gaps, lead]), citations=citations)

    def _cite(self, records: Iterable[LogPattern]) -> tuple[Citation, ...]:
        return cite([record.id for record in records], self.log_search)[:_MOST_SHOWN]


def _quoting(record: LogPattern, word: str) -> Citation:
    start = folded(record.text).find(word.lower())
    return Citation(
        record=record, quote=quote(record.text, record.text[start : start + len(word)] if start >= 0 else "")
    )
