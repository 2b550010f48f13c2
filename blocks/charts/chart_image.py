"""Draws a chart as a PNG that is still legible at the width of Slack's thread pane."""

import io
import unicodedata
from collections.abc import Sequence
from datetime import UTC, datetime

from agents.comparer.wording import duration
from agents.models import Chart
from blocks.charts.chart_scales import Point, amount, around, plottable, stretches, time_ticks, value_ticks

WIDTH, HEIGHT = 800, 400
_ZOOM = 2
"""Pillow does not smooth lines, so they are drawn large and then shrunk."""
_MARGIN, _TOP, _BOTTOM = 20, 96, HEIGHT - 78
_RIGHT = WIDTH - 28
_TITLE_SIZE, _TEXT_SIZE, _SMALL_SIZE = 30, 24, 20
_THINNEST_BAND = 9
_INK, _MUTED, _GRID, _LINE, _BAND, _ONSET = "#1d1c1d", "#57565a", "#e2e2e2", "#1264a3", "#cdebd6", "#c01343"
_EARLIER = "#b4b4b8"


def chart_png(chart: Chart) -> bytes:
    """It needs stages, or at least one point that is a number."""
    return _bars(chart) if chart.stages else _line(chart)


def _bars(chart: Chart) -> bytes:
    canvas, stages = _Canvas(), chart.stages
    top, row = 58, min(88, (HEIGHT - 108) / len(stages))
    longest = max(max(each.seconds, each.before or 0) for each in stages) or 1
    has_earlier = any(each.before is not None for each in stages)
    names = [canvas.fitted(_drawable(each.name), 330) for each in stages]
    left = _MARGIN + max(map(canvas.width_of, names)) + 12
    for at, (name, stage) in enumerate(zip(names, stages, strict=True)):
        middle = top + (at + 0.5) * row
        canvas.text((_MARGIN, middle), name, "lm", _INK)
        for seconds, colour, y in ((stage.seconds, _LINE, middle - 11), (stage.before, _EARLIER, middle + 11)):
            if seconds is not None:
                end = left + max(2, seconds / longest * (_RIGHT - 70 - left))
                canvas.box((left, y - 9), (end, y + 9), colour)
                canvas.text((end + 8, y), duration(seconds), "lm", size=_SMALL_SIZE)
            elif has_earlier:
                canvas.text((left, y), "no such stage then", "lm", size=_SMALL_SIZE)
    keys = [("this run", _LINE), *[("last good run", _EARLIER)] * has_earlier]
    for at, (words, colour) in enumerate(keys):
        canvas.key(_MARGIN + 160 * at, words, colour)
    _caption(canvas, chart)
    return canvas.png()


def _line(chart: Chart) -> bytes:
    chart, canvas = plottable(chart), _Canvas()
    onset = chart.onset.timestamp()
    points = around(onset, [(time.timestamp(), value) for time, value in chart.points])
    ticks = value_ticks([*(value for _, value in points), *(chart.normal or ())])
    labels = [amount(tick, chart.unit if chart.unit in ("%", "B", "bytes") else "") for tick in ticks]
    left = _MARGIN + max(map(canvas.width_of, labels)) + 10
    start, end = min(onset, points[0][0]), max(onset, points[-1][0])
    margin = (end - start) * 0.02 or 60
    start, end = start - margin, end + margin

    def x(time: float) -> float:
        return left + (time - start) / (end - start) * (_RIGHT - left)

    def y(value: float) -> float:
        return _BOTTOM - (value - ticks[0]) / (ticks[-1] - ticks[0]) * (_BOTTOM - _TOP)

    for tick, label in zip(ticks, labels, strict=True):
        canvas.line([(left, y(tick)), (_RIGHT, y(tick))], _GRID, 1)
        canvas.text((left - 10, y(tick)), label, "rm")
    if chart.normal:
        bottom, top_edge = map(y, chart.normal)
        spread = max(0, _THINNEST_BAND - (bottom - top_edge)) / 2
        canvas.box((left, top_edge - spread), (_RIGHT, bottom + spread), _BAND)
    times, style = time_ticks(start, end)
    for time in times:
        canvas.line([(x(time), _BOTTOM), (x(time), _BOTTOM + 6)], _MUTED, 1)
        canvas.centred(x(time), _BOTTOM + 22, f"{datetime.fromtimestamp(time, UTC):{style}}")
    canvas.line([(left, _BOTTOM), (_RIGHT, _BOTTOM)], _MUTED, 1)
    for top in range(_TOP - 12, _BOTTOM, 12):
        canvas.line([(x(onset), top), (x(onset), min(top + 7, _BOTTOM))], _ONSET, 2)
    canvas.centred(x(onset), _TOP - 27, f"onset {chart.onset.astimezone(UTC):%H:%M:%S}", _ONSET)
    for stretch in stretches(points):
        canvas.line([(x(time), y(value)) for time, value in stretch], _LINE, 3)
    _caption(canvas, chart)
    return canvas.png()


