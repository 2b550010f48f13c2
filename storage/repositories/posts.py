"""The outbox's table: every message that ARIA owes Slack, or has sent it.

A card has no stored content, because it is drawn from the latest state. Raising its revision asks for a redraw, so
any number of changes merge into one edit.
"""

import json
import uuid
from dataclasses import dataclass
from typing import Any

from storage.drivers.database import Query, Repository, Row, moment, ms_from_now, now_ms, transactional
from storage.repositories.marks import Mark, swap_mark

Content = dict[str, Any]

SOMEONE_IS_WAITING = 0
"""The priority of a direct reply to a person. Tickets' priorities run from 1 to 5."""


@dataclass(frozen=True)
class Post:
    id: str
    incident_number: str
    content: Content | None
    channel: str
    ts: str | None
    thread_ts: str | None
    revision: int
    is_progress: bool
    attempted_at: Mark


def card_key(incident_number: str) -> str:
    return f"card:{incident_number}"


def verdict_key(run_id: str) -> str:
    return f"verdict:{run_id}"


def add_card(query: Query, incident_number: str, channel: str, priority: int, *, is_asleep: bool) -> None:
    """Revision 0 is asleep: the ticket is held, folded or in a digest, and nothing of it is owed to Slack."""
    query(
        """INSERT INTO posts (key, incident_number, priority, channel, revision, created_at)
           VALUES (:key, :number, :priority, :channel, :revision, :now)""",
        key=card_key(incident_number),
        number=incident_number,
        priority=priority,
        channel=channel,
        revision=int(not is_asleep),
        now=now_ms(),
    )


def add_post(query: Query, key: str, incident_number: str, priority: int, content: Content) -> None:
    """A reply under a card. It sleeps if the card does."""
    query(
        """INSERT INTO posts (key, incident_number, priority, content, revision, created_at)
           VALUES (:key, :number, :priority, :content,
                   1 - (SELECT count(*) FROM posts WHERE key = :card AND revision = 0), :now)
           ON CONFLICT DO NOTHING""",
        key=key,
        card=card_key(incident_number),
        number=incident_number,
        priority=priority,
        content=json.dumps(content),
        now=now_ms(),
    )


def tell(query: Query, incident_number: str, news: Content) -> None:
    """A reply under a card, from a transaction that happens only once."""
    add_post(query, f"news:{uuid.uuid4().hex}", incident_number, SOMEONE_IS_WAITING, news)


def put_posts_to_sleep(query: Query, incident_number: str) -> None:
    query("UPDATE posts SET revision = 0 WHERE incident_number = :number AND ts IS NULL", number=incident_number)


def wake_posts(query: Query, incident_number: str, priority: int | None = None) -> None:
    query(
        """UPDATE posts SET revision = sent_revision + 1, priority = coalesce(:priority, priority)
           WHERE incident_number = :number AND revision = 0""",
        number=incident_number,
        priority=priority,
    )


def add_direct_post(query: Query, key: str, channel: str, thread_ts: str | None, content: Content) -> None:
    """A reply that belongs under no card."""
    add_post(query, key, "", SOMEONE_IS_WAITING, content)
    query(
        "UPDATE posts SET channel = :channel, thread_ts = :ts WHERE key = :key", key=key, channel=channel, ts=thread_ts
    )


def redraw_card(query: Query, incident_number: str, *, is_progress: bool = False) -> None:
    """And, for news, the card or digest that the ticket is folded under."""
    query(
        """UPDATE posts SET revision = revision + 1,
               is_progress = CASE WHEN revision > sent_revision AND is_progress = 0 AND ts IS NOT NULL THEN 0
                                  ELSE :is_progress END
           WHERE revision > 0 AND key IN (:key, (SELECT 'card:' || under FROM incidents
                                                 WHERE incident_number = :number AND :is_progress = 0))""",
        key=card_key(incident_number),
        number=incident_number,
        is_progress=int(is_progress),
    )


_SELECT = """
    SELECT post.*, card.channel AS card_channel, card.ts AS card_ts FROM posts post
    LEFT JOIN posts card ON card.key = 'card:' || post.incident_number"""
_DUE = f"{_SELECT} WHERE post.revision > post.sent_revision AND post.retry_at <= :now"
_IS_PICTURE = "(post.key LIKE :chart_key AND post.content LIKE :chart_field)"
_PICTURE = {"chart_key": "chart:%", "chart_field": '%"chart": {%'}
_AFTER_EVERY_TICKET = 6


