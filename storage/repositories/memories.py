"""Incidents whose cause a person confirmed, under an inverted index that any SQL database can serve.

A look-up reads only the newest postings of each term, so its cost does not grow with the number of memories.
"""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import islice

from agents.models import Band, Finding, Memory
from storage.drivers.database import Query, Repository, Row, now_ms, transactional

_POSTINGS_READ = 200
_CANDIDATES = 80
_MOST_FOUND = 40
_MOST_TERMS = 200
_MOST_SEARCH_WORDS = 20
_LONGEST_FIX = 2_000
_PER_TRANSACTION = 100
"""The bot's own writes wait for an import's transaction."""
_WORD = re.compile(r"[^\W_]{1,60}")
_FILLER = frozenset("a an and by for in is of on or the to was with".split())  # noqa: SIM905


class Memories(Repository):
    async def recall(self, terms: Sequence[str]) -> Sequence[Memory]:
        return await self._holding(list(dict.fromkeys(terms))[:_MOST_TERMS], lambda memory: memory.terms)

    async def search(self, words: str) -> Sequence[Memory]:
        return await self._holding(_search_terms(words)[:_MOST_SEARCH_WORDS], _searchable)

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

    async def _holding(self, terms: list[str], terms_of: Callable[[Memory], Iterable[str]]) -> list[Memory]:
        """The best first, and of equals the newest."""
        weights, candidates = await self._candidates(terms) if terms else ({}, [])
        if not candidates:
            return []
        numbers = _numbered("number", candidates)
        rows = await self._db.rows(
            f"""SELECT memory FROM memories WHERE incident_number IN ({", ".join(f":{name}" for name in numbers)})
                ORDER BY happened_at DESC, incident_number DESC""",
            **numbers,
        )
        # Scored again in full, since an old memory is beyond the postings read for its commoner terms.
        found = [memory for row in rows if (memory := _memory(row))]
        found.sort(key=lambda memory: -math.fsum(weights.get(term, 0) for term in terms_of(memory)))
        return found[:_MOST_FOUND]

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


def _reconciled(known: Memory | None, new: Memory) -> Memory | None:
    """What to keep of an incident that is remembered already or, with None, was forgotten."""
    if known is None:
        return None if new.origin == "imported" else new
    if new.origin == "remedied" and known.origin != "remedied":
        return known.model_copy(update={"remedy": new.remedy})
    new = new.model_copy(update={"remedy": new.remedy or known.remedy})
    if new.origin == "imported" and known.origin != "imported":
        return _with_fix(known, known.fix or new.fix)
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
    sql = "UPDATE memories SET memory = :memory, happened_at = :at WHERE incident_number = :number"
    query(sql, memory=memory.model_dump_json(), **keys)
    query("DELETE FROM memory_terms WHERE incident_number = :number", number=memory.incident_number)
    if terms := _numbered("term", dict.fromkeys([*memory.terms[:_MOST_TERMS], *_searchable(memory)])):
        values = ", ".join(f"(:{name}, :at, :number)" for name in terms)
        query(f"INSERT INTO memory_terms (term, happened_at, incident_number) VALUES {values}", **terms, **keys)


def _memory(row: Row) -> Memory | None:
    return Memory.model_validate_json(row["memory"]) if row["memory"] else None


def _searchable(memory: Memory) -> list[str]:
    tried = memory.remedy.summary if memory.remedy else ""
    fields = (memory.incident_number, memory.title, memory.label, memory.culprit or "", memory.fix, tried)
    return _search_terms(" ".join(fields))[:_MOST_TERMS]


def _search_terms(text: str) -> list[str]:
    """The mark keeps a ticket's wording apart from the evidence that it is recalled by."""
    return [f"?{word}" for word in dict.fromkeys(_WORD.findall(text.casefold())) if word not in _FILLER]


def _numbered(name: str, values: Iterable[str]) -> dict[str, str]:
    return {f"{name}{position}": value for position, value in enumerate(values)}
