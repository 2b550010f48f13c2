"""Real bot processes on one real PostgreSQL server."""

import asyncio
import signal
from collections import Counter

import psycopg
import pytest

from blocks.slack.card import APPROVE
from bot.sandbox.slack import ON_CALL
from bot.sandbox.transcript import as_text
from tests.support.conclusions import concluding
from tests.support.loopback import free_port
from tests.support.postgres import PASSWORD, running_postgres
from tests.support.running import DISK_FULL, sandboxed_world

pytestmark = pytest.mark.long

NAMENODE_DOWN = (
    "ERROR Job: java.net.ConnectException: Call From edge/10.0.0.9 to nn-01:8020 failed on connection exception: "
    "java.net.ConnectException: Connection refused"
)


class Replicas:
    def __init__(self, world, postgres):
        self.world, self.postgres = world, postgres
        self.url = postgres.new_database()
        self.processes, world.is_forked = [], False
        world.environment["ARIA_DATABASE_URL"] = self.url
        world.config["runtime"] = {"takeover_seconds": 4, "second_look_seconds": 0}

    async def add(self):
        self.world.config["http"] = {"port": free_port()}
        await self.world.launch()
        self.processes.append(process := self.world.process)
        await self.world.until(
            lambda: process.returncode is not None or self.world.slack.connections == len(self.processes)
        )
        assert process.returncode is None, self.world.output
        return process

    def rows(self, sql):
        with psycopg.connect(self.url) as connection:
            return connection.execute(sql).fetchall()

    async def until_none(self, sql):
        while await asyncio.to_thread(self.rows, sql):  # noqa: ASYNC110
            await asyncio.sleep(1)


@pytest.fixture
async def replicas(tmp_path):
    with running_postgres() as postgres:
        async with sandboxed_world(tmp_path) as world:
            replicas = Replicas(world, postgres)
            yield replicas
            for world.process in replicas.processes:
                await world.kill()
            print(world.output[-20_000:])


async def click_twice(world, card):
    shown = card.snapshot()
    await asyncio.gather(*(world.slack.click(ON_CALL, shown, APPROVE) for _ in range(2)))


@pytest.mark.timeout(500)
async def test_two_hundred_incidents_outlive_a_dead_leader_and_a_restart_of_postgres(replicas):
    world = replicas.world
    world.config["servicenow"] = {"assignment_groups": "all", "poll_seconds": 6}
    leader = await replicas.add()
    await replicas.add()
    # Slack may give a command or a click to either replica.
    (early, early_card), (late, late_card) = [await world.triaged(DISK_FULL) for _ in range(2)]

    world.servicenow.fail_next("apply_then_drop", method="PATCH")
    await click_twice(world, early_card)
    numbers = [early, late]
    numbers += [world.open_ticket(NAMENODE_DOWN, priority=str(1 + each % 2)) for each in range(170)]
    numbers += [world.open_ticket(DISK_FULL, priority="4") for _ in range(28)]
    await world.until(lambda: len(world.events("pipeline_completed")) >= 20)
    leader.kill()
    await world.until(lambda: len(world.events("lease_taken")) >= 2 and world.slack.connections == 1)

    await click_twice(world, late_card)
    await asyncio.to_thread(replicas.postgres.stop)
    await asyncio.to_thread(replicas.postgres.start)

    await replicas.until_none(
        """SELECT 1 FROM runs WHERE status = 'running' UNION SELECT 1 FROM incidents WHERE placement = 'held'
           UNION SELECT 1 FROM proposals WHERE state = 'approved' UNION SELECT 1 FROM incidents HAVING count(*) < 200
           UNION SELECT 1 FROM posts WHERE content IS NULL AND revision > sent_revision
                                       AND (ts IS NULL OR incident_number LIKE 'digest-%')"""
    )
    places = {
        number: place for number, *place in replicas.rows("SELECT incident_number, placement, under FROM incidents")
    }
    assert sorted(places) == sorted(numbers)
    assert replicas.rows("SELECT status, count(*) FROM runs GROUP BY status") == [("success", 200)]
    posted = Counter(card.blocks[0]["block_id"] for card in world.slack.cards())
    shown = {f"card:{under or number}" for number, (placement, under) in places.items() if placement != "folded"}
    assert posted == Counter(shown)
    digests = {card.blocks[0]["block_id"]: as_text(card) for card in world.slack.cards()}
    for number, (placement, under) in places.items():
        assert placement != "digest" or number in digests[f"card:{under}"]
        assert placement != "folded" or places[under][0] != "folded"
    notes = Counter(number for number in numbers for _ in world.servicenow.work_notes(number))
    assert notes == {early: 1, late: 1}
    assert PASSWORD not in world.output


async def test_a_run_is_taken_over_from_a_frozen_leader_which_does_no_harm_when_it_wakes(replicas):
    world, asked, may_answer = replicas.world, asyncio.Event(), asyncio.Event()

    async def slow(request):
        asked.set()
        await may_answer.wait()
        return concluding("OutOfMemoryError")(request)

    world.use_model()
    world.claude.script(slow, concluding("OutOfMemoryError"))
    frozen = await replicas.add()
    await world.slack.command(ON_CALL, number := world.open_ticket())
    await world.until(asked.is_set)
    await world.card_showing(number, "Provisional")
    frozen.send_signal(signal.SIGSTOP)
    await replicas.add()
    card = await world.card_with_buttons(number)
    assert [event["runs"] for event in world.events("runs_taken_over")] == [1]

    may_answer.set()
    frozen.send_signal(signal.SIGCONT)
    await world.until(lambda: world.events("lease_lost"))
    frozen.terminate()
    assert await frozen.wait() == 0
    assert (len(world.slack.cards()), len(await world.replies_once_posted(card))) == (1, 1)
    assert replicas.rows("SELECT leads FROM replicas") == [(1,)]
