"""Times for copied files whose lines have no dates, from the dates in their names."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from agents.extractor.timestamps import find_stamp, zone_named
from agents.ports import LogFile, UpstreamError

_DATED = re.compile(r"(?<!\d)(20\d\d)-?([01]\d)-?([0-3]\d)(?:[T_-]?([0-2]\d)[:-]?([0-5]\d))?")
_HEAD_BYTES = 4 << 10
_MOST_FILES = 400
_SOON_AFTER = timedelta(hours=3)


async def dated_by_name(files: Sequence[LogFile], near: float) -> list[LogFile]:
    """Otherwise each night's file would be taken for tonight's."""
    logs: defaultdict[tuple[str, str], dict[int, tuple[datetime, bool]]] = defaultdict(dict)
    for index, file in enumerate(files):
        if file.modified is None and not file.is_baseline and (hit := _DATED.search(file.path)):
            with suppress(ValueError):
                year, month, day, hour, minute = (int(each or 0) for each in hit.groups())
                named = datetime(year, month, day, hour, minute, tzinfo=zone_named(file.timezone))
                logs[file.host, _DATED.sub("", file.path)][index] = named, hit[4] is not None
    dated = list(files)
    for log in list(logs.values())[:_MOST_FILES]:
        newest = max(log, key=log.__getitem__)
        with suppress(UpstreamError):
            stamps = list(filter(None, map(find_stamp, (await files[newest].read(0, _HEAD_BYTES)).splitlines())))
            for index, (named, has_time) in log.items():
                if not stamps and has_time:
                    dated[index] = replace(files[index], modified=named)
                elif stamps and index != newest and all(stamp.is_dateless for stamp in stamps):
                    # A name's date may be the day that was loaded, so only how far apart two names are is sure.
                    written = datetime.fromtimestamp(near, UTC) + _SOON_AFTER - (log[newest][0] - named)
                    dated[index] = replace(files[index], modified=written)
    return dated
