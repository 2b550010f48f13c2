"""Reruns a failed pipeline run, with the parameters that it had."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Literal, Self

from pydantic import model_validator

from agents.models import Action, Observation, Parameter, ParameterValue, Reference, Target
from agents.models.base import Value
from agents.ports import UpstreamError
from connectors.common.network import Network
from connectors.fixes.actions import chosen_values, is_sure, quoted, shown_post
from connectors.fixes.settings import FixSettings
from connectors.logs.data_factory.api import Factory, FactoryAccess, Run
from connectors.logs.data_factory.source import is_pipeline_or_run
from connectors.logs.runs import LOOK_BACK

_CLOCK_SKEW = timedelta(minutes=5)


class DataFactoryRerunSettings(FactoryAccess, FixSettings):
    type: Literal["data_factory_rerun"]
    default_credentials: bool = False
    """The machine's identity is open to the sources too, so it is used only when asked for."""
    from_failure: bool = True
    """The parameter's default."""

    @model_validator(mode="after")
    def _has_one_way_to_sign_in(self) -> Self:
        if self.default_credentials == (self.client_secret is not None):
            raise ValueError("give either `client_secret`, or `default_credentials: true` for the machine's identity")
        return self

    @property
    def offered_parameters(self) -> dict[str, Parameter]:
        return {"from_failure": Parameter(type="boolean", default=self.from_failure)}


class _Rerun(Value):
    pipeline: str
    run_id: str
    from_failure: bool


class DataFactoryRerun:
    settings_model = DataFactoryRerunSettings

    def __init__(self, settings: DataFactoryRerunSettings, network: Network) -> None:
        self._settings = settings
        self._factory = Factory(settings, network)

    def applies_to(self, target: Target) -> bool:
        return is_sure(target.reference) and is_pipeline_or_run(target.reference)

    async def prepare(self, target: Target, parameters: Mapping[str, ParameterValue]) -> Action | None:
        from_failure = bool(chosen_values(self._settings, parameters)["from_failure"])
        run = await self._run_meant(target.reference) if target.reference and self.applies_to(target) else None
        if run is None or run.status != "Failed" or not run.is_latest:
            return None
        # Trigger now starts a new group, so such a rerun shows only by its parameters.
        if any(later.group == run.group or later.parameters == run.parameters for later in await self._runs_after(run)):
            return None
        start = "its failed activities" if from_failure else "the start"
        return Action(
            subject=run.pipeline,
            summary=f"Rerun {run.pipeline}, run {run.id}, from {start}",
            request=shown_post(self._factory.rerun_path(run.pipeline, run.id, from_failure), {}),
            details=_Rerun(pipeline=run.pipeline, run_id=run.id, from_failure=from_failure).model_dump(),
        )

    async def run(self, action: Action) -> str:
        rerun = _Rerun.model_validate(action.details)
        return f"run {await self._factory.rerun(rerun.pipeline, rerun.run_id, rerun.from_failure)}"

    async def watch(self, action: Action, receipt: str) -> Observation:
        if receipt:
            run = await self._factory.run(receipt.removeprefix("run "))
        else:
            run = await self._next_in_group(_Rerun.model_validate(action.details).run_id)
        if run is None:
            return Observation(state="running" if receipt else "cannot_tell", detail="Data Factory shows no new run.")
        match run.status:
            case "Succeeded":
                return Observation(state="recovered", detail=f"The new run {run.id} succeeded.")
            case "Failed":
                return Observation(state="still_failing", detail=f"The new run {run.id} failed{quoted(run.message)}")
            case "Cancelled":
                return Observation(state="cannot_tell", detail=f"The new run {run.id} was cancelled.")
        return Observation(state="running", detail=f"The new run {run.id} is in state {run.status}.")

    async def check(self) -> str:
        return await self._factory.check()

    async def close(self) -> None:
        await self._factory.close()

    async def _run_meant(self, reference: Reference) -> Run | None:
        if reference.kind == "data_factory_run":
            return await self._factory.run(reference.value)
        now = datetime.now(UTC)
        failed = await self._factory.runs(now - LOOK_BACK, now + _CLOCK_SKEW, ["Failed"], reference.value, enough=1)
        return next(iter(failed.items), None)

    async def _next_in_group(self, run_id: str) -> Run | None:
        if (old := await self._factory.run(run_id)) is None:
            return None
        return next((run for run in reversed(await self._runs_after(old)) if run.group == old.group), None)

    async def _runs_after(self, run: Run) -> list[Run]:
        """Of the same pipeline, newest first."""
        found = await self._factory.runs(run.started, datetime.now(UTC) + _CLOCK_SKEW, [], run.pipeline)
        if found.left_out:
            raise UpstreamError(
                "rejected", f"ARIA cannot tell whether the run has been rerun: {found.left_out.rstrip('.')}."
            )
        return [other for other in found.items if other.started > run.started]
