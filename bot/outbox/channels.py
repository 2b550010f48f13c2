"""Sends what the store says the channels other than Slack are owed."""

import asyncio
import logging
import uuid
from dataclasses import dataclass, field

from agents.common.events import log_event
from agents.ports import UpstreamError
from agents.ports.notifying import Notification, Notifier
from bot.dispatch.dispatcher import Dispatcher
from bot.dispatch.sender import Sender
from bot.observability.logs import run_context
from bot.outbox.pacing import Pace
from bot.settings.config import Config
from bot.settings.network import build_network
from bot.wiring.notifiers import build_notifier
from storage.repositories.board import Board
from storage.repositories.deliveries import Audience, Deliveries, Delivery
from storage.repositories.truths import Truths

_SENDS_A_MINUTE = 60
"""Google Chat takes one message a second, and the others more."""
_LONGEST_SEND_SECONDS = 120
"""The libraries' timeouts are for each read, so a server that trickles would never meet them."""
_LISTED_EVERY_SECONDS = 60


def start_couriers(
    config: Config, deliveries: Deliveries, truths: Truths, board: Board, dispatcher: Dispatcher
) -> None:
    entries = config.channels

    async def list_channels() -> float:
        """Also when there are none, so that nothing is queued for one that was taken out."""
        audiences = [Audience(each.label, each.priorities or (), each.assignment_groups or ()) for each in entries]
        await deliveries.set_channels(audiences)
        return _LISTED_EVERY_SECONDS

    dispatcher.lead(list_channels)
    for entry in entries:
        notifier = build_notifier(entry, entries, build_network(config.network), dispatcher.cleanup)
        dispatcher.lead(Courier(entry.label, notifier, deliveries, truths, board).send_due, "deliveries", "posts")


@dataclass(frozen=True)
class Courier(Sender[Delivery]):
    """One channel's. A delivery is ended only after it is sent, so a crash in between repeats it and loses nothing."""

    channel: str
    notifier: Notifier
    deliveries: Deliveries
    truths: Truths
    board: Board
    pace: Pace = field(default_factory=lambda: Pace(_SENDS_A_MINUTE, burst=1))
    longest_wait = 300

    async def due(self) -> list[Delivery]:
        delivery = await self.deliveries.next_for(self.channel)
        return [delivery] if delivery and (delivery.moot or self.pace.take()) else []

    async def attempt(self, item: Delivery) -> None:
        with run_context(item.run_id, item.incident_number):
            await super().attempt(item)

    async def send(self, item: Delivery) -> None:
        if item.moot:
            problem = f"It was dropped after an hour. {item.problem}" if item.moot == "stale" else ""
            severity = logging.WARNING if problem else logging.INFO
            log_event("notification_dropped", severity, channel=self.channel, reason=item.moot)
            return await self.deliveries.end(item, item.moot, problem.strip())
        notification = await self._notification(item)
        try:
            async with asyncio.timeout(_LONGEST_SEND_SECONDS):
                await self.notifier.send(notification)
        except UpstreamError:
            raise
        except TimeoutError:
            raise UpstreamError("timeout", f"Sending did not end in {_LONGEST_SEND_SECONDS:g} s.") from None
        except Exception as error:  # noqa: BLE001  Its text and its traceback may hold the address.
            raise UpstreamError("garbled", f"Sending broke with {type(error).__name__}.") from None
        log_event("notification_sent", channel=self.channel, is_partial=notification.report.finding is None)
        return await self.deliveries.end(item, "sent")

    async def postpone(self, item: Delivery, error: UpstreamError, seconds: float) -> None:
        log_event("notification_delayed", logging.WARNING, channel=self.channel, reason=str(error))
        await self.deliveries.postpone(item, str(error), seconds, error.retry_after or 0)

    async def give_up(self, item: Delivery, error: UpstreamError) -> None:
        log_event("notification_failed", logging.ERROR, channel=self.channel, reason=str(error))
        await self.deliveries.end(item, "failed", str(error))

    async def _notification(self, delivery: Delivery) -> Notification:
        truth, entry = await self.truths.of_run(delivery.run_id), await self.board.entry(delivery.incident_number)
        if truth is None or entry is None:
            raise UpstreamError("rejected", "Its run is no longer in the database.")
        card = await self.board.entry(entry.under) if entry.placement == "folded" else entry
        url = f"https://slack.com/archives/{card.channel}/p{card.ts.replace('.', '')}" if card and card.ts else ""
        key = str(uuid.uuid5(uuid.NAMESPACE_OID, delivery.id))
        return Notification(
            id=key, ticket=entry.ticket, report=truth.report, card_url=url, is_update=delivery.is_update
        )
