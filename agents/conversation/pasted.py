"""A log that someone pasted or uploaded, to be triaged with no ticket."""

import re
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

from agents.common.host_names import UNNAMED_HOST
from agents.models import LogQuery
from agents.ports import LogFile, LogListing, LogSource
from agents.signatures.alarm import alarm_of

NamedLog = tuple[str, bytes]
PASTED_LOG = "Pasted log"
"""Stands for the ticket's number."""

_FENCED = re.compile(r"```\n?(.*?)```", re.DOTALL)
_LOG_LIKE = re.compile(
    r"\d\d:\d\d:\d\d|\b(?:ERROR|WARN|FATAL|INFO)\b|\w(?:Exception|Error)\b|\b[A-Z]{3,4}-\d{5}|^\s+(?:at |File )"
    r"|^Traceback |^goroutine \d|\w\.[a-z]{1,5}:\d|\bErrno \d",
    re.MULTILINE,
)
# How programs complain: "cp: cannot stat 'a': No such file", "panic: nil map", "ORA-01653: unable to extend".
_COMPLAINT = re.compile(
    r"^(?:[\w./\[\]-]+: [^\n]{1,300}: \S|(?i:panic|fatal(?: error)?|error): "
    r"|[\w.$]+(?:Exception|Error): |[A-Z]{3,4}-\d{5}: )"
    r"|panicked at ",
    re.MULTILINE,
)


def log_in(message: str) -> str | None:
    """The log that a message holds: what is in code fences, or the whole of one that reads like a log."""
    text = "\n".join(_FENCED.findall(message)) or message
    signs, alarm = len(_LOG_LIKE.findall(text)), alarm_of(text)
    if text is not message:
        return text if signs >= 2 or alarm or _COMPLAINT.search(text) else None
    if "\n" not in text.strip() and text.rstrip().endswith("?"):
        return None
    is_log = signs >= 2 or (signs == 1 and alarm >= 0.5) or (alarm and _COMPLAINT.search(text))
    return text if is_log else None


@dataclass
class PastedLogs(LogSource):
    files: Sequence[NamedLog]
    name: str = "pasted"

    def serves(self, host: str) -> bool:
        return host == UNNAMED_HOST

    @asynccontextmanager
    async def open(self, query: LogQuery) -> AsyncIterator[LogListing]:
        seen: Counter[str] = Counter()
        files = []
        for name, data in self.files:
            seen[name] += 1
            files.append(LogFile.of_text(UNNAMED_HOST, name if seen[name] == 1 else f"{name} ({seen[name]})", data))
        yield LogListing(files)
