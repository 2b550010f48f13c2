"""Sends what the store says the channels other than Slack are owed."""

import asyncio
import logging
import uuid
from contextlib import AsyncExitStack
from dataclasses import dataclass

from agents.common.events import log_event
from agents.models.board import Entry
from agents.ports import UpstreamError
from agents.ports.notifying import Notification, Notifier
from bot.common.background import Work, repeat
from bot.observability.logs import run_context
from bot.settings.config import Config
from bot.settings.network import build_network
from bot.wiring.notifiers import build_notifier
from storage.repositories.deliveries import Audience, Deliveries, Delivery
from storage.store import Store

_IDLE_SECONDS = 0.5
_SECONDS_BETWEEN_SENDS = 1
"""Google Chat takes one message a second, and the others more."""
_FIRST_RETRY_SECONDS = 2
_LONGEST_RETRY_SECONDS = 300
_LONGEST_SEND_SECONDS = 120
"""The libraries' timeouts are for each read, so a server that trickles would never meet them."""
_PROBLEMS_READ_EVERY_SECONDS = 2
_LISTED_EVERY_SECONDS = 60


class Channels:
    def __init__(self, config: Config, store: Store, cleanup: AsyncExitStack) -> None:
        self._entries = config.channels
        self._deliveries = Deliveries(store.database)
        self._problems: list[str] = []
        self.works: list[Work] = [self._list_channels]
        """Each runs in a task of its own, on the leader only."""
        network = build_network(config.network)
        for entry in self._entries:
            notifier = build_notifier(entry, self._entries, network, cleanup)
            self.works.append(Courier(entry.label, notifier, store, self._deliveries).deliver_next)
        if self._entries:
            # Any replica may be asked for its status, so this is not among the leader's works.
            reading = asyncio.create_task(repeat(self._read_problems))
            cleanup.push_async_callback(asyncio.wait, [reading])
            cleanup.callback(reading.cancel)

    def problems(self) -> list[str]:
        """Plain sentences for `/aria status`."""
        return self._problems

    async def _list_channels(self) -> float:
        """Also when there are none, so that nothing is queued for one that was taken out."""
        audiences = [
            Audience(each.label, each.priorities or (), each.assignment_groups or ()) for each in self._entries
        ]
        await self._deliveries.set_channels(audiences)
        return _LISTED_EVERY_SECONDS

    async def _read_problems(self) -> float:
        self._problems = await self._deliveries.problems()
        return _PROBLEMS_READ_EVERY_SECONDS


@dataclass(frozen=True)
class Courier:
    """One channel's. A delivery is ended only after it is sent, so a crash in between repeats it and loses nothing."""

    channel: str
    notifier: Notifier
    store: Store
    deliveries: Deliveries

    async def deliver_next(self) -> float:
        """Gives the seconds to wait before the next."""
        if (delivery := await self.deliveries.next_for(self.channel)) is None:
            return _IDLE_SECONDS
        with run_context(delivery.run_id, delivery.incident_number):
            if delivery.moot:
                problem = f"It was dropped after an hour. {delivery.problem}" if delivery.moot == "stale" else ""
                severity = logging.WARNING if problem else logging.INFO
                log_event("notification_dropped", severity, channel=self.channel, reason=delivery.moot)
                await self.deliveries.end(delivery, delivery.moot, problem.strip())
                return 0
            try:
                notification = await self._notification(delivery)
                await self._send(notification)
            except UpstreamError as error:
                await self._recover(delivery, error)
            else:
                await self.deliveries.end(delivery, "sent")
                log_event("notification_sent", channel=self.channel, is_partial=notification.report.finding is None)
        return _SECONDS_BETWEEN_SENDS

    async def _notification(self, delivery: Delivery) -> Notification:
        run, entry = await self.store.runs.get(delivery.run_id), await self.store.board.entry(delivery.incident_number)
        if run is None or entry is None:
            raise UpstreamError("rejected", "Its run is no longer in the database.")
        card = await self.store.board.entry(entry.under) if entry.placement == "folded" else entry
        return Notification(
            id=str(uuid.uuid5(uuid.NAMESPACE_OID, f"{delivery.run_id}:{self.channel}")),
            ticket=entry.ticket,
            report=run.report,
            card_url=_address_of(card) if card else "",
            is_update=delivery.is_update,
        )

    async def _send(self, notification: Notification) -> None:
        try:
            async with asyncio.timeout(_LONGEST_SEND_SECONDS):
                await self.notifier.send(notification)
        except UpstreamError:
            raise
        except TimeoutError:
            raise UpstreamError("timeout", f"Sending did not end in {_LONGEST_SEND_SECONDS:g} s.") from None
        except Exception as error:  # noqa: BLE001  Its text and its traceback may hold the address.
            raise UpstreamError("garbled", f"Sending broke with {type(error).__name__}.") from None

    async def _recover(self, delivery: Delivery, error: UpstreamError) -> None:
        if not error.is_passing:
            log_event("notification_failed", logging.ERROR, channel=self.channel, reason=str(error))
            await self.deliveries.end(delivery, "failed", str(error))
            return
        log_event("notification_delayed", logging.WARNING, channel=self.channel, reason=str(error))
        back_off = min(_FIRST_RETRY_SECONDS * 2**delivery.failures, _LONGEST_RETRY_SECONDS)
        await self.deliveries.postpone(delivery, str(error), back_off, error.retry_after or 0)


def _address_of(card: Entry) -> str:
    return f"https://slack.com/archives/{card.channel}/p{card.ts.replace('.', '')}" if card.ts else ""
