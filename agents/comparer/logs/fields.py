"""Takes one line apart: its message, the wording that stays from run to run, its numbers and its settings."""

import json
import re
from contextlib import suppress
from functools import lru_cache
from typing import Literal, NamedTuple

from agents.comparer.dates import DATE
from agents.extractor.timestamps import find_stamp
from agents.signatures.alarm import alarm_of, level_of

_LONGEST_LINE = 600
_LEVEL = r"(?:TRACE|DEBUG|INFO|NOTICE|SUCCESS(?= +\|)|LOG|WARN(?:ING)?|ERROR|SEVERE|FATAL|CRITICAL)"
_PREFIX = re.compile(
    rf"(?:[\s\]|:,-]+|(?:(?:\d+ )?[\w.-]+(?:\.| | - ))?(?:{_LEVEL}\b(?!=)>?|(?:info|warn|error|debug):)"
    r"|\[[^\]]{0,60}\]|\{[\w./]+:\d+\}|(?:[\w.-]+ ){0,2}[\w./-]+\[\d+\]:|[\w./-]+\[\d+\] "
    r"|[\w$]+(?:[.:][\w$<>]+)+ - |#\d+\]|[\w.:-]+ +\| )*"
)
_ENVELOPE = re.compile(
    r"(?i)@?(?:ts|t|time(?:stamp)?|date(?:time)?|asctime|level(?:name)?|lvl|severity|pid|tid|thread|host(?:name)?"
    r"|logger|caller|source|v|run|(?:run|trace|span|request|correlation)_?id)"
)
_SAYS_WHAT = re.compile(r"(?i)(?:\w+[._])?(?:msg|message|event|action|step|stage|phase|status|state|result|success)")
_PAIR = re.compile(r"""(?<![\w./-])(?:--)?([A-Za-z][\w.-]*)=("[^"]*"|'[^']*'|\[[^\]]*\]|[^\s;)]*[^\s;,.)])?""")
_QUOTED_PAIR = re.compile(r"""["']([A-Za-z][\w.-]*)["']: ?("[^"]*"|'[^']*'|[^\s,{}\[]+)""")
_CHANGES_ANYWAY = re.compile(
    r"\b[0-9a-f]{8}-[0-9a-f-]{27}\b|\b\d\d?[/.]\d\d?[/.]20\d\d\b|\b\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?"
    r"|(?<!\d)20[12]\d(?:[-/][01]\d(?:[-/]\d\d)?|[01]\d[0-3]\d)(?:[T_ ]?\d\d:?\d\d[\d:.]*Z?|\d\d)?(?!\d)"
    r"|\b1[6-9]\d{8}(?:\d{3})?\b(?! ?b)|\btmp[.\w]{6,12}\b|\b\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?"
    r"|\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)(?:[a-z]*day)?\b"
    r"|(?:\b\d\d? )?\b(?:Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)\b(?: +\d\d?\b)?"
)
_HASH = re.compile(r"\b(?=[0-9a-f]*\d)(?=[0-9a-f]*[a-f])[0-9a-f]{7,64}\b")
_CODE_HASH = re.compile(
    rf"(?i)([\w./-]+ )?\b(md5|sha\d*|commit|rev(?:ision)?|git|checksum|hash)[ :@]+({_HASH.pattern})"
)
_COMMIT = re.compile(rf"(?i).{{0,40}}?\b(?:commit|rev(?:ision)?|HEAD is now at) {_HASH.pattern}(?= [^=]*$)")
_OF_CODE = re.compile(r"(?i)(?:commit|rev\w*|git|build|release|version)$")
_VERSION = re.compile(r"([A-Za-z][\w.+-]*)\)?[ /:]+(?:version )?v?(\d+\.\d+\.\d+[\w.+-]*\w|\d+\.\d+\.\d+)")
_JVM_OPTION = re.compile(r"(-Xm[xs]|-Xss)(\d+[kmgKMG])\b")
_NUMBER = re.compile(
    r"(?:(?P<before>[A-Za-z][\w.-]*)[\"']?[ =:(]+[\"']?|(?<![\w.#@-]))(?P<number>\d{1,3}(?:,\d{3})+(?!\d)|\d+)"
    r"(?P<part>\.\d+)?(?=(?P<unit> ?(?:[KMGT]i?B|[KMG]|ms|s|secs?|seconds?|min|minutes?|%)(?![\w(=])"
    r"|\b(?![.-]\d|[_-]\w))(?P<after>[ /][A-Za-z/]+\b(?!=))?)"
)
# A step's place among the steps, a process id, or a call's argument.
_NO_AMOUNT = re.compile(r"^\d+ of \d+ (?=[A-Z])|^\d+ (?=\S+ [A-Z]{4,7} )|(?<=\w)\(\d+\)")
_SCALES = {"K": 1e3, "M": 1e6, "G": 1e9, "T": 1e12}
_SECONDS = re.compile(
    r"(?i)(?:^|_|(?-i:(?<=[a-z])(?=[A-Z])))(?:(ms|millis)|secs?|seconds|s|duration|elapsed|took|time)$"
)
_NO_MEASURE = re.compile(
    r"(?i)(?:^|[_.]|(?-i:(?<=[a-z])(?=[A-Z])))(?:p?id|tid|port|process|run|job|session|thread|attempt|try|seq|build|window"
    r"|cycle|txn?|xid|offset|line|chan|version|status|code|rc|exit|maxcc|cc|rss|mem(?:ory)?|heap|cpu|gc|free|rate|speed"
    r"|speedup|salt|seed|nonce|stage|task|step|hour|day|week|month|year|signal|errno)(?:$|[_.])|/s$|_per_"
)
_COUNTED = re.compile(
    r"(?i)row|rec|file|byte|line|count|event|item|message|msgs|total|size|read|writ|load|insert|cop(?:y|ied)|sent|fetch"
    r"|receiv|found|process|select|export|import|post|object|doc|entr|key|hit|kept|updat|upsert|match|output|input|table"
)
_MONEY = re.compile(r"(?i)amount|revenue|sum|balance|value|cents|eur|usd|gbp|s\b")
_LOST = re.compile(
    r"(?i)drop|reject|skip|bypass|discard|invalid|malform|\bbad|error|fail|miss|filter|remov|ignor|quarantin|unmatch|null"
    r"|unknown|corrupt|exclud|orphan|dup|retr|dead|warn"
)
_CONFIGURED = re.compile(
    r"(?i)max|min(?!ute)|limit|threshold|timeout|batch|chunk|workers|threads|parallel|concurr|days|lookback|retention|ttl"
    r"|sample|pct|percent|ratio|factor|pause|sleep|interval|page_?size|per_?page|pool|precision|scale"
)
_OF_ONE_RUN = re.compile(r"(?i)(?:[_.]|^|(?-i:(?=[A-Z])))(?:p?id|(?:max)?cc|rc|try|attempt|trigger\w*)(?:_?n\w*)?$")
_OF_SETTINGS = re.compile(
    r"(?i)\b(?:settings?|config\w*|options?|opts|param\w*|arg\w*|env|flags|using|mode|start\w*|begin|listening|subscrib\w*)\b"
)
_NONE_OF_THEM = re.compile(
    r"(?i)\b(?:0|no|zero|without) (?:errors?|fail\w*|warn\w*)|\w*(?:err|fail|warn)\w*\W{1,3}(?:0+|false)\b"
)
_SQL = re.compile(
    r"(?i)(?:where|and|or|on|having|when|select|from|(?:left|inner|right|full) join|join|group by)"
    r"\s(?!\d+$).*[\w)'][,;]?$"
    r"|(?:insert into|update|delete from|merge into|with)\s.*\b(?:select|where)\b"
)


