"""What a message asks, and whether it asks ARIA, by its likeness to the examples in wordings.yaml."""

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib import resources
from typing import Any, Literal

import yaml

from agents.conversation.likeness import Likeness
from agents.conversation.words import LONGEST_READ, Vocabulary

Topic = Literal[
    "cause", "summary", "evidence", "confidence", "alternative", "next", "rerun", "owner", "history", "changes",
    "impact", "onset", "timeline", "trace", "runbook", "differences", "ongoing", "host", "meaning", "help", "sources",
    "logs", "moment", "search", "other", "action", "thanks", "unrelated", "chatter",
]  # fmt: skip
Example = tuple[str, Topic]

AMONG_PEOPLE: tuple[Topic, ...] = ("action", "thanks", "unrelated", "chatter")
_LEARNING = threading.Lock()
_LEAST_LIKENESS = 0.4
_BENEFIT_OF_DOUBT = 0.1
"""It goes to silence, since a mention always works."""
_CLAUSE_END = re.compile(r"(?<=[,.;!?])\s+|\s+[-–—]\s+|\n")


@dataclass(frozen=True)
class Understanding:
    topic: Topic
    """What it asks, if it is for ARIA. `other` when that is not clear."""
    is_for_aria: bool
    """Though it mentions nobody."""
    nearest: tuple[Topic, ...] = ()


def understand(text: str) -> Understanding:
    """The first call learns from the examples."""
    with _LEARNING:
        matcher = _matcher()
    return matcher.understand(text)


class Matcher:
    def __init__(self, examples: Sequence[Example]) -> None:
        known = _data("vocabulary.yaml")
        self._vocabulary = vocabulary = Vocabulary(known["short"], known["alike"], (text for text, _ in examples))
        topics: list[tuple[set[str], Topic]] = []
        hearers: list[tuple[set[str], str]] = []
        self._listed: dict[tuple[object, ...], Topic] = {}
        for text, topic in examples:
            meaning = vocabulary.meaning(words := vocabulary.words(text))
            self._listed["?" in text, *words] = topic
            hearers.append((meaning | vocabulary.manner(text, words), "people" if topic in AMONG_PEOPLE else "aria"))
            # Remarks use every topic's words, and would blur them.
            topics += [(meaning, topic)] if topic != "chatter" else []
        self._topics, self._hearers = Likeness(topics), Likeness(hearers)

    def understand(self, text: str) -> Understanding:
        """In "just woke up, who owns this?", the clause that asks counts twice."""
        text = text[:LONGEST_READ]
        clauses = [each for each in _CLAUSE_END.split(text) if each.strip()]
        whole = self._read(text)
        asking = max(map(self._read, clauses), key=lambda each: each[1]) if clauses[1:] else whole
        likeness = {topic: (score + asking[0][topic]) / 2 for topic, score in whole[0].items()}
        nearest = tuple(sorted(likeness, key=likeness.__getitem__, reverse=True))
        if listed := self._listed.get(("?" in text, *self._vocabulary.words(text))):
            return Understanding(listed, listed not in AMONG_PEOPLE, nearest)
        is_for_aria = whole[1] + asking[1] > _BENEFIT_OF_DOUBT and not self._vocabulary.calls_someone(text)
        return Understanding(nearest[0] if likeness[nearest[0]] >= _LEAST_LIKENESS else "other", is_for_aria, nearest)

    def _read(self, text: str) -> tuple[dict[Topic, float], float]:
        """Its likeness to each topic, and how much more it sounds like a question for ARIA than like talk."""
        meaning = self._vocabulary.meaning(words := self._vocabulary.words(text))
        hearers = self._hearers.scores(meaning | self._vocabulary.manner(text, words))
        return self._topics.scores(meaning), hearers["aria"] if words else -1


def examples() -> list[Example]:
    return [
        (wording.strip(), topic)
        for topic, text in _data("wordings.yaml").items()
        for line in text.splitlines()
        for wording in line.split("|")
    ]


@cache
def _matcher() -> Matcher:
    return Matcher(examples())


def _data(name: str) -> Any:
    return yaml.load(resources.files(__package__).joinpath(name).read_text("utf-8"), yaml.BaseLoader)
