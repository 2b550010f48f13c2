"""Many tickets at once."""

import pytest

from blocks.slack.card import APPROVE, NOTE_RELATED, RELATED
from blocks.slack.lists import OWN_CARD
from bot.sandbox.slack import ON_CALL
from bot.sandbox.transcript import as_text
from tests.support.running import DISK_FULL

NAMENODE_DOWN = (
    "ERROR Job: java.net.ConnectException: Call From edge/10.0.0.9 to nn-01:8020 failed on connection exception: "
    "java.net.ConnectException: Connection refused"
)


@pytest.mark.long
async def test_two_hundred_tickets_from_one_namenode_make_three_cards_at_most_and_a_stranger_gets_its_own(world):
    world.config |= {"servicenow": {"assignment_groups": "all"}, "runtime": {"second_look_seconds": 0}}
    storm = [world.open_ticket(NAMENODE_DOWN, priority=str(1 + number % 4)) for number in range(100)]
    unrelated = world.open_ticket(DISK_FULL, priority="3")
    storm += [world.open_ticket(NAMENODE_DOWN, priority=str(1 + number % 4)) for number in range(100)]
    await world.start()

    await world.slack.until(lambda: world.rows("SELECT count(*) FROM runs WHERE status <> 'running'") == [(201,)], 150)
    await world.card_showing(unrelated, "No space left")
    cards = [card for card in world.slack.cards() if unrelated not in card.text]
    assert len(cards) <= 3
    await world.until(lambda: any(f"+{200 - len(cards)} related tickets" in as_text(card) for card in cards))
    assert world.slack.refused == []


async def test_a_folded_ticket_can_be_found_split_off_and_given_the_note(world):
    await world.start()
    lead, card = await world.triaged(NAMENODE_DOWN, host="edge-01")
    folded = [world.open_ticket(NAMENODE_DOWN, host="edge-01") for _ in range(3)]
    for number in folded:
        await world.post_webhook({"number": number})
    await world.card_showing(lead, "+3 related tickets")
    assert all(f"{number} orders_daily failed" in as_text(card) for number in folded)
    await world.slack.command(ON_CALL, folded[0])
    await world.told(ON_CALL, f"folded under the card of {lead}")

    await world.slack.click(ON_CALL, card, RELATED)
    await world.slack.click_in_view(ON_CALL, world.slack.views[0], OWN_CARD, folded[0])
    await world.reply_showing(await world.card_with_buttons(folded[0]), "Approve writes")
    await world.slack.click(ON_CALL, card, APPROVE)
    await world.card_showing(lead, "Add the note to 2 related")
    await world.slack.click(ON_CALL, shown := card.snapshot(), NOTE_RELATED)
    await world.slack.click(ON_CALL, shown, NOTE_RELATED)

    await world.card_showing(lead, "note on 2")
    texts = [[note.rpartition("\n\n")[0] for note in world.servicenow.work_notes(number)] for number in (lead, *folded)]
    assert texts[1:] == [[], texts[0], texts[0]]
    assert len(texts[0]) == 1


async def test_a_note_goes_only_to_the_tickets_that_were_listed(world):
    async def fold(count, total):
        numbers = [world.open_ticket(NAMENODE_DOWN, host="edge-01") for _ in range(count)]
        for number in numbers:
            await world.post_webhook({"number": number})
        await world.card_showing(lead, f"Add the note to {total} related")
        return numbers

    await world.start()
    lead, card = await world.triaged(NAMENODE_DOWN, host="edge-01")
    await world.slack.click(ON_CALL, card, APPROVE)
    listed = await fold(5, 5)
    await world.slack.click(ON_CALL, card, NOTE_RELATED)
    [form] = await world.until(lambda: world.slack.views)
    [late] = await fold(1, 6)
    assert all(number in str(form.body["blocks"]) and not world.servicenow.work_notes(number) for number in listed)

    await world.slack.submit(ON_CALL, form)
    await world.card_showing(lead, "note on 5")
    assert [len(world.servicenow.work_notes(number)) for number in (*listed, late)] == [1] * 5 + [0]


async def test_a_shared_host_or_name_folds_nothing_and_nor_does_a_lower_priority(world):
    async def arrives(log, host, **fields):
        await world.post_webhook({"number": (number := world.open_ticket(log, host=host, **fields))})
        return number

    login = 'ERROR load: psycopg2.OperationalError: FATAL:  password authentication failed for user "etl"'
    world.config["runtime"] = {"follow_seconds": 0.2}
    await world.start()
    load, _ = await world.triaged(login, host="etl-01", priority="3")
    await world.triaged(DISK_FULL, host="db-1.test.example.com", priority="3")
    own = [
        await arrives("INFO tick", "etl-01", priority="3", short_description="TLS certificate expires"),
        await arrives("INFO tick", "etl-01", priority="2", short_description="suspicious root login"),
        await arrives(DISK_FULL, "db-1.prod.example.com", priority="3"),
    ]
    repeats = [await arrives(login, "etl-01", priority="4") for _ in range(2)]
    await world.card_showing(load, "+2 related")
    world.servicenow.update_incident(repeats[0], priority="2")
    own += [repeats[0], await arrives(login, "etl-01", priority="1")]

    for number in own:
        await world.card_with_buttons(number)
    assert repeats[1] in as_text(await world.card_showing(load, "+1 related"))


@pytest.mark.long
async def test_when_slack_cannot_keep_up_the_lowest_priorities_go_into_a_digest_and_a_p1_goes_first(world):
    world.config["servicenow"] = {"assignment_groups": "all", "poll_seconds": 0.3}
    numbers = [world.open_ticket(DISK_FULL, priority="4") for _ in range(30)]
    world.slack.faults.rate_limit("chat.postMessage", retry_after=12)
    await world.start()
    await world.until(lambda: len(world.events("pipeline_completed")) == 30)
    urgent = world.open_ticket(priority="1")

    digest = await world.until(lambda: next((card for card in world.slack.cards() if OWN_CARD in card.buttons), None))
    await world.card_showing(urgent, "Java heap")
    order = [card.text for card in world.slack.cards()]
    assert next(place for place, text in enumerate(order) if urgent in text) < 5
    digested = next(number for number in numbers if number in as_text(digest))
    await world.slack.click(ON_CALL, digest, OWN_CARD, digested)
    await world.card_showing(digested, "No space left")
    await world.until(lambda: digested not in as_text(digest))
    assert world.slack.refused == []
