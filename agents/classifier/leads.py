"""Where to look next, and the trail that this leaves from the ticket to the cause."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from agents.common.events import log_event
from agents.common.host_names import hosts_named, possible_hosts, same_host
from agents.comparer.logs.finding import hosts_with_logs_of
from agents.extractor.extractor import Extraction
from agents.models import Comparison, Evidence, Finding, Incident, RunFacts, SourceOutcome, Target, Targets

_TARGETS_A_ROUND = 10
_RUNS_A_ROUND = 3
_TELLING_PATTERNS = 12
_SCHEDULED_RUNS = ("dag_run", "data_factory_run")
# These are as often another host's fault as the fault of the one that logged them.
_LOOK_AROUND = ("unknown", "none", "network", "service_down", "db_lock", "disk", "quota")

Lead = tuple[str, Target]
"""The name of the target that pointed the way, and where it points."""


@dataclass
class Leads:
    extraction: Extraction
    neighbours: tuple[Target, ...]
    known_hosts: Sequence[str]
    _came_from: dict[str, str] = field(default_factory=dict)
    _has_looked_around: bool = False

    async def first(self, incident: Incident, targets: Targets) -> list[Target]:
        given = [each for each in map(Target.of, targets.references) if self.extraction.extractor.sources_for(each)]
        # As a host, a resource is also asked of the aggregators.
        found = [each for each in await self._work_in(incident) if not _is_among(each, targets.hosts)]
        work = self.unread(("", each) for each in _ids_first(given, found))
        # When a platform knows the work, a configuration item that no source covers is only its label.
        extractor = self.extraction.extractor
        hosts = [host for host in targets.hosts if not any(_is_same(each, host) for each in work)]
        named = [*work, *(host for host in hosts if not work or extractor.sources_for(host))]
        return named or list(await hosts_with_logs_of(incident, extractor.sources))

    async def of_runs(self, incident: Incident, comparisons: Sequence[Comparison]) -> list[Target]:
        """The hosts that the job's own lines name, and the logs of a job that was found upstream."""
        ours = [each for each in comparisons if each.is_named]
        leads = [(each.host, host) for each in ours for host in self._hosts_in(" ".join(each.mentions))]
        if upstream := " ".join(each.job for each in ours if each.path and each.differences):
            about = Incident(number=incident.number, short_description=upstream, opened_at=incident.opened_at)
            hosts = await hosts_with_logs_of(about, self.extraction.extractor.sources)
            leads += [("", each) for each in (*await self._work_in(about), *hosts)]
        return self.unread(leads)

    def next(self, evidence: Evidence, finding: Finding) -> list[Target]:
        """Unread work and hosts that the evidence names; failing those, the neighbours, if the fault may be theirs."""
        work = [(_target_behind(evidence, host), Target.of(reference)) for host, reference in evidence.references]
        hosts = list(self._hosts_named(evidence, finding))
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

    def _hosts_named(self, evidence: Evidence, finding: Finding) -> Iterator[Lead]:
        cited = [citation.record for citation in (*finding.citations, finding.symptom) if citation]
        loud = [each for each in evidence.patterns[:_TELLING_PATTERNS] if each.level in ("WARN", "ERROR", "FATAL")]
        for record in (record for record in cited + loud if record.novelty != "usual"):
            yield from ((_target_behind(evidence, record.host), host) for host in self._hosts_in(record.text))

    def _hosts_in(self, text: str) -> list[Target]:
        names = [*self.known_hosts, *(name for each in self.neighbours for name in (each.name, each.address) if name)]
        return [Target(name=name) for name in (*hosts_named(text, names), *possible_hosts(text))]

    async def _work_in(self, incident: Incident) -> list[Target]:
        extraction = self.extraction
        found, failures = await extraction.extractor.find_work(incident, extraction.window, extraction.deadline)
        extraction.outcomes += failures
        return [Target.of(reference) for reference in found]


def _title(outcome: SourceOutcome, run: RunFacts) -> str:
    """With the id, which is what on-call will paste elsewhere."""
    return run.title if outcome.host.partition("/")[0] in run.title else f"{run.title} ({outcome.host})"


def _ids_first(given: Sequence[Target], found: Sequence[Target]) -> list[Target]:
    """A scheduler's run leads to the work that it started, where a name would lead to that work's latest run."""
    ids = {each.reference.value for each in given if each.reference}
    placed = [each for each in found if each.reference and each.reference.value in ids]
    is_settled = any(each.reference and each.reference.kind in _SCHEDULED_RUNS for each in given)
    return [*placed, *given, *(() if is_settled else found)]


def _is_among(work: Target, hosts: Sequence[Target]) -> bool:
    return any(_is_same(work, host) and same_host(work.name, host.name) for host in hosts)


def _as_host(target: Target) -> Target:
    """A cloud's resource is read alike as a host or as work, and a Glue run stands for its job."""
    reference = target.reference
    is_resource = reference and reference.kind in ("aws_resource", "gcp_resource", "glue_run")
    return Target(name=reference.within or reference.value) if reference and is_resource else target


def _is_same(known: Target, other: Target) -> bool:
    if not (known.reference and other.reference):
        known, other = _as_host(known), _as_host(other)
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
