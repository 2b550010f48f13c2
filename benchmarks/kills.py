"""`kill -9` at random moments, while tickets arrive and people approve.

python -m benchmarks.kills [COUNT] [SEED]
"""

import asyncio
import sys
from contextlib import suppress
from random import Random

import aiohttp

from benchmarks.trials import check_one_card_and_one_note_each, run_trial
from blocks.slack.card import APPROVE
from bot.sandbox.slack import ON_CALL, NoAckError
from connectors.servicenow.failures import LONGEST_TRANSACTION_SECONDS

LONGEST_LIFE = 3
SHARE_KILLED_WHILE_STARTING = 0.1


def waiting_cards(world, numbers):
    return [(number, card) for number in numbers for card in world.cards_of(number) if APPROVE in card.buttons]


async def be_busy(world, random, numbers, approved):
    numbers.append(number := world.open_ticket(priority="2"))
    with suppress(NoAckError, aiohttp.ClientError):
        way = random.choice(["command", "webhook", "poll"])
        if way != "poll":
            await (world.slack.command(ON_CALL, number) if way == "command" else world.post_webhook({"number": number}))
        while True:
            for number, card in waiting_cards(world, numbers):
                await world.slack.click(ON_CALL, card, APPROVE)
                approved.add(number)
            await asyncio.sleep(random.uniform(0, 0.5))


async def kills(world, count, seed):
    world.config["servicenow"] = {"assignment_groups": "all", "poll_seconds": 1}
    # Slow replies widen the moments between an outside write and ARIA's record of it.
    world.troubles["slack"].lag = world.troubles["servicenow"].lag = 0.1
    random, numbers, approved = Random(seed), [], set()
    for _ in range(count):
        is_early, life, deeds = random.random() < SHARE_KILLED_WHILE_STARTING, random.random(), Random(random.random())
        await (world.launch() if is_early else world.start())
        busy = asyncio.create_task(be_busy(world, deeds, numbers, approved))
        await asyncio.sleep(life * LONGEST_LIFE)
        await world.kill()
        busy.cancel()
        with suppress(asyncio.CancelledError):
            await busy

    # A kill between a note's mark and its request delays the note by minutes, which the trial does not sit through.
    world.rows(f"UPDATE proposals SET attempted_at = attempted_at - {LONGEST_TRANSACTION_SECONDS * 1000:.0f}")
    await world.start()
    for number in numbers:
        # An approval that was acknowledged must reach the ticket with no second click.
        if number not in approved:
            await world.until(lambda: world.servicenow.work_notes(number) or waiting_cards(world, [number]))  # noqa: B023
            for _, card in waiting_cards(world, [number]):
                await world.slack.click(ON_CALL, card, APPROVE)
    for number in numbers:
        await world.card_showing(number, "on the ticket")
    check_one_card_and_one_note_each(world, numbers)
    return (
        f"{count} kills, {len(numbers)} incidents, {len(approved)} approved between kills: one card and one note each."
    )


if __name__ == "__main__":
    count, seed = [*map(int, sys.argv[1:]), *(50, 1)[len(sys.argv) - 1 :]]
    print(run_trial(kills, count, seed))
