"""Wording that the card, the work note, the terminal and the dashboard share. It is plain text, not yet escaped."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime

from agents.common.wording import OWNERS, counted
from agents.models import (
    Anomaly,
    Evidence,
    Finding,
    LogPattern,
    NextStep,
    Report,
    SourceOutcome,
    SpecialistFinding,
    Suspect,
    Window,
)
from blocks.common.kit import shortened

AGENT_NAMES = {
    "reader": "Reader",
    "extractor": "Extractor",
    "comparer": "Comparer",
    "specialists": "Specialists",
    "classifier": "Classifier",
    "investigator": "Model",
    "notifier": "Notifier",
    "impact": "Impact",
    "changes": "Changes",
    "history": "History",
    "runbooks": "Runbooks",
}
VERDICT_ROOM = 400
"""Holds any `verdict` whole, even once Slack's escaping has lengthened it."""

_RERUN = {
    "will_fail": "A plain rerun will do the same.",
    "may_help": "A rerun may help.",
    "not_needed": "No rerun is needed.",
    "harmful": "A rerun would do harm.",
    "unknown": "",
}
_REVIEWS = {
    "none": "",
    "upheld": ", reviewed",
    "revised": ", revised on review",
    "disputed": ", disputed",
    "failed": "",
}
_NOVELTY = {"new": "new in this window", "surging": "surging", "usual": "also seen earlier", "unknown": ""}


def heading(finding: Finding) -> str:
    """The wording carries the confidence, so that a guess reads as one."""
    if finding.error_class == "none":
        return finding.label
    if finding.error_class == "unknown":
        return f"Cause unknown. {finding.label}"
    lead = {"high": "Cause", "medium": "Probable cause", "low": "Best guess"}[finding.band]
    return f"{lead}: {finding.label}"


def confidence(finding: Finding) -> str:
    if finding.given_by:
        name = shortened(finding.given_by, 60)
        return f"{finding.error_class}, given by {name}" if finding.confidence else f"by {name}"
    return f"{finding.error_class}, {finding.band} confidence {finding.confidence:.2f}"


def verdict(finding: Finding) -> str:
    """Short enough that no caller has to cut the confidence off its end."""
    culprit = f" on {shortened(finding.culprit, 80)}" if finding.culprit else ""
    return f"{shortened(heading(finding), 160)}{culprit} ({confidence(finding)})"


def explanation(finding: Finding) -> str:
    """A guess about the cause is no ground for certainty about a rerun."""
    rerun = _RERUN[finding.rerun]
    if rerun and finding.band != "high":
        rerun = f"If so, {rerun.lower()}"
    return f"{shortened(finding.explanation, 640)} {rerun}".strip()


def step(next_step: NextStep) -> str:
    """The risk comes first, so that it is never the part that is cut."""
    return f"({next_step.risk} risk) {next_step.text}" if next_step.risk in ("medium", "high") else next_step.text


def suspects(finding: Finding) -> Sequence[Suspect]:
    """A list that names only the culprit says nothing new."""
    return () if [each.name for each in finding.suspects] == [finding.culprit] else finding.suspects


def suspicion(suspect: Suspect) -> str:
    what = f"downstream of {shortened(suspect.follows, 60)}" if suspect.follows else shortened(suspect.reason, 60)
    return f"({what}, {suspect.score:.2f})"


def suspect_list(finding: Finding) -> list[str]:
    ranked = enumerate(suspects(finding), 1)
    return [f"{number}. {shortened(each.name, 60)} {suspicion(each)}" for number, each in ranked]


def examination(finding: SpecialistFinding) -> str:
    if not finding.examined:
        return "Had no data."
    return f"Examined {finding.examined}.{'' if finding.anomalies else ' Nothing was abnormal.'}"


def weight(anomaly: Anomaly) -> str:
    parts = [f"strength {anomaly.strength:.2f}"]
    if anomaly.onset:
        parts.append(f"from {anomaly.onset.astimezone(UTC):%H:%M:%S} UTC")
    if anomaly.follows == anomaly.entity:
        parts.append("an effect of another anomaly there")
    elif anomaly.follows:
        parts.append(f"downstream of {anomaly.follows}")
    return ", ".join(parts)


def measured(outcome: SourceOutcome) -> str:
    """What a source of metrics or traces gave."""
    return f"{outcome.lines:,} {'series' if outcome.host == 'metrics' else 'spans'}"


def trail(evidence: Evidence) -> list[str]:
    """The way to the cause, and how the failed run differs from the last good one."""
    parts = [f"Trail: {' → '.join(shortened(each, 80) for each in evidence.trail)}"] if evidence.trail else []
    outcome = next((each for each in evidence.outcomes if each.run), None)
    if outcome and (run := outcome.run):
        facts = []
        if run.seconds is not None and run.last_good_seconds is not None:
            facts.append(
                f"ran {_duration(run.seconds)} against {_duration(run.last_good_seconds)} in the last good run"
            )
        own = [
            each for each in evidence.patterns if each.host in outcome.log_hosts and each.level in ("ERROR", "FATAL")
        ]
        if new := sum(each.novelty == "new" for each in own):
            facts.append(f"{counted(new, 'kind')} of error that the last good run did not log")
        facts += ["a retry is already running"] if run.is_retrying else []
        parts += [f"{shortened(run.title, 80)}: {'; '.join(facts)}"] if facts else []
    return parts


