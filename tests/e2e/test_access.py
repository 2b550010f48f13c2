"""Whose tickets ARIA touches, who may see them, and which hosts a question reaches."""

import json
from functools import partial

from blocks.slack.card import APPROVE, EVIDENCE
from bot.sandbox.slack import ALERTS, APPROVER, DBA_ALERTS, ON_CALL, TEAMMATE
from bot.sandbox.transcript import as_text
from tests.fakes import anthropic_server as claude
from tests.support.api import API_TOKEN, call
from tests.support.conclusions import concluding
from tests.support.running import OUT_OF_MEMORY


def all_said(world):
    return "\n".join(map(as_text, [*world.slack.messages, *world.slack.ephemerals]))


async def command_answer(world, user, text):
    before = len(world.slack.ephemerals_for(user))
    await world.slack.command(user, text)
    return (await world.until(lambda: world.slack.ephemerals_for(user)[before:]))[0].text


async def direct_answer(world, user, text):
    asked = await world.slack.dm(user, text)

    def answers():
        said = [*world.slack.cards(asked.channel), *world.slack.ephemerals_for(user)]
        return [each for each in said if each.channel == asked.channel and each.ts > asked.ts]

    return as_text((await world.until(answers))[0])


async def test_another_groups_ticket_is_neither_quoted_nor_written_to_whichever_way_it_comes(world):
    world.config["servicenow"] = {"assignment_groups": ["Data"], "on_request": ["dba"]}
    world.config["runtime"] = {"follow_seconds": 0.2}
    world.environment["ARIA_API_TOKEN"] = API_TOKEN
    theirs = world.open_ticket(assignment_group="HR", short_description="Grievance")
    sys_id = world.servicenow.incident(theirs)["sys_id"]
    await world.start()

    for text, named in [(theirs, theirs), (f"retriage {sys_id}", sys_id)]:
        await world.slack.command(ON_CALL, text)
        assert "servicenow.on_request" in await world.told(ON_CALL, f"could not find {named}")
    assert "Name a ticket that has a card" in await direct_answer(world, ON_CALL, f"why did {theirs} fail?")
    replies = [await world.post_webhook({"number": theirs})]
    replies += [await call(world, f"{agent}/run", {"incident_number": theirs}) for agent in ("agent1", "pipeline")]
    assert [status for status, _ in replies] == [404] * 3
    assert not world.cards_of(theirs)

    ours, card = await world.triaged(assignment_group="DBA")
    world.servicenow.update_incident(ours, assignment_group="HR", short_description="Grievance")
    await world.card_showing(ours, "HR")
    await world.slack.click(ON_CALL, card, APPROVE)
    await world.reply_showing(card, "a group that ARIA does not serve")
    assert world.servicenow.work_notes(ours) == []
    assert "Grievance" not in all_said(world) + json.dumps(replies)


async def test_only_the_members_of_a_cards_channel_read_it_wherever_they_ask(world):
    world.config["slack"] = {"routes": {"DBA": {"channel": "#dba-alerts"}}}
    world.slack.channels[DBA_ALERTS].members -= {TEAMMATE, APPROVER}
    world.slack.channels[ALERTS].members -= {APPROVER}
    await world.start()
    shared, _ = await world.triaged()
    hidden, unseen = (world.open_ticket(assignment_group="DBA", short_description="Ledger broke") for _ in range(2))
    await world.slack.command(ON_CALL, hidden)
    card = await world.until(lambda: next((each for each in world.slack.cards(DBA_ALERTS) if each.buttons), None))
    before = card.snapshot()

    await world.slack.command(APPROVER, "status")
    await world.told(APPROVER, f"Only full members of <#{ALERTS}> or <#{DBA_ALERTS}>")
    assert "Only full members" in await direct_answer(world, APPROVER, f"```{OUT_OF_MEMORY}```")
    assert "Only full members" in await direct_answer(world, TEAMMATE, f"why did {hidden} fail?")
    for text in (unseen, hidden, f"retriage {hidden}", f"report {hidden}", f"forget {hidden}"):
        await world.slack.command(TEAMMATE, text)
    for button in (APPROVE, EVIDENCE):
        assert f"members of <#{DBA_ALERTS}> can" in str((await world.form(TEAMMATE, before, button)).body)
    await world.slack.say(TEAMMATE, f"<@{world.slack.bot_user_id}> evidence for {hidden}")
    refusals = world.slack.ephemerals_for
    await world.until(lambda: sum(f"members of <#{DBA_ALERTS}> can" in each.text for each in refusals(TEAMMATE)) == 7)

    asked = await world.slack.say(ON_CALL, f"<@{world.slack.bot_user_id}> summary of {hidden}")
    await world.until(lambda: any("Ledger broke" in as_text(each) for each in world.slack.ephemerals_for(ON_CALL)))
    assert world.bot_replies(asked) == []
    await world.slack.click(ON_CALL, before, APPROVE)
    await world.until(lambda: world.servicenow.work_notes(hidden))
    for user, is_member in [(ON_CALL, True), (TEAMMATE, False)]:
        await world.slack.open_home(user)
        home = json.dumps((await world.until(partial(world.slack.homes.get, user))).body)
        found, status = [await command_answer(world, user, text) for text in ("search heap", "status")]
        assert [hidden in each for each in (home, found, status)] == [is_member] * 3
        assert [shared in each for each in (home, status)] == [True] * 2


async def test_a_host_with_no_tie_to_the_incident_is_read_only_for_someone_on_a_list(world):
    world.config["slack"] = {"approvers": [APPROVER]}
    world.write_log("payroll-7", "INFO salary raised to 91000")
    world.write_log("nn-01", "INFO checkpoint 4711 saved")
    await world.start()
    _, card = await world.triaged(f"{OUT_OF_MEMORY}\nwhile writing to nn-01")

    for text in ("search salary on payroll-7", "logs for payroll-7", "check payroll-7 too"):
        await world.slack.say(TEAMMATE, text, card.ts)
    await world.until(lambda: all_said(world).count("Nothing ties payroll-7") == 3)
    await world.slack.say(TEAMMATE, "search checkpoint on nn-01", card.ts)
    await world.reply_showing(card, "4711")
    await direct_answer(world, TEAMMATE, f"```{OUT_OF_MEMORY} on payroll-7```")
    assert "no record" in await direct_answer(world, TEAMMATE, "search salary on payroll-7")
    assert "91000" not in all_said(world)

    await world.slack.say(APPROVER, "search salary on payroll-7", card.ts)
    await world.reply_showing(card, "91000")


async def test_the_model_cannot_read_a_host_with_no_tie_either(world):
    look = claude.tool_calls(("search_logs", {"host": "payroll-7", "words": [], "start": "", "end": ""}))
    world.use_model()
    world.write_log("payroll-7", "INFO salary raised to 91000")
    world.claude.script(look, concluding("OutOfMemoryError"))
    world.claude.script(look, claude.answer({"answer": "I may not look there.", "record_ids": [], "reconsider": False}))
    await world.start()
    _, card = await world.triaged()
    await world.slack.say(ON_CALL, "@aria what do people earn?", card.ts)
    await world.reply_showing(card, "I may not look there.")

    prompts = [claude.prompt_of(request) for request in world.claude.requests]
    assert sum("Nothing ties payroll-7" in prompt for prompt in prompts) == 2
    assert "91000" not in "".join(prompts)
