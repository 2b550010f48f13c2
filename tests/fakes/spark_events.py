"""Writes Spark event logs of any shape, with the fields that Spark 3 and 4 write."""

import json
from itertools import count

NOON = 1_772_625_600
SQL = "org.apache.spark.sql.execution.ui.SparkListener"


class EventLog:
    """One application on `executors` hosts of two cores each, whose stages run one after another."""

    def __init__(self, start=NOON, name="orders_daily", settings=None, executors=2, wait=2):
        self.id, self.name, self.start = f"application_1772590000000_{start % 10**7:07}", name, start
        self.events, self.now, self.executors = [], start + wait, executors
        self._ids, self._stages = count(1), count()
        self._add("LogStart", **{"Spark Version": "3.5.1"})
        properties = {"spark.master": "yarn", "spark.app.id": self.id, **(settings or {})}
        self._add("EnvironmentUpdate", **{"Spark Properties": properties})
        self._add("ApplicationStart", **{"App Name": name, "App ID": self.id, "Timestamp": start * 1000})
        for number in range(executors):
            self._executor("Added", number, **{"Executor Info": {"Host": f"worker-{number}", "Total Cores": 2}})

    def scan(self, rows=(10_000,) * 8, seconds=10, files=8, size=None, folder="/data/orders", **options):
        """A query of one stage. `metadata` adds to the scan's, and `over` names an operator above it."""
        totals = {"number of output rows": sum(rows), "number of files read": files}
        totals |= {"size of files read": size or 100 * sum(rows), "number of partitions read": options.pop("parts", 0)}
        ids = {name: next(self._ids) for name in totals}
        metadata = {"Location": f"InMemoryFileIndex(1 paths)[s3a:/{folder}]", "Format": "CSV"}
        plan = _node("Scan csv ", ids, metadata=metadata | options.pop("metadata", {}))
        plan = _node(over, {}, [plan]) if (over := options.pop("over", "")) else plan
        self.events.append({"Event": f"{SQL}SQLExecutionStart", "executionId": next(self._ids), "sparkPlanInfo": plan})
        counted = [{"ID": ids[name], "Name": name, "Value": str(value)} for name, value in totals.items()]
        return self.stage(rows, seconds, "FileScan", counted=counted, **options)

    def stage(self, rows=(10_000,) * 8, seconds=10, scope="Exchange", counted=(), hangs=False, **each):
        """`seconds` is for every task, or a list. `gc` is a share, `spilled` bytes, and `error` fails the last task."""
        number, times = next(self._stages), seconds if isinstance(seconds, list) else [seconds] * len(rows)
        info = {"Stage ID": number, "RDD Info": [{"Scope": json.dumps({"name": scope})}], "Submission Time": self._ms()}
        self._add("StageSubmitted", **{"Stage Info": info})
        for at, (read, took) in enumerate(zip(rows, times, strict=True)):
            task = {"Task ID": next(self._ids), "Launch Time": self._ms(), "Executor ID": str(at % self.executors)}
            self._add("TaskStart", **{"Stage ID": number, "Task Info": task})
            if not (hangs and at == len(rows) - 1):
                error = each.get("error") if at == len(rows) - 1 else None
                self._task_end(number, task, took, read, scope == "Exchange", error, each)
        self.now += max(times)
        if not hangs:
            ending = {"Completion Time": self._ms(), "Accumulables": list(counted), "Failure Reason": each.get("error")}
            self._add("StageCompleted", **{"Stage Info": info | ending})
        if hangs or each.get("error"):
            why = each.get("error") or "Job 0 cancelled because SparkContext was shut down"
            result = {"Result": "JobFailed", "Exception": {"Message": why}}
            self._add("JobEnd", **{"Job ID": number, "Completion Time": self._ms(), "Job Result": result})
        return self

    def lose(self, executor, reason):
        self._executor("Removed", executor, **{"Removed Reason": reason})
        return self

    def end(self):
        self._add("ApplicationEnd", Timestamp=self._ms(1))
        return self

    @property
    def data(self):
        return "".join(json.dumps(event, separators=(",", ":")) + "\n" for event in self.events).encode()

    def _task_end(self, stage, task, took, rows, is_shuffle, error, each):
        metrics = {"JVM GC Time": each.get("gc", 0) * took * 1000, "Disk Bytes Spilled": each.get("spilled", 0)}
        metrics["Shuffle Read Metrics"] = {"Total Records Read": rows * is_shuffle}
        metrics["Input Metrics"] = {"Records Read": rows * (not is_shuffle)}
        reason = {"Reason": "ExceptionFailure", "Description": error} if error else {"Reason": "Success"}
        info = task | {"Finish Time": self._ms(took), "Accumulables": []}
        fields = {"Stage ID": stage, "Task End Reason": reason, "Task Info": info, "Task Metrics": metrics}
        self._add("TaskEnd", **fields)

    def _executor(self, change, number, **fields):
        self._add(f"Executor{change}", **{"Executor ID": str(number), "Timestamp": self._ms()}, **fields)

    def _ms(self, later=0):
        return round((self.now + later) * 1000)

    def _add(self, kind, **fields):
        self.events.append({"Event": f"SparkListener{kind}", **fields})


def _node(name, ids, children=(), metadata=None):
    metrics = [{"name": metric, "accumulatorId": number} for metric, number in ids.items()]
    return {"nodeName": name, "simpleString": name, "children": children, "metrics": metrics, "metadata": metadata}


def usual(start=NOON, **options):
    return EventLog(start, **options).scan().stage().end()


def skewed(start=NOON, **options):
    return EventLog(start, **options).scan().stage([1000] * 7 + [73_000], [1] * 7 + [90]).end()


def nights(make=usual, many=3, before=NOON, **options):
    return [make(before - 86_400 * days, **options) for days in range(many, 0, -1)]
