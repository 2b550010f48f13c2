"""Makes a source's files ready to read: archives and dumps are opened, and each log gets its zone."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from agents.extractor import archives
from agents.extractor.name_dates import dated_by_name
from agents.extractor.unpacking import is_packed, unpacked
from agents.extractor.zones import with_zones
from agents.ports import LogFile, UpstreamError

NOT_LOGS = (
    *(".jar", ".war", ".whl", ".class", ".pyc", ".so", ".parquet", ".crc", ".hprof", ".pid"),
    *(".png", ".pdf", ".xlsx", ".docx", ".pptx"),
)
_SURVEYED = 32
"""So many of the newest files are looked into. Of the rest, only those whose names suggest that they hold others."""
_MOST_NAMED = 200
_SMALL_FILE = 64 << 10
_HEAD_BYTES = 8 << 10
_MOST_NESTING = 3


async def prepared(
    files: Sequence[LogFile], near: float, earliest: float = 0.0, room: int = archives.MOST_BYTES
) -> tuple[list[LogFile], list[str]]:
    """The logs, and the gaps. `near` is the incident's time; what was last written before `earliest` stays packed."""
    ready, waiting, gaps = list[LogFile](), list(files), list[str]()
    for depth in range(_MOST_NESTING + 1):
        chosen = _to_look_into(waiting)
        looks = await asyncio.gather(*(_look_into(waiting[index]) for index in chosen))
        looked, inner = dict(zip(chosen, looks, strict=True)), list[LogFile]()
        for index, listed in enumerate(waiting):
            file, holds_others = looked.get(index, (listed, False))
            if not holds_others or (file.modified and file.modified.timestamp() < earliest):
                ready.append(file)
            elif depth == _MOST_NESTING:
                gaps.append(f"{file.path} is packed inside too many others")
            else:
                try:
                    parts, gap = await unpacked(file, room)
                except UpstreamError as error:
                    parts, gap = [], f"{file.path}: {error}"
                room -= sum(part.size for part in parts)
                inner += (part for part in parts if not part.path.endswith(NOT_LOGS))
                gaps += filter(None, [gap])
        if not (waiting := inner):
            break
    zoned = await with_zones(ready, [ready[index] for index in _newest(ready)], near)
    return await dated_by_name(zoned, near), gaps


def _newest(files: Sequence[LogFile]) -> list[int]:
    """Where there are no times, a live log has a shorter name than those that it was rotated to."""

    def age(index: int) -> tuple[bool, float, int]:
        file = files[index]
        return file.is_baseline, -file.modified.timestamp() if file.modified else 0, len(file.path)

    return sorted((index for index, file in enumerate(files) if file.size), key=age)[:_SURVEYED]


def _to_look_into(files: Sequence[LogFile]) -> list[int]:
    packed = [index for index, file in enumerate(files) if file.path.lower().endswith(archives.ENDINGS)]
    named = [index for index, file in enumerate(files) if "journal" in file.path or ".json" in file.path]
    return sorted({*_newest(files), *packed, *named[:_MOST_NAMED]})


async def _look_into(file: LogFile) -> tuple[LogFile, bool]:
    """What has been read is kept, so that a small file is still fetched only once."""
    try:
        head = await file.read(0, file.size if file.size <= _SMALL_FILE else _HEAD_BYTES)
    except UpstreamError:
        return file, False  # the scan that follows reports it

    async def read(offset: int, length: int) -> bytes:
        is_held = min(offset + length, file.size) <= len(head)
        return head[offset : offset + length] if is_held else await file.read(offset, length)

    return replace(file, read=read), not file.path.endswith(NOT_LOGS) and is_packed(file.path.lower(), head)
