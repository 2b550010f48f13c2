"""What one line is: the head of a record, or more of the one above. Each kind is a letter."""

import re
from dataclasses import dataclass

from agents.extractor.timestamps import Stamp, find_stamp

STAMPED = "S"
STAMPED_CONTINUATION = "c"
STAMPED_EXCEPTION = "e"
PLAIN = "p"
CONTINUATION = "i"
TRACEBACK = "t"
OPENER = "n"
LEVEL_FIRST = "h"
HEADS = (STAMPED, STAMPED_EXCEPTION)

_CONTINUES = (
    rb"Caused by\b|Suppressed: |at [\w$.<>/]+\(|\.\.\. \d+ (?:more|common)|File \"|During handling of the above"
    rb"|The above exception was|(?:Driver|JVM) stacktrace|-+> |--- End of "
)
_UNSTAMPED_CONTINUATION = re.compile(rb"[\s})\]]|: |$|</?(?!msg )[a-z]+>|(?:ORA|TNS)-\d|Linux\S* Error: |" + _CONTINUES)
_OPENER = re.compile(rb"Exception in thread |[{\[]\s*$|\*{20}|<msg ")
_LEVEL_FIRST = re.compile(rb"\[?(?:DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL)\]? +[^\s:]")
_TRACEBACK = b"Traceback (most recent call last)"
# What a wrapper adds between its stamp and the line that it relays.
_WRAPPER = re.compile(
    rb"(?:\]? ?\{[\w./]+:\d+\} [A-Z]+ -| std(?:out|err) [FP]| [\w.-]+ [\w./-]+\[\d+\]:|\]| +\|)?[ \t]?(?:\[[\w-]+\] )?"
)
_RELAYED_CONTINUATION = re.compile(
    rb"\s*(?:%b)|(?:\t|  +)(?![A-Z]{4,8}\b|[\s\[-]|\d+ [A-Z][a-zDB ]+\t)|\s+\^" % _CONTINUES
)
_DATABASE_DETAIL = re.compile(rb"[ :](?:DETAIL|HINT|CONTEXT|STATEMENT|QUERY|LOCATION):  ")
_EXCEPTION = re.compile(rb"[\w.$]+(?:Error|Exception|Timeout|Exit|Denied|Found)\b")
_CONTAINER_JSON = re.compile(rb'\{"log":"')
_COLOUR = re.compile(rb"\x1b\[[0-9;?]*[A-Za-z]")


@dataclass(frozen=True, slots=True)
class LineForm:
    kind: str
    stamp: Stamp | None


def clean(data: bytes) -> bytes:
    """Without colour codes, byte-order marks and the NULs of a truncated file, and with one kind of line end."""
    if b"\r" in data:
        data = b"\n".join(data.splitlines())
    if b"\x1b" in data:
        data = _COLOUR.sub(b"", data)
    if b"\xa0" in data:  # pasted from a web page
        data = data.replace(b"\xc2\xa0", b" ")
    if b"\0" in data:
        data = data.replace(b"\0", b"")
    return data.removeprefix(b"\xef\xbb\xbf")


def form_of(line: bytes) -> LineForm:
    stamp = find_stamp(line)
    if stamp is None:
        if line.startswith(_TRACEBACK):
            return LineForm(TRACEBACK, None)
        if _LEVEL_FIRST.match(line):
            return LineForm(LEVEL_FIRST, None)
        if _OPENER.match(line):
            return LineForm(OPENER, None)
        return LineForm(CONTINUATION if _UNSTAMPED_CONTINUATION.match(line) else PLAIN, None)
    if line[:1] in b" \t" and line[: stamp.start].rstrip(b" \"'").endswith(b":"):
        return LineForm(CONTINUATION, stamp)  # a field of a block that holds its time inside
    if container := _CONTAINER_JSON.match(line):
        body = line[container.end() : 300].replace(b"\\t", b"\t").replace(b"\\u0009", b"\t").replace(b'\\"', b'"')
    else:
        wrapper = _WRAPPER.match(line, stamp.end)
        body = line[wrapper.end() if wrapper else stamp.end :][:300]
    if _RELAYED_CONTINUATION.match(body) or _DATABASE_DETAIL.search(line, stamp.end, stamp.end + 120):
        return LineForm(STAMPED_CONTINUATION, stamp)
    return LineForm(STAMPED_EXCEPTION if _EXCEPTION.match(body) else STAMPED, stamp)