class Number(NamedTuple):
    name: str
    value: float
    kind: Literal["volume", "loss", "seconds"]
    is_count: bool
    """The words around it say that it counts data."""


class Line(NamedTuple):
    message: str
    """Without its stamp, level and logger."""
    words: tuple[str, ...]
    """With whatever changes from run to run left out."""
    outline: tuple[str, ...]
    """The same, without the values of its settings."""


@lru_cache(maxsize=4096)
def read_line(raw: bytes) -> Line:
    message = message_of(raw)
    commit = _COMMIT.match(message)  # Its subject is free text.
    masked = _HASH.sub("#", _CHANGES_ANYWAY.sub("#", commit[0] if commit else message))
    masked = re.sub(r"\d+(?:[.,]\d+)*(?: ?[KMGT]i?B\b| ?[KMG]\b| ?m?s\b)?", "#", masked)
    outline = _PAIR.sub(lambda pair: pair[0] if _SAYS_WHAT.fullmatch(pair[1]) else f"{pair[1]}=", masked)
    outline = _QUOTED_PAIR.sub(lambda pair: pair[0] if _SAYS_WHAT.fullmatch(pair[1]) else f"{pair[1]}:", outline)
    level = level_of(raw[:_LONGEST_LINE].decode(errors="replace"))
    return Line(message, *((level, *re.sub(r"\.{3,}|-{3,}", " ", each).split()) for each in (masked, outline)))


def alarm_in(text: str) -> float:
    """A count of no errors is no error."""
    return alarm_of(_NONE_OF_THEM.sub("", text))


def marks_in(message: str) -> str:
    return " ".join((*_HASH.findall(message), *(hit[0] for hit in DATE.finditer(message))))


def is_release(name: str, value: str) -> bool:
    """Whether a setting says which code ran."""
    return bool(_OF_CODE.search(name) or re.fullmatch(r"v?\d+\.\d+\.\d+(?:[-+][\w.]+)?", value))


def tells_settings(message: str) -> bool:
    return _OF_SETTINGS.search(message) is not None


