"""Drops old evidence and conversation. Each call does one small batch, and gives how many rows it changed.

Incidents and their cards are never dropped: they are what keeps a ticket from getting a second card.
"""

from datetime import datetime
from functools import partial

from agents.models import ModelReply, Report
from storage.drivers.database import Query, Repository
from storage.repositories.deliveries import prune_deliveries
from storage.repositories.filings import prune_drafts

BATCH = 50


class Pruning(Repository):
    async def prune(self, before: datetime) -> int:
        cutoff = round(before.timestamp() * 1000)
        changed = 0
        for prune in (_prune_runs, _prune_model_calls, _prune_questions, prune_deliveries, prune_drafts):
            changed += await self._db.transaction(partial(prune, cutoff))
        return changed


def _prune_runs(cutoff: int, query: Query) -> int:
    # A note or a fix that is under way still needs the evidence, which is what memory recalls it by.
    rows = query(
        """SELECT run_id, report FROM runs WHERE is_pruned = 0 AND started_at < :cutoff AND status <> 'running'
           AND run_id NOT IN (SELECT run_id FROM proposals WHERE state = 'approved')
           AND run_id NOT IN (SELECT run_id FROM fixes WHERE state IN ('waiting', 'approved', 'running', 'verifying'))
           ORDER BY started_at LIMIT :most""",
        cutoff=cutoff,
        most=BATCH,
    )
    for row in rows:
        report = _without_evidence(Report.model_validate_json(row["report"]))
        sql = "UPDATE runs SET report = :report, is_pruned = 1 WHERE run_id = :id"
        query(sql, id=row["run_id"], report=report.model_dump_json())
    return len(rows)


def _prune_model_calls(cutoff: int, query: Query) -> int:
    sql = "SELECT id, reply FROM model_calls WHERE prompt <> '' AND made_at < :cutoff ORDER BY made_at LIMIT :most"
    rows = query(sql, cutoff=cutoff, most=BATCH)
    for row in rows:
        reply = _without_words(ModelReply.model_validate_json(row["reply"]))
        sql = "UPDATE model_calls SET prompt = '', reply = :reply WHERE id = :id"
        query(sql, id=row["id"], reply=reply.model_dump_json())
    return len(rows)


def _prune_questions(cutoff: int, query: Query) -> int:
    rows = query(
        """DELETE FROM questions WHERE id IN (
               SELECT id FROM questions WHERE asked_at < :cutoff AND answer IS NOT NULL ORDER BY asked_at LIMIT :most
           ) RETURNING id""",
        cutoff=cutoff,
        most=BATCH,
    )
    for row in rows:
        query("DELETE FROM posts WHERE key = :key", key=f"answer:{row['id']}")
    return len(rows)


def _without_evidence(report: Report) -> Report:
    calls = [call.model_copy(update={"prompt": "", "reply": _without_words(call.reply)}) for call in report.model_calls]
    evidence = report.evidence and report.evidence.model_copy(update={"patterns": (), "comparisons": ()})
    return report.model_copy(update={"evidence": evidence, "model_calls": tuple(calls)})


def _without_words(reply: ModelReply) -> ModelReply:
    return reply.model_copy(update={"text": "", "tool_calls": ()})
