"""What people have asked, and the answers. This is all the memory that a conversation has."""

import json
from dataclasses import dataclass

from agents.models import Report
from storage.drivers.database import Query, Repository, Row, now_ms, transactional
from storage.repositories.posts import SOMEONE_IS_WAITING, Content, add_direct_post, add_post
from storage.repositories.runs import Run, insert_run

_EXCHANGES_REMEMBERED = 6


@dataclass(frozen=True)
class Question:
    id: str
    """The channel and the message's timestamp, so that an event that comes twice is one question."""
    channel: str
    thread_ts: str | None
    conversation: str
    asked_by: str
    text: str
    uploads: tuple[tuple[str, str], ...] = ()
    """Each file's name and address."""
    card_of: str = ""
    """The incident in whose thread it was asked, if any."""
    is_answered: bool = False


@dataclass(frozen=True)
class Subject:
    """What a conversation is about: an incident with a card, or the report on a pasted log."""

    incident_number: str = ""
    pasted: Report | None = None


class Questions(Repository):
    async def add(self, question: Question) -> None:
        await self._db.rows(
            """INSERT INTO questions (id, channel, thread_ts, conversation, asked_by, text, uploads, card_of, asked_at)
               VALUES (:id, :channel, :thread_ts, :conversation, :by, :text, :uploads, :card_of, :now)
               ON CONFLICT DO NOTHING""",
            id=question.id,
            channel=question.channel,
            thread_ts=question.thread_ts,
            conversation=question.conversation,
            by=question.asked_by,
            text=question.text,
            uploads=json.dumps(question.uploads),
            card_of=question.card_of,
            now=now_ms(),
        )

    async def get(self, question_id: str) -> Question | None:
        rows = await self._db.rows("SELECT * FROM questions WHERE id = :id", id=question_id)
        return _question(rows[0]) if rows else None

    async def unanswered(self) -> dict[str, int]:
        """Each with its priority, which is after a fix's."""
        return {row["id"]: 2 for row in await self._db.rows("SELECT id FROM questions WHERE answer IS NULL")}

    async def last_subject(self, conversation: str) -> Subject | None:
        rows = await self._db.rows(
            """SELECT incident_number, pasted FROM questions
               WHERE conversation = :conversation AND (incident_number <> '' OR pasted IS NOT NULL)
               ORDER BY asked_at DESC LIMIT 1""",
            conversation=conversation,
        )
        if not rows:
            return None
        return Subject(rows[0]["incident_number"], rows[0]["pasted"] and Report.model_validate_json(rows[0]["pasted"]))

    async def exchanges(self, conversation: str, incident_number: str) -> list[tuple[str, str]]:
        """The latest questions on this subject with their answers, oldest first."""
        rows = await self._db.rows(
            """SELECT text, answer FROM questions
               WHERE conversation = :conversation AND incident_number = :number AND answer <> ''
               ORDER BY asked_at DESC LIMIT :most""",
            conversation=conversation,
            number=incident_number,
            most=_EXCHANGES_REMEMBERED,
        )
        return [(row["text"], row["answer"]) for row in reversed(rows)]

    @transactional
    def close(
        self,
        query: Query,
        question: Question,
        answer: str = "",
        reply: Content | None = None,
        subject: Subject | None = None,
        another_look: Run | None = None,
    ) -> None:
        was_open = query(
            """UPDATE questions SET answer = :answer, incident_number = :number, pasted = :pasted
               WHERE id = :id AND answer IS NULL RETURNING 1""",
            id=question.id,
            answer=answer,
            number=subject.incident_number if subject else "",
            pasted=subject.pasted.model_dump_json() if subject and subject.pasted else None,
        )
        if was_open and reply and question.card_of:
            add_post(query, f"answer:{question.id}", question.card_of, SOMEONE_IS_WAITING, reply)
        elif was_open and reply:
            add_direct_post(query, f"answer:{question.id}", question.channel, question.thread_ts, reply)
        if was_open and another_look:
            insert_run(query, another_look)


def _question(row: Row) -> Question:
    return Question(
        id=row["id"],
        channel=row["channel"],
        thread_ts=row["thread_ts"],
        conversation=row["conversation"],
        asked_by=row["asked_by"],
        text=row["text"],
        uploads=tuple((name, url) for name, url in json.loads(row["uploads"])),
        card_of=row["card_of"],
        is_answered=row["answer"] is not None,
    )
