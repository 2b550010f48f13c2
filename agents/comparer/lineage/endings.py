"""A job that failed, hangs, never ran, ran twice or ran out of turn."""

from collections.abc import Iterator, Sequence
from statistics import median

from agents.common.wording import counted
from agents.comparer.lineage.graph import short_name
from agents.comparer.lineage.job_runs import Check, JobRun
from agents.comparer.lineage.timeline import Cycle, Timeline, as_run, proof, successes, written
from agents.comparer.normal import delay
from agents.comparer.runs import as_datetime
from agents.comparer.schedule import Schedule, not_started, ran_twice
from agents.comparer.wording import clock, day_and_clock, duration, number
from agents.models import Complaint, Difference
from agents.signatures.deepest import deepest_error

NOTHING_NEW: tuple[Complaint, ...] = ("failed", "slow", "running", "missing", "too_few", "wrong")
"""What data that did not come looks like further down."""
_EVENTS_LAG = 120
_LONG_GONE = 4
"""After this many cycles, a job is more likely retired than late."""


def failure(cycle: Cycle, earlier: Sequence[Cycle]) -> Difference:
    run, good = cycle[-1], successes(earlier)
    in_a_row = sum(each.state != "succeeded" for one in (*earlier, cycle) for each in one if _is_after(each, good))
    reason, target = _reason(run.error), written(run) or (good and written(good[-1]))
    how = "failed" if run.state == "failed" else "was aborted"
    return Difference(
        kind="failed",
        subject=run.name,
        label=f"{run.name} {how}",
        summary=f"{run.name} {how} at {day_and_clock(run.ended or run.started)} UTC"
        + f" ({in_a_row} runs in a row)" * (in_a_row > 1)
        + (f" and did not write {target}" if target else "")
        + (f": {reason.rstrip('.')}." if reason else "."),
        tonight=as_run(run).last.record,
        before=as_run(good[-1]).last.record if good else None,
        at=as_datetime(run.ended),
        strength=0.92,
        accounts_for=NOTHING_NEW,
        next_steps=(f"Rerun {run.name} once that is mended, then the jobs downstream of it.",),
    )


def failed_test(run: JobRun, earlier: Sequence[Cycle]) -> Iterator[Difference]:
    """Only a test that passed before is news. dbt reports one that it skipped as failed, with no count of rows."""
    before = {check.name: check for cycle in earlier[-3:] for check in _checks(cycle[-1]) if check.has_passed}
    for dataset in run.inputs[:1]:
        for check in dataset.checks:
            was_run = check.failures not in ("", "0") or bool(run.error) or not run.dbt_node
            if check.has_passed or not was_run or (check.only_warns and check.name not in before):
                continue
            place = ".".join(filter(None, [short_name(dataset.name), check.column]))
            said = f"test {check.name} {'warns' if check.only_warns else 'failed'} on {place}"
            said += f", for {counted(int(check.failures), 'row')}" if check.failures.isdecimal() else ""
            yield Difference(
                kind="failed",
                subject=check.name,
                label=f"The test {check.name} fails",
                summary=f"The {said}.",
                tonight=proof(run, "")._replace(text=said).record,
                at=as_datetime(run.ended),
                strength=0.5 if check.only_warns else 0.8 if check.name in before or not earlier else 0.6,
                accounts_for=(*NOTHING_NEW, "duplicated"),
                error_class="data",
                is_effect=True,
                next_steps=(f"Look at the rows of {short_name(dataset.name)} that fail the test.",),
                rerun="will_fail",
            )


def unfinished(run: JobRun, good: Sequence[JobRun], now: float) -> Iterator[Difference]:
    usual = [each.ended - each.started for each in good if each.ended]
    if left := delay(now - run.started - _EVENTS_LAG, usual):
        yield Difference(
            kind="stopped",
            subject=run.name,
            label=f"{run.name} started and never finished",
            summary=f"{run.name} started at {day_and_clock(run.started)} UTC and has reported no end after "
            f"{duration(now - run.started)} (it normally takes {duration(left.usual)}), so it hangs or was killed."
            + (f" It writes {written(good[-1])}." if good[-1].outputs else ""),
            tonight=proof(run, "started, and sent no event of its end").record,
            before=as_run(good[-1]).last.record,
            at=as_datetime(run.started),
            # That it stopped is sure, and why is not.
            strength=min(0.7, left.strength),
            accounts_for=NOTHING_NEW,
            error_class="service_down",
            next_steps=(f"See whether {run.name} is still alive on its host, and what it waits for.",),
            rerun="may_help",
        )


