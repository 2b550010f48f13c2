"""The card's line of suspects."""

from agents.models import Finding
from blocks.common import phrases
from blocks.common.kit import Block, code, context, joined, line


def suspects_line(finding: Finding) -> list[Block]:
    parts = [
        f"{number}. {code(each.name, 60)} {line(phrases.suspicion(each), 130)}"
        for number, each in enumerate(phrases.suspects(finding)[:3], 1)
    ]
    return [context(f"Suspects: {joined(*parts)}")] if parts else []
