"""Reads files of events, and dbt's manifest.json and run_results.json, plain or compressed."""

import json
from collections.abc import Iterator
from pathlib import Path

from agents.common.encodings import decode_text
from agents.extractor.compression import UnreadableError, decompressed
from bot.common.errors import SetupError

LARGEST_FILE = 256 << 20


def contents(path: Path) -> Iterator[bytes]:
    given = 0
    try:
        with path.open("rb") as file:
            for block in decompressed(file):
                if (given := given + len(block)) > LARGEST_FILE:
                    raise SetupError(f"{path} is larger than the limit of {LARGEST_FILE >> 20} MB.")
                yield block
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}.") from None
    except UnreadableError as error:
        raise SetupError(f"{path} {error}.") from None


def read_artifact(path: Path, field: str) -> object:
    """`field` is one that every file of its kind has."""
    try:
        artifact = json.loads(decode_text(b"".join(contents(path))))
    except json.JSONDecodeError as error:
        raise SetupError(f"{path}, line {error.lineno}, column {error.colno}: not valid JSON ({error.msg}).") from None
    except (RecursionError, ValueError):
        artifact = None
    if not (isinstance(artifact, dict) and field in artifact):
        raise SetupError(f"{path} is not what dbt writes under that name: it has no {field}.")
    return artifact
