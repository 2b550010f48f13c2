"""What an error's code or message means, from the signatures."""

import re
import signal

from agents.conversation.asked import lines, sentences
from agents.conversation.terms import CODE
from agents.models import Answer
from agents.signatures.catalogue import Catalogue, SiteFiles, load_catalogue
from agents.signatures.reading import read_record
from agents.signatures.schema import Signature

_QUOTED = re.compile(r'["“`]([^"”`]+)["”`]')
_BARE_NUMBER = re.compile(r"(?<![\w.:-])\d{1,3}(?![\w:%-]|\.\d)")
_EXIT = re.compile(r"(?:(?:exit|return|rc|status|code)[a-z_ =:]*)?(-?\d{1,3})", re.IGNORECASE)
_VENDOR_CODE = re.compile(r"(ora|tns|rman|pls|ogg)[- ]?(\d+)", re.IGNORECASE)
_SIGNALS = {int(each): each.name for each in signal.Signals if each.value in (1, 2, 3, 4, 6, 8, 9, 11, 13, 15)}
_PLAIN_STATUS = {
    "0": "Exit code 0 means that the process thought it had succeeded.",
    "1": "Exit code 1 says only that the process failed. The reason is in what it logged just before.",
}


def meaning(question: str, site_files: SiteFiles) -> Answer | None:
    """None if the question holds neither a code nor words that a signature knows."""
    catalogue = load_catalogue(site_files)
    hit = CODE.search(question) or _BARE_NUMBER.search(question)
    quoted = _QUOTED.search(question)
    term = _as_logged(hit[0]) if hit else quoted[1] if quoted else ""
    signature = _signature(question if not hit else term, catalogue) or (hit and _by_example(term, catalogue))
    if not term and (not signature or signature.fallback):
        return None
    status = _EXIT.fullmatch(term)
    if status and status[1] in _PLAIN_STATUS:
        return Answer(text=_PLAIN_STATUS[status[1]])
    name = status and _SIGNALS.get(int(status[1]) - 128)
    killed = f"It is 128 plus the number of {name}." if name else ""
    if not signature:
        return Answer(text=sentences(f"None of my signatures knows {term}.", killed))
    lead = f"I know only the family of {term}:" if signature.fallback else term and f"{term[0].upper()}{term[1:]}:"
    text = lines(
        sentences(lead, f"{signature.label.rstrip('.')}.", signature.explanation, killed),
        *(f"{number}. {step}" for number, step in enumerate(signature.next_steps, 1)),
        signature.warning and f"⚠️ {signature.warning}",
    )
    return Answer(text=text)


def _as_logged(term: str) -> str:
    if vendor := _VENDOR_CODE.fullmatch(term):
        return f"{vendor[1].upper()}-{vendor[2].zfill(5)}"
    if number := next((number for number, name in _SIGNALS.items() if name == term.upper()), None):
        return f"exit code {128 + number}"
    status = _EXIT.fullmatch(term)
    if not status:
        return term
    return f"exit code {status[1]}" if int(status[1]) < 256 else f"HTTP status {status[1]}"


def _signature(text: str, catalogue: Catalogue) -> Signature | None:
    matches = read_record(f"ERROR {text}: failed", catalogue).matches
    # The frame around the text can match by itself.
    own = [each.signature for each in matches if each.start < len(f"ERROR {text}") and each.text.lower() != "error"]
    return min(own, key=lambda each: each.fallback, default=None)


def _by_example(term: str, catalogue: Catalogue) -> Signature | None:
    """Many signatures want the words that follow a code. It counts if the code is in what they match, and only one."""
    whole = re.compile(rf"(?<!\w){re.escape(term)}(?!\w)", re.IGNORECASE)
    found = {
        match.signature.id: match.signature
        for signature in catalogue.signatures
        for example in filter(whole.search, signature.examples)
        for match in read_record(example, catalogue).matches
        if whole.search(match.text)
    }
    return next(iter(found.values())) if len({each.error_class for each in found.values()}) == 1 else None
