"""Has the running bot fill a database with a little of everything, and keeps it under its last migration's name.

python -m tests.releases.make
"""

import asyncio
from contextlib import AsyncExitStack
from datetime import UTC, datetime
from pathlib import Path

import aiohttp

from benchmarks.trials import run_trial
from blocks.slack.card import APPROVE, REJECT
from blocks.slack.filing import FILE_AS_PROBLEM
from blocks.slack.fix import RUN
from blocks.slack.modals import CAUSE_FIELD, CLASS_FIELD
from bot.sandbox.airflow import AirflowSandbox
from bot.sandbox.failed_job import DAGS, airflow_settings, open_failed_job
from bot.sandbox.slack import ON_CALL
from bot.sandbox.stale_dashboard import lineage_settings, open_stale_dashboard, run_events, table
from storage.drivers.copying import back_up
from storage.migrations.schema import MIGRATIONS
from tests.fakes.anthropic_server import prompt_of, refusal
from tests.support.alerts import alertmanager_body, post_alert
from tests.support.channels import hook_server
from tests.support.conclusions import concluding
from tests.support.running import DISK_FULL, OUT_OF_MEMORY


async def fix_a_job_unattended_then_pause(world, airflow):
    await world.slack.command(ON_CALL, number := open_failed_job(DAGS[0], airflow, world.servicenow, "2"))
    await world.card_showing(number, "Acknowledged by ARIA")
    await world.slack.click(ON_CALL, await world.card_showing(number, "[Run this fix]"), RUN)
    await world.card_showing(number, "Recovered")
    await world.slack.command(ON_CALL, "pause")


async def ask_approve_and_file(world):
    number, card = await world.triaged()
    await world.slack.say(ON_CALL, "timeline", card.ts)
    await world.reply_showing(card, "in the order they first appeared")
    await world.slack.click(ON_CALL, card, APPROVE)
    await world.card_showing(number, "on the ticket")
    await world.slack.command(ON_CALL, f"report {number}")
    await world.slack.click(ON_CALL, await world.reply_showing(card, "Postmortem:"), FILE_AS_PROBLEM)
    await world.reply_showing(card, "filed the ServiceNow problem")


async def correct_a_verdict(world):
    number, card = await world.triaged("ERROR Loader: java.sql.SQLException: ORA-00060: deadlock detected")
    await world.slack.click(ON_CALL, card, REJECT)
    (form,) = await world.until(lambda: world.slack.views)
    await world.slack.submit(ON_CALL, form, {CLASS_FIELD: "data", CAUSE_FIELD: "Le fichier est arrivé deux fois"})
    await world.card_showing(number, "Corrected by")


async def leave_a_storm_waiting(world):
    lead, _ = await world.triaged(DISK_FULL, host="edge-01")
    await world.post_webhook({"number": world.open_ticket(DISK_FULL, host="edge-01")})
    await world.card_showing(lead, "+1 related")


async def fire_an_alert_and_paste_a_log(world):
    world.write_log("cdp-worker-03", OUT_OF_MEMORY)
    await post_alert(f"http://127.0.0.1:{world.port}", "alertmanager", alertmanager_body(began=datetime.now(UTC)))
    await world.slack.dm(ON_CALL, f"```\n{DISK_FULL}\n```")
    await world.until(lambda: world.rows("SELECT 1 FROM questions WHERE pasted IS NOT NULL"))
    await world.until(lambda: not world.rows("SELECT 1 FROM runs WHERE status = 'running'"))


async def trace_a_dashboard(world):
    url, token = f"http://127.0.0.1:{world.port}", world.environment["ARIA_LINEAGE_TOKEN"]
    sql = {"sql": {"query": "SELECT day, sum(amount) FROM payments GROUP BY day"}}
    for event in run_events("daily_totals", datetime.now(UTC), 0, [], [table("marts.daily_totals")], job_facets=sql):
        async with aiohttp.request(
            "POST",
            f"{url}/api/v1/lineage",
            json=event,
            headers={"Authorization": f"Bearer {token}"},
            raise_for_status=True,
        ):
            pass
    number = await open_stale_dashboard(url, token, world.servicenow, datetime.now(UTC))
    await world.slack.command(ON_CALL, number)
    await world.card_with_buttons(number)


async def die_in_mid_run(world):
    slow_cmdb = world.servicenow.fail_next("hang", table="cmdb_ci")
    await world.slack.command(ON_CALL, number := world.open_ticket(priority="1"))
    await world.until(lambda: slow_cmdb.reached.is_set() and world.cards_of(number))
    await world.kill()
    slow_cmdb.release()


async def fill(world, target):
    airflow, on_the_heap = AirflowSandbox(rerun_seconds=0.5), concluding("OutOfMemoryError")
    world.use_model()
    world.claude.default = lambda request: on_the_heap if "OutOfMemoryError" in prompt_of(request) else refusal()
    async with AsyncExitStack() as cleanup:
        source, fix = airflow_settings(await cleanup.enter_async_context(airflow.serving()), airflow)
        world.config["sources"].append(source)
        world.config |= {
            "runtime": {"operating_mode": "autonomous", "second_look_seconds": 0},
            "slack": {"approvers": [ON_CALL]},
            "servicenow": {"assignment_groups": ["Polled"], "on_request": "all"},
            "fixes": {"rerun": fix},
            "follow_up": {"servicenow_problem": True},
            "channels": [{"type": "teams", "url": (await hook_server(cleanup)).url}],
            "lineage": lineage_settings(datetime.now(UTC)),
        }
        world.environment["ARIA_LINEAGE_TOKEN"] = "dummy-lineage-token-0123456789"
        await world.start()
        await fix_a_job_unattended_then_pause(world, airflow)
        for story in (ask_approve_and_file, correct_a_verdict, leave_a_storm_waiting, fire_an_alert_and_paste_a_log):
            await story(world)
        await trace_a_dashboard(world)
        await die_in_mid_run(world)
    await asyncio.to_thread(back_up, world.folder / "data/aria.db", target)


if __name__ == "__main__":
    run_trial(fill, Path(__file__).with_name(f"{max(MIGRATIONS)}.db"), rate_limits=False)
