"""Where each ticket of a flood is shown. Each function decides from rows, and the store carries it out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import combinations

from agents.advisers.folding import belongs_with, stored_profile
from agents.models.board import Arrival

STORM_LASTS = timedelta(minutes=15)
"""A card takes in related tickets until this long after the last one."""
_CARDS_BEFORE_WAITING = 2
_CARDS_IN_THE_QUEUE = 10
_WAIT_FOR_A_VERDICT = timedelta(seconds=30)
_WAIT_FOR_A_HIGHER_PRIORITY = timedelta(seconds=8)


def waits_for_its_verdict(priority: int, ci: str, recent: Sequence[Arrival]) -> bool:
    """Whether a ticket's card should wait to see if it is part of a storm. `recent` has the oldest first."""
    peers = [each for each in recent if priority > 1 or each.priority == 1]
    if ci and any(each.ci == ci for each in peers):
        return True
    # Tickets with one origin may name quite different tables and dashboards.
    if any(each.profile and stored_profile(each.profile).origin for each in peers):
        return True
    if len(peers) < (_CARDS_BEFORE_WAITING if priority > 1 else 1):
        return False
    return not all(each.profile for each in recent) or any(_is_alike(b, a) for a, b in combinations(recent, 2))


def placements(held: Sequence[Arrival], cards: Sequence[Arrival]) -> Iterator[tuple[str, str]]:
    """Each held ticket that can be placed now, with the card that it folds under, or "" for one of its own."""
    awaited = [each for each in (*cards, *held) if not each.profile and each.age < _WAIT_FOR_A_VERDICT]
    by_mark: dict[str, list[Arrival]] = defaultdict(list)

    def add(card: Arrival) -> None:
        for mark in _marks(card):
            by_mark[mark].append(card)

    for card in cards:
        add(card)
    for ticket in sorted((each for each in held if each.profile), key=lambda each: (each.priority, -each.age)):
        alike = [
            card for card in {card for mark in _marks(ticket) for card in by_mark[mark]} if _is_alike(ticket, card)
        ]
        if leads := [card for card in alike if _may_lead(card, ticket)]:
            yield ticket.number, max(leads, key=lambda card: (card.age, card.number)).number
            continue
        # The storm's most urgent ticket should lead it, or each rise in priority would make one more card.
        is_rising = any(card.priority > ticket.priority > 1 for card in alike)
        may_be_outranked = is_rising and ticket.age < _WAIT_FOR_A_HIGHER_PRIORITY
        ahead = (each for each in awaited if each.priority < ticket.priority or not each.is_held)
        if not (may_be_outranked or any(_may_lead(each, ticket) for each in ahead)):
            yield ticket.number, ""
            add(ticket)


def for_a_digest(queued: Sequence[tuple[str, int]]) -> list[str]:
    """Of a channel's unsent cards, as numbers and priorities in the order of sending."""
    return [number for number, priority in queued[_CARDS_IN_THE_QUEUE:] if priority >= 3]


def _marks(ticket: Arrival) -> set[str]:
    return stored_profile(ticket.profile).marks if ticket.profile else set()


def _is_alike(ticket: Arrival, card: Arrival) -> bool:
    return ticket.channel == card.channel and belongs_with(stored_profile(ticket.profile), stored_profile(card.profile))


def _may_lead(card: Arrival, ticket: Arrival) -> bool:
    """Nothing is hidden under a lower priority, nor a ticket under an alert, which has no note to share."""
    return card.channel == ticket.channel and card.priority <= ticket.priority and ticket.is_alert >= card.is_alert
