"""Which anomaly is the origin, and which are downstream of it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import timedelta

from agents.common.host_names import same_host
from agents.models import Anomaly, AnomalyKind, SpecialistFinding
from agents.specialists.shifts import GRACE_SECONDS

_RESOURCES = ("cpu", "memory", "disk")
_SYMPTOMS: tuple[AnomalyKind, ...] = ("slow_link", "slow_inside", "left_path", "unanswered")
# What an anomaly of each kind goes on to look like, in the same service.
_LEADS_TO: dict[AnomalyKind, tuple[AnomalyKind, ...]] = {
    "memory": ("cpu", *_SYMPTOMS),
    "disk": _SYMPTOMS,
    "cpu": _SYMPTOMS,
    "slow_link": ("slow_inside", "left_path", "unanswered"),
}
_CREDIBLE = 0.7


class Dependencies:
    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self._needs = defaultdict(set)
        for dependant, dependency in pairs:
            self._needs[dependant].add(dependency)

    def leads_to(self, dependant: str, dependency: str) -> bool:
        """Directly, or through others."""
        reached = {name for name in self._needs if same_host(name, dependant)}
        waiting = list(reached)
        while waiting:
            fresh = self._needs.get(waiting.pop(), set()) - reached
            if any(same_host(name, dependency) for name in fresh):
                return True
            reached |= fresh
            waiting += fresh
        return False


def with_origins(findings: Sequence[SpecialistFinding]) -> tuple[SpecialistFinding, ...]:
    """The same findings, in which each anomaly that another explains says whose that is."""
    dependencies = Dependencies(pair for finding in findings for pair in finding.dependencies)
    causes = sorted(
        (each for finding in findings for each in finding.anomalies if not each.follows),
        key=lambda each: -each.strength,
    )

    def traced(effect: Anomaly) -> Anomaly:
        cause = next((each for each in causes if each is not effect and _explains(each, effect, dependencies)), None)
        return effect.model_copy(update={"follows": cause.entity}) if cause and not effect.follows else effect

    return tuple(each.model_copy(update={"anomalies": tuple(map(traced, each.anomalies))}) for each in findings)


def _explains(cause: Anomaly, effect: Anomaly, dependencies: Dependencies) -> bool:
    lead = effect.onset - cause.onset if cause.onset and effect.onset else timedelta()
    if cause.strength < _CREDIBLE * effect.strength or lead < -timedelta(seconds=GRACE_SECONDS):
        return False
    if same_host(cause.entity, effect.entity):
        return effect.kind in _LEADS_TO.get(cause.kind, ())
    if cause.strength < effect.strength and effect.kind != "slow_inside":
        return False
    if not dependencies.leads_to(effect.entity, cause.entity) or dependencies.leads_to(cause.entity, effect.entity):
        return False
    if effect.kind in _RESOURCES:
        # Work piles up behind a dependency that is in trouble, but only once it is.
        return lead > timedelta()
    # Which of two departures came first is known from the requests themselves.
    return cause.kind not in ("left_path", "unanswered")
