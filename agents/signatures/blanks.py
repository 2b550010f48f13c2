"""Puts an incident's values into a signature's sentences: `{path|the path}` is the value, or else those words."""

import re
from collections.abc import Mapping

_BLANK = re.compile(r"\{(\w+)\|([^{}]*)\}")
# Logs are untrusted, and a step is pasted into a shell or a query.
_INERT = re.compile(r"[\w/][\w./:@=+%-]{0,199}")


def filled(sentence: str, values: Mapping[str, str]) -> str:
    return _BLANK.sub(lambda hit: value if _INERT.fullmatch(value := values.get(hit[1], "")) else hit[2], sentence)
