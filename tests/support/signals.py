"""A small shop's metrics and traces, healthy or with a fault, and the engine over them."""

import hashlib
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from agents.common.windows import WindowRequest
from agents.models import Series, Span
from agents.ports import SignalSource
from tests.support.logs import OPENED, MemorySource, chain_over, ticket

NOW = OPENED.timestamp()
CALLS = {"web": ["cart", "search"], "cart": ["stock", "prices"], "search": ["stock"]}
LINES = ("INFO Request received", "INFO Input is valid", "INFO Reply sent")


def series(values, entity="edge-01", metric="cpu", step=60):
    """The last reading is taken as the ticket opens. None is a gap."""
    points = [(NOW - step * (len(values) - 1 - at), value) for at, value in enumerate(values) if value is not None]
    return Series(entity, metric, *zip(*points, strict=True))


@dataclass
class Shop:
    """One request every 10 seconds for 10 minutes. Each fault maps a service to its size, and lasts from `onset`."""

    delay_to: dict = field(default_factory=dict)
    delay_from: dict = field(default_factory=dict)
    work: dict = field(default_factory=dict)
    returns_after: dict = field(default_factory=dict)
    """The number of lines that it logs before it returns. Its callers then give up."""
    gone: tuple = ()
    onset: float = -180
    end: float = 0
    lines: tuple = LINES
    line_form: str = "{time} [{span}] {text}"
    spans: list = field(default_factory=list)
    logs: dict = field(default_factory=dict)

    def __post_init__(self):
        for seconds in range(-600, 0, 10):
            self._is_faulty = self.onset <= seconds < self.end
            self._serve("web", f"trace{seconds}", "", NOW + seconds)

    def _fault(self, faults, service, default=0):
        return faults.get(service, default) if self._is_faulty else default

    def _id(self, *parts):
        return hashlib.md5(repr(parts).encode()).hexdigest()[:16]

    def _log(self, service, span, time, text):
        stamp = f"{datetime.fromtimestamp(time, UTC):%Y-%m-%dT%H:%M:%S.%f}Z"
        self.logs[service] = self.logs.get(service, "") + self.line_form.format(time=stamp, span=span, text=text) + "\n"

    def _serve(self, service, trace, parent, start):
        own = self._id(trace, parent, service)
        time = start + (5 + int(own, 16) % 3 + self._fault(self.work, service)) / 1000
        logged = self._fault(self.returns_after, service, len(self.lines))
        is_whole = logged == len(self.lines)
        for callee in CALLS.get(service, ()) if is_whole else ():
            call, began = self._id(own, callee), time
            time += (2 + self._fault(self.delay_to, callee) + self._fault(self.delay_from, service)) / 1000
            is_whole = False
            if not (self._is_faulty and callee in self.gone):
                time, is_whole = self._serve(callee, trace, call, time)
            self.spans.append(Span(trace, call, own, service, "GET", began, (time - began) * 1000))
            if not is_whole:
                logged -= 1
                break
        for number, text in enumerate(self.lines[:logged]):
            self._log(service, own, start + number / 1000, text)
        self.spans.append(Span(trace, own, parent, service, f"/{service}", start, (time - start) * 1000))
        return time, is_whole


class MemorySignals(SignalSource):
    name = "memory"

    def __init__(self, metrics=(), spans=(), error=None):
        self._metrics, self._spans, self._error = metrics, spans, error

    async def series(self, query):
        if self._error:
            raise self._error
        return () if query.is_baseline else self._metrics

    async def spans(self, query):
        return () if query.is_baseline else self._spans


async def diagnose(shop=None, metrics=(), logs=None, error=None, workers=None, **chain_fields):
    logs = (shop.logs if shop else {"edge-01": ""}) | (logs or {})
    chain = chain_over(MemorySource(logs), **chain_fields)
    signals = MemorySignals(metrics, shop.spans if shop else (), error)
    extractor = replace(chain.extractor, signal_sources=[signals], workers=workers or chain.extractor.workers)
    chain = replace(chain, extractor=extractor)
    incident = ticket(short_description="The site is slow", ci=next(iter(logs)), hosts=tuple(logs))
    report = await chain.triage(chain.begin(incident), WindowRequest())
    assert workers or report.failed_steps == ()
    return report
