"""What senders of alerts post, read into one shape. All of it is untrusted: no link is kept, and ids must look it."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal, Self

from pydantic import AwareDatetime, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from agents.models import Incident, Priority, Reference
from agents.reader.reader import MOST_HOSTS
from agents.redaction.masking import redact
from blocks.common.kit import displayable
from connectors.common.settings import one_or_more
from storage.repositories.alerts import FIRING

_LONGEST_TITLE = 160
_LONGEST_DESCRIPTION = 8_000
_LONGEST_REDACTED = 20_000
_OLDEST_START = timedelta(days=7)
_HOST = re.compile(r"(?:[a-z]+://)?([A-Za-z0-9][A-Za-z0-9_.-]{0,252})(?::[0-9]{1,5})?(?:/\S*)?")
_ID = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.~:+-]{0,249}")
_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_HOST_LABELS = ("host", "hostname", "node", "nodename", "instance")
_RUN_KINDS = {
    "databricks_run_id": "databricks_run",
    "data_factory_run_id": "data_factory_run",
    "yarn_application_id": "yarn_application",
}
_PRIORITIES: dict[str, Priority] = {
    "p1": "P1", "p2": "P2", "p3": "P3", "p4": "P4", "p5": "P5",
    "critical": "P2", "page": "P2", "error": "P3", "warning": "P4", "info": "P5", "none": "P5",
}  # fmt: skip


@dataclass(frozen=True)
class Alert:
    sender: str
    subject: str
    """A hash of what is being watched."""
    firing: str
    """A hash of what tells this firing from the subject's others, or empty."""
    incident: Incident
    """It has no number yet."""
    started_at: datetime
    resolved_at: datetime | None = None


class _Payload(BaseModel):
    model_config = ConfigDict(defer_build=True, coerce_numbers_to_str=True, hide_input_in_errors=True)


class _PrometheusAlert(_Payload):
    status: Literal["firing", "resolved"]
    labels: dict[str, str] = Field(min_length=1)
    annotations: dict[str, str] | None = None
    starts_at: AwareDatetime = Field(alias="startsAt")
    ends_at: AwareDatetime | None = Field(default=None, alias="endsAt")

    def alert(self) -> Alert:
        labels, notes = self.labels, self.annotations or {}
        hosts = _hosts(labels.get(name, "") for name in _HOST_LABELS)
        name = labels.get("alertname") or "Alert"
        incident = _incident(
            title=notes.get("summary") or (f"{name} on {hosts[0]}" if hosts else name),
            details=[notes.get("description") or notes.get("message") or "", _pairs(labels)],
            priority=_priority(labels.get("priority", "")) or _priority(labels.get("severity", "")) or "P3",
            group=labels.get("assignment_group", ""),
            hosts=hosts,
            ids=labels,
            started_at=self.starts_at,
        )
        started = _not_after_now(self.starts_at)
        ended = _not_after_now(self.ends_at if self.ends_at and self.ends_at >= self.starts_at else None)
        subject, firing = _hash("alertmanager", sorted(labels.items())), _hash(self.starts_at.timestamp())
        return Alert("Alertmanager", subject, firing, incident, started, ended if self.status == "resolved" else None)


class AlertmanagerPayload(_Payload):
    alerts: list[_PrometheusAlert] = Field(max_length=1_000)

    def read(self) -> list[Alert]:
        return [each.alert() for each in self.alerts]


class _DatabricksRun(_Payload):
    run_id: str = Field(pattern=r"^[0-9]{1,19}$")
    parent_run_id: str | None = Field(default=None, pattern=r"^[0-9]{1,19}$")


class _DatabricksJob(_Payload):
    job_id: str
    name: str = ""


class _DatabricksTask(_Payload):
    task_key: str = ""


class DatabricksPayload(_Payload):
    event_type: str
    workspace_id: str = ""
    run: _DatabricksRun
    job: _DatabricksJob
    task: _DatabricksTask | None = None

    def read(self) -> list[Alert]:
        """A task's failure and its job's are one firing. Only the whole job's success ends it."""
        is_over = self.event_type == "jobs.on_success" and not (self.task or self.run.parent_run_id)
        if not (is_over or self.event_type == "jobs.on_failure"):
            return []
        run_id, now = self.run.parent_run_id or self.run.run_id, datetime.now(UTC)
        incident = _incident(
            title=f"Databricks job {self.job.name or self.job.job_id} failed",
            details=[f"Task: {self.task.task_key}" if self.task else ""],
            ids={"databricks_run_id": run_id},
        )
        subject = _hash("databricks", self.workspace_id, self.job.job_id)
        return [Alert("Databricks", subject, _hash(run_id), incident, now, now if is_over else None)]


