"""Each outside system fails in each way, in turn; then the disk fills. ARIA must say so, and lose nothing.

python -m benchmarks.faults [SYSTEM:KIND ...]
"""

import asyncio
import resource
import sys
from contextlib import contextmanager
from itertools import product

from benchmarks.trials import approve, check_one_card_and_one_note_each, run_trial
from blocks.slack.card import APPROVE
from bot.sandbox.airflow import AirflowSandbox
from bot.sandbox.failed_job import airflow_settings, open_failed_job
from bot.sandbox.slack import ON_CALL
from bot.sandbox.transcript import as_text
from tests.fakes.anthropic_server import prompt_of, refusal
from tests.support.conclusions import concluding
from tests.support.sshd import running_sshd
from tests.support.trouble import KINDS, Trouble

EVERY_FAULT = [
    *map(":".join, product(("slack", "servicenow", "model", "log_api"), KINDS)),
    *("ssh:hang", "socket:refreshed", "card:deleted", "bot:removed", "disk:full"),
]


class Faults:
    """Each method brings one system's trouble about, sees it reported, ends it and sees ARIA catch up."""

    def __init__(self, world, airflow, sshd):
        self.world, self.airflow, self.sshd, self.numbers = world, airflow, sshd, []

    def ticket(self, **fields):
        self.numbers.append(number := self.world.open_ticket(priority="2", **fields))
        return number

    async def asked(self, number):
        await self.world.slack.command(ON_CALL, number)
        return number

    async def answer_to(self, act):
        told = len(self.world.slack.ephemerals)
        await act
        return (await self.world.until(lambda: self.world.slack.ephemerals[told:]))[-1].text

    async def status(self, has_problems):
        async with asyncio.timeout(60):
            while True:
                text = await self.answer_to(self.asked("status"))
                if ("with problems" in text) == has_problems:
                    return next((line for line in text.splitlines() if "⚠️" in line), "")
                await asyncio.sleep(0.3)

    async def written(self, number):
        await approve(self.world, number)
        await self.world.card_showing(number, "on the ticket")

    async def warning_on_the_card(self, number, words):
        card = await self.world.card_showing(number, words)
        return next(line for line in as_text(card).splitlines() if words in line)

    @contextmanager
    def trouble(self, system, kind):
        trouble = self.world.troubles[system]
        trouble.begin(kind)
        yield
        trouble.end()

    async def slack(self, kind):
        with self.trouble("slack", kind):
            number = await self.asked(self.ticket())
            said = await self.status(has_problems=True)
        await self.written(number)
        return said

    async def servicenow(self, kind):
        earlier = await self.asked(self.ticket())
        await self.world.card_with_buttons(earlier)
        with self.trouble("servicenow", kind):
            polled = self.ticket(assignment_group="Polled")
            await approve(self.world, earlier)
            await self.world.card_showing(earlier, "keeps trying")
            said = await self.status(has_problems=True)
        await self.world.card_showing(earlier, "on the ticket")
        await self.written(polled)
        return said

    async def model(self, kind):
        with self.trouble("model", kind):
            number = await self.asked(self.ticket())
            assert "oom, high confidence" in as_text(await self.world.card_with_buttons(number))
            said = await self.warning_on_the_card(number, "verdict stands")
        await self.written(number)
        later = await self.asked(self.ticket())
        await self.world.card_showing(later, "Heap too small")
        await self.written(later)
        return said

    async def log_api(self, kind):
        with self.trouble("log_api", kind):
            self.numbers.append(number := open_failed_job(f"job_{kind}", self.airflow, self.world.servicenow, "2"))
            said = await self.warning_on_the_card(await self.asked(number), "Not reached")
            await asyncio.sleep(4)  # Beyond the second look.
        await self.world.card_showing(number, "db_lock, high confidence")
        await self.written(number)
        return said

    async def ssh(self, _kind):
        self.world.write_log("far-01", "ERROR java.io.IOException: No space left on device", root=self.sshd.logs)
        self.world.servicenow.add_item("far-01", ip_address="127.0.0.1")
        self.numbers.append(number := self.world.servicenow.add_incident(cmdb_ci="far-01", priority="2")["number"])
        with self.sshd.frozen():
            said = await self.warning_on_the_card(await self.asked(number), "Not reached")
        await self.world.card_showing(number, "disk, high confidence")
        await self.written(number)
        return said

    async def socket(self, _kind):
        number = await self.asked(self.ticket())
        await self.world.slack.refresh_connections()
        await self.world.until(lambda: self.world.slack.connected)
        await self.written(number)
        return "(nothing is wrong)"

    async def card(self, _kind):
        number = await self.asked(self.ticket())
        card = await self.world.card_with_buttons(number)
        for message in (*self.world.slack.replies(card), card):
            await self.world.slack.delete_message(message)
        await self.world.slack.click(ON_CALL, card, APPROVE)
        await self.world.card_showing(number, "on the ticket")
        return "(the card is back)"

    async def bot(self, _kind):
        await self.world.slack.remove_bot()
        number = await self.asked(self.ticket())
        said = await self.status(has_problems=True)
        await self.world.slack.invite_bot()
        await self.written(number)
        return said

    async def disk(self, _kind):
        """A limit of one byte on the size of its files fails every write, and needs no right to mount a disk."""
        world = self.world
        waiting = await world.card_with_buttons(earlier := await self.asked(self.ticket()))
        slow_cmdb = world.servicenow.fail_next("hang", table="cmdb_ci")
        under_way = await self.asked(self.ticket())
        await world.until(slow_cmdb.reached.is_set)
        usual = resource.prlimit(world.process.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
        slow_cmdb.release()
        polled = self.ticket(assignment_group="Polled")
        said = await self.status(has_problems=True)
        await world.slack.click(ON_CALL, waiting, APPROVE)
        await world.told(ON_CALL, "not recorded. ARIA cannot write its database")
        assert (await world.post_webhook({"number": polled}))[0] == 503
        notice = await world.until(
            lambda: next((each for each in world.slack.cards() if "database" in each.text), None)
        )
        await world.slack.delete_message(notice)
        await asyncio.sleep(3)
        resource.prlimit(world.process.pid, resource.RLIMIT_FSIZE, usual)
        for number in (earlier, under_way, polled):
            await self.written(number)
        return said


async def faults(world, chosen):
    airflow, world.troubles["log_api"] = AirflowSandbox(), Trouble()
    world.patience = 120  # A source that has hung is left alone for a while.
    world.use_model()
    on_the_heap = concluding("OutOfMemoryError")
    world.claude.default = lambda request: on_the_heap if "OutOfMemoryError" in prompt_of(request) else refusal()
    async with airflow.serving(world.troubles["log_api"].middleware) as url:
        with running_sshd() as sshd:
            far = sshd.source(hosts=["far-01", "127.0.0.1"], timeout_seconds=1)
            world.config["sources"] += [airflow_settings(url, airflow)[0], far]
            world.config |= {
                "servicenow": {"assignment_groups": ["Polled"], "on_request": "all", "poll_seconds": 1},
                "slack": {"approvers": [ON_CALL]},
                "network": {"timeout_seconds": 1},
                "investigation": {"most_seconds": 3},
                "runtime": {"second_look_seconds": 3},
            }
            await world.start()
            trial = Faults(world, airflow, sshd)
            for fault in chosen:
                system, kind = fault.split(":")
                print(f"{fault:18} {await getattr(trial, system)(kind)}", flush=True)
                await trial.status(has_problems=False)
    check_one_card_and_one_note_each(world, trial.numbers)
    return f"{len(chosen)} faults, {len(trial.numbers)} incidents: one card and one note each."


if __name__ == "__main__":
    print(run_trial(faults, sys.argv[1:] or EVERY_FAULT))
