from dataclasses import replace

from blocks.common.kit import notice
from blocks.slack.chart import chart_reply
from storage.repositories.runs import Announcement, Run
from tests.support.charts import a_charted_report


async def test_a_picture_follows_its_verdict_in_a_lane_of_its_own_until_it_is_dropped(store):
    run, posts = Run.new(a_charted_report(title='"chart": {'), "poll"), store.posts
    await store.runs.open_first(run, "C1")
    chart = chart_reply(run.report)
    await store.runs.finish(replace(run, status="success"), Announcement(notice("verdict"), None, chart=chart))
    for ts in ("1.0", "2.0"):
        assert await posts.next_chart() is None
        post = await posts.next_message()
        await posts.mark_sent(post, "C1", ts, post.revision)

    assert await posts.next_message() is None
    picture = await posts.next_chart()
    assert (picture.content, picture.thread_ts) == (chart, "1.0")
    await posts.drop_picture(picture)
    assert await posts.next_chart() is None
    assert (await posts.next_message()).content == notice(chart["text"])
