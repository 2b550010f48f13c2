"""What a bot that polls, and has nothing to do, costs. Linux only, since it reads /proc.

python -m benchmarks.idle [SECONDS]
"""

import asyncio
import sys
from pathlib import Path

from benchmarks.load import usage
from benchmarks.trials import run_trial
from tests.support.sshd import family_of

MOST_OF_A_CORE, MOST_MEGABYTES_AN_HOUR = 0.03, 5


def megabytes_written(world):
    """Whole pages that the bot sent on their way to the disk."""
    files = (Path(f"/proc/{pid}/io").read_text().splitlines() for pid in family_of(world.process.pid))
    return sum(int(line.split()[1]) for lines in files for line in lines if line.startswith("write_bytes")) / 1e6


async def idle(world, seconds):
    world.config["servicenow"] = {"assignment_groups": "all"}
    number = world.open_ticket()
    await world.start()
    await world.card_with_buttons(number)
    await asyncio.sleep(5)
    cpu, written = usage(world)[0], megabytes_written(world)
    await asyncio.sleep(seconds)
    return (usage(world)[0] - cpu) / seconds, (megabytes_written(world) - written) * 3600 / seconds


if __name__ == "__main__":
    share, megabytes = run_trial(idle, int(sys.argv[1]) if sys.argv[1:] else 120)
    print(f"{share:.1%} of a core, and {megabytes:.1f} MB written an hour.")
    sys.exit(share > MOST_OF_A_CORE or megabytes > MOST_MEGABYTES_AN_HOUR)
