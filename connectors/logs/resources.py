"""The `resources` setting, which says what each name or glob is: a Dataproc cluster, a Lambda function."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from agents.common.host_names import words_in
from agents.common.job_names import Fit, is_distinct, jobs_named
from agents.models import Incident, Reference
from agents.ports import UpstreamError
from connectors.common.host_globs import admits, is_well_formed
from connectors.logs.runs import work_of


class Resource(NamedTuple):
    name: str
    service: str


class Resources:
    def __init__(self, services_by_glob: Mapping[str, str], services: Collection[str]) -> None:
        for glob, service in services_by_glob.items():
            if service not in services:
                raise ValueError(
                    f"resources maps {glob} to {service!r}, which is none of {', '.join(sorted(services))}"
                )
        self._services_by_glob = services_by_glob
        self.names = [name for name in services_by_glob if is_well_formed(name.replace(" ", "_"))]
        self.services = set(services_by_glob.values())

    def covers(self, name: str) -> bool:
        return admits(self._services_by_glob, name)

    def service_of(self, name: str) -> str:
        """Empty for a name that the settings do not allow."""
        return self.named(name).service if any(_fits(glob, name) for glob in self._services_by_glob) else ""

    def named(self, name: str) -> Resource:
        """A full name wins over a glob, and gives its own spelling: clouds mind letter case, and tickets do not."""
        for glob in (*self.names, *self._services_by_glob):
            if _fits(glob, name):
                return Resource(glob if glob in self.names else name, self._services_by_glob[glob])
        raise UpstreamError("rejected", "That name is not among this source's resources.")

    def words_of(self, incident: Incident) -> list[str]:
        """For want of the cloud's own list: those that fit a glob which spells a part of them."""
        globs = [glob for glob in self._services_by_glob if re.search(r"[^\W_]{2}", glob)]
        words = (incident.ci, *words_in(incident.text))
        return [word for word in words if any(_fits(glob, word) for glob in globs)]

    def named_by(self, incident: Incident, listed: Iterable[str]) -> list[Fit]:
        known = [self.named(name).name for name in listed if self.service_of(name) and is_distinct(name, incident)]
        return jobs_named(incident, [*self.names, *known])


def as_work(fits: Sequence[Fit], kind: str) -> list[Reference]:
    return work_of(fits, {name: [Reference(kind=kind, value=name)] for fit in fits for name in fit})


def _fits(glob: str, name: str) -> bool:
    """As for a host, but that a Glue job's name may hold spaces."""
    return admits([glob.replace(" ", "_")], name.replace(" ", "_"))


def check_template(setting: str, template: str) -> None:
    if "{name}" not in template:
        raise ValueError(f"{setting} needs {{name}} where the resource's name goes")
    if '"{name}"' in template or "'{name}'" in template:
        raise ValueError(f"{setting} should have no quotes around {{name}}, since ARIA adds them")
