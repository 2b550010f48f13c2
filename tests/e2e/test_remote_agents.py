"""Three real processes: the bot, which has no logs; a zone, which has nothing else; and a front with no Slack."""

import asyncio
from contextlib import AsyncExitStack

from bot.sandbox.transcript import as_text
from tests.support.api import API_TOKEN, call, run, until_healthy
from tests.support.running import World

ZONE_TOKEN = "dummy-zone-token"


def another(stack, folder, **environment):
    folder.mkdir()
    world = World(folder, rate_limits=False)
    world.environment = environment
    stack.push_async_callback(world.kill)
    return world


def url(world):
    return f"http://127.0.0.1:{world.port}"


async def test_agents_run_in_other_processes(world, tmp_path):
    async with AsyncExitStack() as stack:
        zone = another(stack, tmp_path / "zone", ARIA_API_TOKEN=ZONE_TOKEN)
        front = another(stack, tmp_path / "front", ARIA_API_TOKEN=API_TOKEN, ARIA_MODE="api")
        front.environment |= {f"ARIA_AGENT{each}_URL": url(world) for each in (1, 2, 3, 4)}
        front.environment["ARIA_AGENT2_URL"] = url(front)
        world.config["sources"] = []
        world.environment |= {"ARIA_MODE": "api", "ARIA_AGENT2_URL": url(zone), "ARIA_AGENT_TOKEN": ZONE_TOKEN}
        world.environment["ARIA_API_TOKEN"] = API_TOKEN
        await asyncio.gather(zone.launch(), front.launch(), world.start())
        await asyncio.gather(*map(until_healthy, (zone, front, world)))

        world.logs = zone.logs
        number, card = await world.triaged(host="zone-01")
        assert "OutOfMemoryError" in as_text(card)
        assert "Read: zone-01" in as_text(card)
        assert [event["incident_number"] for event in zone.events("log_query_completed")] == [number]

        for agent in ("agent1", "agent4"):
            status, reply = await call(zone, f"{agent}/run", {"incident_number": number}, ZONE_TOKEN)
            assert (status, "incident_metadata" in reply["error"]) == (503, True)

        # The front's extractor is its own address, which must not loop.
        world.logs = front.logs
        number = world.open_ticket(host="front-01")
        ticket = await run(world, "agent1", number) | {"hosts": []}
        result = await run(front, "pipeline", number, incident_metadata=ticket)
        assert (result["classification"]["error_class"], result["notification_sent"]) == ("oom", True)
        await world.card_showing(number, "Supplied by an API caller")
        assert (await call(front, f"runs/{result['run_id']}"))[1]["status"] == "success"

        await zone.kill()
        number = world.open_ticket()
        assert (await call(world, "agent2/run", {"incident_number": number}))[0] == 503
        result = await run(world, "pipeline", number)
        assert (result["classification"], result["notification_sent"]) == (None, True)
        assert "ARIA_AGENT2_URL" in result["error"]
        assert (await call(world, f"runs/{result['run_id']}"))[1]["status"] == "partial"
        assert world.events("agent_failed")[-1].keys() >= {"agent_name", "duration_ms", "error_class"}
        assert "Traceback" not in zone.output + front.output
