"""How a ticket stands on the board. These serve the store and the blocks, and are not part of the public API."""

from datetime import timedelta
from typing import Literal, NamedTuple

from pydantic import AwareDatetime

from agents.models.base import Value
from agents.models.filing import Filing
from agents.models.incident import Incident

Placement = Literal["card", "held", "folded", "digest"]


class Arrival(NamedTuple):
    """A recent ticket, as the rule for storms sees it."""

    number: str
    channel: str
    priority: int
    ci: str
    profile: str
    """As JSON. Empty until it is diagnosed."""
    age: timedelta = timedelta()
    is_held: bool = False
    is_alert: bool = False


class AlertState(Value):
    sender: str
    resolved_at: AwareDatetime | None = None
    has_verdict: bool = False
    opening: Filing | None = None
    """Of its ServiceNow incident, once someone has asked for one."""


class Entry(Value):
    """One line of a list of tickets."""

    ticket: Incident
    """As ServiceNow last showed it. An alert keeps its own number when it gets a ticket."""
    placement: Placement = "card"
    under: str = ""
    """The ticket or the digest that it is folded under."""
    channel: str = ""
    ts: str | None = None
    note_state: str = ""
    alert: AlertState | None = None


class CardState(Value):
    entry: Entry
    related: tuple[Entry, ...] = ()
    on_call: str = ""
    """The Slack id to mention."""
