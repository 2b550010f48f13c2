"""An application that ran out of memory: which setting was the limit, and what to try."""

import re
from collections.abc import Iterator

from agents.comparer.spark.application import Application
from agents.comparer.spark.causes import Cause
from agents.comparer.spark.profile import Runs
from agents.comparer.spark.wording import as_setting, bytes_in

_CONTAINER = r"exceeding (?:\w+ )?memory|beyond (?:the )?\W?\w+\W? memory|OOMKilled|(?:code|status)\D{0,6}137\b"
OUT_OF_MEMORY = re.compile(
    rf"(?i)OutOfMemoryError|GC overhead limit|Java heap space|Not enough memory to build"
    rf"|(?:code|status)\D{{0,6}}52\b|{_CONTAINER}"
)
_OFF_HEAP = re.compile(rf"(?i){_CONTAINER}|direct (?:buffer )?memory")
_LEAST_OVERHEAD = 384 << 20


def heap_of(application: Application, of_driver: bool = False) -> tuple[str, str, float]:
    """The setting that sizes the heap where tasks run, its value, and that in bytes."""
    is_local = re.fullmatch(r"local(?:\[.*)?", application.settings.get("spark.master", ""))
    name = "spark.driver.memory" if of_driver or is_local else "spark.executor.memory"
    value = application.settings.get(name, "1g")
    return name, value, bytes_in(value, "m") or 1 << 30


def memory_causes(runs: Runs) -> Iterator[Cause]:
    application = runs.application
    on_executors = [*application.task_failures, *(each.reason for each in application.executors.values())]
    said = next((text for text in (*on_executors, application.failure) if OUT_OF_MEMORY.search(text)), None)
    if said is None:
        return
    name, value, present = heap_of(application, of_driver=said not in on_executors and "Task " not in said)
    where = "The driver" if "driver" in name else "An executor"
    reason, wanted = f"{where} ran out of heap", 2 * present
    if _OFF_HEAP.search(said):
        name, default = f"{name}Overhead", max(_LEAST_OVERHEAD, 0.1 * present)
        value = application.settings.get(name, as_setting(default))
        wanted = max(2 * (bytes_in(value, "m") or default), 0.2 * present)
        probably = "" if re.search("(?i)memory|OOM", said) else "probably "
        reason = f"{where} {probably}ran out of memory outside its heap, where Python workers and buffers live"
    has_failed = application.ending != "succeeded"
    yield Cause(
        "memory",
        name,
        f"{runs.job} ran out of memory, with {name} at {value}",
        f"{reason}; {name} is {value}.",
        said,
        "oom",
        (f"Raise {name} from {value} to {as_setting(wanted)}: the log cannot say how much was lacking, so double it.",),
        ((name, value), ("suggested", as_setting(wanted))),
        at=application.last,
        strength=0.92 if has_failed else runs.if_slower(0.7),
        explains=frozenset({"gc", "spill", "lost_executors", "cores", "waiting", "straggler"}),
        also_accounts_for=("failed", "missing") if has_failed else (),
    )
