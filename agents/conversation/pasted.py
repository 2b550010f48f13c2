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
# People mention errors and times in the middle of a sentence. A program's line opens with them.
_LOG_LINE = re.compile(
    r"^(?:\W{0,2}(?:[\d/.-]{6,10}[ T]|(?:[A-Z][a-z]{2} +){1,2}\d+ |[IWEF]\d{4} )?\d\d:\d\d:\d\d"
    r"|\W{0,2}(?:ERROR|WARN|WARNING|FATAL|INFO)\b|(?i:panic|fatal(?: error)?|error): |\{\""
    r"|[\w.$]+(?:Exception|Error)(?:: |$)"
    r"|[A-Z]{3,4}-\d{5}: |\s+(?:at [\w$.]+\(|File \")|Traceback \(|Caused by: "
    r"|Exception in thread|thread '.{1,80}' panicked"
    r"|[\w./\[\]-]+: .{1,300}: (?:[A-Z]|.{0,20}(?:not found|denied|refused|timeout|no such)))",
    re.MULTILINE,
)
_LOG_LIKE = re.compile(r"\d\d:\d\d:\d\d|\b(?:ERROR|WARN|FATAL|INFO)\b|\w(?:Exception|Error)\b|ORA-\d")
_COMMAND = re.compile(r"(?:select|update|delete|alter|kubectl|grep|tail|sudo) [^\n]*\n?", re.IGNORECASE)


def log_in(message: str) -> str | None:
    """The log that a message holds: what is in code fences, or the whole of one that reads like a log."""
    text = "\n".join(_FENCED.findall(message)) or message
    lines, signs, alarm = len(_LOG_LINE.findall(text)), len(_LOG_LIKE.findall(text)), alarm_of(text)
    if text is not message:
        is_log = lines or signs >= 2 or (alarm and not _COMMAND.fullmatch(text))
    elif "\n" in text.strip():
        is_log = lines >= 2 or (alarm and (lines or signs >= 2))
    else:
        is_log = lines and (alarm or ": " in text) and not text.rstrip().endswith("?")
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