def _duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:.0f} min"


def owner(finding: Finding) -> str:
    return f"Usually for {OWNERS[finding.owner]} to fix." if finding.owner else ""


def short_path(path: str, limit: int = 44) -> str:
    """Cut between folders where it can be."""
    tail = path[1 - limit :]
    return path if len(path) <= limit else "…" + tail[max(tail.find("/"), 0) :]


def when(record: LogPattern, clock: Callable[[datetime], str] = "{:%H:%M:%S} UTC".format) -> str:
    """Its time, count and newness."""
    time = clock(record.first_seen) if record.first_seen else ""
    count = f"×{record.count:,}" if record.count > 1 else ""
    spread = f" on {len(record.hosts)} hosts" if len(record.hosts) > 1 else ""
    return ", ".join(filter(None, [time, count + spread, _NOVELTY[record.novelty]]))


def some(names: Sequence[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def coverage(evidence: Evidence) -> list[str]:
    """Every source's outcome. "Found nothing" is never mixed with "could not look"."""
    return [*reached(evidence), *gaps(evidence)]


def reached(evidence: Evidence) -> list[str]:
    read = _hosts(evidence, "read", "partial")
    empty = [host for host in _hosts(evidence, "empty") if host not in read]
    signals = evidence.signal_outcomes
    empty += [shortened(each.source, 60) for each in signals if each.status == "empty"]
    lists = (
        ("Read", read),
        ("Measured", [measured(each) for each in signals if each.lines]),
        ("Nothing in the window", empty),
    )
    return [f"{label}: {some(names)}" for label, names in lists if names]


def gaps(evidence: Evidence) -> list[str]:
    """What could not be read, and why."""
    parts = []
    for status, label in (("failed", "Not reached"), ("partial", "Read in part")):
        if hosts := [_with_reason(each) for each in evidence.outcomes if each.status == status]:
            parts.append(f"{label}: {some(hosts, 3)}")
    for outcome in [each for each in evidence.signal_outcomes if each.status == "failed"][:2]:
        lacking = outcome.model_copy(update={"host": f"{outcome.host} from {outcome.source}"})
        parts.append(f"No {_with_reason(lacking)}")
    return parts


def _hosts(evidence: Evidence, *statuses: str) -> list[str]:
    return list(dict.fromkeys(shortened(each.host, 60) for each in evidence.outcomes if each.status in statuses))


def _with_reason(outcome: SourceOutcome) -> str:
    host, reason = shortened(outcome.host, 60), shortened(outcome.detail.rstrip("."), 160)
    return f"{host} ({reason})" if reason else host


def window(span: Window) -> str:
    if span.start is None and span.end is None:
        return "read from start to end"
    start = f"{span.start:%Y-%m-%d %H:%M}" if span.start else "the first record"
    if span.end is None:
        return f"{start} to the last record"
    same_day = span.start is not None and span.start.date() == span.end.date()
    return f"{start} to {span.end:{'%H:%M' if same_day else '%Y-%m-%d %H:%M'}} UTC"


def answered_by(report: Report) -> str:
    if report.finding and report.finding.given_by:
        return "A person overruled ARIA"
    if "finding" in report.supplied:
        return "Answered by an API caller, and not checked by ARIA"
    costs = [call.reply.cost_usd for call in report.model_calls if call.reply.cost_usd is not None]
    price = f", ${sum(costs):.2f}" if sum(costs) >= 0.005 else ", under $0.01" if costs else ""
    if report.finding and report.finding.answered_by == "model":
        models = [call.reply.model for call in report.model_calls if call.purpose != "review"] or ["the model"]
        return f"Answered by {models[-1]}{_REVIEWS[report.finding.review]}{price}"
    evidence = report.evidence or Evidence()
    is_compared = any(each.good_runs for each in evidence.comparisons)
    who = " and ".join(["signatures", *["comparison"] * is_compared, *["specialists"] * bool(evidence.specialists)])
    if any(step.agent == "investigator" for step in report.steps):
        return f"Answered by {who}{price}"
    return f"Answered by {who}, with no model"


def failures(report: Report, of_advice: bool = False) -> list[str]:
    return [
        f"The model gave no usable answer, so the signatures' verdict stands. {step.detail}"
        if step.agent == "investigator"
        else f"{AGENT_NAMES.get(step.agent, step.agent)} failed. {step.detail}"
        for step in report.failed_steps
        if step.is_advice == of_advice
    ]
