"""The forms behind the card's Edit and Reject."""

from agents.models import Proposal
from blocks.common.kit import Block, context, plain
from blocks.documents.work_note import LONGEST_NOTE

EDIT_FORM = "aria_edit_note"
NOTE_FIELD = "note"
CORRECTION_FORM = "aria_correction"
CLASS_FIELD, CAUSE_FIELD = "class", "cause"
_CLASSES = {
    "oom": "out of memory", "cpu": "CPU saturated", "disk": "storage full or failed", "network": "DNS, routes, resets",
    "service_down": "a node or service stopped", "auth": "credentials or permissions", "quota": "a limit or a pool",
    "db_lock": "locks or write conflicts", "data": "bad or missing input", "config": "a setting or a dependency",
    "code": "a bug in the job", "none": "there was no fault",
}  # fmt: skip


def edit_modal(proposal: Proposal) -> Block:
    box = {
        "type": "plain_text_input",
        "action_id": NOTE_FIELD,
        "multiline": True,
        "initial_value": proposal.note,
        "max_length": LONGEST_NOTE,
    }
    return {
        "type": "modal",
        "callback_id": EDIT_FORM,
        "private_metadata": proposal.id,
        "title": plain("Edit the work note"),
        "submit": plain("Approve and write"),
        "close": plain("Cancel"),
        "blocks": [
            {
                "type": "input",
                "block_id": NOTE_FIELD,
                "label": plain(f"Note for {proposal.incident_number}"),
                "element": box,
            },
            context("It goes on the ticket as it stands here, signed with your name. Secrets are masked."),
        ],
    }


def correction_modal(proposal: Proposal) -> Block:
    options = [{"text": plain(f"{name}: {meaning}"), "value": name} for name, meaning in _CLASSES.items()]
    choice = {"type": "static_select", "action_id": CLASS_FIELD, "options": options}
    words = {"type": "plain_text_input", "action_id": CAUSE_FIELD, "max_length": 300}
    return {
        "type": "modal",
        "callback_id": CORRECTION_FORM,
        "private_metadata": proposal.id,
        "title": plain("What was it really?"),
        "submit": plain("Remember this"),
        "close": plain("Skip"),
        "blocks": [
            context("The verdict is rejected. If you know the real cause, ARIA will not make this mistake again."),
            {"type": "input", "block_id": CLASS_FIELD, "label": plain("Kind of cause"), "element": choice},
            {
                "type": "input",
                "block_id": CAUSE_FIELD,
                "label": plain("In a sentence"),
                "element": words,
                "optional": True,
            },
        ],
    }
