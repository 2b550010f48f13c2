"""How an outside system fails."""

from typing import Literal

Failure = Literal["unreachable", "timeout", "rate_limited", "garbled", "refused", "forbidden", "rejected"]


class UpstreamError(Exception):
    """An outside system failed. The message is one sentence for people, and holds no secret.

    `refused` is about our credentials, `forbidden` about our rights, and `rejected` about the request.
    """

    def __init__(
        self, failure: Failure, message: str, retry_after: float | None = None, has_ended: bool = False
    ) -> None:
        super().__init__(message)
        self.failure = failure
        self.retry_after = retry_after
        self.has_ended = has_ended
        """The other side is known to have stopped working on the request."""

    @property
    def is_passing(self) -> bool:
        return self.failure in ("unreachable", "timeout", "rate_limited", "garbled")
