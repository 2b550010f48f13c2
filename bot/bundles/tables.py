"""Reads a CSV file however a spreadsheet saved it, or says in which row it could not."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from agents.common.encodings import decode_text
from agents.extractor.compression import UnreadableError, decompressed
from agents.redaction.masking import redact
from bot.common.errors import SetupError
from bot.common.text_files import line_at
from bot.common.times import parse_moment

LARGEST_TABLE = 128 << 20
TERMINAL_CODES = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f]")
_DELIMITERS = ",;\t|"
_MOST_TITLE_LINES = 20
_NO_READING = ("", "nan", "na", "n/a", "#n/a", "null", "none", "-", "inf", "+inf", "-inf")
_GROUPING = re.compile(r"(?<=\d)[ '’\u202f](?=\d{3})")
_EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_FORMS = {
    ".": re.compile(r"[+-]?(?:[1-9]\d{0,2}(?:,\d{3})+|\d*)(?:\.\d*)?(?:[eE][+-]?\d+)?"),
    ",": re.compile(r"[+-]?(?:[1-9]\d{0,2}(?:\.\d{3})+|\d*)(?:,\d*)?(?:[eE][+-]?\d+)?"),
}
_EPOCH = re.compile(r"\d{10}(?:\.\d+)?|\d{13}")


class Table:
    """Each method gives one whole column. A row's number is its line in the file."""

    def __init__(self, path: Path, columns: Sequence[str], optional: Sequence[str] = ()) -> None:
        self._path = path
        lines = io.StringIO(_text_of(path)).readlines()
        start, self._delimiter, header = self._header(lines, columns)
        if twice := next((name for name in (*columns, *optional) if header.count(_plain(name)) > 1), None):
            raise self._error(start + 1, f"there are two columns named {twice}")
        self._places = {name: header.index(_plain(name)) for name in (*columns, *optional) if _plain(name) in header}
        self._rows = list(self._read(lines, start, header))

    def texts(self, column: str, *, may_be_empty: bool = False) -> list[str]:
        if (place := self._places.get(column)) is None:
            return [""] * len(self._rows)
        cells = [row[place].strip() for _, row in self._rows]
        if not (may_be_empty or all(cells)):
            raise self.error_at(cells.index(""), f"{column} is empty")
        return cells

    def names(self, column: str) -> list[str]:
        """Spellings that differ only in case or Unicode form are one name, spelt as it first was."""
        cells, spellings, names = self.texts(column), dict[str, str](), {}
        for cell in dict.fromkeys(cells):
            name = " ".join(unicodedata.normalize("NFKC", cell).split())
            names[cell] = spellings.setdefault(name.casefold(), name)
        return [names[cell] for cell in cells]

    def times(self, column: str) -> list[float]:
        """Seconds since the epoch."""
        cells = self.texts(column)
        seconds = {cell: _seconds(cell) for cell in dict.fromkeys(cells)}
        if wrong := next((cell for cell, time in seconds.items() if math.isnan(time)), None):
            cause = f"{column} is {_shown(wrong)}; write it year first, as in 2026-03-01T03:00:00Z"
            raise self.error_at(cells.index(wrong), cause)
        return [seconds[cell] for cell in cells]

    def numbers(self, column: str) -> list[float | None]:
        """None where there is no reading."""
        cells = self.texts(column, may_be_empty=True)
        bare = {
            cell: _GROUPING.sub("", cell).replace("\u2212", "-").removesuffix("%").rstrip()
            for cell in dict.fromkeys(cells)
            if cell.lower() not in _NO_READING
        }
        mark = self._decimal_mark(column, cells, bare)
        values = {cell: _number(text, mark) for cell, text in bare.items()}
        if wrong := next((cell for cell, value in values.items() if not math.isfinite(value)), None):
            cause = f"{column} is {_shown(wrong)}, which is not a number like the column's others, such as 12{mark}5"
            raise self.error_at(cells.index(wrong), cause)
        return [values.get(cell) for cell in cells]

    def error_at(self, index: int, cause: str) -> SetupError:
        return self._error(self._rows[index][0], cause)

    def _decimal_mark(self, column: str, cells: list[str], bare: dict[str, str]) -> str:
        """The first number that can be read only one way speaks for its column."""
        for text in bare.values():
            if len(marks := [mark for mark, form in _FORMS.items() if form.fullmatch(text)]) == 1:
                return marks[0]
        for cell, text in bare.items():
            if _EITHER_WAY.fullmatch(text) and ("," in text or self._delimiter == ";"):
                cause = f"{column} is {_shown(cell)}, which may be thousands or a fraction; write it another way"
                raise self.error_at(cells.index(cell), cause)
        return "."

    def _header(self, lines: list[str], columns: Sequence[str]) -> tuple[int, str, list[str]]:
        """The line that names the most columns. A title may stand above it."""
        candidates = [
            (number, delimiter, [_plain(cell) for cell in line[:10_000].split(delimiter)])
            for number, line in enumerate(lines[:_MOST_TITLE_LINES] or [""])
            for delimiter in _DELIMITERS
        ]
        best = max(candidates, key=lambda each: sum(_plain(name) in each[2] for name in columns))
        if missing := [name for name in columns if _plain(name) not in best[2]]:
            raise self._error(best[0] + 1, f"the header lacks {', '.join(missing)}; it needs {','.join(columns)}")
        return best

    def _read(self, lines: list[str], start: int, header: list[str]) -> Iterator[tuple[int, list[str]]]:
        reader = csv.reader(lines[start + 1 :], delimiter=self._delimiter, skipinitialspace=True, strict=True)
        width, needed, number = len(header), max(self._places.values()) + 1, start + 2
        try:
            for row in reader:
                is_header = row and _plain(row[0][:40]) == header[0] and list(map(_plain, row)) == header
                if "".join(row).strip() and not is_header and not row[0].startswith("#"):
                    if len(row) < needed or "".join(row[width:]).strip():
                        raise self._error(number, f"the header has {width} cells, and this has {len(row)}")
                    yield number, row
                number = start + 2 + reader.line_num
        except csv.Error as error:
            raise self._error(number, f"a quote is out of place, or a cell is too long ({error})") from None

    def _error(self, row: int, cause: str) -> SetupError:
        return SetupError(f"{self._path}, row {row}: {cause}.")


def _text_of(path: Path) -> str:
    data = bytearray()
    try:
        with path.open("rb") as file:
            for block in decompressed(file):
                data += block
                if len(data) > LARGEST_TABLE:
                    break
    except UnreadableError as error:
        raise SetupError(f"{path} {error}.") from None
    if len(data) > LARGEST_TABLE:
        raise SetupError(f"{path} holds more than the limit of {LARGEST_TABLE >> 20} MB; keep to the incident's hours.")
    if "\0" in (text := decode_text(bytes(data))):
        row = line_at(text, text.index("\0"))
        raise SetupError(f"{path}, row {row}: this is not text, or it mixes encodings; save it as CSV in UTF-8.")
    return TERMINAL_CODES.sub("", text)


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, name)).lower()


def _shown(cell: str) -> str:
    return repr(redact(cell)[:40])


def _seconds(text: str) -> float:
    if _EPOCH.fullmatch(text):
        return float(text) / (1000 if len(text) == 13 and text.isdigit() else 1)
    moment = parse_moment(text) if ":" in text else None
    return moment.timestamp() if moment else math.nan


def _number(text: str, mark: str) -> float:
    if not _FORMS[mark].fullmatch(text):
        return math.nan
    try:
        return float(text.replace("." if mark == "," else ",", "").replace(mark, "."))
    except ValueError:
        return math.nan
