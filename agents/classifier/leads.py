"""Where to look next, and the trail that this leaves from the ticket to the cause."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from agents.common.events import log_event
from agents.common.host_names import hosts_named, possible_hosts, same_host
from agents.extractor.extractor import Extraction, known_hosts
from agents.models import Evidence, Finding, RunFacts, SourceOutcome, Target

_TARGETS_A_ROUND = 10
_RUNS_A_ROUND = 3
_TELLING_PATTERNS = 12
# These are as often another host's fault as the fault of the one that logged them.
_LOOK_AROUND = ("unknown", "none", "network", "service_down", "db_lock", "disk", "quota")

Lead = tuple[str, Target]
"""The name of the target that pointed the way, and where it points."""


@dataclass
class Leads:
    extraction: Extraction
    neighbours: tuple[Target, ...]
    _came_from: dict[str, str] = field(default_factory=dict)
    _has_looked_around: bool = False

    async def next(self, evidence: Evidence, finding: Finding) -> list[Target]:
        """Unread work and hosts that the evidence names; failing those, the neighbours, if the fault may be theirs."""
        work = [(_target_behind(evidence, host), Target.of(reference)) for host, reference in evidence.references]
        hosts = list(self._hosts_named(evidence, finding, await known_hosts(self.extraction.extractor.sources)))
        leads, reason = self.unread([*self.extraction.leads, *work, *hosts]), "the evidence points elsewhere"
        if (
            not leads
            and not self._has_looked_around
            and (finding.band != "high" or finding.error_class in _LOOK_AROUND)
        ):
            self._has_looked_around = True
            leads, reason = self.unread(("", each) for each in self.neighbours), "the fault may be a neighbour's"
        if leads:
            log_event("routing_decision", from_agent="classifier", to_agent="extractor", reason=reason)
        return leads

    def unread(self, leads: Iterable[Lead]) -> list[Target]:
        """Only what a configured source covers, each once."""
        unread: list[Target] = []
        for origin, lead in leads:
            # The CMDB knows a neighbour's address, which a name in a log does not give.
            target = next((each for each in self.neighbours if _is_same(each, lead)), lead)
            runs = sum(each.reference is not None for each in unread)
            has_room = len(unread) < _TARGETS_A_ROUND and not (target.reference and runs >= _RUNS_A_ROUND)
            is_taken = any(_is_same(each, target) for each in (*self.extraction.targets, *unread))
            if has_room and not is_taken and self.extraction.extractor.sources_for(target):
                unread.append(target)
                self._came_from[target.name] = origin
        return unread

    def trail(self, evidence: Evidence, finding: Finding) -> tuple[str, ...]:
        if not finding.citations:
            return ()
        host = finding.citations[0].record.host
        names = [_target_behind(evidence, host)]
        while (origin := self._came_from.get(names[0])) and origin not in names:
            names.insert(0, origin)
        titles = {outcome.host: _title(outcome, outcome.run) for outcome in evidence.outcomes if outcome.run}
        trail = tuple(titles.get(name, name) for name in dict.fromkeys([*names, host]))
        # One hop between hosts is plain from the card already.
        return trail if len(trail) > (1 if titles else 2) else ()

    def _hosts_named(self, evidence: Evidence, finding: Finding, known: list[str]) -> Iterator[Lead]:
        cited = [citation.record for citation in (*finding.citations, finding.symptom) if citation]
        loud = [each for each in evidence.patterns[:_TELLING_PATTERNS] if each.level in ("WARN", "ERROR", "FATAL")]
        names = [*known, *(name for each in self.neighbours for name in (each.name, each.address) if name)]
        for record in (record for record in cited + loud if record.novelty != "usual"):
            for name in (*hosts_named(record.text, names), *possible_hosts(record.text)):
                yield _target_behind(evidence, record.host), Target(name=name)


def _title(outcome: SourceOutcome, run: RunFacts) -> str:
    """With the id, which is what on-call will paste elsewhere."""
    return run.title if outcome.host.partition("/")[0] in run.title else f"{run.title} ({outcome.host})"


def _is_same(known: Target, other: Target) -> bool:
    if known.reference and other.reference:
        ours, theirs = known.reference, other.reference
        # A DAG that was looked up by name has already given its failed run, and a run names its DAG.
        return ours.value in (theirs.value, theirs.within) or theirs.value == ours.within
    return not (known.reference or other.reference) and (
        same_host(known.name, other.name) or other.name == known.address
    )


def _target_behind(evidence: Evidence, log_host: str) -> str:
    """The first target whose reading gave this host's logs."""

    def gave(outcome: SourceOutcome) -> bool:
        return log_host in outcome.log_hosts

    return next((outcome.host for outcome in evidence.outcomes if gave(outcome)), log_host)
