"""Repairs a failed job run, so that Databricks runs its failed tasks again."""

from collections.abc import Mapping
from typing import Literal

from pydantic import JsonValue

from agents.models import Action, Observation, Parameter, ParameterValue, Target
from agents.models.base import Value
from connectors.common.network import Network
from connectors.fixes.actions import chosen_values, is_sure, quoted, shown_post, tasks_named
from connectors.fixes.settings import FixSettings
from connectors.logs.databricks.api import REPAIR_PATH, Api
from connectors.logs.databricks.settings import DatabricksAccess
from connectors.logs.databricks.shapes import Run, State
from connectors.logs.databricks.source import is_run
from connectors.logs.runs import to_milliseconds


class DatabricksRepairSettings(DatabricksAccess, FixSettings):
    type: Literal["databricks_repair"]
    downstream: bool = True
    """The parameter's default."""

    @property
    def offered_parameters(self) -> dict[str, Parameter]:
        return {"downstream": Parameter(type="boolean", default=self.downstream)}


class _Repair(Value):
    run_id: int
    earlier: tuple[int, ...]
    """The ids of the repairs so far, oldest first."""
    downstream: bool

    @property
    def body(self) -> dict[str, JsonValue]:
        return {
            "run_id": self.run_id,
            "rerun_all_failed_tasks": True,
            "rerun_dependent_tasks": self.downstream,
            **({"latest_repair_id": self.earlier[-1]} if self.earlier else {}),
        }


class DatabricksRepair:
    settings_model = DatabricksRepairSettings

    def __init__(self, settings: DatabricksRepairSettings, network: Network) -> None:
        self._settings = settings
        self._api = Api(settings, network)

    def applies_to(self, target: Target) -> bool:
        return is_sure(target.reference) and is_run(target.reference)

    async def prepare(self, target: Target, parameters: Mapping[str, ParameterValue]) -> Action | None:
        downstream = bool(chosen_values(self._settings, parameters)["downstream"])
        run = await self._job_run(int(target.reference.value)) if target.reference and self.applies_to(target) else None
        if run is None or not _can_be_repaired(run) or await self._is_superseded(run):
            return None
        repair = _Repair(run_id=run.run_id, earlier=tuple(_repairs(run)), downstream=downstream)
        tasks = tasks_named(sorted({task.task_key for task in run.failed_tasks}))
        return Action(
            subject=run.run_name,
            summary=f"Repair the failed {tasks} of {run.run_name}, run {run.run_id}",
            request=shown_post(REPAIR_PATH, repair.body),
            details=repair.model_dump(mode="json"),
        )

    async def run(self, action: Action) -> str:
        return f"repair {await self._api.repair(_Repair.model_validate(action.details).body)}"

    async def watch(self, action: Action, receipt: str) -> Observation:
        repair = _Repair.model_validate(action.details)
        if (run := await self._job_run(repair.run_id)) is None:
            return Observation(state="cannot_tell", detail="Databricks no longer has the run.")
        # The run's own state may still be the old failure. A repair names the one before it, so only one can be next.
        state = next((state for number, state in _repairs(run).items() if number not in repair.earlier), None)
        if state is None:
            return Observation(state="running" if receipt else "cannot_tell", detail="Databricks shows no new repair.")
        if state.is_going:
            return Observation(state="running", detail=f"The repair is in state {state.life_cycle_state}.")
        if state.result_state == "SUCCESS":
            return Observation(state="recovered", detail=f"The repair of run {run.run_id} succeeded.")
        detail = f"The repair ended as {state.result_state or state.life_cycle_state}{quoted(state.state_message)}"
        return Observation(state="cannot_tell" if state.result_state == "CANCELED" else "still_failing", detail=detail)

    async def check(self) -> str:
        return await self._api.check()

    async def close(self) -> None:
        await self._api.close()

    async def _job_run(self, run_id: int) -> Run | None:
        """The id may be that of one of its tasks."""
        run, _ = await self._api.run(run_id, with_repairs=True)
        if run and run.job_run_id and run.job_run_id != run.run_id:
            run, _ = await self._api.run(run.job_run_id, with_repairs=True)
        return run

    async def _is_superseded(self, run: Run) -> bool:
        """By a later run with the same parameters, which is how Run now shows."""
        if not (run.job_id and run.started):
            return False
        later = await self._api.runs(run.job_id, {"start_time_from": to_milliseconds(run.started)})
        return any(
            (other.job_parameters, other.overriding_parameters) == (run.job_parameters, run.overriding_parameters)
            for other in later
            if other.run_id != run.run_id and other.state.life_cycle_state != "SKIPPED"
        )


def _repairs(run: Run) -> dict[int, State]:
    return {repair.id: repair.state for repair in run.repair_history if repair.id}


def _can_be_repaired(run: Run) -> bool:
    """Someone meant a cancelled run to stop, and a submitted run's name is whatever its sender chose."""
    is_going = run.is_going or any(state.is_going for state in _repairs(run).values())
    is_wanted = run.run_type == "JOB_RUN" and run.state.result_state != "CANCELED"
    return is_wanted and not is_going and run.has_failed and bool(run.failed_tasks)
