"""PromQL with places for names. The names are untrusted, so they only ever stand in a label's regular expression."""

import re
from collections.abc import Sequence

from connectors.telemetry.prometheus.names import Entity

_PLACE = re.compile(r"\$(hosts|pods|range)\b")
_MATCHER = re.compile(r'=~\s*"\$(?:hosts|pods)"')
_CONTAINERS = 'pod=~"$pods", container!="", container!="POD"'
_DISKS = 'instance=~"$hosts", fstype!~"tmpfs|ramfs|squashfs|iso9660|overlay"'


def _of_containers(measure: str) -> str:
    """cAdvisor names a container by `pod` under Kubernetes, and by `name` under Docker."""
    in_pods, in_docker = (measure.replace("@", labels) for labels in (_CONTAINERS, 'name=~"$hosts"'))
    return f"sum by (namespace, pod) ({in_pods}) or sum by (instance, name) ({in_docker})"


def _of_processes(measure: str) -> str:
    on_hosts, of_jobs = (measure.replace("@", f'{label}=~"$hosts"') for label in ("instance", "job"))
    return f"sum by (instance) ({on_hosts}) or max by (job) ({of_jobs})"


DEFAULTS: dict[str, tuple[str, ...]] = {
    "cpu": (
        '100 * (1 - avg by (instance) (rate(node_cpu_seconds_total{instance=~"$hosts", mode="idle"}[$range])))',
        _of_containers("100 * rate(container_cpu_usage_seconds_total{@}[$range])"),
        _of_processes("100 * rate(process_cpu_seconds_total{@}[$range])"),
    ),
    "memory": (
        'node_memory_MemTotal_bytes{instance=~"$hosts"} - node_memory_MemAvailable_bytes{instance=~"$hosts"}',
        _of_containers("container_memory_working_set_bytes{@}"),
        _of_processes("process_resident_memory_bytes{@}"),
    ),
    "disk": (
        f"100 * max by (instance) (1 - node_filesystem_avail_bytes{{{_DISKS}}}"
        f" / (node_filesystem_size_bytes{{{_DISKS}}} > 0))",
        '100 * max by (pod) (container_fs_usage_bytes{pod=~"$pods"} / (container_fs_limit_bytes{pod=~"$pods"} > 0))'
        " or 100 * max by (name)"
        ' (container_fs_usage_bytes{name=~"$hosts"} / (container_fs_limit_bytes{name=~"$hosts"} > 0))',
    ),
}


def checked(template: str) -> str:
    if not template.strip():
        raise ValueError("it is empty")
    if needs_names(_MATCHER.sub("", template)):
        raise ValueError('$hosts and $pods can only be the whole of a pattern, as in instance=~"$hosts"')
    return template


def needs_names(template: str) -> bool:
    return bool({"hosts", "pods"} & set(_PLACE.findall(template)))


def filled(template: str, entities: Sequence[Entity], range_seconds: int) -> str:
    values = {
        "hosts": _any_of([entity.as_host for entity in entities]),
        "pods": _any_of([entity.as_pod for entity in entities]),
        "range": f"{range_seconds}s",
    }
    return _PLACE.sub(lambda place: values[place[1]], template)


def _any_of(patterns: Sequence[str]) -> str:
    """Inside a PromQL string, where a backslash is doubled."""
    return f"(?i:{'|'.join(patterns)})".replace("\\", "\\\\")
