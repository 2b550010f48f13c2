"""A document in Jira's markup."""

import re

from agents.models.filing import Document

_LONGEST = 32_000
"""Jira takes 32,767 characters, and the marker is still to come."""
# Links, mentions, macros and images anywhere; emphasis and lists only where a word begins.
_MARKUP = re.compile(r"[\[\]{}!|]|(?<![A-Za-z0-9])[-_*+^~?#]")


def wiki_markup(document: Document) -> str:
    text = "\n\n".join(
        "\n".join([f"h2. {part.heading}", *(f"* {_literal(line)}" for line in part.lines)]) for part in document.parts
    )
    return text if len(text) <= _LONGEST else text[:_LONGEST].rpartition("\n")[0] + "\n(cut short)"


def _literal(text: str) -> str:
    """Two backslashes are a line break, and one would undo the escape after it, so they go as an entity."""
    pieces = " ".join(text.split()).split("\\")
    return "&#92;".join(_MARKUP.sub(r"\\\g<0>", piece) for piece in pieces)
