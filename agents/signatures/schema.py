"""The shape of one entry in a signature file."""

import re
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from agents.common.site_regex import SiteRegex, site_regex
from agents.models import ErrorClass, Owner, Rerun
from agents.signatures.index import compiled

OneOrMore = Annotated[tuple[str, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]


class Signature(BaseModel):
    """Every expression is a regular expression that ignores letter case, searched in a whole record."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    id: str
    role: Literal["cause", "symptom", "harmless", "succeeded", "failed", "restored"] = "cause"
    """The last three are milestones: the end of a job, or a service that is back up."""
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
    next_steps: OneOrMore = Field((), alias="next")
    warning: str = ""
    examples: OneOrMore = Field(min_length=1)

    def regex(self, expression: str) -> re.Pattern[str] | SiteRegex:
        """One of its expressions, for `folded` text."""
        return compiled(expression)


class SiteSignature(Signature):
    def regex(self, expression: str) -> SiteRegex:
        return site_regex(expression)
