"""Draining, backing up, moving and pruning, as an operator does them."""

import asyncio

from blocks.slack.card import APPROVE
from bot.sandbox.slack import ON_CALL
from tests.support.commands import aria
from tests.support.conclusions import concluding
from tests.support.postgres import running_postgres


async def test_sigterm_lets_a_run_in_flight_finish(world):
    asked, may_answer = asyncio.Event(), asyncio.Event()

    async def slow(request):
        asked.set()
        await may_answer.wait()
        return concluding("OutOfMemoryError")(request)

    world.use_model()
    world.claude.script(slow)
    await world.start()
    await world.slack.command(ON_CALL, world.open_ticket())
    await world.until(asked.is_set)
    world.process.terminate()
    await world.until(lambda: not world.slack.connected)
    may_answer.set()

    assert await world.process.wait() == 0
    [(status, report)] = world.rows("SELECT status, report FROM runs")
    assert status == "success"
    assert "Heap too small" in report


async def test_a_card_from_sqlite_is_backed_up_moved_and_approved_on_postgres(world):
    await world.start()
    number, card = await world.triaged()
    assert await aria(world, "db", "backup", "backup.db") == 0
    assert world.rows("SELECT incident_number, state FROM proposals", "backup.db") == [(number, "waiting")]

    with running_postgres() as postgres:
        world.environment["ARIA_DATABASE_URL"] = postgres.new_database()
        assert await aria(world, "db", "copy") == 2
        assert "Another ARIA is using" in world.output
        await world.kill()
        assert await aria(world, "db", "copy") == 0
        assert await aria(world, "db", "backup", "other.db") == 2
        assert "pg_dump" in world.output

        await world.start()
        await world.slack.click(ON_CALL, card, APPROVE)
        await world.card_showing(number, "on the ticket")
        await world.kill()
    assert len(world.servicenow.work_notes(number)) == len(world.slack.cards()) == 1


async def test_a_pruned_run_keeps_its_card_and_can_still_be_approved(world):
    await world.start()
    number, card = await world.triaged()
    world.process.terminate()
    await world.process.wait()
    world.rows("UPDATE runs SET started_at = 1")
    world.rows("UPDATE workflow_status SET created_at = 1")

    world.config["runtime"] = {"retention_days": 30}
    await world.start()
    [pruned] = await world.until(lambda: world.events("old_data_pruned"))
    assert (pruned["rows"], pruned["workflows"]) == (1, 1)
    await world.post_webhook({"number": number})
    await world.slack.click(ON_CALL, card, APPROVE)
    await world.card_showing(number, "on the ticket")
    assert len(world.servicenow.work_notes(number)) == len(world.slack.cards()) == 1
    assert world.rows("SELECT count(*) FROM runs") == [(1,)]
