"""What every channel outside Slack says, as single lines in which no client finds a mention, a link or markup."""

import re
from dataclasses import dataclass

from agents.models import Report
from agents.ports.notifying import Notification
from agents.redaction.masking import redact
from blocks.common import phrases
from blocks.common.kit import displayable, shortened

_ZERO_WIDTH_SPACE = "\u200b"
_LIVE = re.compile(
    r"""(?<=:)(?=//) | (?<=[\w-]\.)(?=[^\W\d_]{2}) | (?<=\d\.)(?=\d+\.\d)  # an address, a bare domain, an IP address
      | (?<=[@<])(?=\S) | (?<=(?<![\w/])[/\#])(?=\w)  # a mention, a tag, Telegram's commands and hashtags
      | (?<=\])(?=\() | (?<=\{)(?=\{)  # a Markdown link, an Adaptive Card's date function""",
    re.VERBOSE,
)
_OPENS_MARKUP = re.compile(r"(?<![^\W_])([*_~`])(?=.*\1)")
_LOOKALIKES = {"*": "\u2217", "_": "\u02cd", "~": "\u223c", "`": "'"}
"""WhatsApp has no escape for these."""
_LINKABLE = re.compile(r"https?://[\w.:/?&=%#+,;~-]{1,300}", re.ASCII)
_MOST_READ = 4_000


@dataclass(frozen=True)
class Bulletin:
    """A part that does not apply is empty."""

    title: str
    about: str
    lead: str
    """What must be known before the verdict is believed."""
    verdict: str
    explanation: str
    quote: str
    source: str
    next_step: str
    warning: str
    footer: str
    links: tuple[tuple[str, str], ...]
    """Each one's label and address."""


def bulletin(notification: Notification, scale: float = 1) -> Bulletin:
    """`scale` shortens the parts that can bear it, which the confidence cannot."""

    def part(text: str, limit: int) -> str:
        return inert(text, round(limit * scale))

    ticket, report, finding = notification.ticket, notification.report, notification.report.finding
    proof = finding.citations[0] if finding and finding.citations else None
    gaps = phrases.gaps(report.evidence) if report.evidence else []
    if finding:
        verdict, explanation = phrases.verdict(finding), phrases.explanation(finding)
        step = phrases.step(finding.next_steps[0]) if finding.next_steps else ""
    else:
        verdict, explanation = "No diagnosis (confidence: none)", " ".join(phrases.failures(report))
        step = "This one needs a person."
    record = proof.record if proof else None
    links = (("Open ticket", ticket.url), ("Open in Slack", notification.card_url))
    return Bulletin(
        title=inert(f"{ticket.priority} {ticket.number} {ticket.short_description}", 40 + round(120 * scale)),
        about=part(" · ".join(filter(None, [ticket.ci, ticket.assignment_group])), 160),
        lead=" ".join(filter(None, ["Updated verdict." if notification.is_update else "", _provenance(report)])),
        verdict=inert(verdict, _MOST_READ),
        explanation=part(explanation, 700),
        quote=part(proof.quote, 500) if proof else "",
        source=part(f"{record.host}, {phrases.short_path(record.path)}, {phrases.when(record)}", 300) if record else "",
        next_step=part(step, 400),
        warning=part(finding.warning, 300) if finding else "",
        footer=part(". ".join([*gaps, phrases.answered_by(report)]) + ".", 600),
        links=tuple((label, url) for label, url in links if _LINKABLE.fullmatch(url)),
    )


def inert(text: str, limit: int) -> str:
    """It reads the same, but for a few lookalike marks. HTML still needs its own escaping."""
    text = shortened(" ".join(redact(displayable(text[:_MOST_READ])).split()), limit)
    return _LIVE.sub(_ZERO_WIDTH_SPACE, _OPENS_MARKUP.sub(lambda mark: _LOOKALIKES[mark[1]], text))


def _provenance(report: Report) -> str:
    if "finding" in report.supplied:
        return "Supplied by an API caller, and not checked by ARIA."
    return "From an API caller's input." if report.supplied else ""
