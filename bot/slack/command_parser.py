"""What someone typed after `/aria`."""

import difflib
import html
import re
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal, get_args

from agents.common.windows import parse_duration
from bot.workflows.replies import tickets_in
from connectors.servicenow.references import ticket_reference

LONGEST_LOOK_BACK = timedelta(days=7)
Verb = Literal["triage", "retriage", "split", "report", "forget", "search", "pause", "resume", "status", "help", "ask"]
_VERBS: dict[str, Verb] = {verb: verb for verb in get_args(Verb) if verb != "ask"}
_AROUND_DURATION = re.compile(r"^-{0,2}since[ =:]*|(?: ago)?\.?$", re.IGNORECASE)


@dataclass(frozen=True)
class Command:
    verb: Verb
    ticket: str = ""
    since: timedelta | None = None
    words: str = ""


class CommandError(ValueError):
    """The message never repeats what was typed, so it is safe to show."""


def parse_command(text: str) -> Command:
    # A pasted link can have spaces in its label.
    words = re.findall(r"<[^<>]*>|\S+", text[:2000])
    verb = words[0].lower().replace("-", "") if words else "help"
    if verb in ("help", "?"):
        return Command("help")
    if verb in ("status", "pause", "resume"):
        return Command(_VERBS[verb])
    if verb == "search":
        if not words[1:]:
            raise CommandError("Search for what? For example: `/aria search kerberos hive`.")
        return Command("search", words=html.unescape(" ".join(words[1:])))
    if verb not in _VERBS and _is_question(verb, words):
        return Command("ask", next(iter(tickets_in(words)), ""), words=text[:2000])
    ticket, *rest = (words[1:] if verb in _VERBS else words) or [""]
    if (reference := ticket_reference(ticket)) is None:
        if verb not in _VERBS and (meant := difflib.get_close_matches(verb, _VERBS, n=1)):
            raise CommandError(f"I don't know that command. Did you mean `/aria {meant[0]}`?")
        raise CommandError("I need a ticket number or link, as in `/aria INC0010001`. `/aria help` lists the rest.")
    if not rest:
        return Command(_VERBS.get(verb, "triage"), reference)
    if verb != "retriage":
        raise CommandError(
            "Give one ticket and nothing more. To look further back: `/aria retriage INC0010001 since 2h`."
        )
    return Command("retriage", reference, _look_back(" ".join(rest)))


def _look_back(text: str) -> timedelta:
    since = parse_duration(_AROUND_DURATION.sub("", text))
    if not since or since > LONGEST_LOOK_BACK:
        raise CommandError("Say how far back like `since 90m`, `since 2h` or `since 1d`, up to 7 days.")
    return since


def _is_question(first: str, words: list[str]) -> bool:
    """Not a mistyped command, and more than tickets and a time to look back."""
    rest = " ".join(word for word in words if not ticket_reference(word))
    is_mistyped = difflib.get_close_matches(first, _VERBS, n=1, cutoff=0.75)
    return len(words) > 1 and bool(rest) and not is_mistyped and not parse_duration(_AROUND_DURATION.sub("", rest))
