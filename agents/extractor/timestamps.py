"""Finds the stamp of a log line, and turns it into seconds since the epoch."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cached_property
from itertools import chain
from zoneinfo import ZoneInfo

_MONTHS = [b"jan", b"feb", b"mar", b"apr", b"may", b"jun", b"jul", b"aug", b"sep", b"oct", b"nov", b"dec"]
# Names with several meanings, such as CST, IST and BST, are left to the source's own zone.
_ZONE_HOURS = {
    b"Z": 0, b"UTC": 0, b"GMT": 0, b"WET": 0, b"WEST": 1, b"CET": 1, b"CEST": 2, b"EET": 2, b"EEST": 3, b"MSK": 3,
    b"SAST": 2, b"ICT": 7, b"WIB": 7, b"HKT": 8, b"SGT": 8, b"AWST": 8, b"JST": 9, b"KST": 9, b"AEST": 10, b"AEDT": 11,
    b"NZST": 12, b"NZDT": 13, b"BRT": -3, b"EDT": -4, b"EST": -5, b"CDT": -5, b"MDT": -6, b"MST": -7, b"PDT": -7,
    b"PST": -8,
}  # fmt: skip

_NAMED_MONTH = rb"(?P<month>(?i:%b))[a-z]*" % b"|".join(_MONTHS)
_WEEKDAY = rb"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?"
_TIME = rb"(?P<hour>\d\d?):(?P<minute>\d\d):(?P<second>\d\d)(?:[.,:](?P<fraction>\d{1,9}))?(?: (?P<half>[AP]M)\b)?"
_ZONE = rb"(?: ?(?P<zone>(?:UTC|GMT)?[+-](?:0\d|1[0-4])(?::?[034][05])?(?![\d.])|Z|(?:UTC|GMT|[A-Z]{2,3}T|MSK|WIB)\b))?"
_DATE_FIRST = rb"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?:[T_-]|,? +)"

FORMS = tuple(
    re.compile(form)
    for form in (
        _DATE_FIRST + _TIME + _ZONE,
        # Spark puts the year first; WebSphere and Windows put it last.
        rb"(?P<one>\d\d?)[/.-](?P<two>\d\d?)[/.-](?P<three>\d\d(?:\d\d)?),? +" + _TIME + _ZONE,
        _WEEKDAY + _NAMED_MONTH + rb" +(?P<day>\d\d?),? (?P<year>\d{4}),? " + _TIME + _ZONE,
        _WEEKDAY + _NAMED_MONTH + rb" +(?P<day>\d\d?) " + _TIME + _ZONE + rb"(?: (?P<year>(?:19|20)\d\d)\b)?",
        _WEEKDAY + rb"(?P<day>\d\d?)[-/ ]" + _NAMED_MONTH + rb"[-/ ](?P<year>\d\d(?:\d\d)?)[ :]" + _TIME + _ZONE,
        rb"(?<=[IWEF])(?P<year>\d{4})?(?P<month>\d\d)(?P<day>\d\d) " + _TIME,
        rb"(?P<year>\d\d(?:\d\d)?)(?P<month>[01]\d)(?P<day>[0-3]\d)[ T-]"
        rb"(?P<hour>[0-2]\d):?(?P<minute>[0-5]\d):?(?P<second>[0-5]\d)\b",
        rb"(?P<year>\d\d)(?P<month>[01]\d)(?P<day>[0-3]\d) (?= \d:) " + _TIME,
        rb"(?P<one>\d\d)[/-](?P<two>\d\d) " + _TIME,
        rb"(?P<epoch>[12]\d{9})(?:\.?(?P<fraction>\d{1,9}))?\b",
        _TIME,
    )
)
_PLACES = {form.pattern: (form.groupindex.get("second", 0), form.groupindex.get("fraction", 0)) for form in FORMS}
_CANDIDATE = re.compile(rb"(?<![\w.])(?:[IWEF](?=\d{4})|(?=\d|[A-Z][a-z]{2,8},? +(?:\d|[A-Z][a-z]{2} )))")
_TIME_KEY = rb"(?:@?timestamp|@?time(?:Millis|Generated|_local)?|ts|asctime|date(?:time)?|eventTime|\$date)"
_KEYED = re.compile(rb"""(?i)(?:[{,]\s*"%b" ?:|(?:^|\s|<msg )"?%b"? ?[=:]) *["']?""" % (_TIME_KEY, _TIME_KEY))
_JSON_KEYED = re.compile(rb"""[{,]\s*"(?i:%b)" ?: *["']?""" % _TIME_KEY)
_DECORATION = re.compile(rb"\[[^\]]*\]|\{[^}]*\}|\b(?:TRACE|DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL)\b|\S*\d\S*")
# A script's own mark, as from `echo "=== load started $(date)"`, and not the period that it is about to read.
_BANNER = re.compile(
    rb"(?i)(?:[#=*>~+-]{2,} ?[^=]*?(?<! for)(?<! of)(?<! to)(?<!from)(?<!since)(?<!until)(?<!after)(?<!before)"
    rb"|(?=\S).*?\b(?:start|begin|finish|done|end|complet|fail)(?:e?d|ing|e|ning)?(?: \S+ at| at| on)?)(?::| -)? +\(?"
)
_WITH_A_DAY = 5
"""So many of the forms, from the first, spell out a date and a time."""
_WORD = re.compile(rb"[A-Za-z]{2}[\w.-]*")
_LEAD = 100


@dataclass(frozen=True, slots=True)
class Stamp:
    form: int
    start: int
    end: int
    is_in_banner: bool = False
    """The words before it are part of the message."""

    @property
    def is_dateless(self) -> bool:
        return self.form == len(FORMS) - 1


def find_stamp(line: bytes) -> Stamp | None:
    """The line's own stamp, the outer one if it has two. A date that its message merely mentions is none."""
    if not line.startswith((b'{"', b'{ "')):
        for candidate in _CANDIDATE.finditer(line, 0, _LEAD):
            if stamp := _stamp_at(line, candidate.end()):
                if stamp.form < _WITH_A_DAY and stamp.start and _BANNER.fullmatch(line, 0, stamp.start):
                    return replace(stamp, is_in_banner=True)
                if _is_decoration(line[: candidate.start()], stamp):
                    return stamp
                break
        line = line[:_LEAD]
    # Past the lead only a key of JSON counts, and a search for that alone is faster.
    leading = (key for key in _KEYED.finditer(line, 0, 2 * _LEAD) if key.start() < _LEAD)
    keyed = chain((key for key in leading if _is_field(line, key.start())), _JSON_KEYED.finditer(line, _LEAD))
    return next((stamp for key in keyed if (stamp := _stamp_at(line, key.end()))), None)


def _is_field(line: bytes, position: int) -> bool:
    """A key of JSON, or the line's first or second word."""
    return line[position] in b"{," or b" " not in line[:position].strip()


def _stamp_at(line: bytes, position: int) -> Stamp | None:
    for index, form in enumerate(FORMS):
        if hit := form.match(line, position):
            return Stamp(index, position, hit.end())
    return None


def _is_decoration(prefix: bytes, stamp: Stamp) -> bool:
    """Whether what precedes a stamp is a level, a pod's name or the like, and not the start of a sentence."""
    if prefix.endswith((b"=", b"'", b'"', b"/", b",", b"-", b":")) or prefix.strip() == b"|":
        return False
    words = _WORD.findall(_DECORATION.sub(b"", prefix))
    if "epoch" in FORMS[stamp.form].groupindex or stamp.is_dateless:
        return not words and len(prefix) < 6
    return not words or (len(words) == 1 and not prefix.rstrip().endswith((words[0], b":")))


@dataclass(frozen=True)
class Clock:
    """Reads stamps that may lack a zone or a year, or that could be read in several orders."""

    zone_name: str
    """A name such as Europe/Paris, or an offset such as +01:00."""
    near: float
    """The time of the incident. Of several possible readings, the closest to it is taken."""

    @cached_property
    def zone(self) -> tzinfo:
        return zone_named(self.zone_name)

    @cached_property
    def _minutes(self) -> dict[tuple[bytes, bytes], float | None]:
        return {}

    def read(self, line: bytes, hint: Stamp | None = None) -> float | None:
        """`hint` is where the stamp stood in a similar line."""
        if (hit := stamp_match(line, hint)) is None:
            return None
        second, fraction = _PLACES[hit.re.pattern]
        part = float(b"0." + digits) if (digits := fraction and hit[fraction]) else 0.0
        if not second:
            return int(hit["epoch"]) + part
        # All of the stamp but its seconds.
        key = line[hit.start() : hit.start(second)], line[hit.end(fraction if digits else second) : hit.end()]
        if (minute := self._minutes.get(key, 0.0)) == 0.0:
            minute = self._minutes[key] = self._minute(hit.groupdict())
        return None if minute is None else minute + int(hit[second]) + part

    def time_of_day(self, line: bytes, hint: Stamp | None = None) -> float | None:
        """Seconds since midnight, for a stamp with no date."""
        if (hit := stamp_match(line, hint)) is None or "hour" not in (parts := hit.groupdict()):
            return None
        fraction = float(b"0." + digits) if (digits := parts.get("fraction")) else 0.0
        seconds = _hour(parts) * 3600 + int(parts["minute"]) * 60 + int(parts["second"]) + fraction
        return seconds if seconds < 86400 else None

    def on_day(self, day: int, seconds: float) -> float:
        """The moment that many seconds into a day, which is counted as `date.toordinal` does."""
        return (datetime.fromordinal(day).replace(tzinfo=self.zone) + timedelta(seconds=seconds)).timestamp()

    def last_day(self, seconds: float, moment: float) -> int:
        """The last on which that time of day was no later than `moment`."""
        day = datetime.fromtimestamp(moment, self.zone).toordinal()
        return day - (self.on_day(day, seconds) > moment)

    def _minute(self, parts: dict[str, bytes]) -> float | None:
        hour, zone = _hour(parts), stamped_zone(parts.get("zone")) or self.zone
        readings = []
        for year, month, day in self._dates(parts):
            try:
                moment = datetime(year, month, day, hour, int(parts["minute"]), tzinfo=zone)
            except ValueError:
                continue
            if 1990 <= year < 2100:
                readings += [moment.timestamp(), moment.replace(fold=1).timestamp()]
        # A log tells of the past, so a reading well after the incident comes last.
        return min(readings, key=lambda time: (time > self.near + 2 * 86400, abs(time - self.near)), default=None)

    def _dates(self, parts: dict[str, bytes]) -> list[tuple[int, int, int]]:
        this_year = datetime.fromtimestamp(self.near, UTC).year
        if "one" in parts and "three" not in parts:
            one, two = int(parts["one"]), int(parts["two"])
            return [(this_year + shift, *order) for shift in (-1, 0, 1) for order in ((one, two), (two, one))]
        if "one" in parts:
            one, two, three = int(parts["one"]), int(parts["two"]), int(parts["three"])
            year_last = [(_full_year(three), one, two), (_full_year(three), two, one)]
            if three > 99:
                return year_last
            year_first = [(_full_year(one), two, three)] if len(parts["one"] + parts["two"]) == 4 else []
            # Spark's form is the common one, and it writes neither a fraction nor a zone.
            is_spark = year_first and two <= 12 and not (parts["fraction"] or parts["zone"] or parts["half"])
            return year_first if is_spark else year_first + year_last
        if "day" not in parts:
            return []
        name = parts["month"].lower()
        month, day = int(name) if name.isdigit() else _MONTHS.index(name) + 1, int(parts["day"])
        if year := parts["year"]:
            return [(_full_year(int(year)) if len(year) == 2 else int(year), month, day)]
        return [(this_year + shift, month, day) for shift in (-1, 0, 1)]


def stamp_match(line: bytes, hint: Stamp | None = None) -> re.Match[bytes] | None:
    hit = FORMS[hint.form].match(line, hint.start) if hint else None
    if hit is None or (hint and hint.start and line[hint.start - 1 : hint.start].isdigit()):
        stamp = find_stamp(line)
        return FORMS[stamp.form].match(line, stamp.start) if stamp else None
    return hit


def zone_named(name: str) -> tzinfo:
    return UTC if name == "UTC" else (name[0] in "+-" and stamped_zone(name.encode())) or ZoneInfo(name)


def _hour(parts: dict[str, bytes]) -> int:
    hour, half = int(parts["hour"]), parts.get("half")
    return hour % 12 + (12 if half == b"PM" else 0) if half else hour


def _full_year(year: int) -> int:
    return year + 2000 if year < 100 else year


def stamped_zone(name: bytes | None) -> tzinfo | None:
    if not name:
        return None
    if name in _ZONE_HOURS:
        return timezone(timedelta(hours=_ZONE_HOURS[name]))
    offset = name.removeprefix(b"UTC").removeprefix(b"GMT").replace(b":", b"")
    if offset[:1] not in (b"+", b"-"):
        return None
    distance = timedelta(hours=int(offset[1:3]), minutes=int(offset[3:] or 0))
    return timezone(-distance if offset.startswith(b"-") else distance)
