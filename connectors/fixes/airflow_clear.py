"""Clears the failed tasks of one DAG run, so that Airflow runs them again."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Literal

from pydantic import JsonValue

from agents.models import Action, Observation, Parameter, ParameterValue, Reference, Target
from agents.models.base import Value
from agents.ports import UpstreamError
from connectors.common.network import Network
from connectors.fixes.actions import chosen_values, is_sure, shown_post, tasks_named
from connectors.fixes.settings import FixSettings
from connectors.logs.airflow.api import ANY, Api, DagRun, TaskInstance, clear_path, stamp
from connectors.logs.airflow.session import Session
from connectors.logs.airflow.settings import AirflowAccess
from connectors.logs.airflow.source import is_dag_or_run
from connectors.logs.runs import LOOK_BACK

_MOST_TASKS = 100
_ENDED = ("success", "failed")
_TASK_ENDED = (*_ENDED, "skipped", "upstream_failed", "removed")


class AirflowClearSettings(AirflowAccess, FixSettings):
    type: Literal["airflow_clear"]
    downstream: bool = True
    """The parameter's default."""

    @property
    def offered_parameters(self) -> dict[str, Parameter]:
        return {"downstream": Parameter(type="boolean", default=self.downstream)}


class _Clear(Value):
    dag: str
    run_id: str
    tasks: tuple[TaskInstance, ...]
    """As they stood, failed."""
    downstream: bool

    @property
    def body(self) -> dict[str, JsonValue]:
        return {
            "dag_run_id": self.run_id,
            "task_ids": list(dict.fromkeys(task.task_id for task in self.tasks)),
            "only_failed": True,
            "include_downstream": self.downstream,
            "reset_dag_runs": True,
            "dry_run": False,
        }

    def is_old_failure(self, task: TaskInstance) -> bool:
        return any(
            (old.name, old.try_number, old.ended) == (task.name, task.try_number, task.ended) for old in self.tasks
        )


class AirflowClear:
    settings_model = AirflowClearSettings

    def __init__(self, settings: AirflowClearSettings, network: Network) -> None:
        self._settings = settings
        self._session = Session(settings, network)
        self._api = Api(self._session)

    def applies_to(self, target: Target) -> bool:
        return is_sure(target.reference) and is_dag_or_run(target.reference)

    async def prepare(self, target: Target, parameters: Mapping[str, ParameterValue]) -> Action | None:
        downstream = bool(chosen_values(self._settings, parameters)["downstream"])
        run = await self._run_meant(target.reference) if target.reference and self.applies_to(target) else None
        if run is None or not (tasks := await self._failed_tasks(run)):
            return None
        if len(tasks) > _MOST_TASKS:
            raise UpstreamError("rejected", f"Over {_MOST_TASKS} tasks failed, which is more than ARIA clears.")
        clear = _Clear(dag=run.dag_id, run_id=run.dag_run_id, tasks=tuple(tasks), downstream=downstream)
        return Action(
            subject=run.dag_id,
            summary=f"Clear the failed {_named(tasks)} of {run.dag_id}, run {run.dag_run_id}",
            request=shown_post(await self._session.root() + clear_path(run.dag_id), clear.body),
            details=clear.model_dump(mode="json", by_alias=True),
        )

    async def run(self, action: Action) -> str:
        clear = _Clear.model_validate(action.details)
        if not (count := await self._api.clear(clear.dag, clear.body)):
            raise UpstreamError("rejected", "Airflow found no failed task left to clear.")
        return f"Airflow cleared {count} task{'s' if count > 1 else ''}."

    async def watch(self, action: Action, receipt: str) -> Observation:
        clear = _Clear.model_validate(action.details)
        if (run := await self._api.run(clear.dag, clear.run_id)) is None:
            return Observation(state="cannot_tell", detail="Airflow no longer has the run.")
        failed = await self._failed_tasks(run)
        if old := [task for task in failed if clear.is_old_failure(task)]:
            return Observation(state="cannot_tell", detail=f"Airflow shows no sign of a clear of the {_named(old)}.")
        if failed:
            return Observation(state="still_failing", detail=f"The {_named(failed)} failed after the clear.")
        if run.state not in _ENDED:
            return Observation(state="running", detail=f"The run is {run.state}.")
        return await self._outcome(clear, run)

    async def check(self) -> str:
        return await self._api.check()

    async def close(self) -> None:
        await self._session.close()

    async def _run_meant(self, reference: Reference) -> DagRun | None:
        if reference.kind == "dag":
            return await self._newest_run(reference.value)
        dags = {reference.within}
        if not reference.within:
            # Every DAG on one schedule has the same run ids.
            listed = await self._api.failed_tasks(ANY, ANY, {"start_date_gte": stamp(datetime.now(UTC) - LOOK_BACK)})
            dags = {task.dag_id for task in listed.rows if task.dag_run_id == reference.value and not listed.is_cut}
        return await self._api.run(dags.pop(), reference.value) if len(dags) == 1 else None

    async def _newest_run(self, dag: str) -> DagRun | None:
        """Never an older one, which would write its data over a later run's."""
        newest = (await self._api.runs(dag, {}, most=1)).rows
        # A queued run has no start to be sorted by, and may be the failed one that someone has cleared.
        if not newest or (await self._api.runs(dag, {"state": "queued"}, most=1)).rows:
            return None
        return None if newest[0].ended and newest[0].ended < datetime.now(UTC) - LOOK_BACK else newest[0]

    async def _failed_tasks(self, run: DagRun) -> list[TaskInstance]:
        listed = await self._api.failed_tasks(run.dag_id, run.dag_run_id, {"state": "failed"})
        return sorted(listed.rows, key=lambda task: (task.task_id, task.map_index))

    async def _outcome(self, clear: _Clear, run: DagRun) -> Observation:
        """Of a run that has ended with no failed task."""
        for old in clear.tasks:
            task = await self._api.same_task(old, run)
            if task and task.state not in _TASK_ENDED:
                return Observation(state="running", detail=f"The task {task.name} is {task.state or 'waiting'}.")
            if task is None or task.state != "success" or task.try_number <= old.try_number:
                state = f"in state {task.state}" if task else "gone"
                return Observation(state="cannot_tell", detail=f"The task {old.name} is {state}, with no good new try.")
        if run.state == "failed":
            detail = f"The {_named(clear.tasks)} succeeded, but the run is still in state failed."
            return Observation(state="still_failing", detail=detail)
        return Observation(state="recovered", detail=f"The {_named(clear.tasks)} succeeded, and so did the run.")


def _named(tasks: Sequence[TaskInstance]) -> str:
    return tasks_named([task.name for task in tasks])
