import io
import json
import math
from datetime import timedelta

import pytest
from PIL import Image, ImageColor

from agents.models import Chart
from blocks.charts import chart_image
from blocks.charts.chart_scales import amount, around, value_ticks
from blocks.slack.chart import alt_text, chart_reply
from bot.sandbox.slack.block_limits import check_message_blocks
from bot.sandbox.slack.external_uploads import MAX_ALT_TEXT
from tests.support.charts import a_chart, a_charted_report, minutes
from tests.support.reports import OPENED, a_report


def places(chart, colour):
    """The pixels of that colour, above the legend."""
    image, wanted = Image.open(io.BytesIO(chart_image.chart_png(chart))), ImageColor.getrgb(colour)
    pixels = image.load()
    return {(x, y) for x in range(image.width) for y in range(80, image.height - 60) if pixels[x, y] == wanted}


def test_the_words_stand_alone():
    assert chart_reply(a_charted_report())["text"] == (
        "*cpu on cdp-worker-03*\n"
        "Normally 10% to 20%. Onset at 03:12:00 UTC. Reached 98% at 03:13:00. Last reading 95% at 03:21:00."
    )
    assert "Down to 1% at 03:12:00." in chart_reply(a_charted_report(points=minutes(*[15] * 10, 1)))["text"]


def test_with_nothing_to_plot_there_is_no_reply():
    reports = (a_report(), a_report(finding=None), a_charted_report(points=minutes(math.nan, math.inf)))
    assert [chart_reply(report) for report in reports] == [None] * 3


def test_a_title_can_neither_ping_nor_leak():
    message = chart_reply(a_charted_report(title="<!channel> password=hunter2hunter2", unit="<@U1>"))
    assert "<" not in message["text"]
    assert "hunter2" not in json.dumps(message)


def test_the_line_leaves_the_shaded_band_at_the_onsets_mark():
    line, band, onset = (places(a_chart(), each) for each in (chart_image._LINE, chart_image._BAND, chart_image._ONSET))
    mark, top, bottom = min(onset)[0], min(y for _, y in band), max(y for _, y in band)
    assert 400 < mark < 470
    assert {top <= y <= bottom for x, y in line if x < mark - 45} == {True}
    assert {y < top for x, y in line if x > mark} == {True}


def test_no_line_crosses_a_gap():
    drawn = {x for x, _ in places(a_chart(points=minutes(*[15] * 5, *[None] * 10, *[90] * 5)), chart_image._LINE)}
    assert min(drawn) < 150 < 700 < max(drawn)
    assert not drawn & set(range(280, 580))


@pytest.mark.parametrize(
    "changes",
    [
        {"points": minutes(5), "normal": None},
        {"points": [(OPENED, 5), (OPENED, 5)], "normal": (5, 5)},
        {"points": minutes(0, 0, 0), "normal": (0, 0)},
        {"points": minutes(-4, -2), "normal": (-1, -3)},
        {"points": minutes(1e300, -1e300, 1.7e308, math.nan), "normal": (0, math.inf)},
        {"points": minutes(5e-324, 0), "normal": None},
        {"points": minutes(1, 2, 3)[::-1], "onset": OPENED + timedelta(days=900)},
        {"title": "数据库 é\n\x00" * 500, "unit": "W" * 500},
        {"title": ""},
    ],
)
def test_an_odd_chart_is_stored_as_json_and_drawn(changes):
    message = json.loads(json.dumps(chart_reply(a_charted_report(**changes)), allow_nan=False))
    check_message_blocks(message["blocks"])
    chart = Chart.model_validate(message["chart"])
    assert len(alt_text(chart)) <= MAX_ALT_TEXT
    assert places(chart, chart_image._LINE)


def test_a_distant_baseline_does_not_squeeze_the_incident():
    yesterday, today = [(0, 1), (60, 1)], [(86_400, 1), (86_460, 9)]
    assert around(86_460, yesterday + today) == today
    assert around(300, [*yesterday, (240, 1), (300, 9)]) == [*yesterday, (240, 1), (300, 9)]


def test_numbers_read_well():
    assert value_ticks([12, 98]) == [0, 20, 40, 60, 80, 100]
    readings = [amount(1.254e9, "bytes"), amount(999_999), amount(0.00421, "s"), amount(-0.0), amount(3e40)]
    assert readings == ["1.25 GB", "1M", "0.00421 s", "0", "3e+40"]
