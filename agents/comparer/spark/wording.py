"""How Spark's sizes and ratios are put."""

import math
import re

_UNITS = {"": 1, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "t": 1 << 40}


def size(value: float) -> str:
    for unit in ("bytes", "KB", "MB", "GB"):
        if value < 1000:
            return f"{value:.2g} {unit}" if value < 10 else f"{value:.0f} {unit}"
        value /= 1024
    return f"{value:,.1f} TB"


def times(value: float, usual: float) -> str:
    ratio = value / (usual or 1)
    return f"{ratio:,.0f} times" if ratio >= 5 else f"{ratio:.1f} times".replace(".0 ", " ")


def bytes_in(setting: str, bare: str = "") -> float | None:
    """Spark's way to write a size. `bare` is the unit of a number that has none."""
    found = re.fullmatch(r"(-?\d{1,18})([kmgt]?)(b?)", setting.strip().lower())
    return int(found[1]) * _UNITS[found[2] or ("" if found[3] else bare)] if found else None


def as_setting(count: float) -> str:
    """Rounded up."""
    megabytes = math.ceil(count / (1 << 20))
    return f"{math.ceil(megabytes / 1024)}g" if megabytes > 4096 or megabytes % 1024 == 0 else f"{megabytes}m"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
