"""What each kind of anomaly means, and its form as a record that can be cited."""

import hashlib
from typing import NamedTuple

from agents.models import Anomaly, AnomalyKind, Citation, ErrorClass, Evidence, LogPattern


class Meaning(NamedTuple):
    error_class: ErrorClass
    label: str
    explanation: str
    next_steps: tuple[str, ...]
    """In these and the explanation, `{}` is the host or service."""


MEANINGS: dict[AnomalyKind, Meaning] = {
    "cpu": Meaning(
        "cpu",
        "CPU far above normal",
        "{} is using far more CPU than it normally does, so its work has to wait.",
        ("Find what is using the CPU on {}, with top or a profiler.", "If the load is real, give {} more CPU."),
    ),
    "memory": Meaning(
        "oom",
        "Memory far above normal",
        "{} is using far more memory than it normally does.",
        ("Check {} for memory kills and long collections.", "Take a heap dump on {} before any restart."),
    ),
    "disk": Meaning(
        "disk",
        "Disk far above normal",
        "The disk of {} is far more used than it normally is.",
        ("Find what grew on {}, with df and du.", "Free space on {}, or extend the volume."),
    ),
    "slow_link": Meaning(
        "network",
        "Network delay",
        "Calls to and from {} lose their time between caller and callee, and not in the work itself.",
        ("Measure latency and loss to {} from one of its peers.", "Check the node, proxy and traffic rules of {}."),
    ),
    "slow_inside": Meaning(
        "unknown",
        "Slow requests",
        "Requests lose their time inside {}, and not on the way to it. The traces do not show why.",
        ("Take a thread dump or a profile of {}.", "Check what {} waits for that is not traced, such as a lock."),
    ),
    "left_path": Meaning(
        "code",
        "Requests leave their normal path",
        "Requests stop following their healthy path inside {}. That is usually an early return or an exception.",
        ("Read the code of {} just after the last step that ran.", "Check what was last deployed or set on {}."),
    ),
    "unanswered": Meaning(
        "service_down",
        "Calls go unanswered",
        "Requests that need {} no longer reach it.",
        ("Check that {} is running.", "Check that its callers can find and reach {}."),
    ),
}


def anomalies_in(evidence: Evidence) -> list[Anomaly]:
    return [anomaly for finding in evidence.specialists for anomaly in finding.anomalies]


def measurement(entity: str, source: str, text: str) -> LogPattern:
    key = hashlib.blake2b(f"{entity} {source} {text}".encode(errors="replace"), digest_size=5).hexdigest()
    return LogPattern(id=key, text=text, host=entity, hosts=(entity,), path=source)


def record_of(anomaly: Anomaly) -> LogPattern:
    record = measurement(anomaly.entity, anomaly.source, anomaly.summary)
    return record.model_copy(update={"first_seen": anomaly.onset, "last_seen": anomaly.onset, "novelty": "new"})


def citation_of(anomaly: Anomaly) -> Citation:
    return Citation(record=record_of(anomaly), quote=anomaly.summary)
