"""The thread's chart of the metric or the run behind a finding. Its words say the same, should the picture fail."""

from collections.abc import Sequence
from datetime import UTC, datetime

from agents.comparer.wording import duration
from agents.models import Chart, Finding, Report, StageTime
from agents.redaction.masking import redact
from blocks.charts.chart_scales import amount, plottable
from blocks.common.kit import Message, displayable, for_bold, line, notice, shortened


def chart_reply(report: Report) -> Message | None:
    """A whole message, and under `chart` what to draw. It is drawn when it is sent, so that no verdict waits for it."""
    chart = report.finding and (report.finding.chart or _stages_of(report, report.finding))
    if not (chart and ((chart := plottable(chart)).points or chart.stages)):
        return None
    chart = chart.model_copy(update={"title": _label(chart.title, 200), "unit": _label(chart.unit, 20)})
    caption = f"*{for_bold(chart.title or 'Metric', 200)}*\n{line(_course(chart), 500)}"
    return notice(caption) | {"chart": chart.model_dump(mode="json")}


def alt_text(chart: Chart) -> str:
    return f"{'Bar' if chart.stages else 'Line'} chart: {chart.title}. {_course(chart)}"


def _stages_of(report: Report, finding: Finding) -> Chart | None:
    """Of the run whose records the finding cites."""
    cited = {citation.record.id for citation in finding.citations}
    for run in report.evidence.comparisons if report.evidence else ():
        if run.stages and run.started and any(each.tonight.id in cited for each in run.differences):
            stages = tuple(each.model_copy(update={"name": _label(each.name, 50)}) for each in run.stages)
            return Chart(title=f"Longest stages of {run.job}", points=(), onset=run.started, stages=stages)
    return None


def _stage_times(stages: Sequence[StageTime]) -> str:
    return " ".join(
        f"{each.name[:1].upper()}{each.name[1:]}: {duration(each.seconds)}"
        + ("." if each.before is None else f", last good run {duration(each.before)}.")
        for each in sorted(stages, key=lambda each: -each.seconds)[:3]
    )


def _label(text: str, limit: int) -> str:
    return shortened(" ".join(redact(displayable(text)).split()), limit)


def _course(chart: Chart) -> str:
    if chart.stages:
        return _stage_times(chart.stages)
    since = [point for point in chart.points if point[0] >= chart.onset] or chart.points
    low, high = chart.normal or (chart.points[0][1], chart.points[0][1])
    at, furthest = max(since, key=lambda point: max(point[1] - high, low - point[1]))
    last_at, last = chart.points[-1]

    def reading(value: float, time: datetime) -> str:
        return f"{amount(value, chart.unit)} at {time.astimezone(UTC):%H:%M:%S}"

    ends = dict.fromkeys(amount(each, chart.unit) for each in (low, high))
    sentences = [
        f"Normally {' to '.join(ends)}." if chart.normal else "",
        f"Onset at {chart.onset.astimezone(UTC):%H:%M:%S} UTC.",
        f"{'Down to' if furthest < low else 'Reached'} {reading(furthest, at)}.",
        f"Last reading {reading(last, last_at)}." if last_at != at else "",
    ]
    return " ".join(filter(None, sentences))
