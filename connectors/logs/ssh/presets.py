"""Where each platform keeps its logs by default. A path that a host lacks is passed over."""

from typing import Literal

Preset = Literal["cdp", "hdp", "oracle"]

_SYSTEM = ("/var/log/messages", "/var/log/syslog")
_HADOOP_SERVICES = (
    "hadoop*", "hbase", "hive*", "kafka", "zookeeper", "spark*", "oozie", "ranger", "knox", "nifi", "livy*", "atlas",
)  # fmt: skip
_CLOUDERA_SERVICES = ("impala*", "catalogd", "statestore", "kudu", "hue", "solr*", "cloudera-scm-*")
_SERVICE_FILES = ("*.log*", "*.out*", "*.INFO", "*/*.log*", "*/*.out*")
_CONTAINER_FILES = ("stderr", "stdout", "syslog", "prelaunch.err")
_ORACLE_BASES = ("/u0[1-9]/app/*", "/opt/oracle")
_ORACLE_LOGS = (
    "rdbms/*/*/trace/alert_*.log", "asm/*/*/trace/alert_*.log", "crs/*/crs/trace/alert.log", "tnslsnr/*/*/trace/*.log",
)  # fmt: skip


def _services(*names: str) -> tuple[str, ...]:
    """By the files' names, since the same folders hold heap dumps and query profiles."""
    return tuple(f"/var/log/{name}/{file}" for name in names for file in _SERVICE_FILES)


def _containers(folder: str) -> tuple[str, ...]:
    return tuple(f"{folder}/application_*/container_*/{file}" for file in _CONTAINER_FILES)


PRESETS: dict[Preset, tuple[str, ...]] = {
    "cdp": (
        *_services(*_HADOOP_SERVICES, *_CLOUDERA_SERVICES),
        # Only these two: the rest of a process's folder holds keytabs and passwords.
        "/var/run/cloudera-scm-agent/process/*/logs/stderr.log",
        "/var/run/cloudera-scm-agent/process/*/logs/stdout.log",
        *_containers("/yarn/container-logs"),
        *_SYSTEM,
    ),
    "hdp": (*_services(*_HADOOP_SERVICES, "ambari-*", "storm"), *_containers("/hadoop/yarn/log"), *_SYSTEM),
    "oracle": (*(f"{base}/diag/{log}" for base in _ORACLE_BASES for log in _ORACLE_LOGS), *_SYSTEM),
}