_Id = Annotated[str, Field(pattern=f"^{_ID.pattern}$")]
_Host = Annotated[str, Field(pattern=f"^{_HOST.pattern}$")]


class PlainPayload(_Payload):
    title: str = ""
    key: str = ""
    status: Literal["firing", "resolved"] = "firing"
    description: str | None = None
    priority: Priority = "P3"
    assignment_group: str = ""
    started_at: AwareDatetime | None = None
    hosts: Annotated[list[_Host], BeforeValidator(one_or_more)] = Field(default_factory=list)
    dag_id: _Id | None = None
    run_id: str | None = None
    databricks_run_id: _Id | None = None
    data_factory_run_id: _Id | None = None
    yarn_application_id: _Id | None = None

    @model_validator(mode="after")
    def _says_what_failed(self) -> Self:
        if not (self.title.strip() or (self.status == "resolved" and (self.key or self.dag_id))):
            raise ValueError('it needs a "title" that says what failed')
        return self

    def read(self) -> list[Alert]:
        ids = self.model_dump(include={"dag_id", "run_id", *_RUN_KINDS}, exclude_none=True)
        incident = _incident(
            self.title,
            [self.description or ""],
            self.priority,
            self.assignment_group,
            _hosts(self.hosts),
            ids,
            self.started_at,
        )
        subject = _hash("plain", self.key or self.dag_id or [self.title, sorted(self.hosts)])
        runs = sorted((name, value) for name, value in ids.items() if name != "dag_id" and value)
        firing = _hash(runs) if runs else _hash(self.started_at.timestamp()) if self.started_at else ""
        ended = datetime.now(UTC) if self.status == "resolved" else None
        sender = "Airflow" if self.dag_id else "a webhook"
        return [Alert(sender, subject, firing, incident, _not_after_now(self.started_at), ended)]


def _incident(
    title: str,
    details: Iterable[str],
    priority: Priority = "P3",
    group: str = "",
    hosts: tuple[str, ...] = (),
    ids: Mapping[str, str] | None = None,
    started_at: datetime | None = None,
) -> Incident:
    references, started, now = _references(ids or {}), _not_after_now(started_at), datetime.now(UTC)
    named = [f"Hosts: {' '.join(hosts)}"] if hosts else []
    named += [f"dag_id={each.within}" for each in references if each.within]
    named += [f"{each.kind}_id={each.value}" for each in references]
    return Incident(
        number="",
        short_description=" ".join(_clean(title, _LONGEST_TITLE).split()),
        description=_clean("\n".join(filter(None, [*named, *details])), _LONGEST_DESCRIPTION),
        priority=priority,
        state=FIRING,
        ci=hosts[0] if hosts else "",
        assignment_group=" ".join(_clean(group, 80).split()),
        opened_at=started if now - started < _OLDEST_START else now,
        created_at=now,
        hosts=hosts,
        references=references,
    )


def _references(ids: Mapping[str, str]) -> tuple[Reference, ...]:
    valid = {name: value for name in ("dag_id", "run_id", *_RUN_KINDS) if _is_id(value := ids.get(name, ""))}
    references = [Reference(kind=kind, value=valid[name]) for name, kind in _RUN_KINDS.items() if name in valid]
    if "dag_id" in valid and "run_id" in valid:
        references.append(Reference(kind="dag_run", value=valid["run_id"], within=valid["dag_id"]))
    elif "dag_id" in valid:
        references.append(Reference(kind="dag", value=valid["dag_id"]))
    return tuple(references)


def _is_id(value: str) -> bool:
    return bool(_ID.fullmatch(value)) and redact(value) == value


def _hosts(given: Iterable[str]) -> tuple[str, ...]:
    """Prometheus adds a port, and a probe's target is a URL."""
    names = dict.fromkeys(found[1] for each in given if (found := _HOST.fullmatch(each.strip())))
    return tuple(name for name in list(names)[:MOST_HOSTS] if _is_id(name) and ".." not in name)


def _priority(word: str) -> Priority | None:
    return _PRIORITIES.get(word.lower())


def _pairs(labels: Mapping[str, str]) -> str:
    return "\n".join(f"{name}={value}" for name, value in labels.items())


def _clean(text: str, limit: int) -> str:
    """Redacted before it is cut, since half a secret is not recognised."""
    return redact(displayable(_COLOUR.sub("", text[:_LONGEST_REDACTED])))[:limit]


def _not_after_now(time: datetime | None) -> datetime:
    """A sender's clock may be ahead, or not set at all."""
    now = datetime.now(UTC)
    return time.astimezone(UTC) if time and 0 < time.timestamp() < now.timestamp() else now


def _hash(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
