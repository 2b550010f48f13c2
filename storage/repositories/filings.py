"""Postmortem drafts, and the records that people asked ARIA to open: one of each kind for an incident, ever.

A change of state, its audit entry and the redraw of whatever shows it are one transaction.
"""

import json
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from agents.models.acting import ARIA
from agents.models.filing import RECORD_NAMES, Document, Filed, Filing, FilingKind
from storage.drivers.database import Query, Repository, Row, moment, now_ms, transactional
from storage.repositories import alerts
from storage.repositories.audit import record
from storage.repositories.marks import Mark, swap_mark
from storage.repositories.posts import SOMEONE_IS_WAITING, Content, add_post, redraw_card

DrawDraft = Callable[[str, Document, Sequence[Filing]], Content]
"""From a draft's id, its text and its incident's filings."""
_BATCH = 50


@dataclass(frozen=True)
class Filings(Repository):
    _draw: DrawDraft

    @transactional
    def add_draft(self, query: Query, document: Document, user: str) -> bool:
        """False if the thread already has this very draft."""
        number, text = document.about.number, document.model_dump_json()
        sql = "SELECT id, document FROM drafts WHERE incident_number = :number ORDER BY made_at DESC LIMIT 1"
        latest = query(sql, number=number)
        if latest and latest[0]["document"] == text:
            self._redraw_drafts(query, number)  # The mode or the trackers may have changed.
            return False
        draft_id = uuid.uuid4().hex
        sql = "INSERT INTO drafts (id, incident_number, document, made_at) VALUES (:id, :number, :text, :now)"
        query(sql, id=draft_id, number=number, text=text, now=now_ms())
        content = self._draw(draft_id, document, _of_incident(query, number))
        add_post(query, _post_key(draft_id), number, SOMEONE_IS_WAITING, content)
        record(query, user, "postmortem_drafted", number, summary="Asked for a postmortem draft.", draft=draft_id)
        return True

    async def draft(self, draft_id: str) -> Document | None:
        rows = await self._db.rows("SELECT document FROM drafts WHERE id = :id", id=draft_id)
        return Document.model_validate_json(rows[0]["document"]) if rows else None

    @transactional
    def request(self, query: Query, kind: FilingKind, document: Document, user: str) -> Filing | None:
        """None if this click won, or else the filing that is there already. A failed one keeps its id."""
        number = document.about.number
        won = query(
            """INSERT INTO filings (id, incident_number, kind, state, requested_by, requested_at, document)
               VALUES (:id, :number, :kind, 'waiting', :user, :now, :document)
               ON CONFLICT (incident_number, kind) DO UPDATE SET state = 'waiting', requested_by = :user,
                   requested_at = :now, document = :document, sends = 0, retry_at = 0, problem = ''
               WHERE filings.state = 'failed' RETURNING 1""",
            id=uuid.uuid4().hex,
            number=number,
            kind=kind,
            user=user,
            now=now_ms(),
            document=document.model_dump_json(),
        )
        if not won:
            return next(each for each in _of_incident(query, number) if each.kind == kind)
        record(query, user, "filing_requested", number, summary=f"Asked for a {RECORD_NAMES[kind]}.", kind=kind)
        self._redraw(query, number, kind)
        return None

    async def due(self) -> list[Filing]:
        sql = "SELECT * FROM filings WHERE state = 'waiting' AND retry_at <= :now ORDER BY retry_at LIMIT 8"
        return list(map(filing_of, await self._db.rows(sql, now=now_ms())))

    @transactional
    def swap_mark(self, query: Query, filing: Filing, before: Mark, at: Mark) -> bool:
        """`filing` is as it was before the send. Putting its mark back takes the send off the count."""
        sends = filing.sends + (at != filing.attempted_at)
        won = swap_mark("filings", "id = :key AND state = 'waiting'", filing.id, before, at, query, sends=sends)
        if won and before == filing.attempted_at:
            _audit(query, filing, "filing_sent", f"Sent the request for the {RECORD_NAMES[filing.kind]}.")
        return won

    @transactional
    def postpone(self, query: Query, filing: Filing, problem: str, seconds: float) -> None:
        sql = "UPDATE filings SET problem = :problem, retry_at = :at WHERE id = :id AND state = 'waiting'"
        query(sql, id=filing.id, problem=problem, at=now_ms() + round(seconds * 1000))
        if problem != filing.problem:
            self._redraw(query, filing.incident_number, filing.kind)

    @transactional
    def succeed(self, query: Query, filing: Filing, filed: Filed) -> None:
        if not query(
            """UPDATE filings SET state = 'filed', document = NULL, problem = '', record_key = :key, url = :url
               WHERE id = :id AND state <> 'filed' RETURNING 1""",
            id=filing.id,
            key=filed.key,
            url=filed.url,
        ):
            return
        if filing.kind == "incident" and (alert := alerts.board_ticket(query, filing.incident_number)):
            opened = {"sys_id": filed.sys_id, "url": filed.url, "state": "New", "is_open": True}
            alerts.set_board_ticket(query, alert.model_copy(update=opened))
        _audit(query, filing, "filed", f"Opened the {RECORD_NAMES[filing.kind]} {filed.key}.", url=filed.url)
        self._redraw(query, filing.incident_number, filing.kind)

    @transactional
    def fail(self, query: Query, filing: Filing, problem: str, reply: Content) -> None:
        sql = """UPDATE filings SET state = 'failed', document = NULL, problem = :problem
                 WHERE id = :id AND state = 'waiting' RETURNING requested_at"""
        for row in query(sql, id=filing.id, problem=problem):
            _audit(query, filing, "filing_failed", problem)
            key = f"unfiled:{filing.id}:{row['requested_at']}"
            add_post(query, key, filing.incident_number, SOMEONE_IS_WAITING, reply)
            self._redraw(query, filing.incident_number, filing.kind)

    def _redraw(self, query: Query, number: str, kind: FilingKind) -> None:
        if kind == "incident":
            redraw_card(query, number)
        else:
            self._redraw_drafts(query, number)

    def _redraw_drafts(self, query: Query, number: str) -> None:
        filings = _of_incident(query, number)
        for row in query("SELECT id, document FROM drafts WHERE incident_number = :number", number=number):
            query(
                """UPDATE posts SET content = :content, revision = CASE WHEN revision > 0 THEN revision + 1 ELSE 0 END
                   WHERE key = :key AND content <> :content""",
                key=_post_key(row["id"]),
                content=json.dumps(self._draw(row["id"], Document.model_validate_json(row["document"]), filings)),
            )


