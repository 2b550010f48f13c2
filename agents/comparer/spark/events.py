"""Reads the lines of an event log into small facts. It runs in a worker, a chunk at a time."""

import json
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from agents.comparer.spark.facts import (
    VERSION,
    Configured,
    Counted,
    Ended,
    ExecutorChanged,
    Fact,
    Facts,
    Planned,
    StageChanged,
    Started,
    Task,
    TaskStarted,
    WorkEnded,
)
from agents.comparer.spark.plans import METRICS, plan_of
from agents.redaction.masking import redact

_KIND = re.compile(rb'\s*\{\s*"Event"\s*:\s*"(?:[\w.]*\.)?(?:SparkListener)?(\w+)"')
_ACCUMULABLES, _TASK_METRICS = b',"Accumulables":[', b',"Task Metrics":{'
_LATEST = 253_000_000_000
_MISSHAPEN = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)


def read_events(chunk: bytes) -> Facts:
    read = Facts()
    last_tasks: dict[int, bytes] = {}
    for line in chunk.removeprefix(BOM_UTF8).split(b"\n"):
        try:
            if not (kind := _KIND.match(line)):
                read.damaged += bool(line.strip())
            elif kind[1] == b"TaskEnd":
                read.facts.append(task := _task(_without_accumulables(line)))
                if task.has_succeeded:
                    last_tasks[task.stage] = line
            elif reader := _READERS.get(kind[1]):
                read.facts += reader(json.loads(line))
        except _MISSHAPEN:
            read.damaged += 1
    # A stage that never completes has its totals nowhere else.
    for stage, line in last_tasks.items():
        try:
            read.facts.append(_counted(stage, json.loads(line)["Task Info"]))
        except _MISSHAPEN:
            read.damaged += 1
    return read


def first_start(chunk: bytes) -> Started | None:
    lines = (line for line in chunk.split(b"\n") if b"SparkListenerApplicationStart" in line[:50])
    return next((fact for line in lines for fact in read_events(line).facts if isinstance(fact, Started)), None)


def _without_accumulables(line: bytes) -> Any:
    """They are most of a log, and each task's repeat what its metrics and its stage's totals say."""
    start, end = line.find(_ACCUMULABLES), line.rfind(_TASK_METRICS)
    return json.loads(line[:start] + b"}" + line[end:] if 0 < start < end else line)


def _number(value: Any) -> float:
    if not abs(number := float(value)) < 1e19:
        raise ValueError
    return max(number, 0.0)


def _time(milliseconds: Any) -> float:
    if (seconds := _number(milliseconds or 0) / 1000) > _LATEST:
        raise ValueError
    return seconds


def _text(value: Any, longest: int = 200) -> str:
    return redact(str(value or "")[: 10 * longest].encode(errors="replace").decode())[:longest]


def _reason(message: Any) -> str:
    """Without its stack."""
    lines = (line.strip() for line in str(message or "")[:100_000].splitlines())
    return _text(" ".join(dict.fromkeys(line for line in lines if line and not line.startswith(("at ", "...")))), 600)


def _task(event: Any) -> Task:
    info, metrics, ending = event["Task Info"], event.get("Task Metrics") or {}, event["Task End Reason"]
    fetched, read = metrics.get("Shuffle Read Metrics", {}), metrics.get("Input Metrics", {})
    said = [ending[name] for name in ("Class Name", "Description", "Loss Reason", "Message") if ending.get(name)]
    return Task(
        int(event["Stage ID"]),
        int(info["Task ID"]),
        str(info["Executor ID"])[:40],
        _time(info["Launch Time"]),
        _time(info["Finish Time"]),
        ending["Reason"] == "Success",
        _reason(": ".join(said)) if said else "",
        _number(metrics.get("JVM GC Time", 0)) / 1000,
        _number(fetched.get("Fetch Wait Time", 0)) / 1000,
        _number(metrics.get("Disk Bytes Spilled", 0)),
        _number(read.get("Records Read", 0)),
        _number(read.get("Bytes Read", 0)),
        _number(fetched.get("Total Records Read", 0)),
        _number(fetched.get("Remote Bytes Read", 0)) + _number(fetched.get("Local Bytes Read", 0)),
        _number(metrics.get("Output Metrics", {}).get("Records Written", 0)),
    )


