"""Resolves a ticket to the concrete hosts and services whose logs should be read."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from pydantic import BaseModel

from agents.common.host_names import hosts_named, possible_hosts, possible_names, same_host, short_name, words_in
from agents.common.references import platform_of, references_of
from agents.extractor.extractor import known_hosts
from agents.investigator.budget import ModelBudget, NoAnswerError
from agents.models import ConfigurationItem, Incident, ModelCall, ModelExtraction, Platform, Target, Targets
from agents.ports import Cmdb, LanguageModel, LogSource, UpstreamError
from agents.prompts import describe_ticket, tagged
from agents.reader.services import items_behind

MOST_HOSTS = 20
_MOST_NAMES_CHECKED = 40
_MOST_NEIGHBOURS = 500
_MOST_CLUSTERS_OPENED = 20
_MOST_HOSTS_SHOWN_TO_MODEL = 300

Items = list[ConfigurationItem]


class _Extraction(BaseModel):
    hosts: list[str]
    platform: Platform


@dataclass(frozen=True)
class Resolution:
    targets: Targets
    note: str
    """What it had to do without."""
    model_calls: list[ModelCall]


@dataclass(frozen=True)
class Reader:
    sources: Sequence[LogSource]
    cmdb: Cmdb | None = None
    model: LanguageModel | None = None

    async def resolve(self, incident: Incident, model_budget: ModelBudget | None = None) -> Resolution:
        known = await known_hosts(self.sources)
        search = _Search(incident, self.sources, known, model_budget or ModelBudget())
        targets = await search.in_cmdb(self.cmdb) if self.cmdb else search.in_text()
        if not targets.hosts and self.cmdb and incident.services:
            targets = await search.behind_services(self.cmdb, targets)
        if not targets.hosts and self.model:
            targets = await search.with_model(self.model, targets)
        platform = platform_of("\n".join([incident.ci, incident.text, *(host.name for host in targets.hosts)]))
        hosts = targets.hosts[:MOST_HOSTS]
        neighbours = _targets(targets.hosts, targets.neighbours)[len(hosts) :]
        update = {
            "hosts": hosts,
            "neighbours": neighbours[:_MOST_NEIGHBOURS],
            "platform": targets.platform if platform == "unknown" else platform,
            "references": references_of(incident),
        }
        return Resolution(targets.model_copy(update=update), " ".join(search.notes), search.model_budget.calls)


@dataclass
class _Search:
    """The search for one ticket's hosts, and what it learns on the way."""

    incident: Incident
    sources: Sequence[LogSource]
    known: list[str]
    """The hosts that the sources list. A source with globs serves others too."""
    model_budget: ModelBudget
    clusters: set[str] = field(default_factory=set)
    """In lower case. A glob such as `cdp-*` also fits a cluster's name, so these are kept out by name."""
    notes: list[str] = field(default_factory=list)

    def in_text(self) -> Targets:
        return Targets(hosts=_targets(self._served_ci(), self._served_in_text()))

    async def in_cmdb(self, cmdb: Cmdb) -> Targets:
        try:
            items = await self._find_items(cmdb)
        except UpstreamError as error:
            self.notes.append(f"Went on without the CMDB: {error}")
            return self.in_text()
        self._remember_clusters(items)
        own = next((item for item in items if item.name.lower() == self.incident.ci.lower()), None)
        mentioned = self._named_among([item for item in items if item is not own])
        named = [item for item in mentioned if not item.is_cluster]
        if own and not own.is_cluster:
            return await self._of_known_item(cmdb, own, named)
        cluster = own or next((item for item in mentioned if item.is_cluster), None)
        if cluster and not self._served_ci():
            return await self._of_cluster(cmdb, cluster, named)
        members, neighbours = await self._around(cmdb, named[0]) if named else ([], [])
        hosts = _targets(self._served_ci(), named, members, self._served_in_text())
        return Targets(hosts=hosts, neighbours=_targets(neighbours))

    async def behind_services(self, cmdb: Cmdb, so_far: Targets) -> Targets:
        try:
            items = await items_behind(self.incident.services, cmdb)
        except UpstreamError as error:
            self.notes.append(f"Went on without the hosts of {self.incident.services[0]}: {error}")
            return so_far
        served = [item for item in items if self._served([item.name])]
        return Targets(hosts=_targets(served), resolution_path="cluster") if served else so_far

    async def with_model(self, model: LanguageModel, so_far: Targets) -> Targets:
        offered = " ".join(self._served(self.known)[:_MOST_HOSTS_SHOWN_TO_MODEL])
        prompt = f"{describe_ticket(self.incident)}\n{tagged('known_hosts', offered)}"
        try:
            answer = await self.model_budget.ask(model, "extract", prompt, _Extraction)
        except NoAnswerError as error:
            self.notes.append(f"Went on without the model: {error}")
            return so_far
        spellings = {name.lower(): name for name in (*words_in(self.incident.text), *self.known)}
        hosts = _targets(self._served(spellings[name.lower()] for name in answer.hosts if name.lower() in spellings))
        first = hosts[0].name if hosts else None
        extraction = ModelExtraction(
            affected_ci=first, platform_tag=answer.platform, confidence="medium" if first else "low"
        )
        return so_far.model_copy(update={"hosts": hosts, "platform": answer.platform, "model_extraction": extraction})

    async def _find_items(self, cmdb: Cmdb) -> Sequence[ConfigurationItem]:
        text = self.incident.text
        # The likeliest come first, so that a long ticket's hyphenated words do not crowd them out.
        names = [self.incident.ci, *self.incident.hosts, *hosts_named(text, self.known)]
        names += [*possible_hosts(text), *possible_names(text)]
        wanted = [name for name in dict.fromkeys(names) if name][:_MOST_NAMES_CHECKED]
        return await cmdb.find_items(wanted) if wanted else []

    async def _of_known_item(self, cmdb: Cmdb, own: ConfigurationItem, named: Items) -> Targets:
        members, neighbours = await self._around(cmdb, own)
        has_own_logs = not members or any(same_host(own.name, host) for host in self.known)
        itself = [own] if has_own_logs else []
        hosts = _targets(itself, self._named_among(members), members, named, self._named_among(neighbours))
        # The service's own name may fit a glob too.
        others = [name for name in self._served_in_text() if not same_host(name, own.name)]
        return Targets(hosts=_targets(hosts, others), neighbours=_targets(neighbours), resolution_path="known_ci")

    async def _of_cluster(self, cmdb: Cmdb, cluster: ConfigurationItem, named: Items) -> Targets:
        members, neighbours = await self._around(cmdb, cluster)
        in_text = _targets(named, self._served_in_text())
        hosts = _targets(self._named_among(members) or members) or in_text
        if not hosts:
            self.notes.append(f"The CMDB lists no members of {cluster.name}.")
        return Targets(hosts=hosts, neighbours=_targets(in_text, members, neighbours), resolution_path="cluster")

    async def _around(self, cmdb: Cmdb, item: ConfigurationItem) -> tuple[Items, Items]:
        """Its members, and its neighbours: what it depends on, and the rest of its cluster."""
        members: Items = []
        neighbours: Items = []
        try:
            relations = [relation for relation in await cmdb.relations(item) if relation.role != "dependant"]
            for relation in relations:
                (members if relation.role == "member" else neighbours).append(relation.item)
            for found in (members, neighbours):
                for cluster in [each for each in found if each.is_cluster][:_MOST_CLUSTERS_OPENED]:
                    found.extend(inner.item for inner in await cmdb.relations(cluster) if inner.role == "member")
        except UpstreamError as error:
            # Sites often let an account read items but not their relations.
            self.notes.append(f"Went on without the CMDB's relations: {error}")
        self._remember_clusters([*members, *neighbours])
        return [each for each in members if not each.is_cluster], [each for each in neighbours if not each.is_cluster]

    def _remember_clusters(self, items: Sequence[ConfigurationItem]) -> None:
        self.clusters.update(name.lower() for item in items if item.is_cluster for name in (item.name, item.address))

    def _named_among(self, items: Items) -> Items:
        """In the ticket's order."""
        by_name = {name: item for item in items for name in (item.address, item.name) if name}
        named = [by_name[name] for name in hosts_named(self.incident.text, by_name)]
        return list(dict.fromkeys(named))

    def _served_ci(self) -> list[str]:
        ci = self.incident.ci
        return self._served([*hosts_named(ci, self.known), ci]) if ci else []

    def _served_in_text(self) -> list[str]:
        given, text = self.incident.hosts, self.incident.text
        named = [*hosts_named(" ".join(given), self.known), *given, *hosts_named(text, self.known)]
        return self._served([*named, *possible_hosts(text)])

    def _served(self, names: Iterable[str]) -> list[str]:
        return [
            name
            for name in names
            if name.lower() not in self.clusters and any(source.serves(name) for source in self.sources)
        ]


def _targets(*groups: Iterable[ConfigurationItem | Target | str]) -> tuple[Target, ...]:
    """Each host once, under the first of its names."""
    targets: list[Target] = []
    names_taken: defaultdict[str, list[str]] = defaultdict(list)
    addresses_taken: set[str] = set()
    for each in (each for group in groups for each in group):
        target = Target(name=each) if isinstance(each, str) else Target(name=each.name, address=each.address)
        alike = names_taken[short_name(target.name)]
        if target.name.lower() not in addresses_taken and not any(same_host(target.name, name) for name in alike):
            targets.append(target)
            alike.append(target.name)
            addresses_taken.add(target.address.lower())
    return tuple(targets)