def is_sql(raw: bytes) -> bool:
    """A line of a statement, which has no stamp."""
    return _SQL.match(raw.strip().decode(errors="replace")) is not None


@lru_cache(maxsize=4096)
def numbers_in(message: str) -> list[Number]:
    configured = settings_in(message) if "=" in message or '"' in message or "'" in message else {}
    message = _NO_AMOUNT.sub(" ", message)
    text = _VERSION.sub(" ", _HASH.sub("@", _CHANGES_ANYWAY.sub("@", message)))
    return [number for hit in _NUMBER.finditer(text) if hit["before"] not in configured and (number := _number(hit))]


@lru_cache(maxsize=4096)
def settings_in(message: str) -> dict[str, str]:
    """Candidates only: what proves to change from night to night is then no setting."""
    found = {f"{hit[1] or ''}{hit[2]}": hit[3] for hit in _CODE_HASH.finditer(message)}
    text = _CHANGES_ANYWAY.sub(lambda hit: hit[0] if hit[0].count(".") == 3 else "…", message)
    found |= {hit[1]: hit[2] for hit in _VERSION.finditer(text) if hit[2].count(".") < 3}
    found |= dict(_JVM_OPTION.findall(text))
    is_of_settings = tells_settings(text)
    for pair in (*_PAIR.finditer(text), *_QUOTED_PAIR.finditer(text)):
        name, value = pair[1], (pair[2] or "").strip("\"'")
        is_number = re.fullmatch(r"-?\d[\d,]*(?:\.\d+)?\w{0,3}", value)
        is_set = not is_number or is_of_settings or _CONFIGURED.search(name)
        if is_set and not (_SAYS_WHAT.fullmatch(name) or _ENVELOPE.fullmatch(name) or _OF_ONE_RUN.search(name)):
            found[name] = value
    return found


def _number(hit: re.Match[str]) -> Number | None:
    before, after, unit = hit["before"] or "", (hit["after"] or "").strip(), hit["unit"].strip()
    is_keyed = "=" in hit[0] or (":" in hit[0] and not _COUNTED.match(after))
    noun = "" if "=" in hit[0] else after
    if (_NO_MEASURE.search(before) and (is_keyed or not _COUNTED.match(noun))) or re.match(r"/s|\w+/s|per\b", after):
        return None
    value = float(hit["number"].replace(",", "") + (hit["part"] or ""))
    timing = _SECONDS.search(before) if is_keyed else None
    if unit[:1] in ("s", "m") or timing:
        scale = 60 if unit.startswith("mi") else 0.001 if unit == "ms" or (timing and timing[1]) else 1
        return Number(before, value * scale, "seconds", False)
    name = before if is_keyed or not noun or noun in ("of", "in", "to", "from") else noun
    kind: Literal["volume", "loss"] = "loss" if _LOST.search(f"{before} {noun}") else "volume"
    is_count = bool(unit[:1] in _SCALES or _COUNTED.search(f"{before} {noun}") or kind == "loss")
    if not (is_count or hit["part"] or _MONEY.search(f"{before} {noun}")) and re.fullmatch(r"\d{5,}", hit["number"]):
        return None  # An id.
    return Number(name, value * _SCALES.get(unit[:1], 1), kind, is_count)


@lru_cache(maxsize=4096)
def message_of(raw: bytes) -> str:
    if raw.startswith(b'{"'):
        with suppress(ValueError, RecursionError):
            return " ".join(_pairs(json.loads(raw)))[:_LONGEST_LINE]
    stamp = find_stamp(raw)
    if stamp and stamp.is_in_banner:
        return " ".join((raw[: stamp.start] + raw[stamp.end :])[:_LONGEST_LINE].decode(errors="replace").split())
    is_keyed = stamp and raw[: stamp.start].rstrip(b"\"'").endswith(b"=")
    text = (raw[stamp.end :] if stamp and not is_keyed else raw)[:_LONGEST_LINE].decode(errors="replace")
    if (stamp or re.match(f"{_LEVEL}: ", text)) and (prefix := _PREFIX.match(text)):
        text = text[prefix.end() :]
    if is_keyed:
        text = _PAIR.sub(lambda pair: "" if _ENVELOPE.fullmatch(pair[1]) else pair[0], text)
        text = re.sub(r'\bmsg="([^"]*)"', r"\1", text)
    return " ".join(text.split())


def _pairs(fields: dict[str, object], within: str = "") -> list[str]:
    pairs: list[str] = []
    for name, value in fields.items():
        if isinstance(value, dict):
            pairs += _pairs(value, f"{name}.")
        elif not within and name in ("msg", "message", "event"):
            pairs.insert(0, str(value))
        elif not _ENVELOPE.fullmatch(name):
            text = (
                ",".join(map(str, value))
                if isinstance(value, list)
                else value
                if isinstance(value, str)
                else json.dumps(value)
            )
            pairs.append(f'{within}{name}="{text}"' if " " in text else f"{within}{name}={text}")
    return pairs
