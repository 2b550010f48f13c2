"""What the clues of one class would tell on-call, and what that leaves unsaid."""

from collections.abc import Iterator, Sequence

from agents.classifier.actors import Cast, cast_of
from agents.classifier.candidates import Candidate
from agents.classifier.clues import Clue, Records, main_clues
from agents.classifier.culprit import hop_between, hosts_at_fault, hosts_read, is_anywhere
from agents.classifier.naming import OF_A_THING, Naming, name
from agents.classifier.restarts import FailedStart, back_at
from agents.classifier.weights import Feature
from agents.common.host_names import UNNAMED_HOST
from agents.models import Citation, Evidence, Finding, Link, NextStep
from agents.signatures.catalogue import Catalogue

_OF_A_HOST = ("service_down", "network", "disk", "cpu")


def told(
    clues: Sequence[Clue],
    records: Records,
    evidence: Evidence,
    reporter: str,
    catalogue: Catalogue,
    start: FailedStart | None,
) -> Candidate:
    """Its strength is left to be weighed."""
    hosts, signature = hosts_read(evidence), clues[0].match.signature
    stop = start.stop if start and start.cause in clues else None
    naming = name(clues, records, hosts)
    at_fault = [stop.record.host] if stop else hosts_at_fault(main_clues(clues), evidence, reporter, naming)
    culprit = at_fault[0] if len(at_fault) == 1 and at_fault != [UNNAMED_HOST] else None
    cast = cast_of(clues, culprit, evidence, catalogue)
    if hop := hop_between(cast.blamed, clues):
        culprit, at_fault = hop, [hop]
        cast.sentences.append(f"Both ends saw it, so look at {hop}, which is between them.")
    elif cast.server and signature.remote and not at_fault:
        culprit, at_fault = cast.server, [cast.server]
    naming = naming.on(culprit)
    label = naming.label
    if cast.headline:
        label = f"{label}, {cast.headline}" if naming.subject else f"{signature.label}: {cast.headline}"
    sentences = [naming.say(signature.explanation, cast.values), *cast.sentences, naming.where]
    sentences += _spread(clues[0], at_fault)
    if back := back_at(clues[0], records):
        sentences.append(f"It was up again at {back:%H:%M:%S} UTC.")
    citations, steps = _distinct_citations(clues, culprit), naming.steps(cast.values)
    if cast.has_left:
        # Its id may be another's by now.
        steps = (NextStep(text="What held it has gone, so rerun the job."), *naming.steps())
    links = [*cast.links, Link(claim=label, citations=citations[:1])]
    if stop:
        label = f"{label}; the server did not restart"
        sentences.insert(0, f"After a stop at {stop.record.last_seen:%H:%M:%S} UTC, the start failed.")
        steps = (*steps[:2], NextStep(text="Start the server once that is mended, then rerun the job."))
        links.insert(0, Link(claim=stop.match.signature.label, citations=(stop.citation,)))
    finding = Finding(
        error_class=signature.error_class,
        label=label,
        explanation=" ".join(filter(None, sentences)),
        confidence=0,
        culprit=culprit,
        citations=citations,
        values=tuple(
            (naming.values | {key: each for key, each in cast.values.items() if key not in naming.values}).items()
        ),
        rerun="will_fail" if stop else "unknown" if cast.headline and not cast.has_left else signature.rerun,
        owner="platform" if stop else signature.owner,
        next_steps=steps,
        warning=signature.warning,
        chain=tuple(links),
    )
    features = list(_gaps(naming, cast, is_placed=bool(at_fault) or len(hosts) < 2))
    if start and (stop or start.stop in clues):
        features.append(Feature.FAILED_START if stop else Feature.STAYED_DOWN)
    is_of_no_host = len(at_fault) > 1 or (not at_fault and is_anywhere(naming))
    who = " ".join(cast.sentences)
    return Candidate("signature", finding, 0, dict.fromkeys(features, ""), is_of_no_host=is_of_no_host, who=who)


def _spread(best: Clue, at_fault: Sequence[str]) -> Iterator[str]:
    if len(at_fault) > 1:
        yield f"It shows on {len(at_fault)} hosts: {', '.join(at_fault[:5])}."
    if since := best.record.since:
        yield f"It has been logged again and again since at least {since.day} {since:%b %H:%M} UTC."


def _gaps(naming: Naming, cast: Cast, is_placed: bool) -> Iterator[Feature]:
    signature = naming.signature
    if signature.error_class in OF_A_THING and not naming.is_named:
        yield Feature.NO_THING
    if cast.is_missing and signature.error_class == "quota" and not (naming.subject or cast.values):
        yield Feature.NO_HOLDER
    if cast.headline and signature.strength == "hint":
        yield Feature.HOLDER_FOUND
    if signature.error_class in _OF_A_HOST and not (is_placed or naming.subject):
        yield Feature.NO_HOST


def _distinct_citations(clues: Sequence[Clue], culprit: str | None) -> tuple[Citation, ...]:
    """Up to three, each adding other words or another host. The culprit's own word comes before hearsay."""
    at_source = [clue for clue in main_clues(clues) if clue.record.host == culprit]
    citations: dict[str, Citation] = {}
    seen = set()
    for clue in (*at_source[:1], *clues):
        angle = (clue.match.text.lower(), clue.record.host)
        if clue.record.id not in citations and angle not in seen and clue.weight >= 0.5 * clues[0].weight:
            citations[clue.record.id] = clue.citation
        seen.add(angle)
    return tuple(citations.values())[:3]
