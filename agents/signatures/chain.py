"""A record as a chain of errors, each wrapping the next."""

import re
from dataclasses import dataclass

FRAME = re.compile(r'^[ \t]+(?:at [\w$.<>/`\[\],+ -]+\(.*|File ".*(?:\n    .*)*)$', re.MULTILINE)
WRAPPER_CODE = (
    r"\b(?:RMAN-0(?:0571|0569|0558|0554|3002|3009|3015|1009|5501)|OGG-01668|ORA-(?:06512|06550|00604|01078|01110|02063"
    r"|04088|12008|12012|12801|29913|29400|31626|31693|39001|39002|39097|39125|39126))\b"
)
"""Codes that say only that the error beside them happened, or where."""
_ESCAPE = re.compile(r"(?<!\\)\\+(?:([\"'/])|(n)|[tr]|u00([0-7][0-9a-fA-F]))")
_INNER_CAUSE = re.compile(r"Caused[ _]by|nested exception|InnerException| ---> |''Type=", re.IGNORECASE)
_OUTER_EFFECT = re.compile(r"During handling of the above exception|The above exception was the direct cause")


@dataclass(frozen=True, slots=True)
class Link:
    start: int
    end: int
    depth: float
    """From 0 for the outermost wrapper to 1 for the deepest cause."""


def unescaped(record: str) -> str:
    """A message as it was before it was put in JSON, however many times."""
    if "\\" not in record:
        return record
    return _ESCAPE.sub(lambda hit: hit[1] or ("\n" if hit[2] else chr(int(hit[3], 16)) if hit[3] else " "), record)


def links_of(text: str) -> list[Link]:
    """In the order of the text. Java and .NET print the deepest last, and Python prints it first."""
    inner = [hit.start() for hit in _INNER_CAUSE.finditer(text)]
    starts = inner or [hit.start() for hit in _OUTER_EFFECT.finditer(text)]
    if not starts:
        return [Link(0, len(text), 1.0)]
    return [
        Link(start, end, number / len(starts) if inner else 1 - number / len(starts))
        for number, (start, end) in enumerate(zip([0, *starts], [*starts, len(text)], strict=True))
    ]
