"""How alarming a record sounds, from its level and its words alone. It knows no platform."""

import re

_LEVEL = re.compile(
    r"\b(TRACE|DEBUG|INFO|NOTICE|LOG|WARN(?:ING)?|ERROR|SEVERE|FATAL|CRITICAL|PANIC)\b(?!=)"
    r"|^([IWEF])\d{4}|\[(info|warn(?:ing)?|error|crit(?:ical)?) *\]|\b(ERREUR|FEHLER|ERRORE?|ERRO|ОШИБКА):"
)
_LEVEL_FIELD = re.compile(r"""\b(?:level(?:name)?|severity)["']? ?[=:] ?["']?([A-Za-z]{3,8})\b""")
_LEVEL_NAMES = {
    "I": "INFO", "W": "WARN", "E": "ERROR", "F": "FATAL", "LOG": "INFO", "NOTICE": "INFO", "WARNING": "WARN",
    "ERREUR": "ERROR", "FEHLER": "ERROR", "ERRORE": "ERROR", "ERRO": "ERROR", "ОШИБКА": "ERROR",
    "ERR": "ERROR", "SEVERE": "ERROR", "CRIT": "FATAL", "CRITICAL": "FATAL", "PANIC": "FATAL",
}  # fmt: skip
_LEVEL_ALARM = {"FATAL": 0.6, "ERROR": 0.5, "WARN": 0.25}

ALARM_WORD = re.compile(
    r"exception\b|error\b|fail(?:ed|ure|s|ing)?\b|fatal|panic|abort|denied|refused|reject|cannot |can't |could ?n[o']t "
    r"|unable to|timed? ?out\b|exceed|invalid|corrupt|killed|crash|\blost\b|not found|no such|unreachable|unavailable"
    r"|exhausted|insufficient|out of |too many|no space|expired|deadlock|violat|unexpected|\bora-\d|missing|mismatch"
    r"|unauthori[sz]ed|forbidden|not (?:supported|allowed|permitted|valid|exist)|unsupported|illegal"
    r"|stack traceback|attempt to \w+ .{0,40}nil "
    r"|already exists|conflict|not running|not ?compatible|(?:does not|doesn't) match"
    r"|(?:exceptions?|errors)\.\w+: |\bmsg \d+, level [12]\d|sqlstate|terminated|\bis (?:full|down)\b"
)
_THROWN = re.compile(
    r"\n\s+at \S+\(|traceback \(most recent|caused by|(?:exception|error) ?:|(?:exceptions?|errors)\.\w+: "
)
_OPENS_WITH_CODE = re.compile(
    r"(?:RMAN|TNS|PLS|LRM|KUP|UD[EI]|IMP|EXP|SP2|CRS|DP[IY])-\d{4,5}: |SQL\d{4,5}N |\[[A-Z]+(?:[_.][A-Z]+){2,}\] "
)
_ALARM_STEMS = (
    b"error", b"warn", b"exception", b"fail", b"fatal", b"panic", b"denied", b"refused", b"cannot", b"unable", b"time",
    b"exceed", b"kill", b"lost", b"out of", b"too many", b"space", b"lock", b"ora-", b"not ", b"shut", b"memory",
)  # fmt: skip
_LONGEST_READ = 20_000


def level_of(record: str) -> str:
    hit = _LEVEL.search(record, 0, 160) or _LEVEL_FIELD.search(record, 0, _LONGEST_READ)
    name = hit[hit.lastindex or 0].upper() if hit else ""
    return _LEVEL_NAMES.get(name, name)


def may_alarm(record: bytes) -> bool:
    """A quick test that passes nearly everything with a level above INFO or an alarming word."""
    lowered = record.lower()
    return any(map(lowered.__contains__, _ALARM_STEMS))


def alarm_of(record: str) -> float:
    """From 0 for routine to 1. A level adds to it but rules nothing out: causes come at INFO too."""
    lowered = record[:_LONGEST_READ].lower()
    level = level_of(record)
    alarm = _LEVEL_ALARM.get(level or ("ERROR" if _OPENS_WITH_CODE.match(record) else ""), 0.0)
    if words := set(ALARM_WORD.findall(lowered)):
        # Output with no levels at all, such as stderr, has only its words to raise the alarm with.
        alarm += (0.2 if len(words) == 1 else 0.3) + (0 if level else 0.2)
        if _THROWN.search(lowered):
            alarm += 0.3
    return min(alarm, 1.0)
