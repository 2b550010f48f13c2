"""From a ticket or a reference to one DAG run."""

import asyncio
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from itertools import pairwise

from agents.models import Incident, LogQuery, Reference, Window
from agents.ports import LogListing, LogSource, UpstreamError
from connectors.common.network import Network
from connectors.logs.airflow.api import ANY, Api, DagRun, TaskInstance, stamp
from connectors.logs.airflow.failed_run import FailedRun
from connectors.logs.airflow.session import Session
from connectors.logs.airflow.settings import AirflowSettings
from connectors.logs.runs import LOOK_BACK, MOST_FOUND, Gaps, edges, latest_failure, named_in

_DAG_ID = re.compile(r"\w[\w.-]{0,249}")
_RUN_ID = re.compile(r"\w[\w.~:+-]{0,249}")
_SEVERAL_WORDS = re.compile(r"[^\W_][_.-]+[^\W_]|[a-z][A-Z]")
_MOST_FAILED_RUNS = 300


class AirflowSource(LogSource):
    name = "airflow"
    settings_model = AirflowSettings

    def __init__(self, settings: AirflowSettings, network: Network) -> None:
        self._session = Session(settings, network)
        self._api = Api(self._session)

    def follows(self, reference: Reference) -> bool:
        return is_dag_or_run(reference)

    async def find(self, incident: Incident, window: Window) -> Sequence[Reference]:
        runs, tasks = await self._recent_failures(window, Gaps())
        text = f"{incident.text}\n{incident.ci}"
        failed = [row.dag_id for row in (*runs, *tasks)]
        dags = named_in(text, failed) or _dags_of_tasks_named(text, tasks)
        return [Reference(kind="dag", value=dag) for dag in dags[:MOST_FOUND]]

    @asynccontextmanager
    async def open(self, query: LogQuery) -> AsyncIterator[LogListing]:
        reference, gaps = query.target.reference, Gaps()
        if reference is None or not self.follows(reference):
            raise UpstreamError("rejected", "That is not an Airflow DAG or run id.")
        if reference.kind == "dag":
            run = await self._latest_failed_run(reference.value, query.window, gaps)
        elif dag := reference.within or await self._dag_of(reference.value, query.window, gaps):
            run = await self._api.run(dag, reference.value)
        else:
            run = None
        if run is None:
            yield LogListing([], query=f"failed runs of {query.target.name}", left_out=str(gaps))
        else:
            yield await FailedRun(self._api, run, query.target.name, gaps).read()

    async def check(self) -> None:
        await self._api.runs(ANY, {}, most=1)

    async def close(self) -> None:
        await self._session.close()

    async def _latest_failed_run(self, dag: str, window: Window, gaps: Gaps) -> DagRun | None:
        listed = await self._api.runs(dag, {"start_date_lte": stamp(edges(window)[1])})
        if not listed.rows:
            return None
        with_failures = {task.dag_run_id for task in await self._recently_failed_tasks(dag, window, gaps)}
        runs = [run.model_copy(update={"has_failed_task": run.dag_run_id in with_failures}) for run in listed.rows]
        failed = latest_failure(runs, window)
        if failed is None and listed.is_cut and (runs[-1].ended is None or runs[-1].ended >= edges(window)[0]):
            gaps.append(f"looked at only the newest {len(runs)} runs")
        return failed

    async def _dag_of(self, run_id: str, window: Window, gaps: Gaps) -> str | None:
        """Every DAG on one schedule has the same run ids, and another DAG's failure would mislead."""
        runs, tasks = await self._recent_failures(window, gaps)
        dags = {row.dag_id for row in (*runs, *tasks) if row.dag_run_id == run_id}
        if len(dags) > 1:
            gaps.append(f"{len(dags)} DAGs have a failed run with this id, and nothing says which is meant")
        return dags.pop() if len(dags) == 1 else None

    async def _recent_failures(self, window: Window, gaps: Gaps) -> tuple[Sequence[DagRun], Sequence[TaskInstance]]:
        start, end = edges(window)
        filters = {"state": "failed", "end_date_gte": stamp(start - LOOK_BACK), "start_date_lte": stamp(end)}
        runs, tasks = await asyncio.gather(
            self._api.runs(ANY, filters, _MOST_FAILED_RUNS), self._recently_failed_tasks(ANY, window, gaps)
        )
        if runs.is_cut:
            gaps.append(f"looked at only the newest {len(runs.rows)} failed runs")
        return runs.rows, tasks

    async def _recently_failed_tasks(self, dag: str, window: Window, gaps: Gaps) -> Sequence[TaskInstance]:
        listed = await self._api.failed_tasks(dag, ANY, {"start_date_gte": stamp(edges(window)[0] - LOOK_BACK)})
        if listed.is_cut:
            gaps.append("looked at only some of the day's failed tasks")
        return listed.rows


def is_dag_or_run(reference: Reference) -> bool:
    if reference.kind == "dag":
        return bool(_DAG_ID.fullmatch(reference.value))
    has_dag = not reference.within or _DAG_ID.fullmatch(reference.within)
    return reference.kind == "dag_run" and bool(has_dag and _RUN_ID.fullmatch(reference.value))


def _dags_of_tasks_named(text: str, tasks: Sequence[TaskInstance]) -> list[str]:
    """A task called `load` or `check` counts only where the text says that it is a task."""
    words = re.findall(r"[^\W_]+", re.sub(r"task[ _]?id", "task", text.lower()))
    labelled = {word for pair in pairwise(words) if "task" in pair for word in pair}
    dags: dict[str, list[str]] = {}
    for task in tasks:
        # In a task group, the id is `group.task`.
        for name in (task.task_id, task.task_id.rpartition(".")[2]):
            if _SEVERAL_WORDS.search(name) or name.lower() in labelled:
                dags.setdefault(name, []).append(task.dag_id)
    return list(dict.fromkeys(dag for name in named_in(text, dags) for dag in dags[name]))
