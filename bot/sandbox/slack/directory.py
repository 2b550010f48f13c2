"""Who and what is in the workspace when it starts."""

from dataclasses import dataclass

TEAM = "T0SANDBOX"
APP = "A0ARIA000"

BOT_USER = "U0ARIABOT"
ON_CALL = "U0ONCALL0"
APPROVER = "U0APPROVE"
TEAMMATE = "U0TEAMMATE"
GUEST = "U0GUEST00"
OUTSIDER = "U0OUTSIDE"
OTHER_BOT = "U0MONITOR"

APPROVERS_GROUP = "S0APPROVE"

ALERTS = "C0ALERTS0"
DBA_ALERTS = "C0DBAALERT"
GENERAL = "C0GENERAL"
PRIVATE = "C0PRIVATE"

SCOPE_FAMILIES = {"channel": "channels", "group": "groups", "im": "im", "mpim": "mpim"}


@dataclass(frozen=True)
class User:
    id: str
    handle: str
    name: str
    team: str = TEAM
    is_restricted: bool = False
    bot_id: str | None = None
    zone: str = "UTC"


@dataclass
class Channel:
    id: str
    name: str
    members: set[str]
    is_private: bool = False
    partner: str | None = None
    """In a direct message, the person whom the bot is talking to."""
    is_group_message: bool = False

    @property
    def has_bot(self) -> bool:
        return BOT_USER in self.members

    @property
    def kind(self) -> str:
        """An event's `channel_type`."""
        if self.is_group_message:
            return "mpim"
        return "im" if self.partner else "group" if self.is_private else "channel"

    @property
    def history_scope(self) -> str:
        return f"{SCOPE_FAMILIES[self.kind]}:history"

    @property
    def read_scope(self) -> str:
        return f"{SCOPE_FAMILIES[self.kind]}:read"


USERS = {
    user.id: user
    for user in (
        User(BOT_USER, "aria", "ARIA", bot_id="B0ARIABOT"),
        User(ON_CALL, "on-call", "On-call engineer"),
        User(APPROVER, "approver", "Second approver"),
        User(TEAMMATE, "teammate", "Teammate", zone="Asia/Kolkata"),
        User(GUEST, "guest", "Guest", is_restricted=True),
        User(OUTSIDER, "outsider", "Outside user", team="T0ELSEWHERE"),
        User(OTHER_BOT, "monitor", "Monitoring bot", bot_id="B0MONITOR"),
    )
}


def starting_channels() -> dict[str, Channel]:
    channels = (
        Channel(GENERAL, "general", set(USERS) - {BOT_USER}),
        Channel(ALERTS, "aria-alerts", set(USERS)),
        Channel(DBA_ALERTS, "dba-alerts", set(USERS)),
        Channel(PRIVATE, "incident-leads", {ON_CALL, APPROVER}, is_private=True),
    )
    return {channel.id: channel for channel in channels}
