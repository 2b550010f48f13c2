"""The verdict as a Google Chat message."""

from html import escape

from agents.ports.notifying import Notification
from blocks.common.kit import Block
from blocks.notifications.bulletin import bulletin


def chat_message(notification: Notification) -> Block:
    """It has no `text`, which is where Chat looks for mentions."""
    said = bulletin(notification)
    buttons = [{"text": label, "onClick": {"openLink": {"url": url}}} for label, url in said.links]
    ticket = [*_paragraph(said.title, "<b>{}</b>"), *_paragraph(said.about)]
    verdict = [
        *_paragraph(said.lead, "<i>{}</i>"),
        *_paragraph(said.verdict, "<b>{}</b>"),
        *_paragraph(said.explanation),
        *_paragraph(said.quote, "<b>Evidence:</b> {}"),
        *_paragraph(said.source, "<i>{}</i>"),
        *_paragraph(said.next_step, "<b>Next:</b> {}"),
        *_paragraph(said.warning, "<b>Warning:</b> {}"),
        *_paragraph(said.footer, "<i>{}</i>"),
        *([{"buttonList": {"buttons": buttons}}] if buttons else []),
    ]
    return {
        "fallbackText": " ".join(filter(None, [f"{said.title}.", said.lead, said.verdict])),
        "cardsV2": [{"cardId": "verdict", "card": {"sections": [{"widgets": ticket}, {"widgets": verdict}]}}],
    }


def _paragraph(text: str, form: str = "{}") -> list[Block]:
    return [{"textParagraph": {"text": form.format(escape(text, quote=False))}}] if text else []
