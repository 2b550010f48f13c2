"""A made-up Airflow failure that a rerun mends, for showing a fix from proposal to memory."""

import re
from datetime import datetime
from pathlib import Path

from bot.sandbox.airflow import AirflowSandbox
from bot.sandbox.samples import GROUP
from bot.sandbox.servicenow import ServiceNowSandbox

DAGS = ("ledger_daily", "ledger_rollup")
_TASK = "post_entries"
_ENDING = re.compile(r"Marking task as (\w+)\. dag_id=(\w+), task_id=\w+, run_id=([^,]+)")
_STAMP = re.compile(r"^\[(20\S+)\]", re.MULTILINE)
_LOG = (
    "Task failed with exception\n"
    "Traceback (most recent call last):\n"
    '  File "/opt/airflow/dags/ledger.py", line 41, in post_entries\n'
    "    cursor.execute(UPDATE_BALANCES)\n"
    "psycopg2.errors.DeadlockDetected: deadlock detected\n"
    "DETAIL:  Process 4127 waits for ShareLock on transaction 88213; blocked by process 4090.",
)


def open_failed_job(dag: str, airflow: AirflowSandbox, servicenow: ServiceNowSandbox, priority: str = "3") -> str:
    """Gives the ticket's number."""
    airflow.add_failed_run(_LOG, dag, _TASK, hostname="airflow-worker-1")
    ticket = servicenow.add_incident(
        short_description=f"Airflow DAG {dag} failed",
        description=f"Task {_TASK} of DAG {dag} has failed, and the ledger is not up to date.",
        priority=priority,
        assignment_group=GROUP,
    )
    return ticket["number"]


def add_logged_runs(logs: Path, airflow: AirflowSandbox) -> None:
    """The runs in a sample's task logs. ARIA asks Airflow about them, and would doubt a verdict if it had none."""
    known = {run["dag_run_id"] for run in airflow.runs}
    for log in logs.glob("*/airflow/*/*/*/1.log"):
        text = log.read_text(encoding="latin-1")
        for state, dag, run_id in _ENDING.findall(text):
            if run_id not in known:
                start, *_, end = map(datetime.fromisoformat, _STAMP.findall(text))
                times = {"start_date": start.isoformat(), "end_date": end.isoformat()}
                airflow.runs.append({"dag_id": dag, "dag_run_id": run_id, "state": state.lower(), **times})


def airflow_settings(url: str, airflow: AirflowSandbox) -> tuple[dict[str, object], dict[str, object]]:
    """A source, and a fix with a token of its own."""
    source: dict[str, object] = {"type": "airflow", "url": url, "token": airflow.read_token}
    fix = {"type": "airflow_clear", "token": airflow.operator_token, "targets": "ledger_*", "risk": "low"}
    return source, source | fix | {"safe_to_rerun": True}
