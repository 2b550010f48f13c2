"""A real dbt project and a loader send their events to the real bot, through the real OpenLineage client."""

import asyncio
import json
import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import yaml

from bot.sandbox.slack import ON_CALL
from bot.sandbox.transcript import as_text
from tests.support.running import sandboxed_world

PACKAGES = ("dbt-core==1.10.23", "dbt-duckdb==1.12.0", "openlineage-dbt==1.54.0")
TOKEN = "dummy-lineage-token"
MODELS = {
    "stg_visits": "select * from {{ source('raw', 'visits') }}",
    "fct_daily_visits": "select day, count(*) as visits from {{ ref('stg_visits') }} group by 1",
    "int_members": "select * from {{ source('raw', 'members') }} where id % 10 <> 0",
    "dim_members": "select id, date '{{ run_started_at.date() }}' as built from {{ ref('int_members') }}",
}
EXPOSURES = {"footfall_dashboard": ("fct_daily_visits", "Front Desk"), "renewal_mailer": ("dim_members", "Membership")}
LOADER = """
import json, sys
import duckdb
from openlineage.client import OpenLineageClient
from openlineage.client.event_v2 import Job, OutputDataset, Run, RunEvent, RunState
from openlineage.client.facet_v2 import output_statistics_output_dataset as statistics
from openlineage.client.uuid import generate_new_uuid

path, client = sys.argv[1], OpenLineageClient()
with duckdb.connect(path) as database:
    database.sql("create schema raw; create table raw.visits (day text, id int)")
    database.sql("create table raw.members as select range as id from range(500)")
    for time, rows in json.loads(sys.argv[2]):
        run, job = Run(str(generate_new_uuid())), Job("loaders", "load_visits")
        client.emit(RunEvent(eventType=RunState.START, eventTime=time, run=run, job=job))
        database.sql(f"insert into raw.visits select '{time[:10]}', range from range({rows})")
        facets = {"outputStatistics": statistics.OutputStatisticsOutputDatasetFacet(rowCount=rows)}
        output = OutputDataset(f"duckdb://{path}", "gym.raw.visits", outputFacets=facets)
        client.emit(RunEvent(eventType=RunState.COMPLETE, eventTime=time, run=run, job=job, outputs=[output]))
"""


def installed_dbt():
    venv = Path.home() / ".cache" / "aria-tests" / "dbt-1.10"
    if not (finished := venv / ".installed").exists():
        subprocess.run([sys.executable, "-m", "venv", "--clear", venv], check=True)
        subprocess.run([venv / "bin" / "pip", "install", "--quiet", *PACKAGES], check=True)
        finished.touch()
    return venv / "bin"


def write_project(folder, port):
    (folder / "models").mkdir(parents=True)
    for name, sql in MODELS.items():
        (folder / "models" / f"{name}.sql").write_text(sql)
    exposures = [
        {"name": name, "type": "dashboard", "owner": {"name": owner}, "depends_on": [f"ref('{model}')"]}
        for name, (model, owner) in EXPOSURES.items()
    ]
    sources = [{"name": "raw", "tables": [{"name": "visits"}, {"name": "members"}]}]
    output = {"type": "duckdb", "path": str(folder / "gym.duckdb")}
    transport = {"type": "http", "url": f"http://127.0.0.1:{port}", "compression": "gzip"}
    files = {
        "models/schema.yml": {"version": 2, "sources": sources, "exposures": exposures},
        "dbt_project.yml": {"name": "gym", "profile": "gym", "flags": {"send_anonymous_usage_stats": False}},
        "profiles.yml": {"gym": {"target": "prod", "outputs": {"prod": output}}},
        "openlineage.yml": {"transport": {**transport, "auth": {"type": "api_key", "apiKey": TOKEN}}},
    }
    for name, content in files.items():
        (folder / name).write_text(yaml.safe_dump(content))


async def test_a_short_load_and_a_changed_model_are_each_found_from_a_ticket_about_a_dashboard(tmp_path):
    programs, project, now = installed_dbt(), tmp_path / "gym", datetime.now(UTC)

    async def run(program, *arguments):
        environment = {"PATH": f"{programs}{os.pathsep}{os.defpath}", "HOME": str(tmp_path), "DO_NOT_TRACK": "1"}
        process = await asyncio.create_subprocess_exec(programs / program, *arguments, cwd=project, env=environment)
        assert await process.wait() == 0

    async def card_for(title):
        number = world.servicenow.add_incident(short_description=title)["number"]
        await world.slack.command(ON_CALL, number)
        return as_text(await world.card_showing(number, "Affects"))

    async with sandboxed_world(tmp_path) as world:
        write_project(project, world.port)
        await run("dbt", "parse")
        deadline = {"due": f"{now + timedelta(hours=3):%H:%M}", "timezone": "UTC"}
        world.config["lineage"] = {"manifests": "gym/target/manifest.json", "deadlines": {"renewal_mailer": deadline}}
        world.environment["ARIA_LINEAGE_TOKEN"] = TOKEN
        await world.start()
        counts = (4_100, 3_950, 4_220, 4_060, 130)
        nights = [((now - timedelta(days=4 - night)).isoformat(), rows) for night, rows in enumerate(counts)]
        await run("python", "-c", LOADER, str(project / "gym.duckdb"), json.dumps(nights))
        await run("dbt-ol", "--consume-structured-logs", "build")
        (project / "models" / "int_members.sql").write_text(MODELS["int_members"].replace("<> 0", "= 0"))
        await run("dbt-ol", "--consume-structured-logs", "build")

        footfall = await card_for("Footfall dashboard is far too low")
        mailer = await card_for("The renewal mailer has too few people")

    assert "load_visits succeeded, but wrote 130 rows to raw.visits" in footfall
    assert "Affects: footfall_dashboard (Front Desk)" in footfall
    assert "restart by" not in footfall
    assert "The SQL of int_members changed" in mailer
    assert "id % 10 = 0" in mailer
    assert "restart by" in mailer
