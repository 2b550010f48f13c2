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
from connectors.runbooks.markup import LONGEST_HEADING, Block, blocks_of, plain

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?=[\w#])(.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_FIELD = re.compile(r"^[\w -]+:", re.MULTILINE)
_COMMA = r",(?![^{}]{0,200}\})"
"""Not one within a glob's braces."""
_NO_TITLE = re.compile(
    r"\W*(?:symptoms?|issue|overview|summary|purpose|problem|description|table of contents.*)\W*|(?:[\s<|]|\.\. ).*",
    re.IGNORECASE,
)
_PLAIN_SUFFIXES = (".txt", ".text", ".rst")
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
    blocks = list(blocks_of(body, is_markdown=not path.lower().endswith(_PLAIN_SUFFIXES)))
    given = title or " ".join(_listed(fields, "title", separator="\n"))
    written, rest = _title_of(blocks)
    if given in ("", written):
        given, blocks = written, rest
    title = given or re.sub(r"[-_ ]+", " ", PurePosixPath(path).stem)
    sections = tuple(_sections(blocks))
    return Runbook(
        title,
        path,
        sections or (Section((), ""),),
        url,
        services=_listed(fields, "services", "service"),
        tags=_listed(fields, *_TAG_FIELDS),
        log_hints=LogHints(paths=_listed(fields, "log_paths"), keywords=_listed(fields, "keywords")),
    )


def _title_of(blocks: list[Block]) -> tuple[str, list[Block]]:
    """A top-level heading near the top, or else a first line that reads as a title, and the blocks that remain."""
    for position, block in enumerate(blocks[:6]):
        if block.level == 1 and not _NO_TITLE.fullmatch(block.text):
            return block.text, blocks[:position] + blocks[position + 1 :]
    for block in blocks[:1]:
        line, _, rest = block.text.partition("\n")
        if len(line) <= LONGEST_HEADING and not line.endswith((".", ":", ",")) and not _NO_TITLE.fullmatch(line):
            return plain(line), [Block(rest), *blocks[1:]]
    return "", blocks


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


def _sections(blocks: list[Block]) -> Iterator[Section]:
    """A long stretch with no heading is cut between blocks."""
    trail: dict[int, str] = {}
    held = ""
    for block in blocks:
        if held.strip() and (block.level or len(held) + len(block.text) > _SECTION_CHARACTERS):
            yield Section(tuple(trail.values()), held.strip("\n"))
            held = ""
        if block.level:
            trail = {level: text for level, text in trail.items() if level < block.level} | {block.level: block.text}
        else:
            held += f"{block.text}\n\n"
    if held.strip():
        yield Section(tuple(trail.values()), held.strip("\n"))
