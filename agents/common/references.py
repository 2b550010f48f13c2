"""The platform that a ticket is about, and the ids in its text."""

import re

from agents.models import Platform, Reference

# A platform's own product settles it. Spark, Hive or a bucket turn up on every platform, so they are only hints.
_PRODUCTS: dict[Platform, str] = {
    "databricks": r"databricks|dbfs|unity catalog|delta live",
    "oracle": r"ora-\d{3,5}|tns-\d+|rman|exadata",
    "gcp": r"gcp|google cloud|bigquery|dataproc|dataflow",
    "aws": r"aws|emr|glue|redshift|athena|mwaa",
    "azure": r"azure|adf|data factory|synapse",
    "cdp": r"cdp|cdh|hdp|cloudera",
}
# An orchestrator is named in tickets about every platform, so it comes last and loses ties.
_HINTS: dict[Platform, str] = {
    "databricks": r"notebook",
    "oracle": r"oracle|tablespace",
    "gcp": r"composer|pub/?sub|gcs|gs(?=://)",
    "aws": r"lambda|kinesis|s3a?",
    "azure": r"adls|abfss",
    "cdp": r"hadoop|hdfs|yarn|hive|impala|hbase|spark|kafka|nifi|namenode|mapreduce|application_\d+",
    "airflow": r"airflow|dags?|dag_id|dagrun",
}
_REFERENCES = {
    "yarn_application": r"\b(application_\d{10,13}_\d{4,})\b",
    "spark_application": r"\b(app-\d{14}-\d{4})\b",
    "dag": r"""(?:\bdag_id ?[=:] ?|\b(?i:dag):? (?=\S*[_.-]\w)|<DagRun |<TaskInstance: )["'`]?([A-Za-z][\w-]*)""",
    "dag_run": r"\b((?:scheduled|manual|backfill|(?:dataset|asset)_triggered)__\d{4}-[\dT:.+-]*\d)",
    "databricks_run": r"(?:/runs?/|(?i:\brun[ _]?id)[ =:]{1,3})(\d{4,19})\b(?!-)",
    "data_factory_run": r"(?i:pipeline ?run ?id)\W{1,4}([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\b",
    "emr_step": r"\b(s-[A-Z0-9]{10,20})\b",
    "emr_cluster": r"\b(j-[A-Z0-9]{10,14})\b",
}
_BELONGS_TO = {"dag_run": "dag", "emr_step": "emr_cluster"}


def platform_of(text: str) -> Platform:
    for vocabulary in (_PRODUCTS, _HINTS):
        mentions = {
            platform: len(set(re.findall(rf"(?<![a-z])(?:{words})(?![a-z])", text.lower())))
            for platform, words in vocabulary.items()
        }
        if any(mentions.values()):
            return max(mentions, key=mentions.__getitem__)
    return "unknown"


def references_in(text: str) -> tuple[Reference, ...]:
    found = {kind: list(dict.fromkeys(re.findall(expression, text))) for kind, expression in _REFERENCES.items()}
    references = []
    for kind, values in found.items():
        owners = found.get(_BELONGS_TO.get(kind, ""), [])
        references += [
            Reference(kind=kind, value=value, within=owners[0] if len(owners) == 1 else "") for value in values
        ]
    return tuple(references[:20])
