"""Prometheus metrics. The counters are this process's own; the backlog is the whole database's."""

from collections import defaultdict
from collections.abc import AsyncIterator

from aiohttp import web
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from prometheus_client.exposition import choose_encoder

from bot.observability.telemetry import Work, watching
from bot.web.auth import bearer, has_token
from bot.web.services import Services
from storage.repositories.figures import Backlog, Figures

MOST_NAMES = 50
_SECONDS = (0.05, 0.25, 1, 2.5, 5, 10, 30, 60, 120, 300)


class Metrics:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        self._names: defaultdict[str, set[str]] = defaultdict(set)
        self._runs = self._counter("runs", "Runs ended", "status", "error_class", "band")
        self._run_seconds = self._histogram("run", "From a run's start to its verdict")
        self._steps = {
            "agent": self._counter("agent_steps", "Agents' steps ended", "agent", "status"),
            "source": self._counter("source_reads", "Reads of one target through one source", "source", "status"),
            "model": self._counter("model_calls", "Calls to a model", "model", "status"),
        }
        self._step_seconds = {kind: self._histogram(kind, f"Time taken, by {kind}", kind) for kind in self._steps}
        self._lines = self._counter("source_lines", "Log lines scanned", "source")
        self._tokens = self._counter("model_tokens", "Tokens, cached ones included", "model", "direction")
        self._cost = self._counter("model_cost_usd", "Spend on models whose price is known", "model")
        self._decisions = self._counter("decisions", "Decisions on work notes", "decision")
        self._posts = Gauge("aria_outbox_backlog", "Messages and edits owed to Slack", registry=self.registry)
        self._running = Gauge("aria_runs_in_progress", "Runs queued or at work", registry=self.registry)
        self._notes = Gauge("aria_notes_waiting", "Work notes not yet settled", ["waiting_for"], registry=self.registry)

    def count(self, work: Work) -> None:
        facts = work.facts
        if work.kind == "decision":
            self._decisions.labels(facts["decision"]).inc()
        elif work.kind == "run":
            self._runs.labels(work.status, facts.get("error_class", ""), facts.get("confidence_band", "")).inc()
            self._run_seconds.observe(work.seconds)
        else:
            name = self._bounded(work)
            self._steps[work.kind].labels(name, work.status).inc()
            self._step_seconds[work.kind].labels(name).observe(work.seconds)
            if work.kind == "source":
                self._lines.labels(name).inc(facts["total_scanned"])
            elif "tokens_in" in facts:
                # A provider's figures are not trusted to be positive, and a counter raises if they are not.
                self._tokens.labels(name, "in").inc(max(facts["tokens_in"], 0))
                self._tokens.labels(name, "out").inc(max(facts["tokens_out"], 0))
                self._cost.labels(name).inc(max(facts.get("cost_usd", 0), 0))

    def show(self, backlog: Backlog) -> None:
        self._posts.set(backlog.posts)
        self._running.set(backlog.runs)
        self._notes.labels("decision").set(backlog.notes_to_decide)
        self._notes.labels("write").set(backlog.notes_to_write)

    def _bounded(self, work: Work) -> str:
        """A model's name comes from its provider's reply, so nothing else limits how many there are."""
        known, name = self._names[work.kind], work.name[:100] or "unknown"
        if len(known) < MOST_NAMES:
            known.add(name)
        return name if name in known else "other"

    def _counter(self, name: str, meaning: str, *labels: str) -> Counter:
        return Counter(f"aria_{name}", meaning, labels, registry=self.registry)

    def _histogram(self, name: str, meaning: str, *labels: str) -> Histogram:
        return Histogram(f"aria_{name}_duration_seconds", meaning, labels, registry=self.registry, buckets=_SECONDS)


def add_routes(app: web.Application, services: Services) -> None:
    if (token := services.environment.aria_api_token) is None:
        return
    metrics, figures = Metrics(), Figures(services.store.database)

    async def count_while_serving(_: web.Application) -> AsyncIterator[None]:
        with watching(metrics.count):
            yield

    async def scrape(request: web.Request) -> web.Response:
        if not has_token(bearer(request), token):
            raise web.HTTPUnauthorized(text="Send ARIA_API_TOKEN as `Authorization: Bearer TOKEN`.")
        metrics.show(await figures.backlog())
        encode, content_type = choose_encoder(request.headers.get("Accept", ""))
        return web.Response(body=encode(metrics.registry), headers={"Content-Type": content_type})

    app.cleanup_ctx.append(count_while_serving)
    app.router.add_get("/metrics", scrape)
