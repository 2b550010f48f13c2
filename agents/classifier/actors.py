"""What the verdict says of who did it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from agents.classifier.clues import Clue
from agents.classifier.joins import clue_to_who, id_in
from agents.extractor.excerpts import quote
from agents.models import Actor, Citation, Evidence, Link
from agents.signatures.catalogue import Catalogue
from agents.signatures.deepest import own_words, shortened
from agents.signatures.schema import Who

_LONGEST_STATEMENT = 70
_LOOPBACK = ("127.0.0.1", "localhost")


@dataclass
class Cast:
    headline: str = ""
    sentences: list[str] = field(default_factory=list)
    values: dict[str, str] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)
    is_missing: bool = False
    """The headline should name someone, and the logs do not say who."""
    has_left: bool = False
    blamed: str = ""
    server: str = ""
    """The host whose log says who took what was needed."""


def cast_of(clues: Sequence[Clue], culprit: str | None, evidence: Evidence, catalogue: Catalogue) -> Cast:
    cast, clue = Cast(), clue_to_who(clues, culprit)
    if clue is None:
        return cast
    for who in clue.match.signature.who:
        noun = catalogue.actors[who.actor].label
        if actors := [each for each in evidence.actors if (each.about, each.part) == (clue.record.id, who.part)]:
            _add(cast, who, noun, actors)
        elif who.find == "named" and (name := id_in(clue, who, catalogue)):
            cast.sentences.append(who.says.replace("{who}", f"{noun} {name}"))
            cast.values.setdefault(who.part, name)
        elif who.headline:
            cast.is_missing = True
    cast.links.sort(key=lambda link: str(link.citations[0].record.first_seen))
    return cast


def _add(cast: Cast, who: Who, noun: str, actors: Sequence[Actor]) -> None:
    first, facts = actors[0], dict(actors[0].facts)
    statement = facts.pop("statement", "")
    if first.may_have_left:
        known = ", ".join(f"{name} {value}" for name, value in facts.items())
        counts = f"{first.count} of the last {first.among} {noun}s to begin"
        cast.sentences.append(f"Endings are not logged, but {counts} were alike ({known}).")
        cast.is_missing = True
        return
    cast.sentences.append(
        who.says.replace("{who}", " and ".join(_described(each, noun, who.find == "named") for each in actors))
    )
    if statement and first.count == 1:
        cast.sentences.append(f'Its last logged statement was "{shortened(statement, _LONGEST_STATEMENT)}".')
    if who.headline:
        name = next(iter(facts.values()), first.id if who.find == "latest" else f"{noun} {first.id}")
        client = facts.get("client", name)
        client = facts.get("application", name) if client in _LOOPBACK else client
        name += f" ({client})" if client != name else ""
        cast.headline, cast.server = who.headline.replace("{who}", name), first.record.host
    if first.until and (who.headline or who.find == "latest"):
        cast.has_left = bool(who.headline)
        cast.sentences.append(f"{'It' if first.count == 1 else 'They'} had ended by {first.until:%H:%M:%S} UTC.")
    cast.blamed = cast.blamed or facts.get(who.blames, "")
    # The facts of a second actor would be taken for the first's.
    cast.values = cast.values or facts
    if first.count == 1:
        cast.values.setdefault(who.part, first.id)
    if first.since and who.find != "latest":
        claim, proof = (
            _described(first, noun, who.find == "named"),
            Citation(record=first.record, quote=quote(own_words(first.record.text))),
        )
        cast.links.append(Link(claim=f"{claim[0].upper()}{claim[1:]} began", citations=(proof,)))


def _described(actor: Actor, noun: str, is_named: bool) -> str:
    """Of a bare id, the log that it wrote says most."""
    who = f"{noun} {actor.id}"
    if actor.count > 1:
        who = f"{'all' if actor.count == actor.among else f'{actor.count} of the'} {actor.among} open {noun}s"
    facts = ", ".join(f"{name} {value}" for name, value in actor.facts if name != "statement")
    facts = facts or (f"log {actor.record.path}" if is_named else "")
    return f"{who} ({facts})" if facts else who
