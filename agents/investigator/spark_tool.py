"""A Spark application's figures as a tool for the model. It reaches only the runs of jobs that this incident is about."""

import time
from typing import Literal

from pydantic import BaseModel, Field

from agents.common.job_names import job_name
from agents.comparer.runs import Proof
from agents.comparer.spark.details import details_of
from agents.comparer.spark.reader import SparkReader
from agents.investigator.log_search import LogSearch
from agents.investigator.tools import Tool, ToolError
from agents.models import Evidence, ToolSpec
from agents.prompts import describe_record, tagged
from agents.redaction.masking import redact

_SECONDS = 20
_MOST_RUNS = 8


class ReadSparkRun(BaseModel):
    application: str = Field(description="A job's name for its latest run, or the id of one run.")
    part: Literal["stages", "queries", "executors", "settings"]


def spark_tool(reader: SparkReader) -> Tool:
    async def read(log_search: LogSearch, arguments: ReadSparkRun) -> str:
        evidence = log_search.report.evidence or Evidence()
        if not (jobs := {each.job for each in evidence.comparisons if each.reader == reader.name}):
            raise ToolError("No Spark application was found for this incident.")
        async with reader.listing(log_search.anchor.timestamp(), evidence.with_event_logs) as listed:
            runs = sorted((each for each in listed if job_name(each.name) in jobs), key=lambda each: each.is_baseline)
            known = ", ".join(f"{each.id} ({each.name})" for each in runs[:_MOST_RUNS])
            listing = tagged("sources", redact(f"Runs, the latest first: {known}"))
            found = (each for each in runs if arguments.application in (each.id, each.name, job_name(each.name)))
            if (chosen := next(found, None)) is None:
                return f"{listing}\nNo run has that id or name."
            application = await reader.read(chosen, time.monotonic() + _SECONDS)
        proofs: list[Proof] = await log_search.workers.run(details_of, application, arguments.part)
        records = (log_search.records.setdefault(proof.record.id, proof.record) for proof in proofs)
        return "\n".join([listing, *map(describe_record, records)])

    return Tool(ToolSpec("read_spark_run", "One part of a Spark run's event log, in figures.", ReadSparkRun), read)
