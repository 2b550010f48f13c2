"""Random clicks, corrections, looks, ticket changes and restarts. The test keeps its own list of what was rejected."""

import json
import os
from collections import Counter
from contextlib import AsyncExitStack
from random import Random

import pytest

from blocks.slack import card, fix
from blocks.slack.modals import CAUSE_FIELD, CLASS_FIELD, CORRECTION_FORM, EDIT_FORM, NOTE_FIELD, RIGHT
from blocks.slack.notices import Status, status_text
from bot.sandbox.airflow import AirflowSandbox
from bot.sandbox.failed_job import airflow_settings, open_failed_job
from bot.sandbox.serving import serve
from bot.sandbox.slack import APPROVER, SlackSandbox
from bot.settings.config import Config
from connectors.servicenow.tickets import ServiceNowTickets
from storage.drivers.sqlite import SqliteDatabase
from storage.repositories.runs import Run
from storage.store import Store
from tests.blocks.checks import shown
from tests.support.acting import acting
from tests.support.servicenow import connected

SEEDS, STARTS, STEPS = int(os.environ.get("PROPERTY_SEEDS", "10")), 3, 20
DAG, TASK = "ledger_daily", "post_entries"
FAULTS = (
    "psycopg2.errors.DeadlockDetected: deadlock detected",
    "java.net.SocketException: Connection reset",
    "java.lang.OutOfMemoryError: Java heap space",
)


