"""News for an incident's thread. A card's edits notify nobody, and a reply only its followers, so it names people."""

from collections.abc import Sequence

from agents.models import Incident, Report
from agents.models.truth import Correction, Truth
from blocks.common import phrases
from blocks.common.kit import Message, for_bold, line, notice, section
from blocks.slack.ticket import mention

_MOST_MENTIONED = 20


def addressed(message: Message, members: Sequence[str]) -> Message:
    """`message` opens with a section. `Truth.audience` says who the members are."""
    if not (mentions := " ".join(map(mention, members[:_MOST_MENTIONED]))):
        return message
    first, *rest = message["blocks"]
    blocks = [section(f"{mentions} {first['text']['text']}"), *rest]
    return message | {"text": f"{mentions} {message['text']}", "blocks": blocks}


def judgement_reply(truth: Truth, name: str, is_right: bool, correction: Correction | None) -> Message:
    """`truth` is as it was before."""
    who = line(name, 80)
    if is_right:
        return notice(f"{who} says that ARIA's cause is right.")
    said = f"{who} gave the cause: *{for_bold(correction.words, 400)}*" if correction else ""
    if truth.rejection:
        return notice(said or f"{who} says that the cause is not known yet.")
    fix = " Its fix is withdrawn." if truth.fix and truth.fix.state in ("waiting", "approved") else ""
    return notice(f"{said}\n{who} rejected the verdict above, so do not follow its steps.{fix}".strip())


def unchanged_reply(truth: Truth, look: Report, weight: str, has_new_fix: bool = False) -> Message:
    """For another look that leaves the card's verdict as it is."""
    other = phrases.verdict(look.finding) if look.finding else ""
    found = {
        "same": "I looked again and found the same, so the verdict stands.",
        "rejected": "I looked again and found only what has been rejected, so the card is unchanged.",
        "overruled": f"I looked again, and the logs point elsewhere. {other}. A person's word stands all the same.",
        "less": f"I looked again and found less, so the card is unchanged. This look gave: {other}.",
    }[weight]
    if weight == "less" and (phrases.failures(look) or not look.finding):
        found = f"I could not finish another look, so the card is unchanged. {' '.join(phrases.failures(look))}"
    lines = [line(found, 700)]
    if finding := truth.report.finding:
        lines.append(f"*{for_bold(phrases.verdict(finding), phrases.VERDICT_ROOM)}*")
    return notice("\n".join([*lines, *(["The card has a new proposal for its fix."] if has_new_fix else [])]))


def ticket_reply(before: Incident, now: Incident) -> Message:
    """For a ticket that was reopened, or raised to P1."""
    number = line(now.number, 40)
    raised = f"raised from {before.priority} to {now.priority}" if now.priority < before.priority else ""
    if before.is_open:
        return notice(f"🔴 *{number} was {raised}:* {line(now.short_description, 160)}")
    what = " and ".join(filter(None, ["reopened", raised]))
    return notice(f"🔁 *{number} was {what}:* {line(now.short_description, 160)}\nI am looking at it afresh.")
