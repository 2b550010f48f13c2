"""Chooses which of a pattern's numbers to show the range of."""

import re
from collections.abc import Iterator

from agents.extractor.measures import MOST_MEASURES
from agents.extractor.patterns import Extent, PatternTable
from agents.models import Extreme
from agents.redaction.masking import redact

_MOST_SHOWN = 2
_LEAST_SPREAD = 2
_NUMBER = re.compile(r"-?\d+(?:,\d{3})*(?:\.\d+)?")


def extremes_of(table: PatternTable, template: str, shown: bytes) -> Iterator[Extreme]:
    """Those that vary most, each with the line at the end of its range that is not yet `shown`."""
    extents = filter(None, (table.extents.get((template, measure)) for measure in range(MOST_MEASURES)))
    for extent in sorted(extents, key=_spread, reverse=True)[:_MOST_SHOWN]:
        if _spread(extent) >= _LEAST_SPREAD:
            low, high = (redact(line.decode(errors="replace")) for line in (extent.low_line, extent.high_line))
            # A number may be the secret that was masked.
            if (low_value := _as_written(extent.low, low)) is not None and (
                high_value := _as_written(extent.high, high)
            ) is not None:
                yield Extreme(low=low_value, high=high_value, text=low if shown.startswith(extent.high_line) else high)


def _spread(extent: Extent) -> float:
    least, most = sorted((abs(extent.low), abs(extent.high)))
    return (
        most / least if least and extent.low * extent.high > 0 else (extent.high > extent.low) * (most + _LEAST_SPREAD)
    )


def _as_written(value: float, line: str) -> float | None:
    numbers = (float(number.replace(",", "")) for number in _NUMBER.findall(line))
    return next((number for number in numbers if abs(number - value) <= 1e-9 * abs(value)), None)
