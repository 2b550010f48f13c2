"""Fixes on their way from the operator's list to a result. These are not part of the public API."""

from collections.abc import Mapping
from typing import Literal

from pydantic import AwareDatetime

from agents.models.base import Value
from agents.models.causes import ErrorClass, Risk
from agents.models.fixing import Action, Parameter, ParameterValue
from agents.models.incident import Target

ARIA = "aria"
"""Stands for who decided, when no person did."""

Chooser = Literal["signatures", "model", "person"]
FixState = Literal[
    "waiting", "forbidden", "rejected", "expired", "superseded", "withdrawn", "approved", "not_run",
    "running", "unknown", "verifying", "recovered", "still_failing", "cannot_tell",
]  # fmt: skip


class Offer(Value):
    """An entry of the operator's list, without its address or credentials."""

    name: str
    description: str = ""
    targets: tuple[str, ...]
    causes: tuple[ErrorClass, ...] | None = None
    risk: Risk = "medium"
    is_rerun: bool = True
    safe_to_rerun: bool = False
    cool_down_minutes: float = 60
    verify_minutes: float = 60
    parameters: dict[str, Parameter] = {}  # noqa: RUF012  pydantic copies a default.

    @property
    def defaults(self) -> dict[str, ParameterValue]:
        return {name: parameter.default for name, parameter in self.parameters.items()}

    def allows(self, values: Mapping[str, object]) -> bool:
        offered = self.parameters
        return values.keys() == offered.keys() and all(offered[name].allows(values[name]) for name in offered)


class Plan(Value):
    offer: Offer
    """As it was when people were shown it."""
    target: Target
    parameters: dict[str, ParameterValue]
    action: Action
    chosen_by: Chooser = "signatures"
    proposed: dict[str, ParameterValue] | None = None
    """The parameters as ARIA proposed them, once a person has changed them."""
    changed_by: str = ""
    changed_by_name: str = ""

    @property
    def changes(self) -> str:
        """Such as "downstream from yes to no"."""
        moved = [(name, old, self.parameters[name]) for name, old in (self.proposed or {}).items()]
        return ", ".join(f"{name} from {_word(old)} to {_word(new)}" for name, old, new in moved if old != new)


def _word(value: ParameterValue) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


class Fix(Value):
    id: str
    run_id: str
    incident_number: str
    plan: Plan
    state: FixState
    reason: str
    """The policy's."""
    expires_at: AwareDatetime
    decided_by: str = ""
    escalated_by: str = ""
    started_at: AwareDatetime | None = None
    receipt: str = ""
    detail: str = ""
    """What the platform last said, or why it did not run."""

    @property
    def summary(self) -> str:
        """With what a person changed in it."""
        plan = self.plan
        return plan.action.summary + (f" ({plan.changed_by_name} changed {plan.changes})" if plan.changes else "")


class Acknowledgement(Value):
    state: Literal["trying", "done", "left", "failed"]
    summary: str = ""
    revision: str = ""
    """The ticket's, when a write was tried."""
