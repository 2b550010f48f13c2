"""A run's state as the chain hands it on, and what people decided about it."""

from typing import Literal

from pydantic import AwareDatetime

from agents.models.advice import Advice
from agents.models.base import Value
from agents.models.dialogue import ModelCall
from agents.models.evidence import Evidence
from agents.models.finding import Citation, Finding
from agents.models.incident import Incident, Target, Targets

OperatingMode = Literal["inform", "hitm", "autonomous"]


class AgentStep(Value):
    agent: str
    state: Literal["waiting", "running", "done", "failed"] = "waiting"
    detail: str = ""
    """What it found, or why it failed."""
    started_at: AwareDatetime | None = None
    duration_ms: int = 0
    failure: str = ""
    """How an outside system failed, if that is why this step did."""
    is_advice: bool = False
    """Advisers run beside the others, and the verdict does not depend on them."""


class Hint(Value):
    """What a person said that may change the verdict."""

    text: str
    hosts: tuple[Target, ...] = ()


class Report(Value):
    incident: Incident
    hints: tuple[Hint, ...] = ()
    steps: tuple[AgentStep, ...] = ()
    targets: Targets | None = None
    evidence: Evidence | None = None
    finding: Finding | None = None
    advice: Advice = Advice()
    model_calls: tuple[ModelCall, ...] = ()
    supplied: tuple[Literal["incident", "targets", "evidence", "finding"], ...] = ()
    """The fields that an API caller filled. ARIA cannot vouch for such a report, so nothing is written from it."""
    final: bool = False
    """Until then, a finding is provisional."""

    @property
    def failed_steps(self) -> tuple[AgentStep, ...]:
        return tuple(step for step in self.steps if step.state == "failed")

    @property
    def duration_ms(self) -> int:
        return sum(step.duration_ms for step in self.steps if not step.is_advice)


class Answer(Value):
    """The reply to a question about a run."""

    text: str
    citations: tuple[Citation, ...] = ()
    footnote: str = ""
    excerpt: str = ""
    """Verbatim text, such as a stack trace."""
    links: tuple[tuple[str, str], ...] = ()
    """Words of the text, each with an address that a connector gave."""
    offers: tuple[str, ...] = ()
    """Questions that can be asked instead."""
    hint: Hint | None = None
    """Set when the question calls for another look at the verdict."""


class Proposal(Value):
    """A work note that waits for a decision, or has had one."""

    id: str
    run_id: str
    incident_number: str
    note: str
    state: Literal["waiting", "approved", "written", "unwritten", "rejected", "superseded", "forbidden"] = "waiting"
    reason: str = ""
    """The policy's."""
    band: str = ""
    """The verdict's, when the decision was about this very ticket. Only then does it teach."""
    edited: bool = False
    decided_by: str = ""
    """A Slack user id, or `aria` if policy let it go unattended."""
    decided_by_name: str = ""
    decided_at: AwareDatetime | None = None
    write_attempted: bool = False
    """A write may have reached the ticket, so the ticket must be checked before the next."""
    attempted_at: AwareDatetime | None = None
    problem: str = ""
    """Why an approved note is not on the ticket."""
