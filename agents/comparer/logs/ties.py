"""How closely another log, or one of its lines, bears on a job's run: by the names and words that they share."""

import re
from dataclasses import dataclass
from functools import cached_property

from agents.common.host_names import hosts_named
from agents.common.job_names import names_in
from agents.common.stems import stem
from agents.comparer.logs.log import Log

_LAST_LINES = 200
_FILE = re.compile(r"(?i)[\w-]{2,}\.(?:csv|tsv|dat|txt|jsonl?|xml|parquet|avro|orc|gz|zip|tar|xlsx?|ndjson)\b")
_FOLDER = re.compile(r"(?<![\w/.])/(?!usr/|opt/|etc/|var/log|tmp/)(?:[\w.=-]+/){3,}")
_OBJECT = re.compile(r"\b(?:tables?|view|from|into|update|on)(?: if exists| only)? (?:\w+\.)?([a-z]\w{3,})")
_IDENTIFIER = re.compile(r"[a-z][a-z\d]*(?:_[a-z\d]+)+\b(?!=)")
_WORD = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{4,}")
_ANYWHERE = """after alter before begin cannot client code command complete connect could create database debug does
    done drop end error exception exit fail fatal file finish from host info into level line local main message name
    never normal process query ready request root run select server session start state statement status success table
    that time trace true type update user using value version warn warning were when where with write"""
_COMMON_WORDS = frozenset(_ANYWHERE.split())
_COMMON = frozenset(map(stem, _COMMON_WORDS))


def files_in(text: str) -> set[str]:
    return set(_FILE.findall(text))


def stems_in(text: str) -> set[str]:
    return {stem(word.lower()) for word in _WORD.findall(text) if len(word) > 3} - _COMMON


@dataclass(frozen=True)
class JobWords:
    job: str
    host: str
    text: str
    """The lines of tonight's run and of the one before."""

    @cached_property
    def files(self) -> set[str]:
        return files_in(self.text)

    @cached_property
    def stems(self) -> set[str]:
        return stems_in(f"{self.job} {self.text}")

    @cached_property
    def _identifiers(self) -> set[str]:
        return set(_IDENTIFIER.findall(self.text.lower()))

    @cached_property
    def _words(self) -> set[str]:
        return set(re.findall(r"\w+", self.text.lower()))

    @cached_property
    def _paths(self) -> list[bytes]:
        return [name.encode() for name in {*self.files, *_FOLDER.findall(self.text)}]

    def names_host(self, host: str) -> bool:
        return host != self.host and bool(hosts_named(re.sub(r"[=@/]", " ", self.text), [host]))

    def is_named_in(self, message: str) -> bool:
        """The job itself, or a table or a file of its."""
        names = {*_IDENTIFIER.findall(message.lower()), *files_in(message)}
        objects = set(_OBJECT.findall(message.lower())) - _COMMON_WORDS
        is_ours = not (names.isdisjoint(self._identifiers | self.files) and objects.isdisjoint(self._words))
        return is_ours or bool(names_in(message, [self.job]))

    def shares_a_file(self, log: Log, end: int | None = None) -> bool:
        """Or a deep folder, in its last lines before `end`."""
        end = len(log.text) if end is None else end
        lines = range(end - 1, max(-1, end - _LAST_LINES), -1) if self._paths else ()
        return any(path in raw for raw in map(log.raw, lines) for path in self._paths)
