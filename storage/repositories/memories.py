"""Incidents whose cause a person confirmed, under an inverted index that any SQL database can serve.

A look-up reads only the newest postings of each term, so its cost does not grow with the number of memories.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import islice

from agents.common.ticket_hosts import ticket_hosts
from agents.models import Band, Finding, Memory, Report
from storage.drivers.database import Query, Repository, Row, now_ms, transactional
from storage.repositories.memory_words import held_terms, wanted_terms

_POSTINGS_READ = 200
_CANDIDATES = 80
_MOST_FOUND = 40
_MOST_TERMS = 200
_LONGEST_FIX = 2_000
_PER_TRANSACTION = 100
"""The bot's own writes wait for an import's transaction."""
_STALE = "SELECT incident_number FROM memories WHERE is_stale = 1 AND memory IS NOT NULL"


class Memories(Repository):
    async def recall(self, terms: Sequence[str]) -> Sequence[Memory]:
        """The best first, and of equals the newest."""
        wanted = list(dict.fromkeys(terms))[:_MOST_TERMS]
        weights, candidates = await self._candidates(wanted) if wanted else ({}, [])
        # Scored again in full, since an old memory is beyond the postings read for its commoner terms.
        found = await self._named(candidates)
        found.sort(key=lambda memory: -math.fsum(weights.get(term, 0) for term in memory.terms))
        return found[:_MOST_FOUND]

    async def search(self, words: str) -> Sequence[Memory]:
        """Those that hold every word, the newest first."""
        if not (terms := wanted_terms(words)):
            return []
        while await self._db.rows(f"{_STALE} LIMIT 1"):
            await self._db.transaction(_index_stale)
        # The longest term is likely the rarest, so its postings are the ones to go through.
        first, *others = named = _numbered("term", sorted(terms, key=len, reverse=True))
        holds_the_others = "".join(
            f""" AND EXISTS (SELECT 1 FROM memory_terms WHERE term = :{name} AND happened_at = held.happened_at
                             AND incident_number = held.incident_number)"""
            for name in others
        )
        rows = await self._db.rows(
            f"""SELECT incident_number FROM memory_terms AS held WHERE term = :{first}{holds_the_others}
                ORDER BY happened_at DESC LIMIT {_MOST_FOUND}""",
            **named,
        )
        return await self._named([row["incident_number"] for row in rows])

    async def track_record(self, band: Band) -> tuple[int, int]:
        [row] = await self._db.rows(
            "SELECT coalesce(sum(is_right), 0) AS approved, count(*) AS decided FROM judgements WHERE band = :band",
            band=band,
        )
        return int(row["approved"]), row["decided"]

    async def remember(self, memory: Memory) -> None:
        await self.remember_many([memory])

    async def remember_many(self, memories: Iterable[Memory]) -> int:
        """Gives how many were new or changed."""

        def work(batch: list[Memory], query: Query) -> int:
            return sum(remember(query, memory) for memory in batch)

        changed, rest = 0, iter(memories)
        while batch := list(islice(rest, _PER_TRANSACTION)):
            changed += await self._db.transaction(partial(work, batch))
        return changed

    @transactional
    def set_fix(self, query: Query, number: str, close_notes: str) -> None:
        row = _locked(query, number)
        if row and (known := _memory(row)) and (fixed := _with_fix(known, close_notes)) != known:
            _write(query, fixed, row["happened_at"])

    @transactional
    def forget(self, query: Query, number: str) -> bool:
        """False if it was not remembered."""
        sql = "UPDATE memories SET memory = NULL WHERE incident_number = :number AND memory IS NOT NULL RETURNING 1"
        was_known = bool(query(sql, number=number))
        query("DELETE FROM memory_terms WHERE incident_number = :number", number=number)
        return was_known

    async def latest(self, limit: int, offset: int = 0) -> Sequence[Memory]:
        rows = await self._db.rows(
            """SELECT memory FROM memories WHERE memory IS NOT NULL
               ORDER BY happened_at DESC, incident_number DESC LIMIT :limit OFFSET :offset""",
            limit=max(limit, 0),
            offset=max(offset, 0),
        )
        return [Memory.model_validate_json(row["memory"]) for row in rows]

    async def count(self) -> int:
        return int((await self._db.rows("SELECT count(*) AS n FROM memories WHERE memory IS NOT NULL"))[0]["n"])

    async def _named(self, incidents: list[str]) -> list[Memory]:
        """The newest first."""
        if not (numbers := _numbered("number", incidents)):
            return []
        rows = await self._db.rows(
            f"""SELECT memory FROM memories WHERE incident_number IN ({", ".join(f":{name}" for name in numbers)})
                ORDER BY happened_at DESC, incident_number DESC""",
            **numbers,
        )
        return [memory for row in rows if (memory := _memory(row))]

    async def _candidates(self, terms: list[str]) -> tuple[dict[str, float], list[str]]:
        """Each term's weight, and the incidents that weigh most."""
        named = _numbered("term", terms)
        sql = " UNION ALL ".join(
            f"""SELECT * FROM (SELECT term, happened_at, incident_number FROM memory_terms WHERE term = :{name}
                ORDER BY happened_at DESC LIMIT {_POSTINGS_READ}) AS of_{name}"""
            for name in named
        )
        postings: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
        for row in await self._db.rows(sql, **named):
            postings[row["term"]].append((row["happened_at"], row["incident_number"]))
        weights = {term: math.log1p(_POSTINGS_READ / len(holders)) for term, holders in postings.items()}
        scores: defaultdict[tuple[int, str], float] = defaultdict(float)
        for term, holders in postings.items():
            for holder in holders:
                scores[holder] += weights[term]
        best = heapq.nlargest(_CANDIDATES, scores, key=lambda holder: (scores[holder], holder))
        return weights, [number for _, number in best]