class Posts(Repository):
    async def get(self, key: str) -> Post | None:
        return _first(await self._db.rows(f"{_SELECT} WHERE post.key = :key", key=key))

    async def incident_in_thread(self, channel: str, thread_ts: str) -> str | None:
        rows = await self._db.rows(
            "SELECT incident_number FROM posts WHERE channel = :channel AND ts = :ts AND content IS NULL",
            channel=channel,
            ts=thread_ts,
        )
        return rows[0]["incident_number"] if rows else None

    async def next_message(self) -> Post | None:
        """The most urgent card to post, or reply whose card is up."""
        sql = f"""{_DUE} AND post.ts IS NULL AND NOT {_IS_PICTURE} AND
                  (post.content IS NULL OR card.ts IS NOT NULL OR post.incident_number = '')
                  ORDER BY post.priority, post.content IS NOT NULL, post.created_at LIMIT 1"""
        return _first(await self._db.rows(sql, now=now_ms(), **_PICTURE))

    async def next_chart(self) -> Post | None:
        """The most urgent picture to upload. Each follows its run's verdict."""
        sql = f"""{_DUE} AND post.ts IS NULL AND {_IS_PICTURE} AND card.ts IS NOT NULL
                  AND NOT EXISTS (SELECT 1 FROM posts verdict WHERE verdict.revision > verdict.sent_revision
                                  AND verdict.key = replace(post.key, 'chart:', 'verdict:'))
                  ORDER BY post.priority, post.created_at LIMIT 1"""
        return _first(await self._db.rows(sql, now=now_ms(), **_PICTURE))

    async def drop_picture(self, post: Post) -> None:
        """What is left is an ordinary reply, which goes when nothing else is waiting."""
        await self._db.rows(
            "UPDATE posts SET content = :words, priority = :priority, attempted_at = NULL WHERE key = :key",
            key=post.id,
            words=json.dumps({name: part for name, part in (post.content or {}).items() if name != "chart"}),
            priority=_AFTER_EVERY_TICKET,
        )

    async def next_edit(self) -> Post | None:
        sql = f"{_DUE} AND post.ts IS NOT NULL ORDER BY post.is_progress, post.priority, post.created_at LIMIT 1"
        return _first(await self._db.rows(sql, now=now_ms()))

    async def unsent(self) -> int:
        return int((await self._db.rows("SELECT count(*) AS n FROM posts WHERE revision > sent_revision"))[0]["n"])

    @transactional
    def swap_mark(self, query: Query, post: Post, before: Mark, at: Mark) -> bool:
        """False too if the post has been put to sleep meanwhile."""
        return swap_mark("posts", "key = :key AND revision > 0", post.id, before, at, query)

    async def postpone(self, post: Post, seconds: float) -> None:
        await self._db.rows("UPDATE posts SET retry_at = :at WHERE key = :key", key=post.id, at=ms_from_now(seconds))

    @transactional
    def mark_sent(self, query: Query, post: Post, channel: str, ts: str | None, revision: int) -> None:
        """With no `ts`, the post is given up."""
        query(
            """UPDATE posts SET channel = :channel, ts = :ts, sent_revision = :revision, attempted_at = NULL
               WHERE key = :key""",
            key=post.id,
            channel=channel,
            ts=ts,
            revision=revision,
        )
        if post.id.startswith(verdict_key("")):
            redraw_card(query, post.incident_number)  # The buttons wait until the note has been shown.

    async def post_again(self, incident_number: str) -> None:
        """For a card that was deleted. Its verdict goes into the new thread too."""
        await self._db.rows(
            """UPDATE posts SET ts = NULL, attempted_at = NULL, revision = revision + 1
               WHERE key = :card
                  OR key = (SELECT 'verdict:' || shown_run_id FROM incidents WHERE incident_number = :number)""",
            card=card_key(incident_number),
            number=incident_number,
        )


def _first(rows: list[Row]) -> Post | None:
    if not rows:
        return None
    row = rows[0]
    is_reply = row["content"] is not None
    return Post(
        id=row["key"],
        incident_number=row["incident_number"],
        content=json.loads(row["content"]) if is_reply else None,
        channel=row["card_channel"] or row["channel"],
        ts=row["ts"],
        thread_ts=(row["card_ts"] or row["thread_ts"]) if is_reply else None,
        revision=row["revision"],
        is_progress=bool(row["is_progress"]),
        attempted_at=row["attempted_at"] and moment(row["attempted_at"]),
    )