def _counted(stage: int, info: Any) -> Counted:
    wanted = (each for each in info.get("Accumulables", ()) if each.get("Name") in METRICS)
    return Counted(stage, {int(each["ID"]): _number(each["Value"]) for each in wanted})


def _configured(settings: Mapping[str, Any]) -> Configured:
    """Each value is redacted with its name, so that a password is known for one."""
    pairs = (_text(f"{name}={value}", 2_000).partition("=") for name, value in settings.items())
    return Configured({name: value for name, _, value in pairs})


def _stage(event: Any) -> Iterator[Fact]:
    info = event["Stage Info"]
    scopes = (json.loads(each["Scope"])["name"] for each in info.get("RDD Info", ()) if each.get("Scope"))
    shape = tuple(sorted({re.split(r"[ (]", scope, maxsplit=1)[0][:40] for scope in scopes}))
    times = _time(info.get("Submission Time")), _time(info.get("Completion Time"))
    yield StageChanged(int(info["Stage ID"]), shape, *times, _reason(info.get("Failure Reason")))
    yield _counted(int(info["Stage ID"]), info)


def _query(event: Any) -> Iterator[Fact]:
    yield Planned(int(event["executionId"]), plan_of(event["sparkPlanInfo"]))
    if changed := event.get("modifiedConfigs"):
        yield _configured(changed)


def _job_end(event: Any) -> Iterator[Fact]:
    result = event["Job Result"]
    failure = "" if result["Result"] == "JobSucceeded" else result.get("Exception", {}).get("Message") or "Job failed"
    yield WorkEnded("job", int(event["Job ID"]), _time(event["Completion Time"]), _reason(failure))


def _executor_added(event: Any) -> Iterator[Fact]:
    info, time = event["Executor Info"], _time(event["Timestamp"])
    yield ExecutorChanged(str(event["Executor ID"])[:40], time, _text(info["Host"]), int(_number(info["Total Cores"])))


_READERS: dict[bytes, Callable[[Any], Iterable[Fact]]] = {
    b"LogStart": lambda event: [_configured({VERSION: event["Spark Version"]})],
    b"EnvironmentUpdate": lambda event: [_configured(event["Spark Properties"])],
    b"ApplicationStart": lambda event: [
        Started(_text(event.get("App ID")), _text(event["App Name"]), _time(event["Timestamp"]))
    ],
    b"ApplicationEnd": lambda event: [Ended(_time(event["Timestamp"]), int(event.get("ExitCode") or 0))],
    b"ExecutorAdded": _executor_added,
    b"ExecutorRemoved": lambda event: [
        ExecutorChanged(
            str(event["Executor ID"])[:40], _time(event["Timestamp"]), reason=_reason(event["Removed Reason"])
        )
    ],
    b"StageSubmitted": _stage,
    b"StageCompleted": _stage,
    b"TaskStart": lambda event: [
        TaskStarted(
            int(event["Stage ID"]), int(event["Task Info"]["Task ID"]), _time(event["Task Info"]["Launch Time"])
        )
    ],
    b"JobEnd": _job_end,
    b"SQLExecutionStart": _query,
    b"SQLAdaptiveExecutionUpdate": _query,
    b"SQLExecutionEnd": lambda event: [
        WorkEnded("query", int(event["executionId"]), _time(event["time"]), _reason(event.get("errorMessage")))
    ],
    b"DriverAccumUpdates": lambda event: [
        Counted(None, {int(key): _number(value) for key, value in event["accumUpdates"]})
    ],
}
