"""The one comparison: a run's settings, measures and steps against those of its earlier good runs."""

import re
from collections.abc import Iterator, Sequence

from agents.comparer.normal import delay, departure
from agents.comparer.runs import Measure, Run, Setting, as_datetime
from agents.comparer.wording import duration, number, roughly
from agents.models import Complaint, Difference
from agents.redaction.masking import redact

EVERY_COMPLAINT: tuple[Complaint, ...] = ("failed", "slow", "running", "missing", "too_few", "duplicated", "wrong")
_LONGEST_VALUE = 80
_LIST = re.compile(r"[,;|]\s*")


def compare(run: Run, good: Sequence[Run]) -> list[Difference]:
    """`good` comes oldest first. A reader adds what only its own format can tell, and may reword these."""
    return [*_settings(run, good), *_measures(run, good), *_steps(run, good)]


def in_order(differences: Sequence[Difference]) -> tuple[Difference, ...]:
    return tuple(sorted(differences, key=lambda each: (each.at is None, each.at or 0)))


def _settings(run: Run, good: Sequence[Run]) -> Iterator[Difference]:
    for key, setting in run.settings.items():
        earlier = [each.settings[key] for each in good if key in each.settings]
        values = [each.value for each in earlier]
        # What changes every night, or from one weekday to another, is no setting.
        if (
            2 * len(values) >= len(good) > 0
            and setting.value not in values
            and len(set(values[-3:])) == 1
            and len(set(values)) <= 2
        ):
            yield changed_setting(run, setting, earlier[-1], 0.9 if len(values) > 1 else 0.5)


def changed_setting(run: Run, now: Setting, before: Setting, strength: float) -> Difference:
    old, new = shown(before), shown(now)
    items, earlier_items = _LIST.split(new), _LIST.split(old)
    lost = [each for each in earlier_items if each not in items]
    label = f"{run.job} ran with {now.name} changed to {new or 'nothing'}"
    if lost and set(items) < set(earlier_items):
        label = f"{run.job} ran without {', '.join(lost)} in {now.name}"
    return Difference(
        kind="setting",
        subject=now.name,
        label=label,
        summary=f"{now.name} {went(before, now)}.",
        tonight=now.proof.record,
        before=before.proof.record,
        at=as_datetime(now.proof.time),
        strength=strength,
        accounts_for=EVERY_COMPLAINT,
        error_class="config",
        values=((now.name, f"{old} → {new}"),),
        next_steps=(
            f"Find who changed {now.name}; if it was not meant, set it back to {old}.",
            f"Then rerun {run.job}.",
        ),
        rerun="will_fail",
    )


def went(before: Setting, now: Setting) -> str:
    old, new = shown(before) or "nothing", shown(now) or "nothing"
    return "changed" if old == new else f"went from {old} to {new}"


def shown(setting: Setting) -> str:
    """A secret is known by its name or by its line, and seldom by its value alone."""
    if setting.value in setting.proof.text and setting.value not in redact(setting.proof.text):
        return "a masked value"
    return redact(f"{setting.name}={setting.value}").partition("=")[2][:_LONGEST_VALUE]


def _measures(run: Run, good: Sequence[Run]) -> Iterator[Difference]:
    for key, measure in run.measures.items():
        earlier = [(each.start, each.measures[key]) for each in good if key in each.measures]
        if not earlier:
            continue
        if measure.kind == "seconds":
            yield from _overrun(run, measure, [each for _, each in earlier])
            continue
        left = departure(measure.value, run.start, [(time, each.value) for time, each in earlier])
        if left is None or (measure.kind == "loss" and measure.value < left.usual):
            continue
        usual = (
            f"{number(left.usual)} in each earlier run" if left.is_constant else f"normally about {roughly(left.usual)}"
        )
        is_less = measure.kind == "loss" or measure.value < left.usual
        yield Difference(
            kind="measure",
            subject=measure.name,
            label=f"{run.job}: {measure.name} is {number(measure.value)}, not about {roughly(left.usual)}",
            summary=f"{measure.name} is {number(measure.value)} ({usual}).",
            tonight=measure.proof.record,
            before=earlier[-1][1].proof.record,
            at=as_datetime(measure.proof.time),
            strength=left.strength,
            accounts_for=("missing", "too_few", "wrong", "failed")
            if is_less
            else ("duplicated", "slow", "running", "wrong", "failed"),
            error_class="data",
            values=(("tonight", number(measure.value)), ("normally", number(left.usual))),
            next_steps=(
                f"Check what {run.job} was given, with whoever supplies it.",
                f"Rerun {run.job} once that is right.",
            ),
            rerun="will_fail",
        )


def _steps(run: Run, good: Sequence[Run]) -> Iterator[Difference]:
    for key, step in run.steps.items():
        earlier = [each.steps[key] for each in good if key in each.steps]
        timings = [Measure(each.name, each.seconds, each.proof) for each in (*earlier, step)]
        yield from _overrun(run, timings[-1], timings[:-1])


def _overrun(run: Run, timing: Measure, earlier: Sequence[Measure]) -> Iterator[Difference]:
    if left := delay(timing.value, [each.value for each in earlier]):
        # A step that tripled matters only as far as it lengthened the run.
        share = min(1, (timing.value - left.usual) / max(run.seconds or 0, timing.value) * 2)
        yield Difference(
            kind="slow",
            subject=timing.name,
            label=f"{run.job} was slow at {timing.name}",
            summary=f"{timing.name} took {duration(timing.value)} (normally {duration(left.usual)}).",
            tonight=timing.proof.record,
            before=earlier[-1].proof.record,
            at=as_datetime(timing.proof.time),
            strength=round(left.strength * (0.4 + 0.6 * share), 2),
            accounts_for=("slow", "running"),
            is_effect=True,
            values=(("tonight", duration(timing.value)), ("normally", duration(left.usual))),
            next_steps=("Look at what that step waits for: its query's plan, a lock, or a busy host.",),
        )
