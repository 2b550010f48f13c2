"""Reading one piece of work through a source."""

from types import SimpleNamespace

from agents.models import LogQuery, Reference, Target
from connectors.common.network import Network, NetworkSettings
from tests.fakes.sources import WINDOW


def no_retries():
    return Network(NetworkSettings(attempts=1))


async def read_work(source, kind, value, within=""):
    """The listing's fields, with the text of the failed run and of the baseline, and the leads by name."""
    query = LogQuery(target=Target.of(Reference(kind=kind, value=value, within=within)), window=WINDOW)
    async with source.open(query) as listing:
        texts = [(file, (await file.read(0, file.size)).decode()) for file in listing.files]
    return SimpleNamespace(
        **{**vars(listing), "leads": [lead.name for lead in listing.leads]},
        failed="".join(text for file, text in texts if file.is_failed_run),
        baseline="".join(text for file, text in texts if file.is_baseline),
    )
