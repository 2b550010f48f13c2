"""The lineage history. Every read goes by an index, so a walk costs the same however much is kept."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import partial

from agents.comparer.lineage.graph import Node, edges_of, nodes_of
from agents.comparer.lineage.history import MOST_NAMESAKES, MOST_RUNS, Neighbour
from agents.comparer.lineage.job_runs import JobRun, digest
from agents.comparer.lineage.spellings import check_spellings, spellings
from storage.drivers.database import Query, Repository, Row, milliseconds, now_ms

MOST_RUNS_KEPT = 1_000
"""For each job."""
_KEYS_A_STATEMENT = 400
_PRUNED_AT_ONCE = 500
_RUNS = "SELECT run, text FROM lineage_runs r LEFT JOIN lineage_queries q ON q.id = r.query"


class LineageHistory(Repository):
    async def add(self, *parts: JobRun) -> None:
        def add_all(query: Query) -> None:
            for part in parts:
                _add(part, query)

        await self._db.transaction(add_all)

    async def describe(self, nodes: Iterable[Node]) -> None:
        await self._db.transaction(partial(_describe, nodes))

    async def named(self, spellings: Collection[str]) -> Mapping[str, Sequence[Node]]:
        found = defaultdict(list)
        for names, values in _in_batches(spellings):
            sql = f"""WITH said (spelling) AS (VALUES {", ".join(f"({name})" for name in names)}),
                      rare AS MATERIALIZED (
                          SELECT spelling FROM said WHERE NOT EXISTS (
                              SELECT 1 FROM lineage_spellings s WHERE s.spelling = said.spelling
                              LIMIT 1 OFFSET {MOST_NAMESAKES}))
                      SELECT s.spelling, n.node FROM lineage_spellings s JOIN lineage_nodes n ON n.id = s.node
                      WHERE s.spelling IN (SELECT spelling FROM rare) ORDER BY s.node"""
            for row in await self._db.rows(sql, **values):
                found[row["spelling"]].append(Node.model_validate_json(row["node"]))
        return found

    async def feeding(self, keys: Collection[str], most: int) -> Sequence[Neighbour]:
        return await self._neighbours("target", "source", keys, most)

    async def fed_by(self, keys: Collection[str], most: int) -> Sequence[Neighbour]:
        return await self._neighbours("source", "target", keys, most)

    async def runs(self, job: str, until: float) -> Sequence[JobRun]:
        sql = f"{_RUNS} WHERE job = :job AND started_at <= :until ORDER BY started_at DESC, r.id DESC LIMIT :most"
        rows = await self._db.rows(sql, job=job, until=round(until * 1000), most=MOST_RUNS)
        return await asyncio.to_thread(lambda: [_run_of(row) for row in reversed(rows)])

    async def prune(self, before: datetime) -> int:
        """One small batch. Gives how many rows went."""
        return await self._db.transaction(partial(_prune, milliseconds(before)))

    async def _neighbours(self, own: str, other: str, keys: Collection[str], most: int) -> Sequence[Neighbour]:
        found: list[Neighbour] = []
        for names, values in _in_batches(keys):
            sql = f"""SELECT e.{own} AS own, n.node FROM lineage_edges e JOIN lineage_nodes n ON n.id = e.{other}
                      WHERE e.{own} IN ({", ".join(names)}) LIMIT :most"""
            rows = await self._db.rows(sql, most=most - len(found), **values)
            found += [(row["own"], Node.model_validate_json(row["node"])) for row in rows]
        return found


def _in_batches(keys: Collection[str]) -> Iterator[tuple[list[str], dict[str, str]]]:
    every = list(keys)
    for start in range(0, len(every), _KEYS_A_STATEMENT):
        values = {f"k{place}": key for place, key in enumerate(every[start : start + _KEYS_A_STATEMENT])}
        yield [f":{name}" for name in values], values


def _run_of(row: Row) -> JobRun:
    run = JobRun.model_validate_json(row["run"])
    return run.model_copy(update={"sql": row["text"]}) if row["text"] else run


def _add(part: JobRun, query: Query) -> None:
    known, now = query(f"{_RUNS} WHERE r.id = :id", id=part.id), now_ms()
    run = _run_of(known[0]).merged(part) if known else part
    # The same SQL comes every night, and is kept once.
    if query_id := run.sql and digest(run.sql):
        sql = "INSERT INTO lineage_queries VALUES (:id, :text, :now) ON CONFLICT (id) DO UPDATE SET seen_at = :now"
        query(sql, id=query_id, text=run.sql, now=now)
    query(
        """INSERT INTO lineage_runs VALUES (:id, :job, :started, :run, :query, :now) ON CONFLICT (id)
           DO UPDATE SET job = :job, started_at = :started, run = :run, query = :query, seen_at = :now""",
        id=run.id,
        job=run.job,
        started=round(run.started * 1000),
        run=run.model_dump_json(exclude={"sql"}, exclude_defaults=True),
        query=query_id,
        now=now,
    )
    if not known:
        sql = """DELETE FROM lineage_runs WHERE job = :job AND started_at <= (
                     SELECT started_at FROM lineage_runs WHERE job = :job
                     ORDER BY started_at DESC LIMIT 1 OFFSET :kept)"""
        query(sql, job=run.job, kept=MOST_RUNS_KEPT)
    _describe(nodes_of(part), query)
    _spell(check_spellings(part), query)
    for source, target in edges_of(part):
        sql = """INSERT INTO lineage_edges VALUES (:source, :target, :now)
                 ON CONFLICT (source, target) DO UPDATE SET seen_at = :now"""
        query(sql, source=source, target=target, now=now)


def _describe(nodes: Iterable[Node], query: Query) -> None:
    for given in nodes:
        rows = query("SELECT node FROM lineage_nodes WHERE id = :id", id=given.key)
        known = Node.model_validate_json(rows[0]["node"]) if rows else None
        node = given.over(known) if known else given
        sql = """INSERT INTO lineage_nodes VALUES (:id, :node, :now)
                 ON CONFLICT (id) DO UPDATE SET node = :node, seen_at = :now"""
        query(sql, id=node.key, node=node.model_dump_json(exclude_defaults=True), now=now_ms())
        if node != known:
            _spell(((spelling, node.key) for spelling in spellings(node)), query)


def _spell(pairs: Iterable[tuple[str, str]], query: Query) -> None:
    for spelling, node in pairs:
        query(
            "INSERT INTO lineage_spellings VALUES (:spelling, :node) ON CONFLICT DO NOTHING",
            spelling=spelling,
            node=node,
        )


def _prune(cutoff: int, query: Query) -> int:
    def drop(table: str, key: str) -> list[Row]:
        sql = f"""DELETE FROM {table} WHERE ({key}) IN (SELECT {key} FROM {table} WHERE seen_at < :cutoff LIMIT :most)
                  RETURNING {key}"""
        return query(sql, cutoff=cutoff, most=_PRUNED_AT_ONCE)

    nodes = drop("lineage_nodes", "id")
    for row in nodes:
        query("DELETE FROM lineage_spellings WHERE node = :id", id=row["id"])
    rest = (drop("lineage_runs", "id"), drop("lineage_queries", "id"), drop("lineage_edges", "source, target"))
    return len(nodes) + sum(map(len, rest))
