"""Unpacks a tar or a zip that `aria triage` is given, so that it reads as its folder would."""

import os
from itertools import groupby
from pathlib import Path

from agents.extractor.archives import ENDINGS, archive_pieces, is_archive
from agents.extractor.compression import UnreadableError
from agents.extractor.unpacking import plain_head
from bot.common.errors import SetupError

_HEAD_BYTES = 1 << 16


def is_packed_folder(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        head = plain_head(file.read(_HEAD_BYTES))
    return is_archive(head) or (not head and path.name.lower().endswith(ENDINGS))


def unpack(path: Path, folder: Path) -> str:
    """What kept the rest from being unpacked, if anything did."""
    try:
        with path.open("rb") as file:
            for (name, modified), pieces in groupby(archive_pieces(file), lambda piece: (piece.path, piece.modified)):
                (target := folder / name.replace(":", "_" if os.name == "nt" else ":")).parent.mkdir(
                    parents=True, exist_ok=True
                )
                with target.open("wb") as unpacked:
                    unpacked.writelines(piece.data for piece in pieces)
                if modified and 0 < modified < 1 << 32:
                    os.utime(target, (modified, modified))
    except UnreadableError as error:
        if not any(folder.iterdir()):
            raise SetupError(f"{path} {error}.") from None
        return f"{path.name} {error}"
    return ""
