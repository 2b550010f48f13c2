"""Which files are one log."""

import re

_ROTATION = re.compile(r"(?:[.-]\d[\d_-]*)?(?:\.(?:gz|bz2|xz|zst))?$")


def log_of(host: str, path: str) -> tuple[str, str]:
    """The same for a file and the files that it was rotated to."""
    return host, _ROTATION.sub("", path)
