"""What ARIA knows, asked in people's own words and with no model."""

import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from blocks.slack.answers import ASK, TRIAGE_THIS
from blocks.slack.card import REJECT
from blocks.slack.modals import CAUSE_FIELD, CLASS_FIELD
from bot.sandbox.slack import GENERAL, GUEST, ON_CALL, OTHER_BOT, TEAMMATE
from bot.sandbox.transcript import as_text
from tests.support.running import DISK_FULL, OUT_OF_MEMORY

FRAMES = "".join(f"\n\tat com.example.Load.step{number}(Load.java:{number})" for number in range(90))
HOST = "cdp-worker-01"


async def reply_to(world, card, act):
    before = len(world.bot_replies(card))
    await act
    return (await world.until(lambda: world.bot_replies(card)[before:]))[0]


async def started(world, *arguments, **fields):
    await world.start()
    number, card = await world.triaged(*arguments, **fields)

    async def ask(text, user=ON_CALL, **files):
        return as_text(await reply_to(world, card, world.slack.say(user, text, card.ts, files=files)))

    return number, card, ask


async def test_each_question_gets_its_own_answer_and_a_correction_outranks_them(world):
    (world.folder / "runbooks").mkdir()
    runbook = "# Executor memory\n\nFor java.lang.OutOfMemoryError: Java heap space, raise it in the job's profile.\n"
    (world.folder / "runbooks/memory.md").write_text(runbook)
    world.config["runbooks"] = "runbooks"
    world.servicenow.add_item(HOST)
    world.servicenow.add_item("finance_mart", "cmdb_ci_service", owner="Finance BI")
    world.servicenow.relate("finance_mart", HOST, "Depends on::Used by")
    began = datetime.now(UTC) - timedelta(hours=1)
    change = world.servicenow.add_change(short_description="New JDK", cmdb_ci=HOST, state="-1", work_start=began)
    number, card, ask = await started(world, f"{OUT_OF_MEMORY} password=hunter2{FRAMES}", assignment_group="Data OPS")

    for question, expected in [
        ("whos the ownr of this", f"{number} is with Data OPS"),
        ("has this happened before?", "I remember no incident like this one"),
        (f"is this related to {change['number']}?", "before the first sign"),
        ("could it be CHG0099999", "CHG0099999 is not among the changes"),
        ("what's affected?", "Affects: finance_mart (Finance BI)"),
        ("runbook?", "in the job's profile"),
        (f"```{OUT_OF_MEMORY}```", f"the same fault as {number}"),
        ("cp: error writing '/data/out.csv': No space left on device", "a different fault"),
    ]:
        assert expected in await ask(question)
    assert "a different fault" in await ask("", **{"a.log": DISK_FULL.encode()})
    trace = await ask("show me the stack trace")
    assert len(re.findall(r"Load\.java:\d+", trace)) == 90
    assert "hunter2" not in trace

    await ask("what time did it fail?")
    assert "<!date^" in world.bot_replies(card)[-1].blocks[0]["text"]["text"]
    there = (datetime.now(UTC) - timedelta(minutes=2)).astimezone(ZoneInfo("Asia/Kolkata"))
    assert "Java heap space" in await ask(f"what happened at {there:%I:%M %p}?", TEAMMATE)
    world.write_log(HOST, OUT_OF_MEMORY, minutes_ago=0.1)
    assert "It is still happening. The error was logged 1 more time" in await ask("still broken?")
    assert {call.arguments["thread_ts"] for call in world.slack.calls_to("assistant.threads.setStatus")} == {card.ts}

    assert "did not understand" in await ask("@aria what is the kafka retention?")
    offers = world.bot_replies(card)[-1]
    menu = await reply_to(world, card, world.slack.click(TEAMMATE, offers, list(offers.buttons)[-1]))
    assert "orders_daily failed" in as_text(await reply_to(world, card, world.slack.click(TEAMMATE, menu, f"{ASK}0")))

    correction = {CLASS_FIELD: "data", CAUSE_FIELD: "The file came twice"}
    await world.slack.submit(ON_CALL, await world.form(ON_CALL, card, REJECT), correction)
    await world.reply_showing(card, "gave the cause")
    for question in ("tldr", "can I rerun it?", "runbook?"):
        answer = await ask(question)
        assert "On-call engineer" in answer
        assert not re.search("heap|memory", answer)
    assert "does not show the cause that On-call engineer gave" in await ask(f"```{OUT_OF_MEMORY}```")
    assert not world.slack.refused


async def test_a_command_a_direct_message_and_the_shortcut_ask_too(world):
    slack = world.slack

    async def whispered(user, text):
        return await world.until(lambda: next((m for m in slack.ephemerals_for(user) if text in as_text(m)), None))

    number, _, _ = await started(world)
    await slack.command(ON_CALL, f"why did {number} fail?", GENERAL)
    await whispered(ON_CALL, "Java heap exhausted")
    await slack.command(ON_CALL, f"{number} what is the kafka retention?", GENERAL)
    offers = await whispered(ON_CALL, "did not understand")
    await slack.click(ON_CALL, offers, list(offers.buttons)[-1])
    await slack.click(ON_CALL, await whispered(ON_CALL, "in your own words"), f"{ASK}0")
    await whispered(ON_CALL, f"{number}: orders_daily failed")
    await slack.command(GUEST, f"why did {number} fail?")
    await world.told(GUEST, "Only full members")

    for message, expected in [
        ("what does ORA-01653 mean?", "Tablespace is full"),
        ("the loader was refused by the gateway, too many open files", "Read: local"),
        ("panic: runtime error: invalid memory address or nil pointer dereference", "nil pointer"),
        ("cp: cannot create regular file '/data/x': Permission denied", "auth"),
        ("why did INC0099999 fail?", "Name a ticket that has a card"),
    ]:
        direct = (await slack.dm(TEAMMATE, message)).channel
        await world.until(lambda: any(expected in as_text(each) for each in slack.cards(direct)))  # noqa: B023

    alert = await slack.say(OTHER_BOT, f"Nightly load broke: {DISK_FULL}")
    await slack.shortcut(ON_CALL, alert, TRIAGE_THIS)
    await world.reply_showing(alert, "disk, high confidence")
    elsewhere = await slack.say(TEAMMATE, DISK_FULL, channel=GENERAL)
    await slack.shortcut(ON_CALL, elsewhere, TRIAGE_THIS)
    await whispered(ON_CALL, "disk, high confidence")
    other = world.open_ticket(DISK_FULL, short_description="export broke")
    await slack.shortcut(ON_CALL, await slack.say(TEAMMATE, f"see {other}.", channel=GENERAL), TRIAGE_THIS)
    await world.card_with_buttons(other)
    await slack.shortcut(ON_CALL, await slack.say(TEAMMATE, "lunch?", channel=GENERAL), TRIAGE_THIS)
    await world.told(ON_CALL, "I see no ticket, error or log")
    await slack.shortcut(GUEST, elsewhere, TRIAGE_THIS)
    await world.until(lambda: len(slack.ephemerals_for(GUEST)) == 2)
    assert all("Only full members" in each.text for each in slack.ephemerals_for(GUEST))
    assert not slack.refused
