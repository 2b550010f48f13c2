"""A bad setting stops the start with one sentence on what to mend."""

import pytest

from bot.sandbox.slack import ON_CALL
from bot.sandbox.transcript import as_text
from tests.support.conclusions import concluding


@pytest.mark.parametrize(
    ("environment", "config", "named"),
    [
        ({"SLACK_BOT_TOKEN": ""}, {}, "SLACK_BOT_TOKEN"),
        ({"SLACK_BOT_TOKEN": "xoxb-wrong"}, {}, "SLACK_BOT_TOKEN (invalid_auth)"),
        ({"SLACK_APP_TOKEN": "xapp-wrong"}, {}, "SLACK_APP_TOKEN (invalid_auth)"),
        ({"SERVICENOW_URL": "http://example.service-now.com"}, {}, "https://"),
        ({"SERVICENOW_PASSWORD": "wrong"}, {}, "SERVICENOW_PASSWORD"),
        ({}, {"slack": {"channel": "#general"}}, "/invite"),
        ({}, {"slack": {"chanel": "#general"}}, "did you mean channel"),
        ({}, {"servicenow": {}}, "servicenow.on_request"),
        ({}, {"sources": [{"type": "files", "root": "nowhere"}]}, "nowhere does not exist"),
    ],
)
async def test_a_bad_setting_is_named(world, environment, config, named):
    world.environment |= environment
    world.config |= config
    await world.launch()

    assert await world.process.wait() == 2
    (sentence,) = world.output.splitlines()
    assert named in sentence
    assert "wrong" not in sentence


async def test_oauth_works_and_a_second_process_on_the_same_data_is_refused(world):
    del world.environment["SERVICENOW_USER"], world.environment["SERVICENOW_PASSWORD"]
    world.environment["SERVICENOW_CLIENT_ID"] = world.servicenow.client_id
    world.environment["SERVICENOW_CLIENT_SECRET"] = world.servicenow.client_secret
    await world.start()
    first = world.process

    await world.launch()
    status, world.process = await world.process.wait(), first
    assert status == 2
    assert "Another ARIA is using" in world.output
    number = world.open_ticket()
    await world.slack.command(ON_CALL, number)
    await world.card_with_buttons(number)


async def test_a_model_that_cannot_be_looked_up_stops_nothing_and_is_used_once_it_answers(world):
    async def status():
        world.slack.ephemerals.clear()
        await world.slack.command(ON_CALL, "status")
        return await world.told(ON_CALL, "ARIA is running")

    world.use_model()
    models, world.claude.models = world.claude.models, {}
    await world.start()
    assert "could not be looked up" in await status()
    _, card = await world.triaged()
    assert "Java heap exhausted" in as_text(card)
    assert "verdict stands" in as_text(card)

    world.claude.models = models
    world.claude.script(concluding("OutOfMemoryError"))
    _, card = await world.triaged()
    assert "Answered by claude" in as_text(card)
    assert "could not be looked up" not in await status()
