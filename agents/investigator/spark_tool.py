"""A Spark application's figures as a tool for the model. It reaches only the runs of this incident's jobs."""

import time
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, Field

from agents.common.job_names import job_name
from agents.comparer.runs import Proof
from agents.comparer.spark.comparison import READER
from agents.comparer.spark.details import details_of
from agents.comparer.spark.reader import SparkReader
from agents.investigator.log_search import LogSearch
from agents.investigator.tools import Tool, capped
from agents.models import ToolSpec
from agents.prompts import describe_record, tagged
from agents.redaction.masking import redact

_SECONDS = 20
_MOST_RUNS = 8


class ReadSparkRun(BaseModel):
    application: str = Field(description="A job's name for its latest run, or the id of one run.")
    part: Literal["stages", "queries", "executors", "settings"]


def _jobs(log_search: LogSearch) -> set[str]:
    return {each.job for each in log_search.evidence().comparisons if each.reader == READER}


def spark_tool(spark: SparkReader) -> Tool:
    async def read(log_search: LogSearch, arguments: ReadSparkRun) -> str:
        # A pasted log can name any job, so it leads to no source but itself.
        reader, jobs, evidence = replace(spark, sources=log_search.sources), _jobs(log_search), log_search.evidence()
        async with reader.listing(log_search.anchor.timestamp(), evidence.with_event_logs) as listed:
            runs = sorted((each for each in listed if job_name(each.name) in jobs), key=lambda each: each.is_baseline)
            known = ", ".join(capped([f"{each.id} ({each.name})" for each in runs], _MOST_RUNS))
            listing = tagged("sources", redact(f"Runs, the latest first: {known}"))
            found = (each for each in runs if arguments.application in (each.id, each.name, job_name(each.name)))
            if (chosen := next(found, None)) is None:
                return f"{listing}\nNo run has that id or name."
            application = await reader.read(chosen, time.monotonic() + _SECONDS)
        proofs: list[Proof] = await log_search.workers.run(details_of, application, arguments.part)
        records = log_search.records.add_all(proof.record for proof in proofs)
        return "\n".join([listing, *map(describe_record, records)])

    spec = ToolSpec("read_spark_run", "One part of a Spark run's event log, in figures.", ReadSparkRun)
    return Tool(spec, read, lambda log_search: bool(_jobs(log_search)))
