"""Reads a runbook's title, front matter and sections from Markdown or plain text."""

import logging
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

import yaml

from agents.common.events import log_event
from agents.common.yaml_limits import check_yaml_limits
from agents.models import LogHints

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?=[\w#])(.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_FIELD = re.compile(r"^[\w -]+:", re.MULTILINE)
_COMMA = r",(?![^{}]{0,200}\})"
"""Not one within a glob's braces."""
_HASHED = re.compile(r" {0,3}(#{1,6})(?![#!])[ \t]*(\w.*|(?<=\s)\S.*)")
_UNDERLINE = re.compile(r"={3,}|-{3,}|~{3,}")
_LABEL = re.compile(r"\*\*([^*]{3,60})\*\*:?|([A-Z][\w /'-]{2,40}):|([A-Z][A-Z /'-]{3,60})")
_NO_TITLE = re.compile(r"\W*(?:symptoms?|overview|summary|purpose|problem|description)\W*|[`<|].*", re.IGNORECASE)
_LABEL_LEVEL = 7
_LONGEST_TITLE = 120
_SECTION_CHARACTERS = 1500
_TAG_FIELDS = ("keywords", "tags", "platform", "error_class", "symptoms", "summary", "description")


@dataclass(frozen=True)
class Section:
    headings: tuple[str, ...]
    """Its own heading last, after those that it stands under."""
    text: str


@dataclass(frozen=True)
class Runbook:
    title: str
    path: str
    sections: tuple[Section, ...]
    url: str = ""
    services: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    log_hints: LogHints = field(default_factory=LogHints)


def parse_runbook(path: str, text: str, title: str = "", url: str = "") -> Runbook:
    fields, body = _front_matter(path, text)
    lines = body.strip().splitlines()
    given = title or " ".join(_listed(fields, "title", separator="\n"))
    if (top := _title_line(lines)) is not None:
        written = lines[top].strip("#=* \t")
        if given in ("", written):
            given, lines = written, lines[:top] + lines[top + 1 :]
    title = given or re.sub(r"[-_ ]+", " ", PurePosixPath(path).stem)
    sections = tuple(_sections(lines))
    return Runbook(
        title,
        path,
        sections or (Section((), ""),),
        url,
        services=_listed(fields, "services", "service"),
        tags=_listed(fields, *_TAG_FIELDS),
        log_hints=LogHints(paths=_listed(fields, "log_paths"), keywords=_listed(fields, "keywords")),
    )


def _title_line(lines: list[str]) -> int | None:
    """A top-level heading near the top, or else a first line that reads as a title."""
    worded = [(number, line.strip()) for number, line in enumerate(lines[:8]) if any(map(str.isalnum, line))]
    for number, line in worded:
        if line.startswith("```"):
            break
        if line.startswith("# "):
            return number
    for number, line in worded[:1]:
        if len(line) <= _LONGEST_TITLE and not line.endswith((".", ":", ",")) and not _NO_TITLE.fullmatch(line):
            return number
    return None


def _front_matter(path: str, text: str) -> tuple[Mapping[str, object], str]:
    if not (block := _FRONT_MATTER.match(text)) or not _FIELD.search(block[1]):
        return {}, text
    try:
        check_yaml_limits(block[1].expandtabs(2), yaml.BaseLoader)
        # This loader keeps every value as text, so a service called "no" or "007" keeps its name.
        fields = yaml.load(block[1].expandtabs(2), yaml.BaseLoader)
    except yaml.YAMLError:
        log_event("runbook_front_matter_invalid", logging.WARNING, path=path)
        pairs = (line.partition(":") for line in block[1].splitlines())
        fields = {name: value.strip(" []") for name, _, value in pairs}
    if not isinstance(fields, dict):
        return {}, text
    return {name.strip().lower().replace("-", "_"): value for name, value in fields.items()}, text[block.end() :]


def _listed(fields: Mapping[str, object], *names: str, separator: str = _COMMA) -> tuple[str, ...]:
    items: list[object] = []
    for value in map(fields.get, names):
        if isinstance(value, str):
            items += re.split(separator, value)
        elif isinstance(value, list):
            items += value
    return tuple(item.strip() for item in items if isinstance(item, str) and item.strip())


def _sections(lines: list[str]) -> Iterator[Section]:
    trail: dict[int, str] = {}
    held: list[str] = []
    is_code = False
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        is_code ^= line.lstrip().startswith("```")
        if not is_code and (heading := _heading(line, following)):
            yield from _in_pieces(tuple(trail.values()), held)
            level, name = heading
            trail, held = {**{above: text for above, text in trail.items() if above < level}, level: name}, []
        elif is_code or not _UNDERLINE.fullmatch(line.strip()):
            held.append(line)
    yield from _in_pieces(tuple(trail.values()), held)


def _heading(line: str, following: str) -> tuple[int, str] | None:
    """Plain text marks a heading by underlining it, by capitals or by a colon."""
    if len(line) > _LONGEST_TITLE:
        return None
    if hashed := _HASHED.fullmatch(line):
        return len(hashed[1]), hashed[2].strip("# \t")
    if line[:1].isalnum() and _UNDERLINE.fullmatch(following.strip()):
        return 1 if "=" in following else 2, line.strip()
    if label := _LABEL.fullmatch(line.rstrip()):
        return _LABEL_LEVEL, (label[1] or label[2] or label[3]).rstrip(":")
    return None


def _in_pieces(headings: tuple[str, ...], lines: list[str]) -> Iterator[Section]:
    """A long stretch with no heading is cut between paragraphs."""
    piece = ""
    for paragraph in "\n".join(lines).split("\n\n"):
        if piece.strip() and len(piece) + len(paragraph) > _SECTION_CHARACTERS and piece.count("```") % 2 == 0:
            yield Section(headings, piece.strip())
            piece = ""
        piece += f"{paragraph}\n\n"
    if piece.strip():
        yield Section(headings, piece.strip())
