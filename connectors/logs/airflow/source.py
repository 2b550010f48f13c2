"""From a ticket or a reference to one DAG run."""

import asyncio
import re
from collections.abc import AsyncIterator, Iterable, Sequence, Set
from contextlib import asynccontextmanager, suppress
from itertools import pairwise

from agents.common.job_names import Fit, is_distinct, jobs_named
from agents.models import Incident, LogQuery, Reference, Window
from agents.ports import LogListing, LogSource, UpstreamError
from connectors.common.network import Network
from connectors.logs.airflow.api import ANY, Api, DagRun, TaskInstance, stamp
from connectors.logs.airflow.run_logs import RunLogs
from connectors.logs.airflow.session import Session
from connectors.logs.airflow.settings import AirflowSettings
from connectors.logs.name_lists import NameList
from connectors.logs.runs import LOOK_BACK, MOST_FOUND, Gaps, edges, ids_in, run_meant, work_of

_DAG_ID = re.compile(r"\w[\w.-]{0,249}")
_RUN_ID = re.compile(r"\w[\w.~:+-]{0,249}")
_MOST_FAILED_RUNS = 300


class AirflowSource(LogSource):
    name = "airflow"
    settings_model = AirflowSettings

    def __init__(self, settings: AirflowSettings, network: Network) -> None:
        self._session = Session(settings, network)
        self._api = Api(self._session)
        self._dags = NameList(self._api.dags)

    def follows(self, reference: Reference) -> bool:
        return is_dag_or_run(reference)

    async def find(self, incident: Incident, window: Window) -> Sequence[Reference]:
        ids = ids_in(incident, "dag_run")
        if ids and all(each.within for each in ids):
            return ()
        (runs, tasks), dags = await asyncio.gather(self._recent_failures(window, Gaps()), self._all_dags())
        failed = {row.dag_id for row in (*runs, *tasks)}
        fits = jobs_named(incident, failed.union(dags))
        fits = (
            _among(fits, failed)
            or _dags_of_tasks_named(incident, tasks)
            or _among(fits, {dag for fit in fits for dag in fit if _is_meant(dag, "dag", incident)})
        )
        return work_of(fits, {dag: await self._work_in(dag, ids) for fit in fits[:MOST_FOUND] for dag in fit})

    @asynccontextmanager
    async def open(self, query: LogQuery) -> AsyncIterator[LogListing]:
        reference, gaps = query.target.reference, Gaps.about(query.target.reference)
        if reference is None or not self.follows(reference):
            raise UpstreamError("rejected", "That is not an Airflow DAG or run id.")
        run = None
        if reference.kind == "dag":
            run = await self._run_meant(reference.value, query.window, gaps)
        elif dag := reference.within or await self._dag_of(reference.value, query.window, gaps):
            run = await self._api.run(dag, reference.value)
            gaps += [] if run else [f"Airflow has no run {reference.value} of {dag}"]
        if run is None:
            yield LogListing([], query=f"runs of {query.target.name}", left_out=str(gaps))
        else:
            yield await RunLogs(self._api, run, query.target.name, gaps).read()

    async def check(self) -> str:
        return await self._api.check()

    async def close(self) -> None:
        await self._session.close()

    async def _all_dags(self) -> Iterable[str]:
        with suppress(UpstreamError):  # The failed ones can still be found.
            return await self._dags.ids_by_name()
        return ()

    async def _work_in(self, dag: str, ids: Sequence[Reference]) -> list[Reference]:
        """A run id that came with no DAG belongs to the one that the ticket names in words."""
        if not ids:
            return [Reference(kind="dag", value=dag)]
        placed = [each.model_copy(update={"within": dag}) for each in ids if not each.within and is_dag_or_run(each)]
        return [each for each in placed[:1] if await self._api.run(dag, each.value)]

    async def _run_meant(self, dag: str, window: Window, gaps: Gaps) -> DagRun | None:
        listed = await self._api.runs(dag, {"start_date_lte": stamp(edges(window)[1])})
        if not listed.rows:
            return None
        with_failures = {task.dag_run_id for task in await self._recently_failed_tasks(dag, window, gaps)}
        runs = [run.model_copy(update={"has_failed_task": run.dag_run_id in with_failures}) for run in listed.rows]
        run, oldest = run_meant(runs, window), runs[-1]
        if listed.is_cut and not (run and run.has_failed) and (not oldest.ended or oldest.ended >= edges(window)[0]):
            gaps.append(f"looked at only the newest {len(runs)} runs")
        return run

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


def _among(fits: Sequence[Fit], dags: Set[str]) -> list[Fit]:
    return [kept for fit in fits if (kept := tuple(dag for dag in fit if dag in dags))]


def _is_meant(name: str, label: str, incident: Incident) -> bool:
    """A task called `load`, or a healthy DAG called `orders`, counts only next to the word for what it is."""
    words = re.findall(r"[^\W_]+", re.sub(rf"{label}[ _]?id", label, incident.text.lower()))
    return is_distinct(name, incident) or any({label, name.lower()} == set(pair) for pair in pairwise(words))


def _dags_of_tasks_named(incident: Incident, tasks: Sequence[TaskInstance]) -> list[Fit]:
    dags: dict[str, dict[str, None]] = {}
    for task in tasks:
        # In a task group, the id is `group.task`.
        for name in (task.task_id, task.task_id.rpartition(".")[2]):
            dags.setdefault(name, {})[task.dag_id] = None
    fits = _among(jobs_named(incident, dags), {name for name in dags if _is_meant(name, "task", incident)})
    return [tuple(dict.fromkeys(dag for name in fit for dag in dags[name])) for fit in fits]
