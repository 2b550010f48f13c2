"""The things that an error message names, read from its wording alone, so that it serves every signature."""

import re
from collections.abc import Iterator

from agents.signatures.chain import FRAME, unescaped
from agents.signatures.deepest import own_words

_KINDS = {
    "column": "column|field",
    "table": "table|relation|view|table or view",
    "user": "user|role",
    "setting": "parameter|setting|property|option|config|config key",
    "module": "module|package|extension",
    "path": "file|directory|folder|path",
    "connection": "conn_id",
    "host": "host|server at",
    **{kind: kind for kind in ("constraint", "index", "sequence", "schema", "database", "tablespace", "principal")},
    **{kind: kind for kind in ("topic", "bucket", "queue", "pool", "variable")},
}
_KIND_OF = {word: kind for kind, words in _KINDS.items() for word in words.split("|")}
_WORDS = "|".join(sorted(_KIND_OF, key=len, reverse=True))
_QUOTED = re.compile(
    rf"\b({_WORDS})(?: or function parameter)?(?: with name| named?)?(?:: ?| |=)"
    r"""((?:"[^"\s]{1,300}"\.?)+|(?:`[^`\s]{1,300}`\.?)+|'[^'\s]{1,300}'|\[[\w.]{1,100}\])""",
    re.IGNORECASE,
)
# With no quotes, only a dot or an underscore tells a name from the sentence's next word.
_BARE = re.compile(rf"\b({_WORDS}):? ([a-z][a-z\d]*(?:[._]+[a-z\d]+)+)(?![\w(/:=-]|\.\w)", re.IGNORECASE)
_PATH = re.compile(r"(?<![\w.:/<~-])(?!https?:|jdbc:|spark:)(?:[a-z][a-z\d]{1,8}:/{1,3}|/)[\w.@:-]+(?:/[\w.=@%+*:-]+)+")
_PROGRAM = re.compile(r"/s?bin/|\.(?:py|c|cc|go|java|scala):\d+$|^/[\d.]+:|\.trc$")
_SETTING = re.compile(r"(?<![\w./-])(?:spark|hive|yarn|dfs|mapreduce|hbase|fs)(?:\.[a-z][\w-]*){2,}(?![\w(])")
_SQL_TABLE = re.compile(
    r"(?:STATEMENT: |\[SQL:|Batch entry \d+|LINE \d+:|CONTEXT: (?= COPY))[^\n]{0,400}?"
    r"\b(?i:insert into|update|copy|from|(?:alter|lock|truncate) table) ((?:\"?\w+\"?\.)?\"?[A-Za-z_]\w*)\b(?![.(])"
)
_KEY = re.compile(r"\bKey \(([\w, ]{1,100})\)=|\bCOPY \S+, line \d+, column (\w+)")
_ADDRESS = re.compile(r"(?<![\w.:-])([A-Za-z][\w.-]*|\d+(?:\.\d+){3})(?:/[\d.]+)?:(\d{2,5})\b(?![:.]\d)")
_SOURCE_FILE = re.compile(r"\.(?:py|java|scala|go|cc?)$")
_PORT = re.compile(r"\bport[ =](\d{2,5})\b")
_REACH = 600


def statement_of(record: str, phrase: str) -> str:
    """The line that holds the phrase, without its stamp and the errors that only pass it on."""
    opening = phrase.strip().rpartition("\n")[2]
    line = next((each for each in unescaped(record).split("\n") if opening in each), "")
    at = max(line.find(opening), 0)
    line = line[max(0, at - _REACH) : at + _REACH]
    words = own_words(line)
    return words if opening[-12:] in words else line[line.find(opening) :]


def things_in(record: str, phrase: str) -> dict[str, str]:
    """The first of each kind. The statement that holds the phrase has the first word, and then the rest."""
    text = FRAME.sub("", unescaped(record))
    things: dict[str, str] = {}
    for kind, name in (*_in_statement(statement_of(text, phrase)), *_in_details(text)):
        known = things.setdefault(kind, name)
        if kind == "table" and name.endswith(f".{known}"):
            things[kind] = name
    return things


def _in_statement(statement: str) -> Iterator[tuple[str, str]]:
    yield from _named(_QUOTED, statement)
    yield from _paths(statement)
    yield from _named(_BARE, statement)
    yield from (("setting", hit[0]) for hit in _SETTING.finditer(statement))
    for hit in (hit for hit in _ADDRESS.finditer(statement) if not _SOURCE_FILE.search(hit[1])):
        yield from (("host", hit[1]), ("port", hit[2]))
    yield from (("port", hit[1]) for hit in _PORT.finditer(statement))


def _in_details(text: str) -> Iterator[tuple[str, str]]:
    yield from (("column", hit[1] or hit[2]) for hit in _KEY.finditer(text))
    yield from (each for each in _named(_QUOTED, text) if each[0] in ("table", "column"))
    yield from (("table", hit[1].replace('"', "")) for hit in _SQL_TABLE.finditer(text))
    for hit in re.finditer(r"(?i)\b(?:file|path):? (\S+)", text):
        yield from _paths(hit[1])


def _named(shape: re.Pattern[str], text: str) -> Iterator[tuple[str, str]]:
    for hit in shape.finditer(text):
        yield _KIND_OF[hit[1].lower()], re.sub(r"""["'`\[\]]""", "", hit[2]).rstrip(".")


def _paths(text: str) -> Iterator[tuple[str, str]]:
    paths = (hit[0].rstrip(".:") for hit in _PATH.finditer(text))
    yield from (("path", path) for path in paths if not _PROGRAM.search(path))
