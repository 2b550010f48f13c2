"""The events that the Splunk and Elasticsearch stand-ins hold."""

from dataclasses import dataclass
from datetime import timedelta

from agents.models import LogQuery, Target
from tests.fakes.sources import BASELINE, OPENED, PLANTED, WINDOW

HOST = "cdp-worker-03"
QUERY = LogQuery(target=Target(name=HOST), window=WINDOW, baseline=BASELINE)


@dataclass(frozen=True)
class Event:
    minutes: float
    """After the ticket opened."""
    text: str
    host: str = HOST
    path: str = "/var/log/app.log"

    @property
    def time(self):
        return OPENED + timedelta(minutes=self.minutes)


def events_for(behaviour):
    others = [Event(-1, "INFO elsewhere", host="cdp-worker-04"), Event(-600, "INFO long before")]
    return others if behaviour == "nothing" else [*others, Event(-2, PLANTED)]


async def read(source, query=QUERY):
    """The listing, and each file's messages without their stamps."""
    async with source.open(query) as listing:
        texts = {file.path: (await file.read(0, file.size)).decode() for file in listing.files}
    return listing, {
        path: [line.split("Z ", 1)[-1] for line in text.removesuffix("\n").split("\n")] for path, text in texts.items()
    }
