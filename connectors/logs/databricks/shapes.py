"""The parts of the Jobs and Clusters APIs' replies that ARIA uses. Databricks leaves out every empty field."""

import json
from datetime import datetime
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from connectors.logs.runs import from_milliseconds

Time = Annotated[datetime | None, BeforeValidator(from_milliseconds)]

_ENDED = ("TERMINATED", "SKIPPED", "INTERNAL_ERROR")
_STOPPED = ("CANCELED", "MAXIMUM_CONCURRENT_RUNS_REACHED")
_NOT_A_FAULT = ("SUCCESS", "EXCLUDED", "DISABLED", "UPSTREAM_FAILED", "UPSTREAM_CANCELED")
# The rest, such as an edited cluster's `attributes`, can hold its environment variables and secrets.
_TELLING_DETAILS = (
    "cause",
    "current_num_workers",
    "target_num_workers",
    "did_not_expand_reason",
    "driver_state_message",
    "free_space",
    "instance_id",
)


class Shape(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class State(Shape):
    life_cycle_state: str
    result_state: str = ""
    state_message: str = ""

    @property
    def is_going(self) -> bool:
        return self.life_cycle_state not in _ENDED


class Termination(Shape):
    code: str = ""
    type: str = ""
    message: str = ""
    parameters: dict[str, Any] = Field(default_factory=dict)

    def __str__(self) -> str:
        details = [self.message, *(f"{name}={value}" for name, value in self.parameters.items())]
        return " ".join(filter(None, [self.code, self.type and f"({self.type})", *details]))


class Status(Shape):
    termination_details: Termination | None = None


class ClusterInstance(Shape):
    cluster_id: str = ""


class Repair(Shape):
    id: int | None = None
    """None for the original run, which heads the history."""
    state: State


class Run(Shape):
    """A job's run, or one attempt at a task in it."""

    run_id: int
    state: State
    status: Status | None = None
    job_id: int | None = None
    job_run_id: int | None = None
    run_name: str = ""
    task_key: str = ""
    attempt_number: int = 0
    started: Time = Field(default=None, alias="start_time")
    ended: Time = Field(default=None, alias="end_time")
    cluster_instance: ClusterInstance | None = None
    for_each_task: dict[str, Any] | None = None
    pipeline_task: dict[str, Any] | None = None
    tasks: tuple["Run", ...] = ()
    iterations: tuple["Run", ...] = ()
    run_type: str = "JOB_RUN"
    job_parameters: tuple[dict[str, Any], ...] = ()
    overriding_parameters: dict[str, Any] = Field(default_factory=dict)
    repair_history: tuple[Repair, ...] = ()

    @property
    def is_going(self) -> bool:
        return self.state.is_going

    @property
    def has_succeeded(self) -> bool:
        return self.state.result_state == "SUCCESS"

    @property
    def has_failed(self) -> bool:
        if self.is_going:
            return bool(self.failed_tasks)
        # A skipped task was only not needed, but a skipped job met its limit of concurrent runs.
        is_skipped_task = self.state.life_cycle_state == "SKIPPED" and bool(self.task_key)
        return self.state.result_state not in _NOT_A_FAULT and not is_skipped_task

    @property
    def was_stopped(self) -> bool:
        """Someone often cancels a run because one of its tasks has failed, and then it has that to tell."""
        return self._is_cut_short and all(task._is_cut_short for task in self.failed_tasks)

    @property
    def _is_cut_short(self) -> bool:
        return self.state.life_cycle_state == "SKIPPED" or self.state.result_state in _STOPPED

    @property
    def failed_tasks(self) -> list["Run"]:
        """The last failed attempt at each task that no retry or repair has mended, first failure first."""
        attempts = sorted(self.tasks, key=lambda task: task.attempt_number)
        mended = {task.task_key for task in attempts if task.has_succeeded}
        last = {task.task_key: task for task in attempts if task.has_failed and task.task_key not in mended}
        failed = [task for task in self.iterations if task.has_failed] or list(last.values())
        # When one task fails, others are often cancelled.
        return sorted(
            failed,
            key=lambda task: (task.state.result_state == "CANCELED", task.ended.timestamp() if task.ended else 0),
        )

    @property
    def seconds(self) -> float | None:
        return (self.ended - self.started).total_seconds() if self.started and self.ended else None

    @property
    def outcome(self) -> str:
        state, details = self.state, self.status and self.status.termination_details
        said = str(details or "")
        messages = [said, "" if state.state_message in said else state.state_message]
        return ": ".join(filter(None, [state.result_state or state.life_cycle_state, *messages]))


class Job(Shape):
    job_id: int
    settings: dict[str, Any] = Field(default_factory=dict)


class StartedRun(Shape):
    run_id: int | None = None


class Output(Shape):
    error: str = ""
    error_trace: str = ""
    logs: str = ""
    logs_truncated: bool = False
    run_job_output: StartedRun | None = None


class Cluster(Shape):
    terminated: Time = Field(default=None, alias="terminated_time")
    termination_reason: Termination | None = None


class EventDetails(Shape):
    model_config = ConfigDict(extra="allow")

    reason: Termination | None = None


class Event(Shape):
    timestamp: Annotated[datetime, BeforeValidator(from_milliseconds)]
    type: str
    details: EventDetails | None = None

    def __str__(self) -> str:
        given = (self.details and self.details.model_extra) or {}
        reason = f"Reason: {self.details.reason}" if self.details and self.details.reason else ""
        details = (f"{name}={json.dumps(given[name])}" for name in _TELLING_DETAILS if name in given)
        return " ".join(filter(None, [self.type, reason, *details]))
