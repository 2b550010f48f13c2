"""The verdict as an Adaptive Card, for Teams."""

from agents.ports.notifying import Notification
from blocks.common.kit import Block
from blocks.notifications.bulletin import bulletin

_STYLES = {"P1": "attention", "P2": "warning"}


def adaptive_card(notification: Notification) -> Block:
    said = bulletin(notification)
    heading = [*_line(said.title, weight="Bolder", size="Medium"), *_small(said.about)]
    proof = [*_line(said.quote, fontType="Monospace"), *_small(said.source)]
    style = _STYLES.get(notification.ticket.priority, "emphasis")
    body = [
        {"type": "Container", "style": style, "bleed": True, "items": heading},
        *_line(said.lead, italic=True),
        *_line(said.verdict, weight="Bolder"),
        *_line(said.explanation, spacing="Small"),
        *([{"type": "Container", "style": "emphasis", "items": proof}] if proof else []),
        *_line(said.next_step, label="Next: "),
        *_line(said.warning, label="Warning: "),
        *_line(said.footer, size="Small", isSubtle=True),
    ]
    return {
        "$schema": "http://adaptivecards.io/schemas/adaptive-card.json",
        "type": "AdaptiveCard",
        "version": "1.4",
        "msteams": {"width": "Full"},
        "body": body,
        "actions": [{"type": "Action.OpenUrl", "title": label, "url": url} for label, url in said.links],
    }


def _line(text: str, label: str = "", spacing: str = "Default", **look: object) -> list[Block]:
    """A TextBlock would be read as Markdown. A TextRun is not."""
    runs = [{"type": "TextRun", "text": label, "weight": "Bolder"}] if label else []
    inlines = [*runs, {"type": "TextRun", "text": text, **look}]
    return [{"type": "RichTextBlock", "spacing": spacing, "inlines": inlines}] if text else []


def _small(text: str) -> list[Block]:
    return _line(text, spacing="None", size="Small", isSubtle=True)
