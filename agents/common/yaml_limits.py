"""Refuses YAML that would overflow the stack, or that a few aliases would blow up, before anything is built from it."""

from typing import Any

import yaml

DEEPEST = 50
MOST_VALUES = 50_000


def check_yaml_limits(text: str, loader: Any) -> None:
    """Raises `yaml.YAMLError`, as loading does. An alias counts as all that it stands for."""
    count = 0
    sizes: dict[str | None, int] = {}
    unclosed: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, loader):
        if isinstance(event, yaml.CollectionStartEvent):
            unclosed.append((event.anchor, count))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, count_before = unclosed.pop()
            sizes[anchor] = count - count_before
        if isinstance(event, yaml.AliasEvent):
            if any(anchor == event.anchor for anchor, _ in unclosed):
                raise _refusal("this value refers to itself", event)
            count += sizes.get(event.anchor, 1)
        elif isinstance(event, yaml.NodeEvent):
            count += 1
        if len(unclosed) > DEEPEST:
            raise _refusal(f"it is nested too deeply; the limit is {DEEPEST} levels", event)
        if count > MOST_VALUES:
            raise _refusal(f"it holds over {MOST_VALUES:,} values, counting what each *name repeats", event)


def _refusal(problem: str, event: Any) -> yaml.YAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)
