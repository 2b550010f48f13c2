"""The `slack` section."""

import re
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from connectors.common.settings import Section, one_or_more


def _member_id(value: str) -> str:
    if not re.fullmatch(r"[UWS][A-Z0-9]{2,}", value):
        raise ValueError("it is not a Slack user or user-group id, such as U024BE7LH or S0614TZR7")
    return value


def _channel(value: object) -> object:
    if value is None:
        raise ValueError('it is empty; put the name in quotes, as in "#aria-alerts", since # starts a comment')
    if not isinstance(value, str) or not re.fullmatch(r"#?[\w.-]{1,80}", value.strip()):
        raise ValueError('it is not a channel; give a name in straight quotes, such as "#aria-alerts", or an id')
    return value.strip()


Channel = Annotated[str, BeforeValidator(_channel)]
Member = Annotated[str, AfterValidator(_member_id)]
Members = Annotated[tuple[Member, ...] | None, BeforeValidator(one_or_more)]


class Route(Section):
    channel: Channel = "#aria-alerts"
    on_call: Member | None = None
    """Mentioned on a P1's card."""


class SlackSettings(Route):
    readers: Members = None
    approvers: Members = None
    routes: dict[str, Route] = Field(default_factory=dict)
    """By assignment group."""

    @property
    def channels(self) -> list[str]:
        return list(dict.fromkeys([self.channel, *(self.route_of(group).channel for group in self.routes)]))

    def route_of(self, group: str) -> Route:
        """What a group's route leaves out, it takes from the default."""
        route = next((each for name, each in self.routes.items() if name.casefold() == group.casefold()), None)
        return Route(channel=self.channel, on_call=self.on_call).model_copy(
            update=route.model_dump(exclude_unset=True) if route else {}
        )
