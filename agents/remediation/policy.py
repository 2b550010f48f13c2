"""What ARIA may do by itself, what needs a person, and what nobody may have it do. One pure function decides."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Annotated, Literal, NamedTuple, TypeVar

from pydantic import BeforeValidator, ConfigDict, Field

from agents.models import Band, OperatingMode, ParameterValue, Priority, Rerun
from agents.models.acting import Offer
from agents.models.base import Value
from agents.models.causes import RERUN_RULED_OUT

ACKNOWLEDGE, WORK_NOTE = "acknowledge", "work_note"
TICKET_ACTIONS = (ACKNOWLEDGE, WORK_NOTE)

ASKS_FIRST = "ARIA is set to ask first."
Outcome = Literal["auto", "approve", "forbid"]
Review = Literal["none", "upheld", "revised", "disputed", "failed"]

_Item = TypeVar("_Item")
AnyOf = Annotated[
    tuple[_Item, ...],
    BeforeValidator(lambda value: [value] if isinstance(value, str | int) else value),
    Field(min_length=1),
]


class Ruling(NamedTuple):
    outcome: Outcome
    reason: str


@dataclass(frozen=True)
class Case:
    mode: OperatingMode
    action: str
    """One of `TICKET_ACTIONS`, or the name of a fix."""
    target: str
    """The ticket's assignment group, or what the fix acts on."""
    priority: Priority
    confidence: Band = "low"
    review: Review = "none"
    rerun: Rerun = "unknown"
    parameters: Mapping[str, object] = field(default_factory=dict)
    is_in_scope: bool = True
    has_risky_advice: bool = False
    is_paused: bool = False
    is_cooling_down: bool = False


class Rule(Value):
    """A condition that is left out fits every case."""

    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)

    action: AnyOf[str]
    mode: AnyOf[OperatingMode] = ()
    target: AnyOf[str] = ()
    priority: AnyOf[Priority] = ()
    confidence: AnyOf[Band] = ()
    review: AnyOf[Review] = ()
    parameters: dict[str, AnyOf[ParameterValue]] = Field(default_factory=dict)
    then: Outcome
    because: str = Field(default="", max_length=200)

    def fits(self, case: Case) -> bool:
        choices: list[tuple[object, Sequence[object]]] = [
            (case.mode, self.mode),
            (case.priority, self.priority),
            (case.confidence, self.confidence),
            (case.review, self.review),
            *((case.parameters.get(name), values) for name, values in self.parameters.items()),
        ]
        is_chosen = all(value in wanted for value, wanted in choices if wanted)
        return is_chosen and is_named(case.action, self.action) and is_named(case.target, self.target or ["*"])


def is_named(name: str, globs: Iterable[str]) -> bool:
    return any(fnmatchcase(name.casefold(), glob.casefold()) for glob in globs)


def decide(case: Case, rules: Sequence[Rule], fixes: Mapping[str, Offer]) -> Ruling:
    """The first rule that fits speaks, within limits that no rule can lift."""
    fix = None if case.action in TICKET_ACTIONS else fixes.get(case.action)
    if reason := _why_forbidden(case, fix):
        return Ruling("forbid", reason)
    ruling = _by_rule(case, rules) or _by_default(case, fix)
    if ruling.outcome == "auto" and (reason := _why_a_person(case, fix)):
        return Ruling("approve", reason)
    return ruling


def _why_forbidden(case: Case, fix: Offer | None) -> str:
    if fix is None and case.action not in TICKET_ACTIONS:
        return "conf.yaml lists no such action."
    if case.mode == "inform":
        return "ARIA is in inform mode."
    if not case.is_in_scope:
        return "The ticket is with a group that ARIA does not serve."
    if fix is None:
        return ""
    if fix.is_rerun and case.rerun in RERUN_RULED_OUT:
        return f"The finding says that a rerun is {case.rerun.replace('_', ' ')}."
    if not is_named(case.target, fix.targets):
        return f"Its target is not among those allowed for {fix.name}."
    if not fix.allows(case.parameters):
        return f"Its parameters are not within the bounds of {fix.name}."
    if case.is_cooling_down:
        return f"{fix.name} is under way on this target, or ran there in the last {fix.cool_down_minutes:g} minutes."
    return ""


def _by_rule(case: Case, rules: Sequence[Rule]) -> Ruling | None:
    for number, rule in enumerate(rules, 1):
        if rule.fits(case):
            because = f": {rule.because.rstrip('.')}" if rule.because else " says so"
            return Ruling(rule.then, f"Policy rule {number}{because}.")
    return None


def _by_default(case: Case, fix: Offer | None) -> Ruling:
    if fix:
        return Ruling("approve", "No policy rule lets this fix run unattended.")
    return Ruling("auto", "ARIA is in autonomous mode.")


def _why_a_person(case: Case, fix: Offer | None) -> str:
    limits = {
        ASKS_FIRST: case.mode != "autonomous",
        "Unattended writes are paused.": case.is_paused,
        "The model advises something of high risk.": case.action == WORK_NOTE and case.has_risky_advice,
    }
    if fix:
        limits |= {
            "A fix for a P1 always needs a person.": case.priority == "P1",
            "The finding is below high confidence.": case.confidence != "high",
            "The review did not uphold the finding.": case.review in ("disputed", "failed"),
            "The finding says that a rerun will fail again.": fix.is_rerun and case.rerun == "will_fail",
            "It is not declared safe to rerun.": fix.is_rerun and not fix.safe_to_rerun,
        }
    return next((reason for reason, applies in limits.items() if applies), "")
