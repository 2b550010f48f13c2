"""Every repository of one database. Only the wiring holds it whole; each part is given those that it needs."""

from collections.abc import Callable
from functools import partial

from storage.drivers.database import Database, Repository
from storage.repositories.acknowledgements import Acknowledgements
from storage.repositories.audit import Audit
from storage.repositories.board import Board
from storage.repositories.deliveries import Deliveries
from storage.repositories.fixes import Fixes
from storage.repositories.judgements import Judgements
from storage.repositories.ledger import RunLedger
from storage.repositories.memories import Memories
from storage.repositories.pause import Pause
from storage.repositories.posts import Posts
from storage.repositories.proposals import Proposals
from storage.repositories.questions import Questions
from storage.repositories.run_search import RunSearch
from storage.repositories.runs import Runs
from storage.repositories.ticket_changes import TicketChanges
from storage.repositories.truths import Truths

Ledgers = Callable[[str], RunLedger]


class Bookmarks(Repository):
    """Small named values, such as the poller's cursor."""

    async def get(self, name: str) -> str | None:
        rows = await self._db.rows("SELECT value FROM bookmarks WHERE name = :name", name=name)
        return rows[0]["value"] if rows else None

    async def set(self, name: str, value: str) -> None:
        sql = (
            "INSERT INTO bookmarks (name, value) VALUES (:name, :value) ON CONFLICT (name) DO UPDATE SET value = :value"
        )
        await self._db.rows(sql, name=name, value=value)


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.runs = Runs(database)
        self.board = Board(database)
        self.memories = Memories(database)
        self.run_search = RunSearch(database)
        self.proposals = Proposals(database)
        self.judgements = Judgements(database)
        self.truths = Truths(database)
        self.ticket_changes = TicketChanges(database)
        self.posts = Posts(database)
        self.deliveries = Deliveries(database)
        self.questions = Questions(database)
        self.fixes = Fixes(database)
        self.acknowledgements = Acknowledgements(database)
        self.pause = Pause(database)
        self.audit = Audit(database)
        self.bookmarks = Bookmarks(database)
        self.ledger: Ledgers = partial(RunLedger, database)