def missed(last: JobRun, schedule: Schedule, due: float, now: float) -> Difference:
    """To what lies downstream, it is input that did not come."""
    found = not_started(as_run(last), schedule, due)
    stale = f" So {written(last)} has nothing new." if last.outputs else ""
    return found.model_copy(
        update={
            "summary": found.summary + stale,
            "error_class": "data" if last.outputs and not last.dbt_node else found.error_class,
            "strength": found.strength if now - due < _LONG_GONE * max(schedule.period, 86_400) else 0.55,
        }
    )


def repeated(cycle: Cycle, earlier: Sequence[Cycle], schedule: Schedule) -> Iterator[Difference]:
    """A rerun that replaces its output, or that brings what the first run lacked, doubles nothing."""
    done = [run for run in cycle if run.state == "succeeded"]
    usual = [sum(run.state == "succeeded" for run in each) for each in earlier]
    if len(done) < 2 or schedule.starts[0] >= cycle[0].started or not usual or len(done) <= median(usual):
        return
    first, again = done[-2:]
    rows = {each.key: each.rows for each in first.outputs}
    for dataset in again.outputs:
        counts = (dataset.rows, rows.get(dataset.key))
        if dataset.is_replaced or 0 in counts or (counts[0] and counts[1] and counts[0] > 1.5 * counts[1]):
            continue
        before = Schedule(schedule.period, tuple(start for start in schedule.starts if start < cycle[0].started))
        found, table = ran_twice(as_run(first), as_run(again), before), short_name(dataset.name)
        is_same = dataset.rows is not None and counts[0] == counts[1]
        what = f"{number(dataset.rows or 0)} rows to {table}, so they are likely duplicated" if is_same else table
        update = {
            "summary": f"{found.summary} Each run wrote {what}.",
            "tonight": as_run(again).last.record,
            "related": (as_run(first).last.record,),
            "error_class": "data",
            "accounts_for": (*found.accounts_for, "failed"),
            "strength": found.strength if is_same else 0.7,
        }
        yield found.model_copy(update=update)
        return


def out_of_turn(writer: Timeline, reader: Timeline, table: str) -> Iterator[tuple[Timeline, Difference]]:
    """The reader always began after the writer had ended, and this time it began before. One of them is to blame."""
    wrote, read = writer.last, reader.last
    if not (writer.schedule and reader.schedule and wrote.state == "succeeded" and wrote.ended):
        return
    period, ends = writer.schedule.period, [run.ended for run in successes(writer.cycles[:-1]) if run.ended]
    if abs(reader.schedule.period - period) > writer.schedule.slack or not 0 < wrote.ended - read.started < period / 2:
        return
    starts = [cycle[0].started for cycle in reader.cycles[:-1]]
    leads = [min((start - end for start in starts), key=abs) for end in ends[-5:]] if starts else []
    had_written = any(run.state == "succeeded" and (run.ended or 0) <= read.started for run in writer.cycles[-1])
    if len(leads) < 2 or any(-period / 2 < lead < 0 for lead in leads) or had_written:
        return
    usual_end = median(end + period * round((wrote.ended - end) / period) for end in ends[-5:])
    is_late = read.started > usual_end
    blamed = writer if is_late else reader
    yield blamed, Difference(
        kind="slow",
        subject=blamed.node.name,
        label=f"{wrote.name} finished too late for {read.name}" if is_late else f"{read.name} ran before {wrote.name}",
        summary=f"{wrote.name} wrote {table} at {clock(wrote.ended)} UTC (normally {clock(usual_end)}), "
        f"and {read.name} had read it at {clock(read.started)}, without the new rows.",
        tonight=as_run(wrote).last.record,
        related=(as_run(read).first.record,),
        at=as_datetime(min(usual_end, read.started)),
        strength=0.88,
        accounts_for=NOTHING_NEW,
        error_class="data" if is_late else "config",
        next_steps=(f"Rerun {read.name} and what follows it.", f"Have it wait for {wrote.name}, not for the clock."),
        rerun="may_help",
    )  # fmt: skip


def _reason(error: str) -> str:
    """dbt's word on its whole command is only that it failed."""
    return "" if error.startswith("Command `dbt") else deepest_error(error) or error[:160]


def _checks(run: JobRun) -> Iterator[Check]:
    return (check for dataset in run.inputs for check in dataset.checks)


def _is_after(run: JobRun, good: Sequence[JobRun]) -> bool:
    return not good or run.started > good[-1].started
