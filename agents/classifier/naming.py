"""Makes a signature's words about this incident: which thing, in which process, at which line of the job."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from posixpath import dirname

from agents.classifier.clues import Clue, Records, main_clues
from agents.classifier.processes import process_of
from agents.common.host_names import is_confirmed_host, same_host
from agents.models import ErrorClass, NextStep
from agents.signatures.blanks import filled
from agents.signatures.chain import unescaped
from agents.signatures.deepest import deepest_error, shortened
from agents.signatures.frames import Frame, own_frame
from agents.signatures.reading import pulled_values
from agents.signatures.schema import Signature
from agents.signatures.things import statement_of, things_in

# What a fault of each class is about, the most telling first.
_SUBJECTS: dict[ErrorClass, tuple[str, ...]] = {
    "oom": ("process",),
    "disk": ("tablespace", "diskgroup", "volume", "mount", "device", "path", "table"),
    "network": ("name", "host", "port"),
    "service_down": ("host", "port"),
    "auth": ("user", "principal", "path", "resource", "table", "sequence", "schema", "bucket", "topic"),
    "quota": ("queue", "pool", "quota", "sequence", "user", "database", "topic"),
    "db_lock": ("table", "path"),
    "data": ("column", "field", "table", "path", "constraint", "index", "partition", "topic", "value"),
    "config": (
        *("setting", "module", "class", "library", "connection", "variable", "pool", "source", "command"),
        *("database", "path", "value"),
    ),
}
OF_A_THING = ("code", "config", "data", "auth")
"""In these classes the class alone gives on-call nothing to act on."""
_IN_THE_JOB = ("code", "config", "data", "oom")
_SPEAK_FOR_THEMSELVES = ("path", "name", "resource")
_HEAPS = {"executor": "spark.executor.memory", "driver": "spark.driver.memory"}
_LONGEST_NAME, _LONGEST_WORDS, _BRIEF_WORDS = 70, 100, 60
_CLAUSE_END = re.compile(r"[.,;] | \(")
_DUMP = re.compile(r'","|":[{"\[]|&\w+;')
_MOST_VALUES = 6
_TYPE = re.compile(r"^(?:\w+(?:Error|Exception|Timeout): |\w+Error\(\d+, '|\[[A-Z_.: ]+\] )+(?=\S+ \S+ )")
_WORD = re.compile(r"[a-z\d]{3,}")


@dataclass(frozen=True)
class Naming:
    signature: Signature
    values: dict[str, str]
    words: str
    """The error's own."""
    process: str
    frame: Frame | None
    culprit: str | None = None

    def on(self, culprit: str | None) -> "Naming":
        return replace(self, culprit=culprit)

    @property
    def subject(self) -> str:
        """What the headline adds to the signature's label."""
        return _subject(self.signature, self.values, self.culprit)

    @property
    def is_named(self) -> bool:
        return bool(self.frame or self.values or self.label != self.signature.label)

    @property
    def label(self) -> str:
        signature, at = self.signature, f" at {self.frame}" if self.frame else ""
        if signature.error_class == "code" and self.frame and self.words:
            return self.words + at
        if signature.fallback and self.words:
            return self.words
        label = signature.label
        if signature.error_class == "oom" and self.process and self.process.lower() not in label.lower():
            is_python = label.startswith("Python ") and self.process.startswith("Python")
            label = label.replace("Python", self.process, 1) if is_python else f"{label} in {_a(self.process)}"
        words = _detail(signature, self.words)
        # A signature with no values of its own is a broad one, and a bare name would not say what is wrong with it.
        is_broad = signature.error_class == "config" and not signature.values
        has_them = all(each in words for each in self.values.values())
        detail = (words if is_broad and has_them else "") or self.subject or words
        return f"{label}: {detail}" if detail else label

    @property
    def where(self) -> str:
        """A sentence, for what the headline has not said."""
        if self.signature.error_class not in _IN_THE_JOB:
            return ""
        parts = [f"in {_a(self.process)}"] if self.process and self.process not in self.label else []
        # An executor has no Python frames, so this one is the driver's call.
        is_call = self.process == "executor" and self.frame and self.frame.path.endswith(".py")
        parts += (
            [f"{'while the job was ' * bool(is_call)}at {self.frame}"]
            if self.frame and str(self.frame) not in self.label
            else []
        )
        return f"It was raised {', '.join(parts)}." if parts else ""

    def say(self, sentence: str, more: dict[str, str] | None = None) -> str:
        place = {"code": f"{self.frame.path}:{self.frame.line}"} if self.frame else {}
        place["folder"] = dirname(self.values.get("path", ""))
        return filled(sentence, {"heap": _HEAPS.get(self.process, ""), **place, **self.values, **(more or {})})

    def steps(self, more: dict[str, str] | None = None) -> tuple[NextStep, ...]:
        return tuple(NextStep(text=self.say(step, more)) for step in self.signature.next_steps)


