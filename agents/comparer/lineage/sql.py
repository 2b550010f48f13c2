"""SQL less its layout, comments and each day's dates, and how two such statements differ."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from agents.redaction.masking import redact

_LONGEST = 100_000
_MOST_TOKENS_TO_ALIGN = 1_500
_MOST_EDITS = 2
_CONTEXT = 3
_LONGEST_EDIT = 110
_TOKEN = re.compile(r"--[^\n]*|/\*.*?(?:\*/|\Z)|'(?>(?:[^']|'')*)'?|[\w$.\"`*]+|[<>=!|:]+|\S", re.DOTALL)
_EACH_RUN_HAS_ITS_OWN = re.compile(
    r"[\da-f]{8}(?:[-_][\da-f]{4}){3}[-_][\da-f]{12}|(?<!\d)1[5-9]\d{8}(?:\d{3})?(?!\d)"
    r"|(?<!\d)20\d\d[-/_]?[01]\d[-/_]?[0-3]\d(?:[T_ ]?\d\d:?\d\d(?::?\d\d(?:\.?\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?(?!\d)"
)
_CREATE_AS = re.compile(r"create (?:\S+ ){1,60}?as (?:\( ((?:select|with|\() .*) \)|((?:select|with) .*))", re.DOTALL)
_LITERAL = re.compile(r"'(?>(?:[^']|'')*)'|\b\d+\b")
_QUALIFIERS = re.compile(r"\b[\w$]+\.[\w$]+\.(?=\w)")
_SHAPES_ROWS = frozenset({"from", "join", "where", "having", "qualify", "union", "limit", "distinct", "group"})


def normalised(sql: str) -> str:
    words = (token for token in _tokens(redact(sql[:_LONGEST])) if not token.startswith(("--", "/*")))
    text = " ".join(word if word[0] == "'" else re.sub(r'["`]', "", word.lower()) for word in words)
    return _EACH_RUN_HAS_ITS_OWN.sub("?", text).rstrip("; ")


def model_query(statement: str) -> str:
    """A dbt model's own query, if this is the statement that holds it: dbt sends its bookkeeping too."""
    text = normalised(statement)
    if created := _CREATE_AS.fullmatch(text):
        return created[1] or created[2]
    return text if text.startswith(("merge", "insert")) and "select" in text and "__dbt_tmp" not in text else ""


def without_literals(sql: str) -> str:
    return _LITERAL.sub("?", sql)


def may_read(sql: str, column: str) -> bool:
    return not sql or bool(re.search(rf"(?:select|distinct|,) \*|\.\*|\b{re.escape(column.lower())}\b", sql))


class SqlChange(NamedTuple):
    edits: tuple[tuple[str, str], ...]
    """The first few, each as it was and as it is, with a few words around."""
    only_adds_columns: bool
    added: frozenset[str]


def sql_change(before: str, now: str) -> SqlChange:
    old, new = _tokens(before), _tokens(now)
    spans = list(_changed_spans(old, new))
    edits = tuple((_excerpt(old, i, j), _excerpt(new, k, m)) for i, j, k, m in spans[:_MOST_EDITS])
    return SqlChange(
        edits,
        all(i == j and _is_new_column(new, k, m) for i, j, k, m in spans),
        frozenset(word.rpartition(".")[2] for word in set(new) - set(old)),
    )


def _tokens(sql: str) -> list[str]:
    return _TOKEN.findall(sql)


def _changed_spans(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int, int, int]]:
    shorter = min(len(old), len(new))
    head = next((i for i in range(shorter) if old[i] != new[i]), shorter)
    tail = next((i for i in range(shorter - head) if old[-1 - i] != new[-1 - i]), shorter - head)
    left, right = old[head : len(old) - tail], new[head : len(new) - tail]
    if max(len(left), len(right)) > _MOST_TOKENS_TO_ALIGN:
        yield head, head + len(left), head, head + len(right)
        return
    for tag, i, j, k, m in SequenceMatcher(None, left, right).get_opcodes():
        if tag != "equal":
            yield head + i, head + j, head + k, head + m


def _is_new_column(tokens: Sequence[str], start: int, end: int) -> bool:
    clause = next((word for word in reversed(tokens[:start]) if word == "select" or word in _SHAPES_ROWS), "")
    added = tokens[start:end]
    return clause == "select" and "," in (added[0], added[-1]) and not _SHAPES_ROWS.intersection(added)


def _excerpt(tokens: Sequence[str], start: int, end: int) -> str:
    text = _QUALIFIERS.sub("", " ".join(tokens[max(0, start - _CONTEXT) : end + _CONTEXT]))
    text = re.sub(r"(?<=\() | (?=[,)])", "", text).strip(",( ")
    return text if len(text) <= _LONGEST_EDIT else f"{text[:_LONGEST_EDIT]}…"
