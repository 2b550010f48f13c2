import time


class Pace:
    """A token bucket for one of Slack's rate limits."""

    def __init__(self, per_minute: float, burst: float) -> None:
        self._rate = per_minute / 60
        self._burst = burst
        self._tokens = burst
        self._counted_at = time.monotonic()

    def allows(self, *, keep: float = 0) -> bool:
        """False if it is too soon. What can wait passes `keep`, to leave that many turns for what cannot."""
        now = time.monotonic()
        self._tokens = min(self._burst, self._tokens + (now - self._counted_at) * self._rate)
        self._counted_at = now
        return self._tokens >= 1 + keep

    def take(self, *, keep: float = 0) -> bool:
        is_allowed = self.allows(keep=keep)
        self._tokens -= is_allowed
        return is_allowed

    def hold(self, seconds: float) -> None:
        self._tokens, self._counted_at = 1 - seconds * self._rate, time.monotonic()