def prune_drafts(cutoff: int, query: Query) -> int:
    """A draft quotes evidence and the thread. A finished filing holds no text, and stays to prevent a second."""
    rows = query(
        """DELETE FROM drafts WHERE id IN (SELECT id FROM drafts WHERE made_at < :cutoff ORDER BY made_at LIMIT :most)
           RETURNING id""",
        cutoff=cutoff,
        most=_BATCH,
    )
    for row in rows:
        query("DELETE FROM posts WHERE key = :key", key=_post_key(row["id"]))
    return len(rows)


def filing_of(row: Row) -> Filing:
    return Filing(
        id=row["id"],
        incident_number=row["incident_number"],
        kind=row["kind"],
        state=row["state"],
        requested_by=row["requested_by"],
        requested_at=moment(row["requested_at"]),
        document=row["document"] and Document.model_validate_json(row["document"]),
        sends=row["sends"],
        attempted_at=row["attempted_at"] and moment(row["attempted_at"]),
        problem=row["problem"],
        filed=Filed(key=row["record_key"], url=row["url"]) if row["state"] == "filed" else None,
    )


def _of_incident(query: Query, number: str) -> list[Filing]:
    sql = "SELECT * FROM filings WHERE incident_number = :number ORDER BY kind"
    return list(map(filing_of, query(sql, number=number)))


def _audit(query: Query, filing: Filing, event: str, summary: str, **detail: str) -> None:
    asked = {"kind": filing.kind, "requested_by": filing.requested_by}
    record(query, ARIA, event, filing.incident_number, summary=summary, **asked, **detail)


def _post_key(draft_id: str) -> str:
    return f"draft:{draft_id}"
