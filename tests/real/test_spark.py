"""A real skewed pyspark job behind a real History Server, diagnosed by the running bot from its ticket."""

import re

import pytest

from bot.sandbox.slack import ON_CALL
from bot.sandbox.transcript import as_text
from tests.real.conda_server import wait_until
from tests.real.spark_server import count_listed, run_job, running_history_server
from tests.support.running import sandboxed_world


@pytest.fixture
def history_server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spark")
    with running_history_server(folder, run_job(folder, 0, 0, 0, 92)) as url:
        wait_until(lambda: count_listed(url) == 4)
        yield url


async def test_the_card_names_the_skewed_stage_and_its_key(history_server, tmp_path):
    async with sandboxed_world(tmp_path) as world:
        world.config["sources"] = [{"type": "spark_history", "url": history_server}]
        await world.start()
        number = world.servicenow.add_incident(short_description="Merchant scores ran far longer than usual")["number"]
        await world.slack.command(ON_CALL, number)
        card = await world.card_with_buttons(number)
        print(as_text(card))
        assert re.search(r"data skew in stage \d: a hot key in merchant_id", as_text(card))
        assert re.search("one task read 9[2-4]% of the rows", as_text(card))
        assert "high confidence" in as_text(card)
        chart = await world.reply_showing(card, "Longest stages of merchant_scores")
        assert "last good run" in as_text(chart)
        print(as_text(chart))
