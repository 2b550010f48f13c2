"""The verdict."""

from typing import Literal

from agents.models.base import Value
from agents.models.causes import ErrorClass, Owner, Rerun, Risk
from agents.models.fixing import ParameterValue
from agents.models.incident import Band
from agents.models.records import LogPattern
from agents.models.signals import Chart

HIGH_CONFIDENCE = 0.7
MEDIUM_CONFIDENCE = 0.5


def band_of(confidence: float) -> Band:
    if confidence >= HIGH_CONFIDENCE:
        return "high"
    return "medium" if confidence >= MEDIUM_CONFIDENCE else "low"


class Citation(Value):
    record: LogPattern
    quote: str
    """The part of the record that bears on the claim."""


class NextStep(Value):
    text: str
    risk: Risk | None = None
    command: str = ""
    """Shown, and never run."""


class Link(Value):
    """One step of the way from the cause to the failure."""

    claim: str
    citations: tuple[Citation, ...]


class Rival(Value):
    """Another explanation that the evidence gives some support."""

    error_class: ErrorClass
    label: str
    citation: Citation | None = None


class Suspect(Value):
    """A host or service that the evidence points at."""

    name: str
    error_class: ErrorClass
    score: float
    """The strength of the evidence against it, from 0 to 1."""
    reason: str
    follows: str = ""
    """The suspect that it is only downstream of."""


class FixChoice(Value):
    """The model's pick from the operator's list. It is only a proposal, and is checked again."""

    name: str
    target: str = ""
    parameters: tuple[tuple[str, ParameterValue], ...] = ()


class Finding(Value):
    error_class: ErrorClass
    label: str
    explanation: str
    confidence: float
    culprit: str | None = None
    citations: tuple[Citation, ...] = ()
    symptom: Citation | None = None
    """The loud line that only follows from the cause."""
    values: tuple[tuple[str, str], ...] = ()
    """What to act on, such as a limit, a path or a principal."""
    rerun: Rerun = "unknown"
    owner: Owner | None = None
    next_steps: tuple[NextStep, ...] = ()
    warning: str = ""
    rivals: tuple[Rival, ...] = ()
    suspects: tuple[Suspect, ...] = ()
    """The likeliest first. There are some only when metrics or traces show an anomaly."""
    doubts: tuple[str, ...] = ()
    """Why the confidence is no higher."""
    chain: tuple[Link, ...] = ()
    to_settle: str = ""
    """What would remove the doubt."""
    review: Literal["none", "upheld", "revised", "disputed", "failed"] = "none"
    dissent: tuple[str, ...] = ()
    """Who still disagrees, and why."""
    corrects: ErrorClass | None = None
    """What the signatures had said, when a person's earlier correction overruled them."""
    chart: Chart | None = None
    fix: FixChoice | None = None
    answered_by: Literal["signatures", "model"] = "signatures"
    given_by: str = ""
    """The name of the person whose word this is, when it stands in place of a verdict that they rejected."""

    @property
    def band(self) -> Band:
        return band_of(self.confidence)
