"""A job that logs through syslog has no file of its own name, but its tag is on each of its lines."""

import re
from collections.abc import Callable, Iterator, Sequence

from agents.comparer.logs.log import Copy

_TAGGED = re.compile(
    rb"^(?:\w{3} +\d\d? [\d:]{8}|[\dT:.+Z-]{19,35}) [\w.-]+ ([A-Za-z][\w.-]{2,60})(?:\[\d+\])?: ", re.M
)


def tagged_logs(copies: Sequence[Copy], is_wanted: Callable[[str], bool]) -> Iterator[tuple[str, list[Copy]]]:
    """The lines of each wanted tag, or of the only one."""
    if not _TAGGED.match(copies[0].data):
        return
    tags = set(_TAGGED.findall(copies[0].data))
    if len(tags) == 1:
        yield tags.pop().decode(), list(copies)
    for tag in (tag for tag in sorted(tags) if is_wanted(tag.decode())):
        lines = re.compile(rb"^[^\n]{15,100}? %b(?:\[\d+\])?: [^\n]*\n?" % re.escape(tag), re.M)
        yield tag.decode(), [copy._replace(data=b"".join(lines.findall(copy.data))) for copy in copies]
