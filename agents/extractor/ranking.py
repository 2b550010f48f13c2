"""From a table of patterns to the evidence: the most telling records, varied, redacted and within a budget."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from agents.common.focus import Focus
from agents.common.references import references_in
from agents.extractor.excerpts import excerpt, redacted_record
from agents.extractor.extremes import extremes_of
from agents.extractor.novelty import Baseline
from agents.extractor.patterns import PatternTable, Place, Sighting
from agents.extractor.periods import HOUR, Periods
from agents.extractor.recurrence import unbroken_since
from agents.extractor.relevance import Relevance, Seen
from agents.models import Evidence, Extreme, LogPattern, Novelty
from agents.redaction.masking import redact
from agents.signatures.alarm import level_of
from agents.signatures.catalogue import SiteFiles, load_catalogue
from agents.signatures.reading import Reading, read_record

EVIDENCE_CHARACTERS = 22_000
_RECORD_HEADING = 110
"""Each record's id, host, file and time count too, since the model is shown them."""
MOST_PATTERNS = 80
_TELLING_RECORD = 2_400
_ROUTINE_RECORD = 600
_MOST_ROUTINE = 25
_LEADING = 12
_REPEAT_DISCOUNT = 0.8
"""Each further record with the same signature or from the same file counts for less, which gives variety."""
_JOB_END_WEIGHT = 0.2
_KEYWORD_WEIGHT = 0.3
_ROUTINE_WEIGHT = 0.02
_USUAL_ROUTINE = 0.2
_BURST = 20
_MOST_BURSTS, _BURSTS_A_FILE = 6, 2
_LAST_LINES = 2
_LASTING_FAULT = 0.6
_EXTREMES_CHARACTERS = 4_000


@dataclass
class _Candidate:
    shown: Seen
    sightings: dict[Place, Sighting]
    novelty: Novelty
    relevance: float
    score: float
    since: float | None = None
    is_kept: bool = False
    """However little it scores, there is room for it."""


def rank(table: PatternTable, periods: Periods, focus: Focus, site_files: SiteFiles = ()) -> Evidence:
    catalogue = load_catalogue(site_files)
    by_pattern: defaultdict[str, list[Seen]] = defaultdict(list)
    readings: dict[str, Reading] = {}
    # Beside its grave twin, a mild record says nothing more.
    lightest_first = sorted(table.sightings.items(), key=lambda item: item[1].weight)
    gravest = {(each.template, place): each.weight for (_, place), each in lightest_first}
    for (key, place), sighting in sorted(table.sightings.items(), key=lambda item: item[0][1]):
        if key not in readings:
            readings[key] = read_record(sighting.example.decode(errors="replace"), catalogue)
        if readings[key].milestone or sighting.weight >= gravest[sighting.template, place]:
            by_pattern[key].append(Seen(key, place, sighting, readings[key]))
    relevance = Relevance(
        [each for seen in by_pattern.values() for each in seen], focus, periods.anchor, table.run_files
    )
    baseline = Baseline(table, periods, focus.known_usual)
    candidates = [_candidate(seen, relevance, baseline) for seen in by_pattern.values()]
    for candidate in candidates:
        _follow_back(candidate, table, periods)
    candidates += _routine_candidates(table, baseline, periods, focus, relevance)
    end = relevance.job_end
    patterns = tuple(_within_budget(_varied(candidates), relevance, table))
    # A job names what it starts in routine lines, such as "Submitted application application_1_1".
    texts = [(each.host, each.text) for each in patterns[:_LEADING] if each.novelty != "usual" and not each.recovered]
    texts += [
        (at[0], line.decode(errors="replace")) for at, line, _ in table.routine.values() if relevance.is_job_file(at)
    ]
    return Evidence(
        patterns=patterns,
        references=tuple(dict.fromkeys((host, found) for host, text in texts for found in references_in(text))),
        job_ending="unknown" if end is None else "succeeded" if end.marks("succeeded") else "failed",
        ending_id=end.pattern_id if end else "",
        usual_ids=frozenset(each.shown.pattern_id for each in candidates if each.novelty == "usual"),
    )


def _candidate(seen: list[Seen], relevance: Relevance, baseline: Baseline) -> _Candidate:
    shown, end = seen[0], relevance.job_end
    sightings = {each.place: each.sighting for each in seen}
    novelty, weight = baseline.novelty(shown.pattern_id, sightings), shown.reading.weight
    if end and end.pattern_id == shown.pattern_id:
        return _Candidate(end, sightings, novelty, 1.0, max(weight, _JOB_END_WEIGHT), is_kept=True)
    if weight:
        shown = max(seen, key=lambda each: (round(relevance.of(each, novelty), 1), -(each.sighting.first or 0)))
    fit = relevance.of(shown, novelty)
    return _Candidate(shown, sightings, novelty, fit, fit * max(weight, _ROUTINE_WEIGHT))


def _follow_back(candidate: _Candidate, table: PatternTable, periods: Periods) -> None:
    """A fault that has gone on without a break is no less a fault for being usual by now."""
    shown = candidate.shown
    first, last = shown.sighting.first, shown.sighting.last
    if first and last and last >= periods.anchor - HOUR and (stretches := table.stretches.get(shown.pattern_id)):
        since = unbroken_since(stretches, first)
        if since < periods.start:
            candidate.since = since
            candidate.score = max(candidate.score, _LASTING_FAULT * shown.reading.weight)


