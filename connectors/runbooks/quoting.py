"""Picks the text of a runbook to show."""

import re

from agents.models import RunbookMatch
from agents.redaction.masking import redact
from connectors.runbooks.documents import Runbook, Section

_LONGEST_QUOTE = 2400
_NOT_QUOTED = re.compile(r"\s*(?:at [\w$./<>]+\([^)]*\).*|(?:`{3,}|~{3,})\w*\s*)")
_WHAT_TO_DO = re.compile(
    r"(?:\d+\W+)?(?:how to |the |immediate |permanent )?"
    r"(?:fix|mend|resol|remed|mitigat|recover|solution|workaround|step|action|procedure|what (?:not )?to do"
    r"|warning|caution|do not|don['’]t|never)\w*(?: it| steps)?\W*",
    re.IGNORECASE,
)


def quote(runbook: Runbook, position: int) -> RunbookMatch:
    """What matches is often the symptoms, so the fix and the warnings that go with them come along."""
    match = runbook.sections[position]
    has_parts = any(section.headings[:-1] == match.headings for section in runbook.sections)
    topic = match.headings if has_parts else match.headings[:-1]
    sections = [section for section in runbook.sections if section is match or _says_what_to_do(section, topic)]
    text = redact("\n\n".join(map(_with_heading, sections)))
    if len(text) > _LONGEST_QUOTE:
        # Half a command is worse than none, so the cut falls between lines.
        text = text[:_LONGEST_QUOTE].rsplit("\n", 1)[0] + "\n…"
    return RunbookMatch(title=redact(runbook.title), path=redact(runbook.path), section=text, url=redact(runbook.url))


def _says_what_to_do(section: Section, topic: tuple[str, ...]) -> bool:
    own = section.headings[len(topic) :]
    return section.headings[: len(topic)] == topic and bool(own and _WHAT_TO_DO.fullmatch(own[0]))


def _with_heading(section: Section) -> str:
    """A pasted trace would crowd out the fix, and a stray fence would break the one around the quote."""
    lines = (line for line in section.text.split("\n") if not _NOT_QUOTED.fullmatch(line))
    return re.sub("`{3,}", "`", "\n".join([*section.headings[-1:], *lines]))
