"""The ticket, and what the reader makes of it."""

from datetime import timedelta
from typing import Literal

from pydantic import AwareDatetime

from agents.models.base import Value

Priority = Literal["P1", "P2", "P3", "P4", "P5"]
Platform = Literal["cdp", "databricks", "oracle", "gcp", "aws", "azure", "airflow", "unknown"]
Band = Literal["high", "medium", "low"]


class Reference(Value):
    """Some piece of work that a platform knows by a name or an id."""

    kind: str
    """Such as `yarn_application`, `dag`, `dag_run`, `databricks_run`, `emr_step` or `data_factory_run`."""
    value: str
    within: str = ""
    """What the id belongs to, where it means nothing alone: a run's DAG, a step's cluster."""
    rivals: tuple[str, ...] = ()
    """The names of all the jobs that the ticket's words fit, when this is only one of them."""


class Incident(Value):
    number: str
    sys_id: str = ""
    short_description: str = ""
    description: str = ""
    priority: Priority = "P3"
    state: str = "New"
    is_open: bool = True
    ci: str = ""
    services: tuple[str, ...] = ()
    """Those that the ticket says are affected, the narrowest first."""
    assignment_group: str = ""
    assigned_to: str = ""
    caller: str = ""
    close_notes: str = ""
    opened_at: AwareDatetime | None = None
    """None for a log that came with no ticket."""
    created_at: AwareDatetime | None = None
    """People can backdate `opened_at`, but not this."""
    url: str = ""
    hosts: tuple[str, ...] = ()
    """Those that an alert names. Like any in the text, one is read only if a source serves it."""
    references: tuple[Reference, ...] = ()
    """The work that an alert names."""

    @property
    def text(self) -> str:
        return f"{self.short_description}\n{self.description}".strip()


class ConfigurationItem(Value):
    """One entry of the CMDB."""

    sys_id: str
    name: str
    ci_class: str = ""
    address: str = ""
    """Its fully qualified name, or else its IP address."""
    is_cluster: bool = False
    owner: str = ""
    is_service: bool = False
    is_critical: bool = False


class Relation(Value):
    """A neighbour of some item, and what that neighbour is to it."""

    role: Literal["member", "cluster", "dependency", "dependant"]
    item: ConfigurationItem


class Target(Value):
    """A host, a service or a piece of work whose logs can be read."""

    name: str
    address: str = ""
    reference: Reference | None = None

    @classmethod
    def of(cls, reference: Reference) -> "Target":
        return cls(name="/".join(filter(None, [reference.within, reference.value])), reference=reference)


class ModelExtraction(Value):
    affected_ci: str | None
    platform_tag: Platform
    confidence: Band


class Targets(Value):
    """Where to look."""

    hosts: tuple[Target, ...] = ()
    neighbours: tuple[Target, ...] = ()
    """Related hosts. They are read only when the evidence points at them, or the first look finds no cause."""
    platform: Platform = "unknown"
    references: tuple[Reference, ...] = ()
    resolution_path: Literal["known_ci", "cluster", "text", "given"] = "text"
    model_extraction: ModelExtraction | None = None


class Window(Value):
    """From `start` up to and including `end`. A missing side is open."""

    start: AwareDatetime | None = None
    end: AwareDatetime | None = None

    @property
    def length(self) -> timedelta | None:
        return self.end - self.start if self.start and self.end else None
