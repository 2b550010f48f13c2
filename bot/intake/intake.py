"""However a ticket arrives, it comes through here, and gets one run and one card."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from agents.advisers.storms import waits_for_its_verdict
from agents.common.windows import MARGIN, WindowRequest
from agents.models import Incident, Report
from agents.pipeline import Pipeline
from storage.repositories.runs import Origin, Run
from storage.store import Audit, Board, Runs

_STILL_UNFOLDING = timedelta(hours=24)


@dataclass(frozen=True)
class Intake:
    audit: Audit
    board: Board
    runs: Runs
    pipeline: Pipeline
    channel_of: Callable[[Incident], str]

    async def admit(self, incident: Incident, origin: Origin, user: str = "") -> bool:
        """False if the ticket already has its card."""
        # The poller sees each ticket many times, and a read does not wait for the write lock.
        if await self.board.entry(incident.number) or await self.board.alert_behind(incident):
            return False
        run = Run.new(self.pipeline.begin(incident), origin, user)
        holds = None if user else waits_for_its_verdict  # A card that a person asked for never waits.
        return await self.runs.open_first(run, self.channel_of(incident), holds)

    async def admit_from_api(self, report: Report, window: WindowRequest) -> str:
        """Gives the run's id. If the ticket has its card already, the run changes it only with a different verdict."""
        report = report.model_copy(update={"incident": await self._as_on_its_card(report.incident)})
        run = Run.new(report, "api", window=window)
        if not await self.runs.open_first(run, self.channel_of(report.incident)):
            await self.board.give_card(run.incident_number)
            await self.runs.open_unseen(run)
        return run.run_id

    async def retriage(self, incident: Incident, user: str, since: timedelta | None) -> bool:
        """False while an earlier run is still going. A card changes only if the look finds more than it shows."""
        incident = await self._as_on_its_card(incident)
        run = Run.new(self.pipeline.begin(incident), "retriage", user, _up_to_now(incident, since))
        await self.board.give_card(incident.number)
        runs = self.runs
        return await runs.open_first(run, self.channel_of(incident)) or await runs.open_again(run)

    async def wait_for_verdict(self, number: str, user: str) -> None:
        """For someone who asks about a ticket that is still being looked at, so that its verdict mentions them."""
        run = await self.runs.shown(await self.board.card_number(number))
        if run and run.status == "running" and run.requested_by != user:
            await self.audit.record(user, "verdict_asked", run.incident_number, summary="Asked for the verdict.")

    async def alert(self, number: str) -> Incident | None:
        """The alert of this number. Once it has a ticket, a verdict on it can be written there like any other."""
        entry, run = await self.board.entry(number), await self.runs.shown(number)
        if not (entry and entry.alert and run):
            return None
        followed = {name: getattr(entry.ticket, name) for name in ("sys_id", "url", "priority", "state", "is_open")}
        return run.report.incident.model_copy(update=followed)

    async def _as_on_its_card(self, incident: Incident) -> Incident:
        """The text of a ticket that was opened from an alert is ARIA's own verdict, which is no evidence."""
        number = await self.board.alert_behind(incident)
        return (await self.alert(number) if number else None) or incident

    async def take_second_looks(self) -> None:
        for number in await self.runs.due_second_looks():
            if first := await self.runs.shown(number):
                run = Run.new(self.pipeline.begin(first.report.incident), "second_look", window=first.window)
                await self.runs.open_second_look(run)


def _up_to_now(incident: Incident, since: timedelta | None) -> WindowRequest:
    """A fresh look also takes in what has been logged since the first, while the ticket is recent."""
    now = datetime.now(UTC)
    opened = incident.opened_at or now
    if not MARGIN < now - opened < _STILL_UNFOLDING:
        return WindowRequest(since=since)
    return WindowRequest(since=opened - (since or MARGIN), until=now)
