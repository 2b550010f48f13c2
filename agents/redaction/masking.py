"""Masks secrets in outside text, and leaves the rest verbatim."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from agents.common.site_regex import SiteRegexError, site_regex
from agents.redaction.disguises import Undisguised, has_disguises
from agents.redaction.row_values import ROW_VALUES
from agents.redaction.secret_shapes import MASK, SHAPES

MAX_PASSES = 5
_LONGEST_REMEMBERED = 8_000
_SHAPES = (*SHAPES, *ROW_VALUES)
_BY_HINT = {
    hint: [number for number, shape in enumerate(_SHAPES) if hint in (shape.hints or ("",))]
    for hint in {"", *(hint for shape in _SHAPES for hint in shape.hints)}
}
_MASKS = re.compile(re.escape(MASK))

_site_patterns: tuple[str, ...] = ()


def use_site_patterns(patterns: Sequence[str]) -> None:
    """For the whole process, so that no caller of `redact` can leave them out."""
    global _site_patterns
    _site_patterns = tuple(patterns)


def site_patterns() -> tuple[str, ...]:
    return _site_patterns


def checked_site_pattern(pattern: str) -> str:
    try:
        regex = site_regex(pattern)
    except SiteRegexError as error:
        raise ValueError(f"not a regular expression that ARIA can run: {error}") from None
    if regex.search(""):
        raise ValueError("it matches empty text; use + in place of *, or remove the empty choice")
    if regex.groupindex.keys() - {"secret"}:
        raise ValueError("the only group that may have a name is (?P<secret>…)")
    return pattern


def redact(text: str) -> str:
    """The text with each secret replaced by `[REDACTED]`. Idempotent, and linear in the length of the text."""
    return _redacted(text) if len(text) > _LONGEST_REMEMBERED else _remembered(text, _site_patterns)


@lru_cache(maxsize=512)
def _remembered(text: str, _patterns: tuple[str, ...]) -> str:
    """Each round of a triage shows most of the same records again."""
    return _redacted(text)


def _redacted(text: str) -> str:
    # A mask changes the context of its neighbours, and may so uncover another secret.
    for _ in range(MAX_PASSES):
        masked = _mask(text)
        if masked == text:
            return text
        text = masked
    # Only text built for the purpose keeps changing, and then no part of it can be trusted.
    return re.sub(r"[^\r\n]+", MASK, text)


def _mask(text: str) -> str:
    pieces: list[str] = []
    position = 0
    spans = list(_secret_spans(text))
    if has_disguises(text):
        plain = Undisguised(text)
        spans += (plain.original_span(*span) for span in _secret_spans(plain.text))
    for start, end in sorted(spans):
        if start > position or not pieces:
            pieces += text[position:start], MASK
        position = max(position, end)
    return "".join([*pieces, text[position:]])


def _secret_spans(text: str) -> Iterator[tuple[int, int]]:
    lowered = text.lower()
    hinted = {number for hint, numbers in _BY_HINT.items() if hint in lowered for number in numbers}
    for shape in map(_SHAPES.__getitem__, sorted(hinted)):
        for match in _compiled(shape.pattern).finditer(text):
            if match["secret"] and shape.confirm(match):
                yield match.span("secret")
    if _site_patterns:
        yield from _site_spans(text)


def _site_spans(text: str) -> Iterator[tuple[int, int]]:
    # A pattern may match part of a mask, which must then stay one mask.
    yield from (mask.span() for mask in _MASKS.finditer(text))
    for regex in map(site_regex, _site_patterns):
        group = regex.groupindex.get("secret", 0)
        for match in regex.finditer(text):
            # A choice that the group is no part of is masked whole.
            start, end = match.span(0 if match[group] is None else group)
            if start < end:
                yield start, end


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII | re.IGNORECASE | re.MULTILINE)
