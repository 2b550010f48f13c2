"""What follows on the board when a ticket changes in ServiceNow."""

from agents.models import Incident
from agents.models.acting import ARIA
from storage.drivers.database import Query, Repository, transactional
from storage.repositories.alerts import board_ticket, set_board_ticket
from storage.repositories.audit import record
from storage.repositories.deliveries import notify_again
from storage.repositories.fixes import withdraw_fixes
from storage.repositories.posts import Content, redraw_card, tell
from storage.repositories.proposals import withdraw_notes
from storage.repositories.runs import Run, insert_run


class TicketChanges(Repository):
    @transactional
    def apply(
        self, query: Query, before: Incident, now: Incident, news: Content | None = None, look: Run | None = None
    ) -> bool:
        """False if the board has moved on from `before`. With a new `look`, what waited for approval is withdrawn."""
        if board_ticket(query, now.number) != before or not set_board_ticket(query, now):
            return False
        if look:
            record(query, ARIA, "ticket_reopened", now.number, summary="The ticket was reopened.")
            withdraw_notes(query, now.number)
            withdraw_fixes(query, now.number, "The ticket was reopened, and gets a new look.")
            insert_run(query, look)
        elif now.priority < before.priority:
            sql = """SELECT run_id FROM incidents JOIN runs ON run_id = shown_run_id
                     WHERE incidents.incident_number = :number AND status <> 'running'"""
            for row in query(sql, number=now.number):
                notify_again(query, row["run_id"], now.number, only_the_untold=True)
        if news:
            tell(query, now.number, news)
        redraw_card(query, now.number)
        return True
