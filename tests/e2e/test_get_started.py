"""The first guide's settings are enough for a first card."""

import re
from pathlib import Path

import yaml

from blocks.slack.card import APPROVE
from bot.sandbox.slack import ON_CALL

GUIDE = (Path(__file__).parents[2] / "docs" / "guides" / "get-started.md").read_text(encoding="utf-8")


async def test_its_conf_yaml_gives_a_card_unasked_that_a_member_can_approve(world):
    config = yaml.safe_load(re.search(r"(?s)```yaml\n(.*?)```", GUIDE)[1])
    world.config = config | {key: world.config[key] for key in ("http", "sources")}
    number = world.open_ticket(assignment_group=config["servicenow"]["assignment_groups"][0])
    await world.start()

    await world.slack.click(ON_CALL, await world.card_with_buttons(number), APPROVE)
    await world.card_showing(number, "on the ticket")
    assert "Java heap" in world.servicenow.work_notes(number)[0]