class Story:
    def __init__(self, seed, seen):
        self.random, self.seen = Random(seed), seen
        self.airflow, self.slack = (
            AirflowSandbox(rerun_seconds=0, rerun_succeeds=False),
            SlackSandbox(rate_limits=False),
        )
        self.doubts = seed % 2  # Where people only agree, a cause that has its note comes round again.
        self.rejected, self.is_fix_rejected, self.correction = set(), False, None

    async def open(self, stack):
        self.snow, api = await stack.enter_async_context(connected())
        self.tickets, self.slack_url = ServiceNowTickets(api), await stack.enter_async_context(serve(self.slack.app))
        self.source, self.entry = airflow_settings(
            await stack.enter_async_context(self.airflow.serving()), self.airflow
        )
        self.number = open_failed_job(DAG, self.airflow, self.snow)

    async def start_and_act(self, path):
        """What is under way when it ends is left for the next start."""
        settings = {
            "slack": {"approvers": [APPROVER]},
            "runtime": {"operating_mode": self.random.choice(["hitm", "hitm", "autonomous"])},
            "sources": [self.source],
            "fixes": {"rerun": self.entry | {"cool_down_minutes": 0}},
            "policy": {"rules": self.random.choice([[], [{"action": "rerun", "then": "auto"}]])},
        }
        async with AsyncExitStack() as stack:
            self.store = Store(await SqliteDatabase.open(path))
            stack.push_async_callback(self.store.database.close)
            bot = acting(
                Config.model_validate(settings), self.store, self.tickets, self.slack_url, self.slack.bot_token
            )
            self.bot = await stack.enter_async_context(bot)
            if not await self.store.runs.shown(self.number):
                await self.bot.triage(self.number)
                if self.doubts and self.random.random() < 0.6:
                    await self.correct()
                    await self.decide_fix()
                    await self.work()
            steps = [self.decide_note, self.correct, self.decide_fix, self.begin_look, self.end_looks]
            steps += [self.change_ticket, self.fail_again, self.work]
            for step in self.random.choices(
                steps, [2, 2, 6, 4, 5, 1, 3, 6] if self.doubts else [5, 0, 3, 3, 5, 4, 2, 5], k=STEPS
            ):
                rejected = set(self.rejected)
                await step()
                if self.rejected - rejected:  # A fix must be refused just then, before anything else outdates it.
                    await self.decide_fix()
                    await self.work()
                await self.check_what_is_shown()

    async def any_row(self, table):
        """Stale ones too: an old card's buttons can still be pressed."""
        rows = await self.store.database.rows(f"SELECT * FROM {table} ORDER BY rowid")
        return self.random.choice(rows + rows[-1:] * 5) if rows else None

    async def label_of(self, run_id):
        return (await self.store.runs.get(run_id)).report.finding.label

    async def decide_note(self):
        if not (row := await self.any_row("proposals")):
            return
        deed = self.random.choice([card.APPROVE, card.APPROVE] + [card.REJECT, RIGHT, "code"] * self.doubts)
        if deed in (card.APPROVE, card.REJECT):
            await self.bot.slack.click(APPROVER, deed, row["id"])
        else:
            await self.bot.slack.submit(APPROVER, EDIT_FORM, row["id"], **{NOTE_FIELD: "Edited.", CLASS_FIELD: deed})
        if row["state"] == "waiting" and deed in (card.REJECT, "code"):
            self.rejected.add(await self.label_of(row["run_id"]))
            self.correction = "A bug in the job" if deed == "code" else None

    async def correct(self):
        row, chosen = await self.any_row("runs"), self.random.choice(["data", "data", "unknown", RIGHT, RIGHT])
        words = f"Supplier's fault {self.random.randrange(100)}" if chosen == "data" else ""
        await self.bot.slack.submit(
            APPROVER, CORRECTION_FORM, row["run_id"], **{CLASS_FIELD: chosen, CAUSE_FIELD: words}
        )
        if row["run_id"] == (await self.store.runs.shown(self.number)).run_id:
            (self.rejected.discard if chosen == RIGHT else self.rejected.add)(await self.label_of(row["run_id"]))
            self.correction = words or None

    async def decide_fix(self):
        if row := await self.any_row("fixes"):
            button = self.random.choice([fix.RUN] * 11 + [fix.REJECT])
            await self.bot.slack.click(APPROVER, button, row["id"])
            self.is_fix_rejected |= (button, row["state"]) == (fix.REJECT, "waiting")

    async def begin_look(self):
        report = self.bot.steps.pipeline.begin(await self.tickets.get(self.number))
        run = Run.new(report, self.random.choice(["retriage", "retriage", "hint", "api"]), APPROVER)
        await (self.store.runs.open_again if run.origin == "retriage" else self.store.runs.open_unseen)(run)

    async def end_looks(self):
        for run_id in await self.store.runs.unfinished():
            if (await self.store.runs.get(run_id)).origin == "reopened":
                self.correction = None  # It was given for the time before, so a new cause may take its place.
            self.seen["look after a rejection"] += bool(self.rejected)
            await self.bot.steps.diagnose(run_id)
            await self.bot.steps.conclude(run_id)

    async def change_ticket(self):
        is_open = self.snow.incident(self.number)["state"] != "6"
        self.snow.update_incident(
            self.number, **self.random.choice([{"state": "6" if is_open else "2"}] * 3 + [{"priority": "1"}])
        )
        await self.bot.follow()

    async def fail_again(self):
        self.airflow.add_failed_run((f"Task failed with exception\n{self.random.choice(FAULTS)}",), DAG, TASK)

    async def work(self):
        """Every fix is tried, as if the engine had replayed them all."""
        earlier = self.snow.work_notes(self.number)
        await self.bot.write()
        for note in self.snow.work_notes(self.number)[len(earlier) :]:
            text = note.rpartition("\n\n")[0]
            assert not any(label in text for label in self.rejected)
            if text != "Edited.":
                cause = text.splitlines()[1].partition(": ")[2].partition(" (")[0]
                assert not any(cause in each for each in earlier)
                self.seen["note"] += 1
        for row in await self.store.database.rows("SELECT * FROM fixes ORDER BY rowid"):
            clears = len(self.airflow.clears)
            await self.bot.fix(row["id"])
            if len(self.airflow.clears) > clears:
                assert await self.label_of(row["run_id"]) not in self.rejected
                assert self.snow.incident(self.number)["state"] != "6"
                self.seen["fix"] += 1
            self.seen["withdrawn fix"] += row["state"] == "withdrawn"
        await self.bot.watch()

    async def check_what_is_shown(self):
        message = await self.bot.card(self.number)
        latest = [truth.report for truth in await self.store.truths.latest(1)]
        unstruck = "".join(shown(message).split("~")[::2])
        labels = [
            json.loads(row["memory"])["label"] for row in await self.store.database.rows("SELECT * FROM memories")
        ]
        for text in (
            unstruck,
            message["text"],
            status_text(Status("hitm", None, [], "", 0, 0, 0, [], latest)),
            *labels,
        ):
            assert not any(label in text for label in self.rejected), text
        if self.correction:
            assert f"Cause: {self.correction}\n" in unstruck
            self.seen["correction"] += 1
        assert not (self.is_fix_rejected and "[Run this fix]" in unstruck)


@pytest.mark.long
@pytest.mark.timeout(50 * SEEDS)
async def test_no_rejected_cause_is_given_as_the_answer_no_fix_runs_for_one_and_no_note_goes_twice(tmp_path):
    seen = Counter()
    for seed in range(SEEDS):
        print(f"seed {seed}")
        async with AsyncExitStack() as stack:
            await (story := Story(seed, seen)).open(stack)
            for _ in range(STARTS):
                await story.start_and_act(tmp_path / f"{seed}.db")
    print(seen)
    assert set(+seen) == {"look after a rejection", "note", "fix", "withdrawn fix", "correction"}
