"""Which of a Spark application's processes an error was raised in."""

import re
from collections.abc import Sequence

from agents.classifier.clues import Clue, Records

_IN_PYTHON_WORKER = re.compile(r"PythonException|Python worker|pyspark/worker\.py")
_IN_EXECUTOR = re.compile(
    r"Exception in task \d|Lost task \d|ExecutorLostFailure|Lost executor|Executor task launch|ExecutorBackend"
)
_EXECUTOR_LOG = re.compile(r"\bapp-\d{14}-\d+/\d+/")
_DRIVER_SPEAKS = re.compile(
    r"\b(?:Py4JJavaError|SparkSubmit|DAGScheduler|SparkContext|TaskSetManager|TaskResultGetter)\b"
)
_LOCAL_MODE = "executor driver"


def process_of(clues: Sequence[Clue], records: Records) -> str:
    """The driver repeats what the others raise, so it is the answer only when no other is."""
    if any(_IN_PYTHON_WORKER.search(clue.record.text) for clue in clues):
        return "Python worker"
    if any(_LOCAL_MODE in clue.record.text for clue in clues):
        return "driver"
    if any(_IN_EXECUTOR.search(each.record.text) or _EXECUTOR_LOG.search(each.record.path) for each in clues):
        return "executor"
    best = clues[0].record
    beside = (record for record, _ in records if (record.host, record.path) == (best.host, best.path))
    return "driver" if any(_DRIVER_SPEAKS.search(each.text) for each in (best, *beside)) else ""
