"""The shape of one entry in a signature file."""

import re
from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from agents.common.site_regex import SiteRegex, site_regex
from agents.models import ErrorClass, Owner, Rerun
from agents.signatures.index import compiled, folded

_LONGEST_VALUE = 300

OneOrMore = Annotated[tuple[str, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]


class Who(BaseModel):
    """Who is behind a record: an actor whose other lines say more."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    actor: str
    """The id of a signature whose role is `actor`."""
    part: str
    """What the actor is to the fault, such as `blocker`. Its id becomes the value of this name."""
    find: Literal["named", "own", "most", "latest"] = "named"
    """The one that `id` names, the record's writer, the most numerous at the time, or the last to open before it."""
    id: str = ""
    where: Literal["log", "host", "anywhere"] = "host"
    """Its lines are in the record's own log, on the host at fault, or on any that was read."""
    blames: str = ""
    """The value that names where it came from. If the real client is another host, this one is a hop, and at fault."""
    says: str
    headline: str = ""
    """In these two, `{who}` is the actor."""


class Signature(BaseModel):
    """Every expression is a regular expression that ignores letter case, searched in a whole record."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    id: str
    role: Literal["cause", "symptom", "harmless", "succeeded", "failed", "restored", "actor"] = "cause"
    """Three are milestones: the end of a job, or a service that is back up.

    An `actor` is a kind of session or process. The first group of `match` is its id, and `values` are what is known of
    it, the first being its name.
    """
    error_class: ErrorClass = Field("unknown", alias="class")
    """For a symptom, the class that it leans to, if any."""
    strength: Literal["certain", "likely", "plausible", "hint"] = "likely"
    """How often that class is the root cause when this text is new in a failing system's log.

    `plausible` is for a real fault whose class can be argued: a missing file may be late input or a wrong path.
    """
    fallback: bool = False
    """A general rule about wording. It reads only alarming records, and yields to a specific signature."""
    match: OneOrMore = Field(min_length=1)
    unless: OneOrMore = ()
    label: str = Field(min_length=1)
    explanation: str = ""
    rerun: Rerun = "unknown"
    owner: Owner | None = None
    remote: bool = False
    """The fault is at the other end of a connection, not on the host that wrote the line."""
    values: dict[str, str] = {}
    """A name, and an expression whose first group is the value."""
    who: tuple[Who, ...] = ()
    opens: str = ""
    closes: str = ""
    """The lines with which an actor begins and ends."""
    next_steps: OneOrMore = Field((), alias="next")
    warning: str = ""
    examples: OneOrMore = Field(min_length=1)

    def regex(self, expression: str) -> re.Pattern[str] | SiteRegex:
        """One of its expressions, for `folded` text."""
        return compiled(expression)

    def pull(self, expressions: Iterable[str], text: str) -> str:
        """The first group of the first of these that has one to give, as the text spells it."""
        lowered = folded(text)
        for expression in expressions:
            if (hit := self.regex(expression).search(lowered)) and hit[1] not in (None, "", "null"):
                return text[hit.start(1) : hit.end(1)].strip()[:_LONGEST_VALUE]
        return ""


class SiteSignature(Signature):
    def regex(self, expression: str) -> SiteRegex:
        return site_regex(expression)
