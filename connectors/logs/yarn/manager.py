"""What the ResourceManager knows."""

import re
from datetime import datetime
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from pydantic.alias_generators import to_camel

from agents.common.job_names import job_name
from connectors.common.http import reading_reply, segment
from connectors.logs.runs import from_milliseconds
from connectors.logs.yarn.servers import SERVICE, Params, Servers

MOST_APPLICATIONS = 5_000
Time = Annotated[datetime | None, BeforeValidator(from_milliseconds)]

_ENDED = ("FINISHED", "FAILED", "KILLED")
_FAILED_DAGS = re.compile(r"\bfailedDAGs=[1-9]")
_OOZIE_RUN = re.compile(r":W=.*(:A=.*):ID=.*")


class _Shape(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, alias_generator=to_camel)


class Application(_Shape):
    id: str
    name: str
    user: str
    state: str
    final_status: str
    diagnostics: str | None = None
    started: Time = Field(default=None, alias="startedTime")
    ended: Time = Field(default=None, alias="finishedTime")

    @property
    def task_name(self) -> tuple[str, str]:
        """What only its own runs share. An Oozie workflow has an application for each action."""
        return job_name(self.name), _OOZIE_RUN.sub(r"\1", self.name) if self.name.startswith("oozie:") else ""

    @property
    def is_going(self) -> bool:
        return self.state not in _ENDED

    @property
    def has_succeeded(self) -> bool:
        return self.final_status == "SUCCEEDED" and not self.has_failed

    @property
    def has_failed(self) -> bool:
        """A Tez session ends well whatever became of its queries, and only counts them."""
        is_ended_badly = not {self.state, self.final_status}.isdisjoint({"FAILED", "KILLED"})
        return is_ended_badly or bool(_FAILED_DAGS.search(self.diagnostics or ""))

    @property
    def was_stopped(self) -> bool:
        return self.final_status == "KILLED"

    @property
    def seconds(self) -> float | None:
        return (self.ended - self.started).total_seconds() if self.started and self.ended else None


class Attempt(_Shape):
    """Its container is the application master's. One that never got a container has none of these but `id`."""

    id: int
    container_id: str | None = None
    node_id: str | None = None
    node_http_address: str | None = None


class Node(_Shape):
    id: str
    state: str
    host: str = Field(alias="nodeHostName")
    http_address: str | None = Field(default=None, alias="nodeHTTPAddress")
    health_report: str | None = None
    last_health_update: Time = None


Shape = TypeVar("Shape", bound=_Shape)


class Manager:
    def __init__(self, servers: Servers) -> None:
        self._servers = servers

    async def application(self, application_id: str) -> Application | None:
        answer = await self._servers.ask_manager(f"/apps/{segment(application_id)}")
        with reading_reply(SERVICE):
            return None if answer is None else Application.model_validate(answer["app"])

    async def applications(self, filters: Params, most: int = MOST_APPLICATIONS) -> list[Application]:
        """Newest first. The API has no paging, and applies its limit in no order."""
        params = {**filters, "limit": most, "deSelects": "resourceRequests"}
        listed = _rows(await self._servers.ask_manager("/apps", params), "apps", "app", Application)
        return sorted(listed, key=lambda each: each.started.timestamp() if each.started else 0, reverse=True)

    async def attempts(self, application_id: str) -> list[Attempt]:
        """Newest first."""
        answer = await self._servers.ask_manager(f"/apps/{segment(application_id)}/appattempts")
        return sorted(_rows(answer, "appAttempts", "appAttempt", Attempt), key=lambda attempt: -attempt.id)

    async def nodes(self) -> list[Node]:
        return _rows(await self._servers.ask_manager("/nodes"), "nodes", "node", Node)


def as_list(value: Any) -> list[Any]:
    """Hadoop's JSON is converted from XML, so a list of one can be that one, and an empty list null."""
    return value if isinstance(value, list) else [value] if value else []


def _rows(answer: Any, outer: str, inner: str, shape: type[Shape]) -> list[Shape]:
    with reading_reply(SERVICE):
        return [shape.model_validate(row) for row in as_list((answer[outer] or {}).get(inner))]
