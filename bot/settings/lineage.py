"""The `lineage` section."""

import re
from datetime import time
from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator, Field

from agents.comparer.lineage.impact import Promise
from connectors.common.settings import LocalPath, Section, ZoneName, one_or_more

Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]


def _time_of_day(value: object) -> time:
    if not (isinstance(value, str) and (hit := re.fullmatch(r"([01]?\d|2[0-3]):([0-5]\d)", value.strip()))):
        raise ValueError('write the time of day in quotes, on the 24-hour clock, such as "06:00"')
    return time(int(hit[1]), int(hit[2]))


def _weekday(value: object) -> object:
    return value.strip().lower()[:3] if isinstance(value, str) else value


class DeadlineSettings(Section):
    due: Annotated[time, BeforeValidator(_time_of_day)]
    timezone: ZoneName
    days: Annotated[
        tuple[Annotated[Weekday, BeforeValidator(_weekday)], ...], BeforeValidator(one_or_more), Field(min_length=1)
    ] = get_args(Weekday)


class LineageSettings(Section):
    retention_days: int = Field(default=30, ge=1, le=36_500)
    manifests: Annotated[tuple[LocalPath, ...], BeforeValidator(one_or_more)] = ()
    deadlines: dict[str, DeadlineSettings] = Field(default_factory=dict)

    @property
    def promises(self) -> list[Promise]:
        return [
            Promise(name, each.due, each.timezone, frozenset(map(get_args(Weekday).index, each.days)))
            for name, each in self.deadlines.items()
        ]
