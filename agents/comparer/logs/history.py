from collections.abc import Sequence
from dataclasses import dataclass

from agents.comparer.readers import Search
from agents.models import Comparison, Incident, Target
from agents.ports import LogListing, Workers
from agents.signatures.catalogue import SiteFiles


@dataclass
class LogHistory:
    incident: Incident
    workers: Workers
    anchor: float
    site_files: SiteFiles

    async def keep(self, target: Target, listing: LogListing) -> None: ...
    async def compare(self, search: Search) -> Sequence[Comparison]:
        return ()
