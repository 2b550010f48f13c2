"""The verdict as plain text, for phones, pagers and e-mail."""

from agents.ports.notifying import Notification
from blocks.notifications.bulletin import Bulletin, bulletin

_JOINING = 30
"""Room for what a service puts between the title and the lines."""


def plain_text(notification: Notification, room: int) -> tuple[str, str]:
    """A title and a body. To fit the room the background goes first, and then the other parts are shortened."""
    for scale, has_background in ((1, True), (1, False), (0.5, False), (0.25, False), (0.1, False)):
        said = bulletin(notification, scale)
        body = "\n".join(_lines(said, has_background))
        if len(said.title) + len(body) + _JOINING <= room:
            break
    return said.title, body


def _lines(said: Bulletin, has_background: bool) -> list[str]:
    """Each starts with ARIA's own word, so that outside text cannot open a list or a quotation."""
    parts = [
        ("", said.lead),
        ("Verdict: ", said.verdict),
        ("Why: ", said.explanation if has_background else ""),
        ("Evidence: ", said.quote),
        ("From: ", said.source),
        ("Next: ", said.next_step),
        ("Warning: ", said.warning),
        *((f"{label}: ", url) for label, url in said.links),
        ("Note: ", said.footer if has_background else ""),
    ]
    return [label + text for label, text in parts if text]
