"""Loads `.env`. A failure names the line but never quotes it, since most lines hold a secret."""

import io
import os
import re
from pathlib import Path

from dotenv.parser import Binding, parse_stream

from bot.common.errors import SetupError
from bot.common.text_files import CURLY_QUOTED, read_text


def load_dotenv(path: Path) -> dict[str, str]:
    """Sets the variables that are unset or empty, and returns where in the file each came from."""
    if not path.is_file():
        return {}
    already_set = {name for name, value in os.environ.items() if value}
    places = {}
    for binding in parse_stream(io.StringIO(read_text(path))):
        place = f"{path}, line {_line_of(binding)}"
        if fault := _fault_in(binding):
            raise SetupError(f"{place}: {fault}.")
        if binding.key and binding.value is not None and binding.key not in already_set:
            os.environ[binding.key] = binding.value
            places[binding.key.upper()] = place
    return places


def _line_of(binding: Binding) -> int:
    """The parser counts from the blank lines above."""
    text = binding.original.string
    return binding.original.line + text.removesuffix(text.lstrip()).count("\n")


def _fault_in(binding: Binding) -> str | None:
    if binding.error or (binding.key and not re.fullmatch(r"[\w.-]+", binding.key)):
        return "write it as NAME=value, and close any quote"
    if CURLY_QUOTED.fullmatch(binding.value or ""):
        return "the value is in curly quotes; use straight ones"
    if re.match(r"(?s)[A-Za-z]:(?:\\.*)?[\x00-\x1f]", binding.value or ""):
        return "a backslash in double quotes starts an escape; use single quotes for a Windows path"
    return None
