"""The forms in which a person edits a note, or says what the cause really was, and the answer to a refused click."""

from agents.models import Proposal
from agents.models.truth import CLASS_MEANINGS, Correction, Truth
from blocks.common.kit import Block, context, line, plain, section
from blocks.documents.work_note import LONGEST_NOTE

REFUSAL = "aria_refusal"
EDIT_FORM = "aria_edit_note"
NOTE_FIELD = "note"
CORRECTION_FORM = "aria_correction"
CLASS_FIELD, CAUSE_FIELD = "class", "cause"
RIGHT = "right"
"""The choice that confirms ARIA's cause. Every other is a class."""
_LONGEST_CAUSE = 300


def edit_modal(proposal: Proposal) -> Block:
    box = {"type": "plain_text_input", "multiline": True, "initial_value": proposal.note, "max_length": LONGEST_NOTE}
    return {
        "type": "modal",
        "callback_id": EDIT_FORM,
        "private_metadata": proposal.id,
        "title": plain("Edit the work note"),
        "submit": plain("Approve and write"),
        "close": plain("Cancel"),
        "blocks": [
            _input(NOTE_FIELD, f"Note for {proposal.incident_number}", box),
            context("It goes on the ticket as it stands here, signed with your name. Secrets are masked."),
            *_cause_inputs(None),
        ],
    }


def correction_modal(truth: Truth) -> Block:
    said = f"ARIA said: {line(truth.found.finding.label, 200)}\n" if truth.found.finding else ""
    return {
        "type": "modal",
        "callback_id": CORRECTION_FORM,
        "private_metadata": truth.run_id,
        "title": plain("What was it really?"),
        "submit": plain("Save"),
        "close": plain("Later"),
        "blocks": [
            context(f"{said}Your answer leads the card, and ARIA weighs it when it meets much the same logs again."),
            *_cause_inputs(truth.correction),
        ],
    }


def refusal_modal(text: str) -> Block:
    """`text` is ours, or already escaped."""
    return {
        "type": "modal",
        "callback_id": REFUSAL,
        "title": plain("Not done"),
        "close": plain("Close"),
        "blocks": [section(text)],
    }


def _cause_inputs(known: Correction | None) -> list[Block]:
    """Nothing is chosen beforehand, so that no verdict is confirmed by oversight."""
    meanings = {RIGHT: "Yes"} | {name: f"No: {meaning} ({name})" for name, meaning in CLASS_MEANINGS.items()}
    options = {name: {"text": plain(text), "value": name} for name, text in meanings.items()}
    choice: Block = {"type": "static_select", "options": list(options.values())}
    words: Block = {"type": "plain_text_input", "max_length": _LONGEST_CAUSE}
    if known:
        choice["initial_option"] = options[known.error_class]
        words |= {"initial_value": known.label[:_LONGEST_CAUSE]} if known.label else {}
    return [
        _input(CLASS_FIELD, "Was ARIA's cause right?", choice),
        _input(CAUSE_FIELD, "If not, the real cause in a sentence", words) | {"optional": True},
    ]


def _input(name: str, label: str, element: Block) -> Block:
    return {"type": "input", "block_id": name, "label": plain(label), "element": element | {"action_id": name}}
