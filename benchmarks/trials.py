"""What the trials of the running bot share."""

import asyncio
import math
import tempfile
import time
from collections import Counter
from pathlib import Path

from blocks.slack.card import APPROVE
from bot.sandbox.slack import ON_CALL
from tests.support import loopback
from tests.support.running import sandboxed_world


def run_trial(trial, *arguments, rate_limits=True):
    async def main():
        with tempfile.TemporaryDirectory(prefix="aria-trial-") as folder:
            async with sandboxed_world(Path(folder), rate_limits) as world:
                world.is_forked = False
                try:
                    return await trial(world, *arguments)
                except BaseException:
                    print("\n".join(line for line in world.output.splitlines() if "[info" not in line)[-8_000:])
                    raise

    loopback.install()
    return asyncio.run(main())


def percentile(values, share):
    """By nearest rank, so it is a value that was seen."""
    return sorted(values)[math.ceil(share * len(values)) - 1]


async def timed(work):
    began = time.monotonic()
    await work
    return time.monotonic() - began


def cards_by_key(world):
    return Counter(card.blocks[0]["block_id"].removeprefix("card:") for card in world.slack.cards())


async def approve(world, number):
    await world.slack.click(ON_CALL, await world.card_with_buttons(number), APPROVE)


def check_one_card_and_one_note_each(world, numbers):
    assert cards_by_key(world) == Counter(numbers)
    assert {number: len(world.servicenow.work_notes(number)) for number in numbers} == dict.fromkeys(numbers, 1)
    verdicts = Counter(message.blocks[0]["block_id"] for message in world.slack.messages if message.thread_ts)
    assert set(verdicts.values()) == {1}
