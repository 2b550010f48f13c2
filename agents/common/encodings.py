"""Bytes to text, however they were saved."""

from charset_normalizer import from_bytes


def encoding_of(data: bytes) -> str | None:
    """None if it is not text. Few encodings are considered, since a short text fits many."""
    likely = ["utf_8", "utf_16", "utf_16_le", "utf_16_be"] if b"\0" in data else ["utf_8", "cp1252"]
    best = from_bytes(
        data, cp_isolation=likely, threshold=0.2 if b"\0" in data else 10, preemptive_behaviour=False
    ).best()
    return best.encoding if best else None


def decode_text(data: bytes) -> str:
    """For what people write. A NUL in the result means that the bytes were not text, or mixed encodings."""
    text = data.decode(encoding_of(data) or "utf_8", errors="replace").removeprefix("\ufeff")
    # Text pasted from a web page brings no-break spaces, and DOS tools end a file with Ctrl-Z.
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\u00a0", " ").rstrip("\x1a")
