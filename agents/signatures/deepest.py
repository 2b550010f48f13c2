"""The deepest error of a record in its own words: the headline when no signature knows it."""

import re
from collections.abc import Iterator

from agents.signatures.alarm import ALARM_WORD
from agents.signatures.chain import FRAME, WRAPPER_CODE, links_of, unescaped

_LONGEST = 160
_EACH_END = 10_000
_LONGEST_LINE = 2_000
_VENDOR_CODE = r"\b(?:[A-Z]{2,5}\d?-\d{4,5}|SQL\d{4,5}[NC]|AADSTS\d{5,7})\b"
_CODE = re.compile(
    rf"{_VENDOR_CODE}|\[[A-Z]+(?:[_.][A-Z\d]+)+\]|\b(?:Msg|ERROR|Code:) \d{{2,6}}\b(?![-/:]\d)|\bErrorCode=\w+"
)
_THROWN = re.compile(
    r"\b(?:[A-Z]\w{0,80}(?:Exception|Error|Fault)|(?<=errors\.)[A-Z]\w+|(?<=exceptions\.)[A-Z]\w+|(?<=\w\.)\w+error)"
    r"(?=:|\(|,Message=| \(|$)"
)
_NEXT_STATEMENT = re.compile(rf"\n|(?<=\s)(?={_VENDOR_CODE}:)")
_STAMP = re.compile(r"[^\n]{0,40}?\d\d:\d\d:\d\d[\d.,:+Z-]*(?: UTC)?\]?")
_LEVEL = re.compile(
    r".{0,90}?\b(?:INFO|WARN(?:ING)?|ERROR|SEVERE|FATAL|CRITICAL|PANIC|LOG(?=:  ))\b(?: *\])?(?: *\[[^\]]{0,120}\])*"
    r"(?: +[\w.$]{1,120}(?:: | - ))?"
)
_LINK_WORDS = re.compile(r"""(?i)\W*(?:caused[ _]by|nested exception is|innerexception)\b["']?""")
_MESSAGE_FIELD = re.compile(r"""(?i)\b(?:(?:error_?)?message|msg|reason)["']? ?(?:=>|[:=]) ?(["'])(.{8,}?)\1(?=\W|$)""")
_TRAILER = re.compile(r",Source=|\s+at [\w$.]+\([\w$. ]+:\d+\)|\s*[;(,]\s*(?:Service: |Request ?ID)|\(version \d")
# What a tool prints around an error, whatever the error is.
_BANNER = re.compile(
    rf"{WRAPPER_CODE}|(?i:traceback \(most recent|error at line \d+:?$"
    r"|the above exception|stack ?trace(?:back)?:?$|\.\.\. \d+ (?:more|common)"
    r"|see (?:the )?(?:logs?|above|below)\b.{0,30}$"
    r"|(?:^|: )an error occurred while calling \S+$|^(?:\w+ )?error in (?:model|test|snapshot|seed) "
    r"|^creating sql \w+ model |^(?:detail|hint|context|statement|line \d+):)"
)
_CUT_WORD = re.compile(r" \S{0,20}$")
_WORD = re.compile(r"[^\W\d_]{2,}")
_EMPTY_WORDS = frozenset(
    """a abnormally abort aborted aborting an and application at attempt because by code command completed critical
    database details due during ended err error errors exception execution exit exited exiting fail failed failure fatal
    finished following for giving has in is java job lang main message non null occurred of on process raised return
    returned run running runtime stage status step task the thread to uncaught unexpected unhandled up warning warnings
    was while with zero""".split()  # noqa: SIM905
)


def deepest_error(text: str) -> str:
    """One line, with the error's code or type. Empty if the record holds only banners."""
    text = text if len(text) <= 2 * _EACH_END else f"{text[:_EACH_END]}\n{text[-_EACH_END:]}"
    text = FRAME.sub("", unescaped(text))
    for link in sorted(links_of(text), key=lambda link: -link.depth):
        if best := max(_statements(text[link.start : link.end]), key=lambda each: each[0], default=None):
            return shortened(best[1])
    return ""


def _statements(link: str) -> Iterator[tuple[int, str]]:
    """Each statement that says something, with how much it looks like an error."""
    lines = [line.strip()[:_LONGEST_LINE] for line in _NEXT_STATEMENT.split(link) if line.strip()]
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        statement = own_words(line)
        if statement.endswith(":") and not _BANNER.search(statement) and _THROWN.search(statement):
            statement = f"{statement} {following}".strip()
        if _BANNER.search(statement) or not set(_WORD.findall(statement.lower())) - _EMPTY_WORDS:
            continue
        is_typed = bool(_THROWN.search(statement) or _CODE.search(statement))
        yield 2 if is_typed else bool(ALARM_WORD.search(line.lower())), statement


def own_words(line: str) -> str:
    """Without its stamp, its logger and the errors that only pass it on."""
    code = _CODE.search(line)
    thrown = [hit.start() for hit in _THROWN.finditer(line)]
    field = _MESSAGE_FIELD.search(line)
    if field and not (thrown and thrown[-1] < field.start(2)) and not (code and code.start() < field.start(2)):
        return own_words(field[2])
    if code and (not thrown or code.start() > thrown[-1] or code[0].startswith(("Code", "ErrorCode"))):
        start = code.start()
    elif thrown:
        start = thrown[-1]
    else:
        start = max((hit.end() for shape in (_STAMP, _LEVEL, _LINK_WORDS) if (hit := shape.match(line))), default=0)
    return _TRAILER.split(line[start:])[0].replace(",Message=", ": ").lstrip(" :-|>").rstrip()


def shortened(statement: str, longest: int = _LONGEST) -> str:
    words = " ".join(statement.split())
    return words if len(words) <= longest else _CUT_WORD.sub("", words[: longest - 1]) + "…"
