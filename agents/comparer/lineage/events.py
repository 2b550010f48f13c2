"""An OpenLineage event, checked, redacted and cut down to what the walks need."""

import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, Field, ValidationError

from agents.comparer.lineage.job_runs import Check, Dataset, JobRun, Named, State, digest, key_of
from agents.comparer.lineage.sql import model_query, normalised
from agents.redaction.masking import redact
from agents.redaction.secret_shapes import MASK

LARGEST_EVENT = 8 << 20
MOST_DATASETS = 2_000
_MOST_ITEMS = 1_000
_LONGEST_NAME = 300
_LONGEST_ERROR = 2_000
_STATES: Mapping[str | None, State] = {"COMPLETE": "succeeded", "FAIL": "failed", "ABORT": "aborted"}
_DBT_COMMAND = re.compile(r"\.build(?:\.run)?(?=\.test$|\.snapshot$|$)")
_DBT_STATEMENT = re.compile(r"\.sql\.\d+$")

Kind = TypeVar("Kind")
Name = Annotated[str, Field(min_length=1, max_length=4_000)]


class BadEventError(Exception):
    """The message names the field, and quotes nothing of the event."""


def _in_range(moment: datetime) -> datetime:
    if not 1971 <= moment.year <= 2999:
        raise ValueError("Input should be between the years 1971 and 2999")
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


class _Entity(BaseModel):
    namespace: Name
    name: Name
    facets: Any = None
    input_facets: Any = Field(None, alias="inputFacets")
    output_facets: Any = Field(None, alias="outputFacets")


class _Run(BaseModel):
    id: Name = Field(alias="runId")
    facets: Any = None


class _Event(BaseModel):
    time: Annotated[datetime, AfterValidator(_in_range)] = Field(alias="eventTime")
    type: Literal["START", "RUNNING", "COMPLETE", "ABORT", "FAIL", "OTHER"] | None = Field(None, alias="eventType")
    run: _Run | None = None
    job: _Entity | None = None
    dataset: _Entity | None = None
    inputs: list[_Entity] | None = Field(None, max_length=MOST_DATASETS)
    outputs: list[_Entity] | None = Field(None, max_length=MOST_DATASETS)


def read_event(body: bytes | str) -> JobRun | None:
    """None for a sound event that tells nothing of a run. A facet that is unknown or misshapen is passed over."""
    try:
        event = _Event.model_validate_json(body)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"])) or "The event"
        raise BadEventError(f"{place}: {fault['msg'].removeprefix('Value error, ')[:200]}.") from None
    if event.run and event.job:
        return _run_of(event, event.run, event.job)
    if event.run or event.type or not (event.job or event.dataset):
        raise BadEventError(f"{'run' if event.job else 'job'}: Field required.")
    return None


def dig(value: object, path: str, kind: type[Kind]) -> Kind:
    """The value at a dotted path of some JSON, or an empty one if that is missing or of another type."""
    for name in path.split("."):
        value = value.get(name) if isinstance(value, dict) else None
    return value if isinstance(value, kind) else kind()


def text_at(value: object, path: str) -> str:
    return clean(dig(value, path, str))


def clean(name: str) -> str:
    return " ".join(redact(name[:4_000]).split())[:_LONGEST_NAME] if name else ""


def error_text(text: str) -> str:
    """Both ends, since Java puts the cause last and Python's message is last too."""
    text, half = redact(text[:100_000]).strip(), _LONGEST_ERROR // 2
    return text if len(text) <= _LONGEST_ERROR else f"{text[:half]}\n…\n{text[-half:]}"


def exposure_of(exposure: object) -> Named:
    name = text_at(exposure, "name")
    return Named(key=key_of("exposure", "", text_at(exposure, "unique_id") or name), name=name)


def _run_of(event: _Event, run: _Run, job: _Entity) -> JobRun | None:
    time, job_type = event.time.timestamp(), dig(job.facets, "jobType.jobType", str)
    is_dbt, sql = dig(job.facets, "jobType.integration", str) == "DBT", dig(job.facets, "sql.query", str)
    above, parent_name = dig(run.facets, "parent", dict), text_at(run.facets, "parent.job.name")
    parent = Named(key=_job_key(text_at(above, "job.namespace"), parent_name), name=parent_name)
    if is_dbt and parent.name and _DBT_STATEMENT.search(job.name):
        query = model_query(sql) if event.type == "START" else ""
        return (
            JobRun(id=digest(dig(above, "run.runId", str)), job=parent.key, started=time, sql=query) if query else None
        )
    namespace, name, node = clean(job.namespace), clean(job.name), text_at(job.facets, "dbt_node.unique_id")
    state, is_test = _STATES.get(event.type, "running"), job_type == "TEST"
    error = _error(dig(run.facets, "errorMessage", dict))
    is_model = is_dbt and job_type in ("MODEL", "SNAPSHOT", "SEED")
    return JobRun(
        id=digest(run.id),
        job=_job_key(namespace, name),
        name=dbt_name(node or _DBT_COMMAND.sub("", name), is_test) if is_model or (is_dbt and is_test) else name,
        namespace=namespace,
        is_test=is_test,
        dbt_node=node or (name if is_model else ""),
        parent=parent if parent.name else None,
        started=time,
        ended=None if state == "running" else time,
        state="skipped" if is_dbt and state == "aborted" and not error else state,
        error=error,
        sql="" if is_test else normalised(sql),
        version=text_at(job.facets, "sourceCodeLocation.version"),
        owner=_owner(job.facets),
        inputs=_datasets(event.inputs or (), time, is_dbt),
        outputs=() if is_test else _datasets(event.outputs or (), time, is_dbt),
    )


