"""Finds, among the recent cards, the one that a ticket belongs under."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from agents.advisers.storms import Profile, belongs_with
from storage.drivers.database import Row


@lru_cache(maxsize=4_096)
def stored_profile(stored: str) -> Profile:
    """In a flood, the same cards are read for every ticket."""
    return Profile.model_validate_json(stored)


class Leads:
    def __init__(self, oldest_first: Iterable[Row], awaited_since: int) -> None:
        self._diagnosed: list[Row] = []
        self._places_by_mark: dict[str, list[int]] = defaultdict(list)
        self._awaited: list[Row] = []
        for row in oldest_first:
            if row["profile"]:
                self.add(row)
            elif row["arrived_at"] >= awaited_since:
                self._awaited.append(row)

    def add(self, lead: Row) -> None:
        for mark in stored_profile(lead["profile"]).marks:
            self._places_by_mark[mark].append(len(self._diagnosed))
        self._diagnosed.append(lead)

    def first_for(self, ticket: Row) -> str | None:
        profile = stored_profile(ticket["profile"])
        for place in sorted({place for mark in profile.marks for place in self._places_by_mark[mark]}):
            lead = self._diagnosed[place]
            if _may_lead(lead, ticket) and belongs_with(profile, stored_profile(lead["profile"])):
                return str(lead["incident_number"])
        return None

    def one_is_awaited_by(self, ticket: Row) -> bool:
        """A card that is still being diagnosed may turn out to be the lead."""
        return any(_may_lead(lead, ticket) for lead in self._awaited)


def _may_lead(lead: Row, ticket: Row) -> bool:
    """A P1 is folded only under another P1. A ticket is never hidden under an alert, which has no note to share."""
    return bool(
        lead["channel"] == ticket["channel"]
        and (ticket["priority"] > 1 or lead["priority"] == 1)
        and (ticket["sender"] or not lead["sender"])
    )
