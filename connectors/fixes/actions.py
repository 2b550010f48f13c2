"""What the fixers share in making an action and reporting on it."""

import json
from collections.abc import Mapping, Sequence
from typing import TypeGuard

from agents.models import ParameterValue, Reference
from agents.ports import UpstreamError
from agents.redaction.masking import redact
from connectors.fixes.settings import FixSettings

_MOST_NAMED = 5
_MOST_QUOTED = 300


def is_sure(reference: Reference | None) -> TypeGuard[Reference]:
    """Where a ticket's words fit several jobs, a fix could only guess."""
    return reference is not None and not reference.rivals


def chosen_values(settings: FixSettings, given: Mapping[str, ParameterValue]) -> dict[str, ParameterValue]:
    """With the defaults filled in. The caller has checked them too, but a command rests on this."""
    offered = settings.offered_parameters
    if not all(name in offered and offered[name].allows(value) for name, value in given.items()):
        raise UpstreamError("rejected", "A parameter is not one that this fix offers, or is out of its bounds.")
    return {name: given.get(name, parameter.default) for name, parameter in offered.items()}


def shown_post(path: str, body: object) -> str:
    return f"POST {path}\n{json.dumps(body, ensure_ascii=False)}"


def tasks_named(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if names[_MOST_NAMED:] else ""
    return f"task{'s' if names[1:] else ''} {', '.join(names[:_MOST_NAMED])}{more}"


def quoted(said: str, keep_end: bool = False) -> str:
    """A platform's own words, to end a sentence with. They are redacted before the cut, which could split a secret."""
    line = " ".join(redact(said).split()).rstrip(".")
    if len(line) > _MOST_QUOTED:
        line = f"…{line[-_MOST_QUOTED:]}" if keep_end else f"{line[:_MOST_QUOTED]}…"
    return f": {line}." if line else "."
