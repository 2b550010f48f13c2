"""Which files are one log."""

import re
from functools import lru_cache

_ROTATION = re.compile(r"(?:[.-]\d[\d_-]*)?(?:\.(?:gz|bz2|xz|zst))?$")


@lru_cache(maxsize=4096)
def log_of(host: str, path: str) -> tuple[str, str]:
    """The same for a file and the files that it was rotated to."""
    return host, _ROTATION.sub("", path)