def name(clues: Sequence[Clue], records: Records = (), hosts: Collection[str] = ()) -> Naming:
    """`clues` are of one class, the weightiest first."""
    best, signature = clues[0], clues[0].match.signature
    telling = [clue for clue in clues if _is_one_error(clue, best)]
    values: dict[str, str] = {}
    for kind, value in _values(telling, _kinds_of(signature.error_class), hosts):
        if kind == "table" and value.endswith(f".{values.get(kind)}"):
            values[kind] = value
        elif "[REDACTED]" not in value and not any(_is_same(value, known) for known in values.values()):
            values.setdefault(kind, value)
    frames = (own_frame(text := unescaped(each.record.text), text.find(each.match.text)) for each in telling)
    frame = next(filter(None, frames), None)
    values = dict(list(values.items())[:_MOST_VALUES])
    return Naming(signature, values, _own_words(best), process_of(main_clues(telling), records), frame)


def _kinds_of(error_class: ErrorClass) -> tuple[str, ...]:
    """A setting in a message about a limit is the one to raise, though it is not what ran out."""
    return (*_SUBJECTS.get(error_class, ()), *(("setting",) if error_class in ("oom", "quota") else ()))


def _is_one_error(clue: Clue, best: Clue) -> bool:
    """The same signature again, or what the same log said in the same second."""
    one, other = clue.record, best.record
    if one is other or (clue.match.signature is best.match.signature and clue.weight >= 0.7 * best.weight):
        return True
    if not (one.first_seen and other.first_seen and (one.host, one.path) == (other.host, other.path)):
        return False
    return abs((one.first_seen - other.first_seen).total_seconds()) <= 1 and not clue.match.signature.fallback


def _is_same(one: str, other: str) -> bool:
    return one == other or ("/" in one and "/" in other and (one in other or other in one))


def _values(clues: Sequence[Clue], kinds: Sequence[str], hosts: Collection[str]) -> Iterator[tuple[str, str]]:
    """A signature knows its own message best, and the general reading fills in."""
    for clue in sorted(clues, key=lambda clue: clue.record is not clues[0].record):
        text = clue.record.text
        general = {kind: value for kind, value in things_in(text, clue.match.text).items() if kind in kinds}
        for kind, value in (*pulled_values(clue.match, text).items(), *general.items()):
            if kind != "host" or is_confirmed_host(value, text, hosts):
                yield kind, re.sub("^file:/+", "/", value).rstrip(".,;") or value


def _subject(signature: Signature, values: dict[str, str], culprit: str | None) -> str:
    error_class, said = signature.error_class, (*_SPEAK_FOR_THEMSELVES, *signature.label.lower().split())
    if error_class in ("network", "service_down") and "name" not in values:
        host, port = values.get("host", ""), values.get("port")
        if not host or same_host(host, culprit or ""):
            return f"port {port}" if port and "connect" in f"{signature.id} {signature.label}".lower() else ""
        return f"{host}:{port}" if port else host
    kinds = [kind for kind in _SUBJECTS.get(error_class, ()) if kind in values and kind != "port"]
    named = [f"{kind} " * (kind not in said or kind in ("table", "column")) + _brief(values[kind]) for kind in kinds]
    return ", ".join(named[: 1 if error_class in ("disk", "network") else 2])


def _brief(value: str) -> str:
    """A long path's end is what tells it from its neighbours."""
    if len(value) <= _LONGEST_NAME:
        return value
    end = value[-_LONGEST_NAME:]
    return f"…{end[end.find('/') :]}" if "/" in end else f"{value[:_LONGEST_NAME]}…"


def _own_words(clue: Clue) -> str:
    if clue.match.signature.fallback:
        return deepest_error(clue.record.text)
    words = statement_of(clue.record.text, clue.match.text)
    words = words if clue.match.signature.error_class == "code" else _TYPE.sub("", words)
    ends = [hit.start() for hit in _CLAUSE_END.finditer(words) if clue.match.text[-12:] in words[: hit.start()]]
    fitting = [end for end in ends if end <= _LONGEST_WORDS]
    return shortened(words[: fitting[-1]] if len(words) > _LONGEST_WORDS and fitting else words, _LONGEST_WORDS)


def _detail(signature: Signature, words: str) -> str:
    """The error's own words, where they are plain and say more than the label."""
    is_news = set(_WORD.findall(words.lower().rpartition("exception: ")[2])) - set(
        _WORD.findall(signature.label.lower())
    )
    is_brief = signature.error_class == "service_down" and not signature.remote and len(words) <= _BRIEF_WORDS
    return words if is_news and not _DUMP.search(words) and (is_brief or signature.error_class in OF_A_THING) else ""


def _a(process: str) -> str:
    return {"executor": "an executor", "driver": "the driver"}.get(process, f"a {process}")
