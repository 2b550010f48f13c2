"""Short runs of the trials in `benchmarks`. Each checks that nothing is lost or doubled; none is timed here."""

import sys

import pytest

from benchmarks.acceptance import acceptance
from benchmarks.faults import faults
from benchmarks.kills import kills
from benchmarks.load import load
from bot.cli.scoring import Label
from bot.sandbox.samples import SAMPLES
from tests.support.running import sandboxed_world

pytestmark = [
    pytest.mark.long,
    pytest.mark.timeout(400),
    pytest.mark.skipif(sys.platform != "linux", reason="the trials read /proc and set a process's limits"),
]


@pytest.fixture
async def world(tmp_path):
    """With Slack's rate limits, and with faults in the bot's output allowed."""
    async with sandboxed_world(tmp_path, rate_limits=True) as world:
        world.is_forked = False
        yield world
        print(world.output[-10_000:])


async def test_an_incident_is_diagnosed_over_real_ssh(world):
    folder = SAMPLES[0].folder
    label = Label(case=folder.name, error_class="oom", key_evidence=("OutOfMemoryError",))
    [seen] = await acceptance(world, folder.parent, [label])
    assert (seen.marks["accuracy"], seen.marks["recall"], seen.shows_confidence) == (True, True, True)


async def test_a_flood_of_tickets_is_triaged_and_shown_within_slacks_limits(world):
    await load(world, [30])


async def test_kills_at_random_moments(world):
    await kills(world, count=4, seed=1)


@pytest.mark.parametrize("chosen", [["slack:500", "servicenow:html", "card:deleted"], ["model:html", "log_api:500"]])
async def test_outages_are_reported_and_outlived(world, chosen):
    await faults(world, chosen)


async def test_a_full_disk_is_reported_and_outlived(world):
    await faults(world, ["disk:full"])