def unlearn(query: Query, number: str, finding: Finding | None) -> None:
    """Drop this cause from the incident's memory, if that is what it holds. What was done about it stays."""
    row = _locked(query, number)
    if not (row and finding and (known := _memory(row))) or known.origin == "imported":
        return
    if known.error_class != finding.error_class:
        return
    if known.remedy:
        blank = {"origin": "remedied", "error_class": "unknown", "label": "", "culprit": None, "mistaken_for": None}
        _write(query, known.model_copy(update=blank), row["happened_at"])
    else:
        query("DELETE FROM memory_terms WHERE incident_number = :number", number=number)
        query("DELETE FROM memories WHERE incident_number = :number", number=number)


def remember(query: Query, memory: Memory) -> bool:
    memory = _with_fix(memory, memory.fix)
    number = memory.incident_number
    happened_at = round(memory.happened_at.timestamp() * 1000) if memory.happened_at else now_ms()
    sql = "INSERT INTO memories (incident_number, happened_at) VALUES (:number, :at) ON CONFLICT DO NOTHING RETURNING 1"
    if not query(sql, number=number, at=happened_at) and (row := _locked(query, number)):
        known = _memory(row)
        if (kept := _reconciled(known, memory)) is None or kept == known:
            return False
        memory = kept
    _write(query, memory, happened_at)
    return True


def _index_stale(query: Query) -> None:
    """A memory from before they kept hosts takes them from its incident's latest run."""
    for stale in query(f"{_STALE} ORDER BY incident_number LIMIT {_PER_TRANSACTION}"):
        number = stale["incident_number"]
        if (row := _locked(query, number)) and (memory := _memory(row)):
            sql = "SELECT report FROM runs WHERE incident_number = :number ORDER BY started_at DESC LIMIT 1"
            if not memory.hosts and (runs := query(sql, number=number)):
                hosts = ticket_hosts(Report.model_validate_json(runs[0]["report"]))
                memory = memory.model_copy(update={"hosts": hosts})
            _write(query, memory, row["happened_at"])


def _reconciled(known: Memory | None, new: Memory) -> Memory | None:
    """What to keep of an incident that is remembered already or, with None, was forgotten."""
    if known is None:
        return None if new.origin == "imported" else new
    if new.origin == "remedied" and known.origin != "remedied":
        return known.model_copy(update={"remedy": new.remedy})
    new = new.model_copy(update={"remedy": new.remedy or known.remedy})
    if new.origin == "imported" and known.origin != "imported":
        return _with_fix(known.model_copy(update={"hosts": known.hosts or new.hosts}), known.fix or new.fix)
    if (known.origin, new.origin) == ("corrected", "approved") and known.error_class == new.error_class:
        # A second triage got it right, and the first one's mistake is still worth knowing.
        return known
    return _with_fix(new, new.fix or known.fix)


def _with_fix(memory: Memory, close_notes: str) -> Memory:
    return memory.model_copy(update={"fix": close_notes.strip()[:_LONGEST_FIX].rstrip() or memory.fix.strip()})


def _locked(query: Query, number: str) -> Row | None:
    """An update that changes nothing takes the row's lock, and SQLite has no SELECT FOR UPDATE."""
    sql = "UPDATE memories SET happened_at = happened_at WHERE incident_number = :number RETURNING memory, happened_at"
    return next(iter(query(sql, number=number)), None)


def _write(query: Query, memory: Memory, happened_at: int) -> None:
    keys = {"number": memory.incident_number, "at": happened_at}
    sql = "UPDATE memories SET memory = :memory, happened_at = :at, is_stale = 0 WHERE incident_number = :number"
    query(sql, memory=memory.model_dump_json(), **keys)
    query("DELETE FROM memory_terms WHERE incident_number = :number", number=memory.incident_number)
    if terms := _numbered("term", dict.fromkeys([*memory.terms[:_MOST_TERMS], *held_terms(memory)])):
        values = ", ".join(f"(:{name}, :at, :number)" for name in terms)
        query(f"INSERT INTO memory_terms (term, happened_at, incident_number) VALUES {values}", **terms, **keys)


def _memory(row: Row) -> Memory | None:
    return Memory.model_validate_json(row["memory"]) if row["memory"] else None


def _numbered(name: str, values: Iterable[str]) -> dict[str, str]:
    return {f"{name}{position}": value for position, value in enumerate(values)}
