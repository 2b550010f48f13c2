"""The `policy` section, and what must hold between it and `fixes`."""

import re
from collections.abc import Mapping
from typing import Annotated

from pydantic import AfterValidator, Field

from agents.models.acting import Offer
from agents.remediation.policy import TICKET_ACTIONS, Rule, is_named
from bot.settings.slack import Members
from connectors.common.settings import Section
from connectors.fixes.settings import FixSettings


def _fix_name(name: str) -> str:
    if name.casefold() in TICKET_ACTIONS:
        raise ValueError("that is the name of one of ARIA's own actions; choose another")
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,39}", name):
        raise ValueError("a fix's name has up to 40 letters, digits, - and _")
    return name


FixName = Annotated[str, AfterValidator(_fix_name)]


class PolicySettings(Section):
    rules: tuple[Rule, ...] = ()
    proposal_minutes: float = Field(default=60, gt=0, le=10_080)
    escalate_to: Members = None


def offers_of(fixes: Mapping[str, FixSettings]) -> dict[str, Offer]:
    shared = Offer.model_fields.keys() - {"name", "parameters"}
    return {
        name: Offer(name=name, parameters=fix.offered_parameters, **{key: getattr(fix, key) for key in shared})
        for name, fix in fixes.items()
    }


def check_rules(policy: PolicySettings, offers: Mapping[str, Offer]) -> None:
    """A misspelt rule would never fit, and so would forbid nothing."""
    actions = [*TICKET_ACTIONS, *offers]
    for number, rule in enumerate(policy.rules, 1):
        for glob in rule.action:
            if not any(is_named(action, [glob]) for action in actions):
                raise ValueError(f"rule {number} is about {glob}, which is none of {', '.join(actions)}")
        offered = [offer.parameters for offer in offers.values() if is_named(offer.name, rule.action)]
        for name, values in rule.parameters.items():
            if not all(any(name in each and each[name].allows(value) for each in offered) for value in values):
                raise ValueError(f"rule {number} asks for a value of {name} that none of its fixes can have")
