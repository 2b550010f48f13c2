"""Whether a pattern is new, surging, or what these logs always say."""

import math
from collections.abc import Collection, Mapping

from agents.extractor.patterns import PatternTable, Place, Sighting
from agents.extractor.periods import Period, Periods
from agents.models import Novelty

_BASELINES = (Period.BEFORE, Period.YESTERDAY, Period.HEALTHY)
_SURGE = 5
_SHORTEST_BASELINE = 600.0
_QUIET_SECONDS = 1200


class Baseline:
    def __init__(self, table: PatternTable, periods: Periods, known_usual: Collection[str] = ()) -> None:
        """`known_usual` is from a narrower window. A wider one swallows the baseline, which makes nothing new."""
        self._table = table
        self._known_usual = known_usual
        covered = max(periods.start - table.baseline_start, _SHORTEST_BASELINE)
        length = periods.end - periods.start
        self._windows_in_baseline = covered / length if 0 < length < math.inf else 1.0

    def novelty(self, pattern_id: str, sightings: Mapping[Place, Sighting]) -> Novelty:
        before, yesterday, healthy = (self._table.baseline[period].get(pattern_id, 0) for period in _BASELINES)
        expected = max(before / self._windows_in_baseline, yesterday, healthy)
        if expected:
            count = sum(sighting.count for sighting in sightings.values())
            is_surging = count >= _SURGE * max(expected, 1) and pattern_id not in self._known_usual
            return "surging" if is_surging else "usual"
        if any(host in self._table.hosts_with_baseline for host, _ in sightings):
            return "new"
        if pattern_id in self._known_usual:
            return "new" if any(self._has_onset(*each) for each in sightings.items()) else "usual"
        return "unknown"

    def _has_onset(self, place: Place, sighting: Sighting) -> bool:
        """Whether its file went without it for far longer than the gaps between its repeats."""
        if sighting.first is None or sighting.last is None or sighting.count < _SURGE:
            return False
        usual_gap = (sighting.last - sighting.first) / sighting.count
        return sighting.first - self._table.file_starts.get(place, sighting.first) > max(
            _QUIET_SECONDS, _SURGE * usual_gap
        )
