"""Finds the lines with the lowest and the highest of each number that a pattern holds, a whole chunk at a time."""

import re
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from agents.extractor.records import Numbers, Records

MOST_MEASURES = 6
_WIDTH = 16
_ROWS_IN_CACHE = 768
_LONGEST_READ = 1_000
# A number that stands alone or has a unit, and not part of an id, an address, a version or a time.
_MEASURE = re.compile(
    rb'(?:(?<=[ \t=(])|(?<=":)|^)-?\d+(?:,\d{3})*(?:\.\d+)?(?=[A-Za-z%]{0,5}(?:[\s;)\]}]|[.,:](?!\w)|/[a-z]|$))'
)
_LEAD = re.compile(rb"(?:[\]\s|-]*(?:[A-Z]{4,8}\b|\[[^\]]*\]))*")
_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)


Range = tuple[str, int, float, int, float, int]
"""A shape, which of its numbers from 0, the lowest value and its line, and the highest and its line."""


class Measures:
    """Lines of one layout have their numbers in the same columns, so those are looked for once."""

    def __init__(self) -> None:
        self._counts = np.full(0, -1, np.intp)
        self._columns = np.zeros((0, MOST_MEASURES, 2), np.int16)
        """By layout: where each number starts, and its row of `_place_values`."""
        self._forms: dict[bytes, int] = {}
        self._place_values = np.zeros((0, _WIDTH))

    def ranges(self, records: Records, heads: Numbers) -> Iterable[Range]:
        """Over the first lines of these records."""
        layouts = records.layouts.take(heads)
        counts = self._learn(records, heads, layouts)
        if not (total := int(counts.sum())):
            return ()
        owners = np.arange(len(heads)).repeat(counts)
        lines, measures = heads.take(owners), np.arange(total) - (counts.cumsum() - counts).take(owners)
        column, form = self._columns.reshape(-1, 2).take(layouts.take(owners) * MOST_MEASURES + measures, 0).T
        values = self._values(records.data, records.offsets.take(lines) + column, form)
        keys = records.codes.take(lines) * MOST_MEASURES + measures
        is_found = np.zeros(keys.max() + 1, bool)
        is_found.put(keys, True)
        found, ends = is_found.nonzero()[0], []
        best, where = np.empty(len(is_found)), np.empty(len(is_found), np.intp)
        for choose, start in ((np.minimum, np.inf), (np.maximum, -np.inf)):
            best[found] = start
            choose.at(best, keys, values)
            holders = (values == best.take(keys)).nonzero()[0][::-1]
            where.put(keys.take(holders), lines.take(holders))
            ends += [best[found].tolist(), where[found].tolist()]
        shapes, numbers = np.divmod(found, MOST_MEASURES)
        return zip(map(chr, shapes.tolist()), numbers.tolist(), *ends, strict=True)

    def _values(self, data: bytes, starts: Numbers, forms: Numbers) -> NDArray[np.float64]:
        """Whatever follows a number in its row of bytes has a place value of 0."""
        last_whole = len(data := data.ljust(_WIDTH)) - _WIDTH
        windows = np.ndarray(last_whole + 1, f"V{_WIDTH}", data, strides=(1,))
        rows = windows[np.minimum(starts, last_whole)].view(np.uint8).reshape(-1, _WIDTH)
        for row in (starts > last_whole).nonzero()[0].tolist():
            rows[row] = list(data[starts[row] :].ljust(_WIDTH))
        rows &= 15
        values = np.empty(len(rows))
        for block in (slice(start, start + _ROWS_IN_CACHE) for start in range(0, len(rows), _ROWS_IN_CACHE)):
            np.vecdot(rows[block].astype(float), self._place_values.take(forms[block], 0), out=values[block])
        return values

    def _learn(self, records: Records, heads: Numbers, layouts: Numbers) -> Numbers:
        """How many numbers each line has."""
        if (more := int(layouts.max(initial=-1)) + 1 - len(self._counts)) > 0:
            self._counts = np.concatenate((self._counts, np.full(more + 256, -1)))
            self._columns = np.concatenate((self._columns, np.zeros((more + 256, MOST_MEASURES, 2), np.int16)))
        if not (is_new := (counts := self._counts.take(layouts)) < 0).any():
            return counts
        for layout, head in dict(zip(layouts[is_new].tolist(), heads[is_new].tolist(), strict=True)).items():
            line = records.line(head)[:_LONGEST_READ]
            numbers = list(_MEASURE.finditer(line, _message_start(line, records, head)))[:MOST_MEASURES]
            self._counts[layout] = len(numbers)
            for index, number in enumerate(numbers):
                self._columns[layout, index] = number.start(), self._form(number[0].translate(_ZEROS))
        return self._counts.take(layouts)

    def _form(self, zeroed: bytes) -> int:
        if zeroed not in self._forms:
            self._forms[zeroed] = len(self._forms)
            self._place_values = np.vstack((self._place_values, _place_values(zeroed)))
        return self._forms[zeroed]


def _message_start(line: bytes, records: Records, head: int) -> int:
    stamp = records.stamp_of(head)
    lead = _LEAD.match(line, stamp.end if stamp and stamp.start < 40 else 0)
    return lead.end() if lead else 0


def _place_values(zeroed: bytes) -> list[float]:
    """What a digit is worth in each column of a number such as -0,000.00. The last of a very long one are left out."""
    power = min(zeroed.partition(b".")[0].count(b"0"), 100)
    sign, values = -1 if zeroed.startswith(b"-") else 1, []
    for character in zeroed[:_WIDTH].ljust(_WIDTH):
        power -= (is_digit := character == ord("0"))
        values.append(sign * 10.0**power * is_digit)
    return values
