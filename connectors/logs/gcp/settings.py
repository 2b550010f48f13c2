"""The `gcp` source's part of conf.yaml."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from connectors.common.clouds.gcp import GcpSettings
from connectors.common.http import BaseUrl
from connectors.common.settings import Section, one_or_more

_PROJECT = r"(?:[a-z0-9.-]+:)?[a-z][a-z0-9-]*"
REGION = r"^[a-z][a-z0-9-]{1,40}$"

FILTERS = {
    "dataproc": '(resource.type="cloud_dataproc_cluster" AND resource.labels.cluster_name={name})'
    ' OR (resource.type="cloud_dataproc_batch" AND resource.labels.batch_id={name})',
    "dataflow": 'resource.type="dataflow_step" AND (resource.labels.job_name={name} OR resource.labels.job_id={name})',
    "composer": 'resource.type="cloud_composer_environment" AND resource.labels.environment_name={name}',
    # A job is logged under its project, so the dataset or table has to be sought in the whole entry.
    "bigquery": 'resource.type=("bigquery_project" OR "bigquery_dataset" OR "bigquery_dts_config") AND {name}',
    "cloud_functions": '(resource.type="cloud_function" AND resource.labels.function_name={name})'
    ' OR (resource.type="cloud_run_revision" AND resource.labels.service_name={name})',
    "cloud_run": '(resource.type="cloud_run_revision" AND resource.labels.service_name={name})'
    ' OR (resource.type="cloud_run_job" AND resource.labels.job_name={name})',
    "pubsub": 'resource.type=("pubsub_topic" OR "pubsub_subscription")'
    " AND (resource.labels.topic_id:{name} OR resource.labels.subscription_id:{name})",
    "gcs": 'resource.type="gcs_bucket" AND resource.labels.bucket_name={name}',
}


class BigQuerySinkSettings(Section):
    table: str = Field(pattern=rf"^{_PROJECT}\.[A-Za-z0-9_]+\.[A-Za-z0-9_]+(_\*)?$")
    """project.dataset.table, ending in _* where the sink makes a table a day. SQL has no parameter for a table."""
    most_bytes_billed: int = Field(default=10 << 30, gt=0)
    url: BaseUrl = "https://bigquery.googleapis.com"


class StorageSinkSettings(Section):
    bucket: str = Field(pattern=r"^[a-z0-9][a-z0-9._-]+$")
    logs: Annotated[tuple[str, ...], BeforeValidator(one_or_more)] = Field(min_length=1, max_length=10)
    """The bucket's folders, each named after a log, such as `syslog`."""
    url: BaseUrl = "https://storage.googleapis.com"


class DataprocSettings(Section):
    regions: Annotated[tuple[Annotated[str, Field(pattern=REGION)], ...], BeforeValidator(one_or_more)] = ()
    """Unset, those whose clusters have logged in the last day."""
    url: BaseUrl | None = None
    """Unset, each region's own."""
    storage_url: BaseUrl = "https://storage.googleapis.com"


class GcpSourceSettings(GcpSettings):
    type: Literal["gcp"]
    project: str = Field(pattern=rf"^{_PROJECT}$")
    resources: dict[str, str] = Field(min_length=1)
    """From a name or a glob to one of the filters or sinks."""
    filters: dict[str, Annotated[str, Field(max_length=10_000)]] = Field(default_factory=dict)
    """They replace or add to the built-in ones. `{name}` becomes the resource's name, already in quotes."""
    bigquery_sinks: dict[str, BigQuerySinkSettings] = Field(default_factory=dict)
    gcs_sinks: dict[str, StorageSinkSettings] = Field(default_factory=dict)
    dataproc: DataprocSettings = Field(default_factory=DataprocSettings)
