"""How the comparer puts numbers and times."""

from datetime import UTC, datetime


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 or float(value).is_integer() else f"{value:.3g}"


def roughly(value: float) -> str:
    return number(float(f"{value:.2g}"))


def duration(seconds: float) -> str:
    if seconds < 0.05:
        return "under 1 s"
    if seconds < 120:
        return f"{seconds:.0f} s" if seconds >= 9.5 else f"{seconds:.1f} s".replace(".0 ", " ")
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h".replace(".0 ", " ")


def clock(time: float, seconds: bool = False) -> str:
    return f"{datetime.fromtimestamp(time, UTC):%H:%M{':%S' * seconds}}"


def day_and_clock(time: float) -> str:
    moment = datetime.fromtimestamp(time, UTC)
    return f"{moment.day} {moment:%b %H:%M}"
