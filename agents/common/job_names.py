"""Which jobs a ticket names. Every source matches names here, so that a spelling that finds one finds them all."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby

from agents.models import Incident

Fit = tuple[str, ...]
"""The names that one place in a text fits. With several, the text does not say which is meant."""

_SHORTEST = 3
_WORD = re.compile(r"[\w-]+")
_SEVERAL_WORDS = re.compile(r"[^\W_][ _.-]+[^\W_]|[a-z][A-Z\d]")
_OOZIE = re.compile(r"oozie:(?:launcher|action):T=[^:]*:W=(.+?):A=")
_FILE_ENDING = re.compile(r"\.(?:py|jar|sh|log|out|err)(?:[.-][\d-]{1,20})?(?:\.(?:gz|bz2|xz|zst))?$")
_DATE = re.compile(r"[\W_]{1,3}20\d\d-?\d\d-?\d\d[\dT:_ .+-]{0,30}$")
_TAG = re.compile(r"^\[[^\]]*\] *")
# A class of one word, such as Main or Job, says nothing without its package.
_CLASS = re.compile(r"(?:[a-z]\w*\.)+([A-Z]+[a-z\d]+_?[A-Z]\w*)\$?")


def job_name(name: str) -> str:
    """What every run of a job shares: the name of a run or a log file less its date and ending, or Oozie's workflow."""
    oozie = _OOZIE.match(name)
    return _DATE.sub("", oozie[1] if oozie else _FILE_ENDING.sub("", name)) or name


def same_name(one: str, other: str) -> bool:
    """Whatever their case, spaces, hyphens and underscores."""
    return _letters(one) == _letters(other)


def is_distinct(name: str, incident: Incident) -> bool:
    """Whether it is safe to take a ticket's word for this name. One such as `orders` is also just a word."""
    return bool(_SEVERAL_WORDS.search(_TAG.sub("", job_name(name)))) or same_name(name, incident.ci)


def jobs_named(incident: Incident, names: Iterable[str]) -> list[Fit]:
    """In the order of the ticket's text, and then of its configuration item."""
    names = set(names)
    return list(dict.fromkeys([*names_in(incident.text, names), *names_in(incident.ci, names)]))


def names_in(text: str, names: Iterable[str]) -> list[Fit]:
    """In the text's order, however it spaces them: "Orders daily" names `orders_daily`.

    Part of an id, or of a longer name, does not count: neither that nor `orders_v2` names `orders`.
    """
    words = [_letters(word) for word in _WORD.findall(text)]
    letters, breaks = "".join(words), {0, *accumulate(map(len, words))}
    places = sorted(
        {
            (hit.start(), -len(wanted), name)
            for name in set(names)
            for wanted in map(_letters, _spellings(name))
            if len(wanted) >= _SHORTEST and wanted in letters
            for hit in re.finditer(f"(?={re.escape(wanted)})", letters)
            if hit.start() in breaks and hit.start() + len(wanted) in breaks
        }
    )
    fits, reached = [], 0
    for (start, minus_length), alike in groupby(places, key=lambda place: place[:2]):
        if start - minus_length > reached:
            reached = start - minus_length
            fits.append(_closest(text, [name for *_, name in alike]))
    return list(dict.fromkeys(fits))


def _spellings(name: str) -> Iterator[str]:
    """People leave out a deployment's tag, as in `[prod] orders`, and a class's package."""
    plain = _TAG.sub("", job_name(name))
    yield from {name, job_name(name), plain}
    if found := _CLASS.fullmatch(plain):
        yield found[1]


def _closest(text: str, names: list[str]) -> Fit:
    """Of names that differ only in spacing or case, one that the text spells exactly is the one meant."""
    exact = [name for name in names if re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text)]
    return tuple(name for name in names if name in exact or not any(same_name(name, each) for each in exact))


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).casefold()
