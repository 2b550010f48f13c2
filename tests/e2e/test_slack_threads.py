"""Progress on the card, and the conversation under it."""

import gzip
import json

from blocks.slack.card import APPROVE
from bot.sandbox.slack import GENERAL, GUEST, ON_CALL, OTHER_BOT, TEAMMATE
from bot.sandbox.transcript import as_text
from tests.fakes.anthropic_server import prompt_of
from tests.support.running import DISK_FULL, OUT_OF_MEMORY


async def test_the_card_goes_up_before_the_diagnosis_and_is_edited_as_agents_finish(world):
    await world.start()
    number = world.open_ticket()
    slow_cmdb = world.servicenow.fail_next("hang", table="cmdb_ci")
    await world.slack.command(ON_CALL, number)

    card = await world.card_showing(number, "⏳ Reader")
    assert "orders_daily failed" in as_text(card)
    assert not card.buttons
    slow_cmdb.release()
    assert await world.card_with_buttons(number) is card


async def test_a_failed_agent_still_gives_a_card_that_says_what_failed(world):
    await world.start()
    number = world.open_ticket()
    world.logs.rename(world.folder / "unmounted")
    await world.slack.command(ON_CALL, number)

    card = await world.card_showing(number, "No diagnosis")
    assert "Reader failed" in as_text(card)
    assert "Cannot list" in as_text(card)
    assert not card.buttons
    await world.reply_showing(card, "No diagnosis")
    assert world.events("pipeline_completed")[0]["status"] == "partial"


async def test_questions_are_answered_from_the_evidence_and_chatter_is_left_alone(world):
    await world.start()
    _, card = await world.triaged()
    for user, text in [
        (TEAMMATE, "I am looking at it now"),
        (ON_CALL, f"<@{TEAMMATE}> can you restart it?"),
        (TEAMMATE, "anyone else seeing this?"),
        (OTHER_BOT, "what is the evidence?"),
        (GUEST, "what is the evidence?"),
        (ON_CALL, "why not the network?"),
    ]:
        await world.slack.say(user, text, card.ts)

    answer = await world.reply_showing(card, "network")
    await world.told(GUEST, "Only full members")
    assert "OutOfMemoryError: Java heap space" in as_text(answer)
    await world.slack.say(TEAMMATE, "@aria timeline", card.ts)
    await world.reply_showing(card, "order")
    assert len(world.bot_replies(card)) == 3


async def test_secrets_and_mentions_in_outside_text_reach_nothing(world):
    secrets = ["hunter2" + word for word in ("Log", "Ticket", "Question")]
    world.use_model()
    await world.start()
    _, card = await world.triaged(
        f"{OUT_OF_MEMORY} <!channel> <https://evil.example|click> jdbc:mysql://db/x?user=a&password={secrets[0]}",
        short_description=f"<@{TEAMMATE}> failed with password={secrets[1]}",
    )
    await world.slack.say(ON_CALL, f"@aria is password={secrets[2]} the cause?", card.ts)
    await world.reply_showing(card, "without the model")

    slack = json.dumps(
        [
            [each.text, each.blocks]
            for sent in world.slack.messages
            for each in (sent, *sent.earlier)
            if each.user == card.user
        ]
    )
    prompts = "\n".join(map(prompt_of, world.claude.requests))
    stored = b"".join(path.read_bytes() for path in (world.folder / "data").rglob("*") if path.is_file())
    assert "OutOfMemoryError" in slack and "OutOfMemoryError" in prompts and b"OutOfMemoryError" in stored  # noqa: PT018
    assert "hunter2" not in slack + prompts + world.output
    assert b"hunter2" not in stored
    for live in ("<!channel>", "<https://evil", f"<@{TEAMMATE}>"):
        assert live not in slack


async def test_with_no_model_a_host_can_be_added_and_only_a_changed_verdict_changes_the_card(world):
    world.config["slack"] = {"approvers": [ON_CALL]}
    world.write_log("cdp-worker-07", DISK_FULL)
    world.write_log("cdp-worker-08", "INFO all is well")
    await world.start()
    number, card = await world.triaged("ERROR Executor: RECEIVED SIGNAL TERM")
    stale = card.snapshot()

    await world.slack.say(ON_CALL, "check worker-08 too", card.ts)
    await world.reply_showing(card, "the verdict stands")
    await world.slack.say(ON_CALL, "check worker-07 too", card.ts)
    await world.reply_showing(card, "the verdict has changed")
    assert "on cdp-worker-07" in as_text(await world.card_showing(number, "No space left"))
    await world.slack.click(ON_CALL, stale, APPROVE)
    await world.told(ON_CALL, "superseded")


async def test_direct_messages_mentions_and_pasted_or_uploaded_logs_are_answered(world):
    async def answer_in(channel, text):
        posted = world.slack.cards
        return await world.until(lambda: next((each for each in posted(channel) if text in as_text(each)), None))

    await world.start()
    number, _ = await world.triaged()
    direct = (await world.slack.dm(ON_CALL, "hello")).channel
    await answer_in(direct, "Name a ticket")
    await world.slack.dm(ON_CALL, f"why did {number.lower()} fail?")
    await answer_in(direct, "Java heap exhausted")
    await world.slack.dm(ON_CALL, "search task 3.0")
    await answer_in(direct, "Records with task 3.0")
    await world.slack.dm(ON_CALL, "```ERROR:  deadlock detected```")
    assert not (await answer_in(direct, "db_lock, high confidence")).buttons

    upload = await world.slack.say(ON_CALL, "@aria what broke?", files={"a.log.gz": gzip.compress(DISK_FULL.encode())})
    await world.reply_showing(upload, "disk, high confidence")
    await world.slack.invite_bot(GENERAL)
    await world.slack.say(TEAMMATE, f"@aria summarise {number}", channel=GENERAL)
    await world.told(TEAMMATE, "Java heap exhausted")
    assert [
        each for each in world.slack.messages if each.channel == GENERAL and each.user == world.slack.bot_user_id
    ] == []


async def test_uploads_are_all_read_though_they_are_many_or_share_a_name(world):
    await world.start()
    # Both names are stored as token=[REDACTED].
    files = {f"{number}.log": b"INFO all is well\n" for number in range(5)}
    files |= {f"token={'q7Zk' * 5}": DISK_FULL.encode(), f"token={'P2mX' * 5}": b"INFO all is well\n"}
    upload = await world.slack.say(ON_CALL, "@aria what broke?", files=files)
    await world.reply_showing(upload, "disk, high confidence")
