"""A modal's inputs: what Slack accepts from an app, and what it sends back."""

import pytest

from blocks.common.kit import plain
from bot.sandbox.slack.block_limits import check_modal
from bot.sandbox.slack.payloads import form_state
from bot.sandbox.slack.workspace import RefusedError, View

COUNT = {"type": "number_input", "is_decimal_allowed": False, "min_value": "1", "max_value": "8", "initial_value": "2"}
OPTIONS = [{"text": plain(name), "value": name} for name in ("small", "large")]
SIZE = {"type": "static_select", "options": OPTIONS, "initial_option": OPTIONS[1]}
WHY = {"type": "plain_text_input", "initial_value": "stuck", "min_length": 3}


def modal(**elements):
    optional = {"type": "input", "optional": True}
    blocks = [
        optional | {"block_id": name, "label": plain(name), "element": {"action_id": "a"} | each}
        for name, each in elements.items()
    ]
    return {"type": "modal", "title": plain("Fix"), "submit": plain("Run"), "blocks": blocks}


def submitted(**values):
    check_modal(body := modal(count=COUNT, size=SIZE, why=WHY))
    return {name: state["a"] for name, state in form_state(View("V1", "U1", body), values).items()}


def test_untouched_inputs_submit_their_initial_values():
    assert submitted() == {
        "count": {"type": "number_input", "value": "2"},
        "size": {"type": "static_select", "selected_option": OPTIONS[1]},
        "why": {"type": "plain_text_input", "value": "stuck"},
    }


def test_cleared_inputs_submit_no_value():
    assert submitted(count="", size="", why="") == {
        "count": {"type": "number_input"},
        "size": {"type": "static_select", "selected_option": None},
        "why": {"type": "plain_text_input", "value": None},
    }


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"count": "0"}, "at least 1"),
        ({"count": "9"}, "at most 8"),
        ({"count": "1.5"}, "whole number"),
        ({"size": "huge"}, "no option"),
        ({"why": "x"}, "too short"),
    ],
)
def test_what_the_client_would_stop_cannot_be_submitted(values, cause):
    with pytest.raises(ValueError, match=cause):
        submitted(**values)


@pytest.mark.parametrize(
    ("element", "pointer"),
    [
        ({"type": "number_input"}, "element"),
        (COUNT | {"initial_value": 2}, "initial_value"),
        (COUNT | {"initial_value": "2.5"}, "initial_value"),
        (COUNT | {"initial_value": "9"}, "initial_value"),
        (COUNT | {"min_value": "9"}, "min_value"),
        (SIZE | {"initial_option": {"text": plain("other"), "value": "large"}}, "initial_option"),
        (SIZE | {"confirm": "Sure?"}, "confirm"),
    ],
)
def test_a_malformed_input_is_refused_by_its_place(element, pointer):
    with pytest.raises(RefusedError) as refusal:
        check_modal(modal(only=element))
    assert refusal.value.reply["response_metadata"]["messages"][0].endswith(f"/{pointer}]")
