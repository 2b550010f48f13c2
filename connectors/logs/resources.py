"""The `resources` setting, which says what each name or glob is: a Dataproc cluster, a Lambda function."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from agents.ports import UpstreamError
from connectors.common.host_globs import admits, is_well_formed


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
        self.names = [name for name in services_by_glob if is_well_formed(name)]

    def covers(self, name: str) -> bool:
        return admits(self._services_by_glob, name)

    def named(self, name: str) -> Resource:
        """A full name wins over a glob, and gives its own spelling: clouds mind letter case, and tickets do not."""
        for glob in (*self.names, *self._services_by_glob):
            if admits([glob], name):
                return Resource(glob if glob in self.names else name, self._services_by_glob[glob])
        raise UpstreamError("rejected", "That name is not among this source's resources.")


def check_template(setting: str, template: str) -> None:
    if "{name}" not in template:
        raise ValueError(f"{setting} needs {{name}} where the resource's name goes")
    if '"{name}"' in template or "'{name}'" in template:
        raise ValueError(f"{setting} should have no quotes around {{name}}, since ARIA adds them")
