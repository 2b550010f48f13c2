"""The one place for timeouts, back-off, circuit breakers, private CAs and proxies."""

import ssl
import time
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TypeVar

from pydantic import Field

from agents.common.events import log_event
from agents.ports import UpstreamError
from connectors.common.settings import LocalPath, Section

Result = TypeVar("Result")

_FAILURES_TO_OPEN = 3
_LONGEST_OPEN_SECONDS = 3600
"""Whatever Retry-After says, since one absurd header would otherwise silence a source until a restart."""
_calling: ContextVar[str | None] = ContextVar("calling", default=None)


class NetworkSettings(Section):
    timeout_seconds: float = Field(default=10, gt=0, allow_inf_nan=False)
    """For one request."""
    attempts: int = Field(default=3, ge=1, le=10)
    longest_pause_seconds: float = Field(default=3, ge=0)
    """A longer Retry-After is not waited out. Calls fail at once until it has passed."""
    cool_off_seconds: float = Field(default=30, ge=0)
    """How long a server is left alone after three failed calls in a row."""
    ca_file: LocalPath | None = None
    """Trusted beside the system's authorities."""
    proxy: str | None = Field(default=None, pattern=r"^https?://")
    """Without it, HTTPS_PROXY and HTTP_PROXY apply. NO_PROXY applies either way."""


@cache
def log_retries_as_events() -> None:
    """Left to itself, stamina prints each retry on standard output, past ARIA's log and into the midst of --json."""
    from stamina.instrumentation import RetryDetails, set_on_retry_hooks

    def log(details: RetryDetails) -> None:
        log_event("upstream_retry", reason=str(details.caused_by), pause_seconds=round(details.wait_for, 1))

    set_on_retry_hooks([log])


@dataclass
class _Circuit:
    failures: int = 0
    open_until: float = 0.0
    last: UpstreamError | None = None

    def count(self, error: UpstreamError, cool_off: float) -> None:
        if not error.is_passing:
            self.failures = 0  # The server is up.
            return
        self.failures += 1
        pause = max(cool_off if self.failures >= _FAILURES_TO_OPEN else 0, error.retry_after or 0)
        # Requests run side by side, and one that ends later must not shorten another's pause.
        if (until := time.monotonic() + min(pause, _LONGEST_OPEN_SECONDS)) > self.open_until:
            self.open_until, self.last = until, error


class Network:
    def __init__(self, settings: NetworkSettings | None = None) -> None:
        self.settings = settings or NetworkSettings()
        self._circuits: dict[str, _Circuit] = {}

    @cached_property
    def tls(self) -> ssl.SSLContext:
        context = ssl.create_default_context()
        if self.settings.ca_file:
            context.load_verify_locations(self.settings.ca_file)
        return context

    async def call(self, upstream: str, request: Callable[[], Awaitable[Result]], *, once: bool = False) -> Result:
        """`upstream` names the server, whose failures are counted together. A change must be sent only `once`."""
        import stamina

        if _calling.get() == upstream:
            return await request()  # Such as a sign-in. The call around it retries and counts.
        log_retries_as_events()
        circuit = self._circuits.setdefault(upstream, _Circuit())
        if circuit.last and (wait := circuit.open_until - time.monotonic()) > 0:
            said = f"{circuit.last} ARIA will ask again in {wait:.0f} s."
            raise UpstreamError(circuit.last.failure, said, wait, has_ended=True)
        retrying = stamina.retry(on=self._pause_after, attempts=self.settings.attempts, timeout=None, wait_max=2)

        @retrying
        async def attempt() -> Result:
            return await request()

        outer = _calling.set(upstream)
        try:
            result = await (request() if once else attempt())
        except UpstreamError as error:
            circuit.count(error, self.settings.cool_off_seconds)
            raise
        finally:
            _calling.reset(outer)
        circuit.failures = 0
        return result

    def _pause_after(self, error: BaseException) -> bool | float:
        # A server that hangs has already used up the time that a retry would need.
        if not isinstance(error, UpstreamError) or error.failure not in ("unreachable", "rate_limited"):
            return False
        if not error.retry_after:
            return True
        return error.retry_after if error.retry_after <= self.settings.longest_pause_seconds else False
