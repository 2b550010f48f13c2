"""The form that changes a fix's parameters."""

from agents.models import Parameter, ParameterValue
from agents.models.acting import Fix
from blocks.common.kit import Block, context, plain

CHANGE_FORM = "aria_fix_parameters"


def change_modal(fix: Fix) -> Block:
    inputs = [
        {
            "type": "input",
            "block_id": name,
            "label": plain(name),
            "element": _input(name, each, fix.plan.parameters[name]),
        }
        for name, each in fix.plan.offer.parameters.items()
    ]
    return {
        "type": "modal",
        "callback_id": CHANGE_FORM,
        "private_metadata": fix.id,
        "title": plain("Change the fix"),
        "submit": plain("Show on the card"),
        "close": plain("Cancel"),
        "blocks": [*inputs, context("Nothing runs yet. The card will show the new request, for approval.")],
    }


def submitted_value(parameter: Parameter, state: Block) -> ParameterValue | None:
    """None if it is not one that the parameter allows."""
    typed = str(state.get("value") or (state.get("selected_option") or {}).get("value") or "")
    if not typed.removeprefix("-").isdecimal() or len(typed) > 20:
        return None
    if parameter.type == "integer":
        return int(typed) if parameter.allows(int(typed)) else None
    return dict(enumerate(_choices(parameter))).get(int(typed))


def _choices(parameter: Parameter) -> tuple[ParameterValue, ...]:
    return (True, False) if parameter.type == "boolean" else parameter.choices


def _input(name: str, parameter: Parameter, value: ParameterValue) -> Block:
    if parameter.type == "integer":
        bounds = {"initial_value": str(value), "min_value": str(parameter.least), "max_value": str(parameter.most)}
        return {"type": "number_input", "action_id": name, "is_decimal_allowed": False, **bounds}
    choices = _choices(parameter)
    labels = ("yes", "no") if parameter.type == "boolean" else parameter.choices
    options = [{"text": plain(label[:75] or "(empty)"), "value": str(place)} for place, label in enumerate(labels)]
    return {
        "type": "static_select",
        "action_id": name,
        "options": options,
        "initial_option": options[choices.index(value)],
    }
