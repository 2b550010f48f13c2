"""The less usual ways in which Slack delivers a question."""

from bot.sandbox.slack import ON_CALL, TEAMMATE
from tests.support.running import DISK_FULL, MANIFEST


async def test_a_mention_added_by_editing_a_group_message_and_a_file_in_slack_connect(world):
    await world.start()
    slack, files = world.slack, {"app.log": DISK_FULL.encode()}
    forgot = await slack.say(ON_CALL, "what broke?", files=files)
    await slack.edit(forgot, "@aria what broke?")
    await world.reply_showing(forgot, "disk, high confidence")
    await slack.edit(forgot, "@aria what broke here?")

    shared = await slack.say(ON_CALL, "@aria what broke?", files=files, in_connect=True)
    await world.reply_showing(shared, "app.log")
    assert len(slack.replies(forgot)) == 1

    await slack.say(ON_CALL, "@aria what broke?", channel=slack.group_message(ON_CALL, TEAMMATE), files=files)
    await world.told(ON_CALL, "disk, high confidence")
    assert "message.mpim" in MANIFEST["settings"]["event_subscriptions"]["bot_events"]
    assert "mpim:history" in MANIFEST["oauth_config"]["scopes"]["bot"]
