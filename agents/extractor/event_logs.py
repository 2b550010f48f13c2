"""Tells Spark's event logs from text. They hold every setting and stack of a run, so a scan would find alarm in any."""

import asyncio
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from agents.extractor.compression import UnreadableError
from agents.extractor.decoding import whole_records
from agents.ports import LogFile, UpstreamError

_ID = r"(?:application_\d+_\d+|app-\d{14}-\d+|local-\d{13}|spark-[\da-f]{32}|spark-application-\d+)(?:_\d+)?"
_CERTAIN = re.compile(rf"(?:^|/)(?:eventlog_v2_[^/]+/[^/]+|{_ID}(?:\.(?:zstd|lz4|lzf|snappy|inprogress))+(?:\.gz)?)$")
# `yarn logs` is often saved under the application's id too.
_POSSIBLE = re.compile(rf"(?:^|/)(?:(?:events_\d+_)?{_ID}|event-?log[^/]*)(?:\.(?:jsonl?|gz|zstd?))*$")
_FIRST_EVENT = re.compile(
    rb'(?:\xef\xbb\xbf)?\s*\{\s*"Event"\s*:\s*"(?:SparkListener|DBCEventLogging|org\.apache\.spark)'
)
_FEW = 8
_AT_ONCE = 16
_SNIFFED_BYTES = 32 << 10


async def event_logs_among(files: Sequence[LogFile]) -> list[LogFile]:
    """By name where that settles it. A few files that were handed over may have been given any name."""
    are_handed_over = len(files) <= _FEW and not any(file.modified or file.is_failed_run for file in files)
    slots = asyncio.Semaphore(_AT_ONCE)

    async def starts_as_one(file: LogFile) -> bool:
        with suppress(UpstreamError):  # The scan reports it.
            async with slots:
                return bool(_FIRST_EVENT.match(await head_of(file, _SNIFFED_BYTES)))
        return False

    certain = [file for file in files if _CERTAIN.search(file.path)]
    unsure = [
        file for file in files if (are_handed_over or _POSSIBLE.search(file.path)) and not _CERTAIN.search(file.path)
    ]
    verdicts = await asyncio.gather(*map(starts_as_one, unsure))
    return [*certain, *(file for file, is_one in zip(unsure, verdicts, strict=True) if is_one)]


async def without_event_logs(files: Sequence[LogFile]) -> list[LogFile]:
    event_logs = set(map(id, await event_logs_among(files)))
    return [file for file in files if id(file) not in event_logs]


async def head_of(file: LogFile, length: int) -> bytes:
    """What its first bytes unpack to, up to a few megabytes."""
    head = b""
    with suppress(UnreadableError):
        async for chunk in whole_records(replace(file, size=min(file.size, length)), one_to_a_line=True):
            if len(head := head + chunk) > 4 * length:
                break
    return head
