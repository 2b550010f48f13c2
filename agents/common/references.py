"""The platform that a ticket is about, and the ids in its text."""

import re

from agents.models import Incident, Platform, Reference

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
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_DAG = r"""(?:\bdag_id ?[=:] ?|\b(?i:dag):? (?=[^\s:]*[_.-]\w)|<DagRun |<TaskInstance: )["'`]?([A-Za-z][\w-]*)"""
_ANY_RUN = r"(\w[\w.~:+-]*\w)"
# Each expression has one group. Airflow 3 ends the id of a run that has no logical date with eight random characters.
_REFERENCES = {
    "yarn_application": [r"\b(application_\d{10,13}_\d{4,})\b"],
    "spark_application": [r"\b(app-\d{14}-\d{4}|local-\d{13}|spark-[0-9a-f]{32})\b"],
    "oozie_workflow": [r"\b(\d{7}-\d{15}-oozie-\w{1,10}-W)\b"],
    "dag": [_DAG, r"/dags/([A-Za-z][\w.-]*)/(?:grid|runs)\b"],
    "dag_run": [
        r"\b((?:scheduled|manual|backfill|(?:dataset|asset)_triggered)__\d{4}-[\dT:.+-]*\dZ?(?:_[A-Za-z\d]{8}\b)?)",
        rf"(?:\bdag_run_id[=:] ?|/dags/[\w.-]{{1,250}}/runs/|<TaskInstance: \S{{1,500}} (?!\d{{4}}-)){_ANY_RUN}",
    ],
    "databricks_run": [r"(?:/runs?/|(?i:\brun[ _]?id)[ =:]{1,3})(\d{4,19})\b(?!-)"],
    "databricks_pipeline": [rf"pipelines/({_UUID})/updates/"],
    "databricks_update": [rf"pipelines/{_UUID}/updates/({_UUID})"],
    "data_factory_run": [rf"(?i:pipeline ?run ?id\W{{1,4}}|/monitoring/pipelineruns/)({_UUID})\b"],
    "dataproc_job": [r"/dataproc/jobs/(\w[\w-]{0,99})", rf"(?i:dataproc job(?: ?id)?)\W{{1,3}}({_UUID})\b"],
    "glue_run": [r"\b(jr_[0-9a-f]{64}(?:_attempt_\d+)?)\b"],
    "emr_step": [r"\b(s-[A-Z0-9]{10,20})\b"],
    "emr_cluster": [r"\b(j-[A-Z0-9]{10,14})\b"],
}
_BELONGS_TO = {"dag_run": "dag", "emr_step": "emr_cluster", "databricks_update": "databricks_pipeline"}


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
    # A link has a run id's colons and plus sign escaped.
    text = text.replace("%3A", ":").replace("%2B", "+")
    found = {
        kind: dict.fromkeys(value for expression in expressions for value in re.findall(expression, text))
        for kind, expressions in _REFERENCES.items()
    }
    return _placed([Reference(kind=kind, value=value) for kind, values in found.items() for value in values])[:20]


def references_of(incident: Incident) -> tuple[Reference, ...]:
    """An alert's own come first. Its text repeats their ids, and a second guess at those could only be worse."""
    given = {name for reference in incident.references for name in (reference.value, reference.within)}
    return _placed([*incident.references, *(each for each in references_in(incident.text) if each.value not in given)])


def _placed(references: list[Reference]) -> tuple[Reference, ...]:
    """Each run within its owner, and then no owner: a DAG alone would stand for its latest run, not the one named."""
    placed = []
    for reference in references:
        owners = [each.value for each in references if each.kind == _BELONGS_TO.get(reference.kind)]
        is_settled = reference.within or len(owners) != 1
        placed.append(reference if is_settled else reference.model_copy(update={"within": owners[0]}))
    in_doubt = {_BELONGS_TO.get(each.kind) for each in placed if not each.within}
    owned = {each.within for each in placed}
    return tuple(each for each in placed if each.value not in owned and each.kind not in in_doubt)
