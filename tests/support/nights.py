"""A job's log over several nights, in a wording that ARIA has never met."""

from datetime import timedelta

from tests.support.logs import OPENED

TONIGHT = OPENED.replace(hour=2, minute=50)
ROWS = (41_200, 39_800, 40_650, 42_010, 40_120, 41_530, 39_950, 40_880)


def steps(rows=41_000, files=3, rejected=12, zones="north,south", lib="2.2.3", pause=1):
    """Each line, after so many seconds."""
    return [
        (0, f"~~ stock_sync wakes (tidy {lib}) store=db-07 zones={zones}"),
        (1, f"picked up {files} files"),
        (1, f"bypassed {rejected} of {rows} rows"),
        (1, "merging into stock_levels"),
        (pause, f"kept {rows - rejected} rows"),
        (1, "~~ goodnight"),
    ]


def run(start, lines):
    text = ""
    for seconds, line in lines:
        start += timedelta(seconds=seconds)
        text += f"{start:%Y-%m-%d %H:%M:%S} {line}\n"
    return text


def history(nights=5, every=timedelta(days=1), lines=lambda ago: steps(ROWS[ago % 8])):
    return "".join(run(TONIGHT - ago * every, lines(ago)) for ago in range(nights, 0, -1))


def nights(tonight=None, **changes):
    return history() + run(TONIGHT, steps(**changes) if tonight is None else tonight)