def dbt_name(node: str, is_test: bool) -> str:
    """`model.shop.orders` is `orders`. Without structured logs, a model's tests come as one job."""
    parts = node.removesuffix(".test").split(".")
    if parts[0] in ("model", "snapshot", "seed", "test") and len(parts) > 2:
        parts = parts[:3]
    return f"tests of {parts[-1]}" if is_test and parts[0] != "test" else parts[-1]


def _job_key(namespace: str, name: str) -> str:
    """`dbt run` and `dbt build` run the same model."""
    return key_of("job", namespace, _DBT_COMMAND.sub("", name))


def _error(facet: Mapping[str, object]) -> str:
    message, trace = dig(facet, "message", str), dig(facet, "stackTrace", str)
    causes = re.findall(r"^Caused by: .*", trace[:100_000], re.MULTILINE)
    return error_text("\n".join([message, *causes[-2:]]) if message else trace)


def _owner(facets: object) -> str:
    names = (text_at(owner, "name") for owner in dig(facets, "ownership.owners", list)[:3])
    return ", ".join(re.sub(r"^(?:team|user|group):", "", name) for name in names if name and MASK not in name)


def _datasets(entities: Iterable[_Entity], time: float, is_dbt: bool) -> tuple[Dataset, ...]:
    found: dict[str, Dataset] = {}
    for dataset in (_dataset(entity, time, is_dbt) for entity in entities):
        if (twin := found.get(dataset.key)) and twin.rows is not None and twin.name != dataset.name:
            found[dataset.key] = twin.model_copy(update={"rows": twin.rows + (dataset.rows or 0)})
        else:
            found[dataset.key] = dataset
    return tuple(found[key] for key in sorted(found))


def _dataset(entity: _Entity, time: float, is_dbt: bool) -> Dataset:
    facets: dict[str, object] = {}
    for given in (entity.facets, entity.input_facets, entity.output_facets):
        facets |= given if isinstance(given, dict) else {}
    # Spark names the files, and gives the table that others read as a link.
    links = dig(facets, "symlinks.identifiers", list)
    table = next((each for each in links if dig(each, "type", str) == "TABLE"), None)
    name = text_at(table, "name") or clean(entity.name)
    rows = re.fullmatch(r"(\d{1,18})(?:\.0)?", str(dig(facets, "outputStatistics", dict).get("rowCount")), re.ASCII)
    # dbt lists the columns that someone documented, which need not be the table's.
    fields = () if is_dbt else dig(facets, "schema.fields", list)[:_MOST_ITEMS]
    exposures = map(exposure_of, dig(facets, "dbt_exposures.exposures", list)[:_MOST_ITEMS])
    return Dataset(
        key=key_of("dataset", text_at(table, "namespace") or clean(entity.namespace), name),
        name=name,
        seen=time,
        rows=int(rows[1]) if rows else None,
        columns=tuple((text_at(each, "name"), text_at(each, "type")) for each in fields if dig(each, "name", str)),
        is_replaced=is_dbt
        or dig(facets, "lifecycleStateChange.lifecycleStateChange", str) in ("OVERWRITE", "CREATE", "TRUNCATE"),
        checks=tuple(_checks(dig(facets, "dataQualityAssertions.assertions", list)[:_MOST_ITEMS])),
        exposures=tuple(each for each in exposures if each.name),
        owner=_owner(facets),
    )


def _checks(assertions: Iterable[object]) -> Iterable[Check]:
    for each in assertions:
        if isinstance(each, dict) and isinstance(each.get("success"), bool):
            yield Check(
                name=text_at(each, "name") or text_at(each, "assertion"),
                column=text_at(each, "column"),
                has_passed=each["success"],
                only_warns=dig(each, "severity", str).lower() == "warn",
                failures=text_at(each, "actual"),
            )
