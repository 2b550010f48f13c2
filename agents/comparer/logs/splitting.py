"""Cuts a log into runs. A run starts with the line that usually ends a long silence."""

from collections import Counter
from itertools import pairwise
from statistics import median

from agents.comparer.logs.log import NOISE, Log

_SAMPLED = 7
_MOST_CANDIDATES = 400
_MOST_RUNS = 2_500
_SHORTEST_SILENCE = 20
_LONGEST_BANNER = 5

Span = tuple[int, int]
"""A run's first line, and the one after its last."""


def split_into_runs(log: Log) -> list[Span]:
    # A run still starts where it did when a setting in its first line has changed.
    text = log.text.translate({ord(key): log.by_outline[line.outline][0] for key, line in log.lines.items()})
    starts = {at for at, copy in log.files() if at == 0 or "#" in log.name or copy.is_baseline or copy.is_failed_run}
    starts |= {later for (_, copy), (later, _) in pairwise(log.files()) if copy.is_baseline}
    first = _first_line(log, text)
    if (
        first
        and "#" in log.name
        and all(text.count(first, *each) == 1 for each in pairwise([*sorted(starts), len(text)]))
    ):
        first = None if len(starts) > 1 else first  # Each file is one run.
    if first:
        banner = _banner(log, text, first)
        found = [at - len(banner) * text.endswith(banner, 0, at) for at in _places(text, first, _MOST_RUNS)]
        starts |= {*found, *_unannounced(log, text, found)}
    spans = [span for span in pairwise([*sorted(starts), len(text)]) if text[span[0] : span[1]].strip(NOISE)]
    is_cut = first and spans and first not in text[spans[0][0] : spans[0][1]] and len(spans) > 1
    return spans[1:] if is_cut else spans


def last_line(log: Log, span: Span) -> int:
    return span[0] + len(log.text[span[0] : span[1]].rstrip(NOISE)) - 1


def first_line(log: Log, span: Span) -> int:
    """Its first stamped line, if it is near: a banner has only the time of the run before."""
    near = range(span[0], min(span[1], span[0] + _LONGEST_BANNER + 1))
    plain = span[1] - len(log.text[span[0] : span[1]].lstrip(NOISE))
    return next((at for at in near if log.text[at] != NOISE and log.is_stamped(at)), plain)


def _first_line(log: Log, text: str) -> str | None:
    counts = Counter(text)
    del counts[NOISE]
    idle: dict[str, float] = {}
    for character in sorted((each for each in counts if counts[each] > 1), key=counts.__getitem__)[:_MOST_CANDIDATES]:
        silences = [each for at in _places(text, character, _SAMPLED) if (each := _silence(log, at)) is not None]
        if silences and (usual := median(silences)) >= _SHORTEST_SILENCE:
            idle[character] = usual * counts[character]
    opening = text.lstrip(NOISE)[:1]
    if idle:
        return max(idle, key=idle.__getitem__)
    is_undated = not any(map(log.is_stamped, range(min(len(text), 50))))
    return opening if is_undated and counts[opening] > 1 and log.copy_at(0).is_whole else None


def _silence(log: Log, at: int) -> float | None:
    previous = at - 1 - log.has_header(at)
    time, before = log.time(at), log.time(previous) if previous >= 0 else None
    return None if time is None or before is None else time - before


def _banner(log: Log, text: str, first: str) -> str:
    """Unstamped lines that come before the first stamp of each run, as the top of the log shows."""
    at = text.index(first)
    above = range(at - log.has_header(at))
    return text[:at].lstrip(NOISE) if at <= _LONGEST_BANNER and not any(map(log.is_stamped, above)) else ""


def _unannounced(log: Log, text: str, starts: list[int]) -> list[int]:
    """A last run that failed before its usual first line: it follows the usual ending and the usual silence."""
    endings = Counter(text[max(0, at - 20) : at].rstrip(NOISE)[-1:] for at in starts[1:][-_SAMPLED:])
    silences = [each for at in starts[-_SAMPLED:] if (each := _silence(log, first_line(log, (at, len(text)))))]
    if not (endings and silences) or (end := text.find(endings.most_common(1)[0][0] or NOISE, starts[-1])) < 0:
        return []
    later = range(end + 1, min(len(text), end + 200))
    return [at for at in later if (_silence(log, at) or 0) > median(silences) / 2][:1]


def _places(text: str, character: str, most: int) -> list[int]:
    found, end = list[int](), len(text)
    while len(found) < most and (end := text.rfind(character, 0, end)) >= 0:
        found.append(end)
    return found[::-1]
