"""Labelled incidents in a row, through the running bot, with logs read over real SSH and no model.

python -m benchmarks.acceptance SET
"""

import asyncio
import re
import sys
import time
from datetime import UTC, datetime
from itertools import cycle
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from agents.models import Report
from benchmarks.trials import percentile, run_trial
from bot.cli.scoring import Label, judge
from bot.sandbox.samples import Sample, open_sample
from bot.sandbox.slack import ON_CALL
from bot.sandbox.transcript import as_text
from tests.support.sshd import running_sshd

POLLED_GROUP = "Night shift"
SECONDS_BETWEEN = 3
"""Each incident takes two posts and two edits or more, and Slack allows about one of each a second."""
CONFIDENCE = re.compile(r"(?:high|medium|low) confidence \d")


class Seen(NamedTuple):
    way: str
    card_seconds: float
    verdict_seconds: float
    shows_confidence: bool
    marks: dict[str, bool]


async def watch(world, sshd, label, sample, way):
    now = datetime.now(UTC)
    number, retold = open_sample(sample, world.servicenow, sshd.logs, now), sample.retold_at(now).of
    for host in sample.recorded_hosts:
        world.servicenow.add_item(retold(host.name), ip_address="127.0.0.1")
    began = time.monotonic()
    if way == "command":
        await world.slack.command(ON_CALL, number)
    elif way == "webhook":
        await world.post_webhook({"number": number})
    else:
        world.servicenow.update_incident(number, assignment_group=POLLED_GROUP)
    card = await world.card_with_buttons(number)

    about_it = (call for call in world.slack.calls if call.result and call.result.get("ts") == card.ts)
    shown = [(call.at - began, call.arguments["text"]) for call in about_it]
    verdict_at = next(at for at, text in shown if CONFIDENCE.search(text) and "Provisional" not in text)
    [(stored,)] = world.rows(f"SELECT report FROM runs WHERE incident_number = '{number}'")
    report, label = Report.model_validate_json(stored), Label.model_validate_json(retold(label.model_dump_json()))
    named = report.finding and report.finding.culprit
    resource = {"culprit": named in (label.culprit, *label.culprit_also_ok)} if label.culprit else {}
    notifications = [card, *world.bot_replies(card)]
    return Seen(
        way,
        shown[0][0],
        verdict_at,
        all(CONFIDENCE.search(each.text) and CONFIDENCE.search(as_text(each)) for each in notifications),
        judge(label, report).marks | resource,
    )


async def acceptance(world, folder, labels):
    samples = [Sample(folder / label.case, series) for series, label in enumerate(labels, 1)]
    now = datetime.now(UTC)
    hosts = [sample.retold_at(now).of(host.name) for sample in samples for host in sample.recorded_hosts]
    with running_sshd() as sshd:
        world.config |= {
            "sources": [sshd.source(hosts=[host, "127.0.0.1"], paths=[f"{sshd.logs}/{host}/**"]) for host in hosts],
            "servicenow": {"assignment_groups": [POLLED_GROUP], "on_request": "all"},
            "runtime": {"second_look_seconds": 0},
        }
        await world.start()
        seen = []
        for label, sample, way in zip(labels, samples, cycle(["command", "webhook", "command", "webhook", "poll"])):
            await asyncio.sleep(SECONDS_BETWEEN)
            seen.append(each := await watch(world, sshd, label, sample, way))
            missed = [name for name in ("accuracy", "culprit", "recall") if each.marks.get(name) is False]
            print(
                f"{label.case} {way:8} card {each.card_seconds:5.2f} s, verdict {each.verdict_seconds:5.2f} s", *missed
            )
        return seen


def summary(seen):
    """Each figure's name and value, and whether it meets its bar."""
    asked = [each for each in seen if each.way != "poll"]
    times = [
        ("slowest ticket to be read and shown", max(each.card_seconds for each in seen), 60),
        ("slowest verdict in Slack", max(each.verdict_seconds for each in seen), 180),
        ("card after a command or webhook, p95", percentile([each.card_seconds for each in asked], 0.95), 1),
        ("verdict after a command or webhook, p95", percentile([each.verdict_seconds for each in asked], 0.95), 3),
    ]
    for name, value, most in times:
        yield name, f"{value:.2f} s (at most {most})", value <= most
    shares = [
        ("resource right", "culprit", 0.8),
        ("relevant line found", "recall", 0.8),
        ("class right", "accuracy", 0.7),
    ]
    lists = [(name, [each.marks[key] for each in seen if key in each.marks], least) for name, key, least in shares]
    for name, marks, least in (*lists, ("confidence shown", [each.shows_confidence for each in seen], 1)):
        yield name, f"{sum(marks)} of {len(marks)} (at least {least:.0%})", fmean(marks) >= least


if __name__ == "__main__":
    cases = Path(sys.argv[1]).resolve()
    lines = (cases / "labels.jsonl").read_text(encoding="utf-8").splitlines()
    figures = list(summary(run_trial(acceptance, cases, [Label.model_validate_json(line) for line in lines if line])))
    for figure, value, is_met in figures:
        print(f"{'ok  ' if is_met else 'MISS'} {figure}: {value}")
    sys.exit(not all(is_met for *_, is_met in figures))
