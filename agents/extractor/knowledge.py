"""What a process has learnt about each shape of record. None of it depends on which record of a shape came first."""

from functools import cache
from typing import NamedTuple

from agents.extractor.measures import Measures
from agents.extractor.records import MORE, Alphabet, Records, Tally
from agents.extractor.setting_dumps import without_settings
from agents.extractor.templates import CODE, pattern_id, twin_id, without_frames
from agents.extractor.thresholds import Threshold, Thresholds, crossed
from agents.signatures.alarm import may_alarm
from agents.signatures.catalogue import SiteFiles, load_catalogue
from agents.signatures.reading import read_record


class Meaning(NamedTuple):
    weight: float
    is_telling: bool
    """It sounds an alarm, or a signature knows it."""
    is_false_alarm: bool = False
    """It only sounds so because of the settings that it lists."""


class _Numbers(NamedTuple):
    """How the numbers in a shape of record change its meaning."""

    has_codes: bool
    thresholds: tuple[Threshold, ...]
    variants: dict[bytes, str]
    """The character for each message that has been met."""


UNEXAMINED = "unexamined"
_MOST_PATTERNS = 40_000
_VARIANT_BYTES = 4 << 20


class Knowledge:
    def __init__(self, site_files: SiteFiles) -> None:
        self._catalogue = load_catalogue(site_files)
        self._thresholds = Thresholds(self._catalogue)
        self._thresholds_of: dict[str, tuple[Threshold, ...]] = {}
        self._meanings: dict[str, Meaning] = {}
        """These two are by pattern."""
        self._forget()

    def split(self, data: bytes, is_hurried: bool = False) -> tuple[Records, list[Tally]]:
        """In a hurry, new shapes with no alarming word all count as the one pattern `UNEXAMINED`."""
        if self._alphabet.is_full:
            self._forget()
        records = Records(data, self._alphabet)
        tallies = records.tally()
        variants: dict[int, str] = {}
        for shape, count, first, _ in tallies:
            if shape not in self.patterns:
                if is_hurried and not may_alarm(records.text(first)):
                    variants |= dict.fromkeys([first] if count == 1 else records.of_shape(shape), self._unexamined)
                    continue
                self._examine(shape, without_frames(records.text(first)))
            if numbers := self._numbers.get(shape):
                variants |= self._variants(shape, numbers, records)
        if not variants:
            return records, tallies
        records.respell(variants)
        return records, records.tally()

    def meaning(self, records: Records, record: int) -> Meaning:
        """Only records in the window are worth the signatures' time."""
        if (pattern := self.patterns[records.shapes[record]]) == UNEXAMINED:
            return Meaning(0, is_telling=False)
        if (meaning := self._meanings.get(pattern)) is None:
            meaning = self._meanings[pattern] = self._read(without_frames(records.text(record)))
        return meaning

    def _read(self, record: bytes) -> Meaning:
        text = record.decode(errors="replace")
        reading = read_record(text, self._catalogue)
        rest = without_settings(text) if reading.weight and not reading.milestone else text
        if rest != text and not read_record(rest, self._catalogue).weight:
            return Meaning(0, is_telling=False, is_false_alarm=True)
        return Meaning(reading.weight, bool(reading.weight or reading.milestone))

    def _examine(self, shape: str, text: bytes) -> None:
        pattern = self.patterns[shape] = self.templates[shape] = pattern_id(text)
        if (thresholds := self._thresholds_of.get(pattern)) is None:
            thresholds = self._thresholds_of[pattern] = self._thresholds.bearing_on(text)
        if (has_codes := CODE.search(text) is not None) or thresholds:
            self._numbers[shape] = _Numbers(has_codes, thresholds, {})

    def _variants(self, shape: str, numbers: _Numbers, records: Records) -> dict[int, str]:
        found = records.of_shape(shape)
        # Mostly no record crosses any threshold, and one search of them all shows that.
        if not (numbers.has_codes or crossed(numbers.thresholds, b"\n".join(map(records.text, found)))):
            return {}
        return {record: self._variant(shape, numbers, records, record) for record in found}

    def _variant(self, shape: str, numbers: _Numbers, records: Records, record: int) -> str:
        """Records with different codes, or on different sides of a signature's threshold, are different patterns."""
        text, stamp = records.text(record), records.stamp_of(record)
        message = text[stamp.end :] if stamp and stamp.start < 4 else text
        if (variant := numbers.variants.get(message)) is None:
            text = without_frames(text)
            signatures = crossed(numbers.thresholds, text)
            variant = self._alphabet[f"{MORE}{shape}{CODE.findall(text)}{signatures}"]
            if variant not in self.patterns:
                self.templates[variant] = pattern_id(text)
                self.patterns[variant] = twin_id(self.templates[variant], signatures)
            if self._room > 0:
                self._room -= len(message) + 100
                numbers.variants[message] = variant
        return variant

    def _forget(self) -> None:
        self._alphabet = Alphabet()
        self.measures = Measures()
        self.patterns: dict[str, str] = {}
        self.templates: dict[str, str] = {}
        """These two are by shape. Twins on either side of a threshold are two patterns with one template."""
        self._numbers: dict[str, _Numbers] = {}
        self._room = _VARIANT_BYTES
        self._unexamined = self._alphabet[MORE + UNEXAMINED]
        self.patterns[self._unexamined] = self.templates[self._unexamined] = UNEXAMINED
        if len(self._thresholds_of) + len(self._meanings) > _MOST_PATTERNS:
            self._thresholds_of.clear()
            self._meanings.clear()


knowledge_for = cache(Knowledge)
