import asyncio
from collections.abc import Awaitable, Mapping
from dataclasses import dataclass
from typing import Literal

from agents.ports import Failure, UpstreamError
from agents.redaction.masking import redact
from bot.common.errors import SetupError

_PATIENCE_SECONDS = 60


@dataclass(frozen=True)
class Outcome:
    name: str
    status: Literal["ok", "warn", "FAIL", "skip"]
    detail: str = ""


async def outcome_of(name: str, check: Awaitable[str | None], advice: Mapping[Failure, str] | None = None) -> Outcome:
    """`check` may give a few words on what it found. `advice` is for failures that bring none of their own."""
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            return Outcome(name, "ok", await check or "")
    except TimeoutError:
        return Outcome(
            name, "FAIL", f"No answer in {_PATIENCE_SECONDS} s; check the address, the network and any proxy."
        )
    except UpstreamError as error:
        mend = "" if "; " in str(error) else (advice or {}).get(error.failure, "")
        return Outcome(name, "FAIL", f"{error} {mend}".strip())
    except Exception as error:  # noqa: BLE001  One broken check must not hide the others.
        return failed(name, error)


def failed(name: str, error: Exception) -> Outcome:
    if isinstance(error, SetupError):
        return Outcome(name, "FAIL", str(error))
    return Outcome(name, "FAIL", redact(f"The check broke with {type(error).__name__}: {error}"))


def skipped(needs: str, *names: str) -> list[Outcome]:
    return [Outcome(name, "skip", f"Mend {needs} first.") for name in names]
