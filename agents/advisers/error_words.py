"""The words of an error that stay the same when it happens again, on another host and another day."""

import re
from collections.abc import Iterable

from agents.extractor.templates import CUT_MARK
from agents.signatures.catalogue import load_catalogue
from agents.signatures.chain import unescaped
from agents.signatures.reading import Reading, read_record

SPECIFIC = 3
"""Words that weigh less than this together could have come from any failure."""
_MOST_WORDS = 24
_THROWN = re.compile(r"\b[A-Z]\w{1,60}(?:Exception|Error)\b")
_VENDOR_CODE = re.compile(r"\b(?:(?:ora|tns|rman|crs|kup)-|aadsts)\d{3,7}\b", re.IGNORECASE)
_STATUS = re.compile(
    r"""(?:code|status|signal|errno|exited with)[ :="'(\[]{1,4}(-?\d{1,6})\b(?![.:]\d)""", re.IGNORECASE
)
_LEVEL_AND_LOGGER = re.compile(
    r".{0,90}?\b(?:INFO|WARN(?:ING)?|ERROR|FATAL)\b(?: +\[[^\]]{0,120}\])?(?: +[\w.$]{1,120}: )?"
)
_CUT_WORD = re.compile(rf"\S{{0,60}}{CUT_MARK}$")
_ADDRESS = re.compile(r"\b\w{2,12}://[^\s/]*|(?<![\w.-])[\w.-]+:\d{2,5}\b|(?<![\w.-])[\w.-]+@[\w.-]+")
_PATH = re.compile(r"(?:/[\w.=@+-]+){2,}")
_TOKEN = re.compile(r"\w[\w.$-]*\w")
_DOMAIN = re.compile(r"[a-z-]+(?:\.[a-z-]+)+")
_FRAME = re.compile(r"\sat (?:[\w$/]+\.)*([A-Za-z]\w*)[\w$]*\.([A-Za-z<]+)[\w$>]*\(|, line \d+, in (\w+)")
_BOILERPLATE = frozenset(
    """an and are as at be because been but by can could did do does due during for from had has have in into is it its
    of on or that the then this to was were when which while will with
    abort aborted aborting again app application attempt caused check code critical details ended err errno error errors
    exception executor exit exited exiting fail failed failing failure fatal finished giving info job last log logs lost
    main message more most non-zero occurred please recent run see stage status step task thread tid times traceback try
    up warn warning
    mon tue wed thu fri sat sun jan feb mar apr may jun jul aug sep oct nov dec utc kb mb gb kib mib gib ms""".split()  # noqa: SIM905
)


def reading_of(text: str) -> Reading:
    return read_record(text, load_catalogue(()))


def telling_words(line: str, hosts: Iterable[str] = ()) -> list[str]:
    """No words for a line that only says that something ended or failed."""
    line = unescaped(line)
    reading = reading_of(line)
    match = reading.cause or next(iter(reading.matches), reading.milestone)
    is_recognised = match is not None and match.signature.error_class != "unknown"
    thrown = [hit.start() for hit in _THROWN.finditer(line)]
    if match and not is_recognised:
        # "Job aborted" tells nothing, but the exception that it passes on may.
        starts = [start for start in thrown if start >= match.start + len(match.text)][-1:]
        if not starts:
            return []
    else:
        # What comes before the innermost exception is only its wrapping.
        end = match.start + len(match.text) if match else len(line)
        starts = [start for start in thrown if start < end][-1:]
    if not starts and (prefix := _LEVEL_AND_LOGGER.match(line)):
        starts = [min(prefix.end(), match.start) if match else prefix.end()]
    words = _words(line[starts[0] if starts else 0 :], hosts)
    return words if is_recognised or weight_of(words) >= SPECIFIC else []


def weight_of(words: Iterable[str]) -> int:
    """A vendor's error code is specific alone, and an exception's name with one word more."""
    return sum(3 if _VENDOR_CODE.match(word) else 2 if word.endswith(("exception", "error")) else 1 for word in words)


def codes_in(words: Iterable[str]) -> set[str]:
    """Most numbers are noise, but these tell one fault from another."""
    return {word for word in words if word.startswith("code=") or _VENDOR_CODE.match(word)}


def is_machine_made(line: str) -> bool:
    """Whether a line of a ticket looks pasted from a log."""
    return any(shape.search(line) for shape in (_THROWN, _VENDOR_CODE, _LEVEL_AND_LOGGER))


def raised_in(record: str) -> list[str]:
    """The function that raised it, if the record has a stack trace. Java puts that first, and Python last."""
    frames = _FRAME.findall(unescaped(record))
    names = [f"{owner}.{method}" for owner, method, _ in frames if owner][:1] or [name for *_, name in frames[-1:]]
    return [f"{name.lower()[:60]}()" for name in names]


def _words(text: str, hosts: Iterable[str]) -> list[str]:
    words = [code.lower() for code in _VENDOR_CODE.findall(text)]
    text = _VENDOR_CODE.sub(" ", _CUT_WORD.sub("", text))
    words += [f"code={code}" for code in _STATUS.findall(text) if code != "1"]
    text = _ADDRESS.sub(" ", text)
    # The top of a path says whose it is. The rest is dates and part numbers.
    words += [re.sub(r"\d+", "", "/".join(path.split("/")[:3]))[:60].lower() for path in _PATH.findall(text)[:1]]
    left_out = _BOILERPLATE | {host.lower() for host in hosts}
    for token in _TOKEN.findall(_PATH.sub(" ", text)):
        word = token.rpartition(".")[2].lower()
        is_variable = any(map(str.isdigit, token)) or _DOMAIN.fullmatch(token)
        if 1 < len(word) <= 60 and not is_variable and word not in left_out:
            words.append(word)
    return list(dict.fromkeys(words))[:_MOST_WORDS]
