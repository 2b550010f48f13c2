"""Markdown or plain text as headings and blocks of text. Commands stay exactly as they were written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from markdown_it import MarkdownIt

LONGEST_HEADING = 120
_BLOCKS = MarkdownIt().disable("inline")
_INLINE = MarkdownIt()
_LABEL = re.compile(r"(#{1,6})(\w.{2,99})|\*\*([^*]{3,60})\*\*:?|([A-Z][\w /'-]{2,40}):|([A-Z][A-Z /'-]{3,60})")
_LABEL_LEVEL = 7
_TILDE_RULE = re.compile(r"^~{3,}[ \t]*$", re.MULTILINE)
_UNSEEN_LINE = re.compile(r"\s*(?:<a (?:name|id)=[^>]*>(?:</a>)?|!\[[^\]]*\]\([^)]*\)|\[\[_TOC_\]\]|={3,})\s*")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_ATTRIBUTES = re.compile(r"\{:? ?#[\w-]+ ?\}$")


@dataclass(frozen=True)
class Block:
    text: str
    level: int = 0
    """Of a heading. Text has none."""


def blocks_of(text: str, *, is_markdown: bool) -> Iterator[Block]:
    """Code is indented and not fenced, so a quote can be cut at any line and shown inside a fence."""
    text = re.sub(r"\r\n?", "\n", text)
    text = text if is_markdown else _TILDE_RULE.sub("---", text)
    lines, tokens = text.split("\n"), _BLOCKS.parse(text)
    starts = [at for at, token in enumerate(tokens) if token.level == 0 and token.map]
    for start, end in zip(starts, [*starts[1:], len(tokens)], strict=False):
        if (top := tokens[start]).type == "heading_open":
            *before, heading = tokens[start + 1].content.split("\n")
            yield from _with_labels(before)
            if name := plain(heading):
                yield Block(name, int(top.tag[1]))
        elif top.type != "hr":
            shown = dict(enumerate(lines[slice(*top.map or ())], (top.map or [0])[0]))
            for token in tokens[start:end]:
                if token.map and token.type in ("fence", "html_block"):
                    is_code = token.type == "fence"
                    content = token.content if is_code else _COMMENT.sub("", token.content)
                    shown |= dict.fromkeys(range(*token.map), "\0")
                    shown[token.map[0]] = "\n".join("    " * is_code + line for line in content.splitlines())
            yield from _with_labels([line for line in shown.values() if line != "\0"])


def plain(heading: str) -> str:
    """Without its links, emphasis, anchors and escapes."""
    [inline] = _INLINE.parseInline(_ATTRIBUTES.sub("", heading[:1000]))
    words = (token.content for token in inline.children or () if token.type in ("text", "code_inline"))
    return " ".join("".join(words).split())


def _with_labels(lines: list[str]) -> Iterator[Block]:
    """People also mark a heading by capitals, bold, a colon, or hashes with no space after them."""
    seen = (line for line in lines if not _UNSEEN_LINE.fullmatch(line))
    for label, group in groupby(seen, lambda line: _LABEL.fullmatch(line.rstrip())):
        if label:
            yield Block(plain(label[label.lastindex or 0]).strip(":# "), len(label[1] or "") or _LABEL_LEVEL)
        elif (text := "\n".join(group)).strip():
            yield Block(text.rstrip())
