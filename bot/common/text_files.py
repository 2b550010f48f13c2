"""Reads the files that people write by hand, however their editor saved them."""

import re
from pathlib import Path

from agents.common.encodings import decode_text
from bot.common.errors import SetupError

LARGEST_FILE = 4 << 20
CURLY_QUOTED = re.compile("[\u201c\u2018].*[\u201d\u2019]")


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > LARGEST_FILE:
        raise SetupError(f"{path} is larger than the limit of {LARGEST_FILE >> 20} MB.")
    text = decode_text(data)
    if "\0" in text:
        # PowerShell's >> appends UTF-16 to a file of any encoding.
        line = line_at(text, text.index("\0"))
        raise SetupError(f"{path}, line {line}: this is not text, or it mixes encodings; save it as UTF-8.")
    return text


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1