def _routine_candidates(
    table: PatternTable, baseline: Baseline, periods: Periods, focus: Focus, relevance: Relevance
) -> list[_Candidate]:
    """Of the lines that raise no alarm, the new, rare ones near the failure give the best context."""
    candidates, calm = [], Reading(alarm=0)
    lasts: defaultdict[str, dict[str, float | None]] = defaultdict(dict)
    for (key, host), last in table.routine_last.items():
        lasts[key][host] = last
    for key, (place, example, time) in table.routine.items():
        sighting = Sighting(example, table.routine_counts[key] or 1, time, lasts[key].get(place[0]))
        # The count is that of all hosts together.
        others = {(host, ""): Sighting(b"", 0, None, last) for host, last in lasts[key].items() if host != place[0]}
        novelty = baseline.novelty(key, {place: sighting})
        minutes_away = abs(periods.anchor - time) / 60 if time else 0
        score = _ROUTINE_WEIGHT / (1 + minutes_away / 30) / math.pow(sighting.count, 0.25)
        if any(keyword.encode(errors="replace") in example.lower() for keyword in focus.keywords):
            score = _KEYWORD_WEIGHT
        score *= _USUAL_ROUTINE if novelty == "usual" else 1
        candidates.append(
            _Candidate(Seen(key, place, sighting, calm), {place: sighting, **others}, novelty, 1.0, score)
        )
    job_files = set(filter(relevance.is_job_file, {each.shown.place for each in candidates}))
    own = sorted(
        (each for each in candidates if each.shown.place in job_files), key=lambda each: each.shown.sighting.last or 0
    )
    for candidate in (*_bursts(candidates), *own[-_LAST_LINES:]):
        candidate.is_kept = True
    candidates.sort(key=lambda candidate: -candidate.score)
    return [each for number, each in enumerate(candidates) if number < _MOST_ROUTINE or each.is_kept]


def _bursts(candidates: Sequence[_Candidate]) -> list[_Candidate]:
    """A calm line tells by its number, as when one client opens hundreds of connections."""
    many = [each for each in candidates if each.shown.sighting.count >= _BURST and each.novelty != "usual"]
    by_file: defaultdict[Place, list[_Candidate]] = defaultdict(list)
    for each in sorted(many, key=lambda each: (each.novelty != "surging", -each.shown.sighting.count)):
        by_file[each.shown.place].append(each)
    return [each[turn] for turn in range(_BURSTS_A_FILE) for each in by_file.values() if each[turn:]][:_MOST_BURSTS]


def _varied(candidates: list[_Candidate]) -> list[_Candidate]:
    candidates.sort(key=lambda candidate: (-candidate.score, candidate.shown.sighting.first or 0))
    taken: Counter[object] = Counter()
    for candidate in candidates:
        reading, place = candidate.shown.reading, candidate.shown.place
        kind = (reading.matches[0].signature.id, place[0]) if reading.matches else (place, bool(reading.alarm))
        candidate.score *= max(_REPEAT_DISCOUNT ** taken[kind], 0.3)
        taken[kind] += 1
    return sorted(candidates, key=lambda candidate: -candidate.score)


def _within_budget(candidates: list[_Candidate], relevance: Relevance, table: PatternTable) -> Iterator[LogPattern]:
    room, room_for_extremes = EVIDENCE_CHARACTERS, _EXTREMES_CHARACTERS
    kept = [each for each in candidates if each.is_kept]
    reserved, places = sum(map(_least_room, kept)), MOST_PATTERNS - len(kept)
    for candidate in candidates:
        reading = candidate.shown.reading
        if candidate.is_kept:
            reserved -= _least_room(candidate)
        elif (places := places - 1) < 0 or room - reserved < 3 * _RECORD_HEADING:
            continue
        # Long records get shorter as the room runs out, so that more kinds of record fit.
        limit = max(_ROUTINE_RECORD, min(_TELLING_RECORD, room // 8) if reading.weight else 0)
        record = candidate.shown.sighting.example.decode(errors="replace")
        phrases = [match.text for match in reading.matches]
        text = excerpt(redacted_record(record, phrases), phrases, min(limit, room - reserved - _RECORD_HEADING))
        room -= len(text) + _RECORD_HEADING
        shown = candidate.shown
        extremes = (
            tuple(extremes_of(table, shown.sighting.template or shown.pattern_id, shown.sighting.example))
            if room_for_extremes > 0
            else ()
        )
        room_for_extremes -= sum(len(extreme.text) for extreme in extremes)
        yield _log_pattern(candidate, text, relevance.is_recovered(shown), extremes)


def _least_room(candidate: _Candidate) -> int:
    """Twice its length, since masking can lengthen it."""
    return min(2 * len(candidate.shown.sighting.example), _ROUTINE_RECORD) + _RECORD_HEADING


def _log_pattern(candidate: _Candidate, text: str, recovered: bool, extremes: tuple[Extreme, ...] = ()) -> LogPattern:
    shown, sightings = candidate.shown, candidate.sightings
    last = max((sighting.last for sighting in sightings.values() if sighting.last is not None), default=None)
    return LogPattern(
        id=shown.pattern_id,
        text=text,
        host=shown.place[0],
        path=redact(shown.place[1]),
        level=level_of(text),
        first_seen=_moment(shown.sighting.first),
        last_seen=_moment(last),
        count=sum(sighting.count for sighting in sightings.values()),
        hosts=tuple(sorted({host for host, _ in sightings})),
        novelty=candidate.novelty,
        recovered=recovered,
        since=_moment(candidate.since),
        extremes=extremes,
        relevance=round(candidate.relevance, 3),
    )


def _moment(time: float | None) -> datetime | None:
    return None if time is None else datetime.fromtimestamp(time, UTC)
