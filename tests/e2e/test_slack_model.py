"""The card tells the truth about what the model did."""

import asyncio

from blocks.slack.card import APPROVE
from bot.sandbox.slack import ON_CALL
from bot.sandbox.transcript import as_text
from tests.fakes import anthropic_server as claude
from tests.support.conclusions import concluding, id_of
from tests.support.running import DISK_FULL


async def test_the_first_verdict_is_provisional_until_the_model_has_answered(world):
    may_answer = asyncio.Event()

    async def slow(request):
        await may_answer.wait()
        return concluding("OutOfMemoryError", label="Executor heap too small")(request)

    world.use_model()
    world.claude.script(slow)
    await world.start()
    number = world.open_ticket()
    await world.slack.command(ON_CALL, number)

    card = await world.card_showing(number, "Provisional")
    assert not card.buttons
    may_answer.set()
    await world.card_with_buttons(number)
    assert "Executor heap too small" in as_text(card)
    assert "Answered by claude" in as_text(card)


async def test_the_signatures_verdict_stands_when_the_model_fails(world):
    world.use_model()
    world.config["model"] = {"timeout_seconds": 3}
    await world.start()
    for reply, said in [
        (claude.hang(), "did not answer"),
        (claude.answer({"cause": "gremlins"}), "wrong shape"),
        (concluding(None, error_class="network"), "cited no record"),
    ]:
        world.claude.script(reply)
        _, card = await world.triaged()
        assert "Java heap exhausted" in as_text(card)
        assert "verdict stands" in as_text(card)
        assert said in as_text(card)


async def test_a_conversation_survives_a_restart_and_a_hint_that_changes_the_verdict_expires_the_buttons(world):
    def answering(text, phrase, reconsider=False):
        return lambda request: claude.answer(
            {"answer": text, "record_ids": [id_of(request, phrase)], "reconsider": reconsider}
        )

    world.use_model()
    world.config["slack"] = {"approvers": [ON_CALL]}
    world.write_log("db-07", DISK_FULL)
    world.claude.script(concluding("OutOfMemoryError"), answering("Nothing shows a network fault.", "OutOfMemoryError"))
    await world.start()
    number, card = await world.triaged()
    stale = card.snapshot()
    await world.slack.say(ON_CALL, "why not the network?", card.ts)
    assert "Java heap space" in as_text(await world.reply_showing(card, "Nothing shows a network fault."))

    await world.kill()
    await world.start()
    world.claude.script(
        claude.tool_calls(("search_logs", {"host": "db-07", "words": [], "start": "", "end": ""})),
        answering("Its disk is full.", "No space", reconsider=True),
        concluding("No space", error_class="disk", label="Volume full", culprit="db-07"),
        claude.answer({"holds": True, "objection": "", "record_ids": [], "error_class": "disk"}),
    )
    await world.slack.say(ON_CALL, "@aria I think the database is behind this", card.ts)

    await world.reply_showing(card, "the verdict has changed")
    await world.card_showing(number, "Volume full on db-07")
    await world.slack.click(ON_CALL, stale, APPROVE)
    await world.told(ON_CALL, "superseded")
    assert "Nothing shows a network fault." in claude.prompt_of(world.claude.requests[2])
    assert "<hint>" in claude.prompt_of(world.claude.requests[4])
    assert world.slack.refused == []
