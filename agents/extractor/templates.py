"""What records must share to count as one pattern."""

import hashlib
import re

from agents.extractor.timestamps import find_stamp
from agents.signatures.frames import LIBRARY_CLASS, LIBRARY_FILE

_CODE_WORDS = (
    rb"Code|code|Status|status|Signal|signal|Errno|errno|Error|error|ERROR|STATE|HTTP(?:/[\d.]+)?"
    rb"|exited with|Failed|failed|Status is|status is"
).split(b"|")
# Each choice starts with a plain letter, so that the search skips to those. That is several times faster.
_CODE_LEADS = (
    *(word + rb"""[ :="'(\[]{1,4}""" for word in _CODE_WORDS),
    *(rb"%b(?<!\w%b)-" % (product, product) for product in (b"ORA", b"TNS", b"RMAN", b"CRS", b"KUP")),
    b"AADSTS",
)
# Most numbers are noise, but exit code 0 is not exit code 137.
CODE = re.compile(rb"(?:%b)(-?\d{1,6})\b(?![.:]\d)" % b"|".join(_CODE_LEADS))
_FRAME = rb"[^\n]{0,90}?(?:[ \t]at [\w$.<>/@ -]+\([^\n]*|\.\.\. \d+ (?:more|common frames omitted))"
_JAVA_FRAMES = re.compile(rb"(\n[ \t]+at [^\n]{1,300})(?>(?:\n[ \t]+(?:at |\.\.\. \d)[^\n]{1,300}(?=\n|$)){2,})")
_RELAYED_FRAMES = re.compile(rb"(\n%b)(?>(?:\n%b){2,})" % (_FRAME, _FRAME))
_PYTHON_FRAME = rb'\n  File "[^\n]*(?>(?:\n    [^\n]*)*)'
_PYTHON_FRAMES = re.compile(rb'(?:%b(?=\n  File ")){2,}' % _PYTHON_FRAME)
_OWN_JAVA_FRAME = re.compile(rb"\n[ \t]+at (?!%b)[^\n]*" % LIBRARY_CLASS.encode())
_OWN_PYTHON_FRAME = re.compile(rb"(?!\n  File [^\n,]*?(?:%b))%b" % (LIBRARY_FILE.encode(), _PYTHON_FRAME))
_VARIABLE = re.compile(rb"\b[0-9a-f]{8}-[0-9a-f-]{27}\b|(?<![A-Za-z])[A-Za-z]*+\d[A-Za-z\d]*+|\btmp\w{6,8}\b")
_UNIT = re.compile(rb"#(?:[#.,]| ?(?:[KMGT]i?)?B\b)*")
CUT_MARK = "…"


def without_frames(record: bytes) -> bytes:
    """Keeps every message of a stack trace, the frame where each was raised, and the job's own nearest to that."""
    if b"\n" not in record:
        return record
    mark = CUT_MARK.encode()
    record = _JAVA_FRAMES.sub(_java_frames_kept, record)
    if record.count(b"at ") > 6 and record.count(b"\n") > 12:
        record = _RELAYED_FRAMES.sub(rb"\1\n\t" + mark, record)
    if b'  File "' in record:
        record = _PYTHON_FRAMES.sub(_python_frames_kept, record)
    return record


def _java_frames_kept(frames: re.Match[bytes]) -> bytes:
    own, cut = _OWN_JAVA_FRAME.search(frames[0]), b"\n\t" + CUT_MARK.encode()
    return frames[1] + cut + (own[0] if own and own.start() else b"")


def _python_frames_kept(frames: re.Match[bytes]) -> bytes:
    """These are all but the last."""
    is_last_own = _OWN_PYTHON_FRAME.match(frames.string, frames.end())
    own = [] if is_last_own else _OWN_PYTHON_FRAME.findall(frames[0])
    return b"".join(own[-1:]) + b"\n  " + CUT_MARK.encode()


def pattern_id(text: bytes) -> str:
    """Of a record that has been through `without_frames`."""
    if stamp := find_stamp(text.partition(b"\n")[0]):
        text = text[: stamp.start] + text[stamp.end :]
    template = _UNIT.sub(b"#", _VARIABLE.sub(b"#", text)).strip() + b" ".join(CODE.findall(text))
    return hashlib.blake2b(template, digest_size=5).hexdigest()


def twin_id(template: str, crossed: str) -> str:
    """For the records of a pattern whose numbers pass some signatures' thresholds."""
    return hashlib.blake2b(f"{template}{crossed}".encode(), digest_size=5).hexdigest() if crossed else template
