"""Lets the model pick one of the operator's fixes. It sees names and bounds, and never an address or a credential."""

from collections.abc import Mapping

from pydantic import BaseModel, Field

from agents.models import FixChoice, Parameter, ParameterValue
from agents.models.acting import Offer
from agents.prompts import tagged
from agents.redaction.masking import redact


class Setting(BaseModel):
    name: str
    value: str


class Pick(BaseModel):
    name: str
    target: str = Field(description="The host or piece of work, as <sources> names it.")
    parameters: list[Setting]


def describe_offers(offers: Mapping[str, Offer]) -> str:
    lines = []
    for offer in offers.values():
        bounds = (f"{name}: {_bounds(each)} (default {each.default})" for name, each in offer.parameters.items())
        kind = "a rerun" if offer.is_rerun else "a command"
        lines.append(f"{offer.name}: {kind} on {', '.join(offer.targets)}. {offer.description} {'; '.join(bounds)}")
    ask = (
        "If one of these fixes would mend the cause, name it in `fix`; otherwise give null. Policy decides if it runs."
    )
    return "\n".join([ask, tagged("fixes", "\n".join(lines))])


def choice_of(pick: Pick | None, offers: Mapping[str, Offer]) -> FixChoice | None:
    """None unless all of it is on the list and within bounds."""
    if pick is None or (offer := offers.get(pick.name)) is None:
        return None
    values = {each.name: _typed(each.value, offer.parameters.get(each.name)) for each in pick.parameters}
    if not offer.allows(offer.defaults | values):
        return None
    return FixChoice(name=offer.name, target=redact(pick.target[:300]), parameters=tuple(values.items()))


def _bounds(parameter: Parameter) -> str:
    if parameter.type == "integer":
        return f"{parameter.least} to {parameter.most}"
    return " or ".join(parameter.choices) or "true or false"


def _typed(text: str, parameter: Parameter | None) -> ParameterValue:
    if parameter and parameter.type == "boolean":
        return {"true": True, "false": False}.get(text.lower(), text)
    is_number = len(text) < 20 and text.removeprefix("-").isdecimal()
    return int(text) if parameter and parameter.type == "integer" and is_number else text