def _caption(canvas: "_Canvas", chart: Chart) -> None:
    unit = f" ({_drawable(chart.unit[:20])})" if chart.unit not in ("", "%", "B", "bytes") else ""
    room = WIDTH - 2 * _MARGIN - canvas.width_of(unit, _TITLE_SIZE)
    title = canvas.fitted(_drawable(chart.title[:200]), room, _TITLE_SIZE)
    canvas.text((_MARGIN, 28), title + unit, "lm", _INK, _TITLE_SIZE)
    if chart.normal:
        canvas.key(_MARGIN, "normal range", _BAND)
    canvas.text((_RIGHT, HEIGHT - 21), f"{chart.onset.astimezone(UTC):%Y-%m-%d}, UTC", "rm")


def _drawable(text: str) -> str:
    """Pillow's own font has little beyond ASCII. The message beside the picture has the title in full."""
    letters = (
        each for each in unicodedata.normalize("NFKD", text.replace("µ", "u")) if not unicodedata.combining(each)
    )
    return " ".join("".join(letters).encode("ascii", "replace").decode().split())


class _Canvas:
    def __init__(self) -> None:
        from PIL import Image, ImageDraw, ImageFont

        self._image = Image.new("RGB", (WIDTH * _ZOOM, HEIGHT * _ZOOM), "white")
        self._draw = ImageDraw.Draw(self._image)
        self._fonts = {size: ImageFont.load_default(size * _ZOOM) for size in (_TITLE_SIZE, _TEXT_SIZE, _SMALL_SIZE)}

    def width_of(self, text: str, size: int = _TEXT_SIZE) -> float:
        return self._fonts[size].getlength(text) / _ZOOM

    def fitted(self, text: str, room: float, size: int = _TEXT_SIZE) -> str:
        while len(text) > 3 and self.width_of(text, size) > room:
            text = f"{text[:-4].rstrip()}..."
        return text

    def key(self, x: float, words: str, colour: str) -> None:
        self.box((x, HEIGHT - 29), (x + 28, HEIGHT - 13), colour)
        self.text((x + 36, HEIGHT - 21), words, "lm")

    def text(self, at: Point, text: str, anchor: str, colour: str = _MUTED, size: int = _TEXT_SIZE) -> None:
        self._draw.text(_zoomed(at), text, colour, self._fonts[size], anchor)

    def centred(self, x: float, y: float, text: str, colour: str = _MUTED) -> None:
        """As nearly as the edges allow."""
        room = self.width_of(text) / 2 + 6
        self.text((min(max(x, room), WIDTH - room), y), text, "mm", colour)

    def line(self, points: Sequence[Point], colour: str, width: int) -> None:
        if len(set(points)) == 1:
            self._draw.circle(_zoomed(points[0]), 1.5 * width * _ZOOM, colour)
        else:
            self._draw.line(list(map(_zoomed, points)), colour, width * _ZOOM, "curve")

    def box(self, corner: Point, opposite: Point, colour: str) -> None:
        self._draw.rectangle((_zoomed(corner), _zoomed(opposite)), colour)

    def png(self) -> bytes:
        self._image.reduce(_ZOOM).save(file := io.BytesIO(), "PNG")
        return file.getvalue()


def _zoomed(point: Point) -> Point:
    return point[0] * _ZOOM, point[1] * _ZOOM
