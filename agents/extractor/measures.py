"""Finds the lines with the lowest and the highest of each number that a pattern holds, a whole chunk at a time."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from agents.extractor.records import Numbers, Records

MOST_MEASURES = 6
_WIDTH = 16
_LONGEST_READ = 1_000
# A number that stands alone or has a unit, and not part of an id, an address, a version or a time.
_MEASURE = re.compile(
    rb'(?:(?<=[ \t=(])|(?<=":)|^)-?\d+(?:,\d{3})*(?:\.\d+)?(?=[A-Za-z%]{0,5}(?:[\s;)\]}]|[.,:](?!\w)|/[a-z]|$))'
)
_LEAD = re.compile(rb"(?:[\]\s|-]*(?:[A-Z]{4,8}\b|\[[^\]]*\]))*")
_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)


class Range(NamedTuple):
    shape: str
    measure: int
    """Which of the line's numbers, from 0."""
    low: float
    low_line: int
    high: float
    high_line: int


class Measures:
    """Lines of one layout have their numbers in the same columns, so those are looked for once."""

    def __init__(self) -> None:
        self._counts = np.full(0, -1, np.intp)
        self._columns = np.zeros((0, MOST_MEASURES, 2), np.int16)
        """By layout: where each number starts, and its row of `_place_values`."""
        self._forms: dict[bytes, int] = {}
        self._place_values = np.zeros((0, _WIDTH))

    def ranges(self, records: Records, heads: Numbers) -> Iterator[Range]:
        """Over the first lines of these records."""
        layouts = records.layouts[heads]
        self._learn(records, heads, layouts)
        counts = self._counts[layouts]
        if not (total := int(counts.sum())):
            return
        lines = heads.repeat(counts)
        measures = np.arange(total) - (counts.cumsum() - counts).repeat(counts)
        column, form = self._columns.reshape(-1, 2).take(layouts.repeat(counts) * MOST_MEASURES + measures, 0).T
        values = self._values(records, records.offsets[lines] + column, form)
        keys = records.codes[lines] * MOST_MEASURES + measures
        found = np.flatnonzero(counted := np.bincount(keys))
        counted[found] = np.arange(len(found))
        keys, ends = counted[keys], []
        for choose, start in ((np.minimum, np.inf), (np.maximum, -np.inf)):
            choose.at(best := np.full(len(found), start), keys, values)
            holders = np.flatnonzero(values == best[keys])[::-1]
            where = np.empty_like(found)
            where[keys[holders]] = lines[holders]
            ends += [best.tolist(), where.tolist()]
        shapes, numbers = np.divmod(found, MOST_MEASURES)
        yield from map(Range, map(chr, shapes.tolist()), numbers.tolist(), *ends)

    def _values(self, records: Records, starts: Numbers, forms: Numbers) -> "np.typing.NDArray[np.float64]":
        digits = np.concatenate((records.digits, np.zeros(_WIDTH, np.uint8)))
        windows = np.ndarray(len(records.digits), f"V{_WIDTH}", digits, strides=(1,))
        rows = windows[starts].view(np.uint8).reshape(-1, _WIDTH)
        return np.einsum("ij,ij->i", rows.astype(float), self._place_values.take(forms, 0))  # type: ignore[no-any-return]

    def _learn(self, records: Records, heads: Numbers, layouts: Numbers) -> None:
        if (more := int(layouts.max(initial=-1)) + 1 - len(self._counts)) > 0:
            self._counts = np.concatenate((self._counts, np.full(more + 256, -1)))
            self._columns = np.concatenate((self._columns, np.zeros((more + 256, MOST_MEASURES, 2), np.int16)))
        is_new = self._counts[layouts] < 0
        for layout, head in dict(zip(layouts[is_new].tolist(), heads[is_new].tolist(), strict=True)).items():
            line = records.line(head)[:_LONGEST_READ]
            numbers = list(_MEASURE.finditer(line, _message_start(line, records, head)))[:MOST_MEASURES]
            self._counts[layout] = len(numbers)
            for index, number in enumerate(numbers):
                self._columns[layout, index] = number.start(), self._form(number[0].translate(_ZEROS))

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
