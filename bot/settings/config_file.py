"""Loads conf.yaml. Every failure names the file, the line and the cause."""

import difflib
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, get_args

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from agents.common.yaml_limits import check_yaml_limits
from agents.redaction.masking import redact
from bot.common.errors import SetupError
from bot.common.text_files import CURLY_QUOTED, line_at, read_text
from bot.settings.config import Config
from bot.settings.secret_references import (
    filled_in,
    is_in_a_store,
    read_from_stores,
    read_local,
    references_in,
    without_secrets,
)
from connectors.fixes.registry import fixer_class
from connectors.registry import source_class
from connectors.secrets.stores import SecretError

DEFAULT_PATH = Path("conf.yaml")
_NEEDED_TO_REACH_A_STORE = ("network", "secrets")
_WHAT_IS_NEEDED = {
    "tuple_type": "it should be a list, such as [one, two]",
    "model_type": "it should hold keys and values",
    "model_attributes_type": "it should hold keys and values",
    "string_type": "it should be text; put it in quotes",
    "path_type": "it should be a path",
    "missing": "it is required",
}

# PyYAML's own words for these are obscure, and some quote the value, which may be a secret.
_SYNTAX_ADVICE = {
    r"'\\t'": "YAML allows no tabs here; use spaces",
    "escape": "a backslash in double quotes starts an escape; use single quotes for a Windows path or a pattern",
    r"alias|anchor|\btag\b": "a value that starts with *, & or ! needs quotes",
    "but got '{'": 'inside brackets a variable needs quotes, as in "${NAME}"',
}


class _Loader(yaml.SafeLoader):
    """No setting is a date, so a folder named 2026-03-01 stays text."""


_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda loader, node: node.value)


def load_config(path: Path | None, only: str | None = None) -> Config:
    """With `only`, just that section, so that no secret is fetched for the others."""
    if path is None and not DEFAULT_PATH.exists():
        return Config()
    path = path or DEFAULT_PATH
    text = read_text(path)
    try:
        check_yaml_limits(text, _Loader)
        root = yaml.compose(text, _Loader)
        _check(root, path)
        values = yaml.load(text, _Loader)
    except yaml.YAMLError as error:
        raise SetupError(_syntax_fault(path, text, error)) from None
    except (ValueError, LookupError):
        raise SetupError(f"{path} holds a number too long to read, or a value that does not fit its !!tag.") from None
    if not isinstance(values, dict | None):
        raise SetupError(f"{path} should hold keys and values, such as `slack:` and `sources:`.")
    # A section whose lines are all commented out is as good as absent.
    values = {
        key: value for key, value in (values or {}).items() if value is not None or key not in Config.model_fields
    }
    if only and isinstance(root, yaml.MappingNode):
        root.value = [entry for entry in root.value if entry[0].value == only]
        values = {key: value for key, value in values.items() if key == only}
    references = list(references_in(root))
    try:
        secrets = {each: read_local(each, path.parent) for each, _ in references if not is_in_a_store(each)}
        if in_stores := [each for each, _ in references if is_in_a_store(each)]:
            access = {key: values[key] for key in _NEEDED_TO_REACH_A_STORE if key in values}
            secrets |= read_from_stores(in_stores, _validated(access, secrets, root, path))
        return _validated(values, secrets, root, path)
    except SecretError as error:
        line = next(line for each, line in references if each == error.reference)
        # What follows an unknown store's name may be a shell's default value, and so a secret.
        named = f"${{{error.reference}}}: " if is_in_a_store(error.reference) else ""
        raise SetupError(f"{path}, line {line}: {named}{error.reason}.") from None


def _validated(values: dict[str, Any], secrets: Mapping[str, str], root: yaml.Node | None, path: Path) -> Config:
    values = filled_in(values, secrets)
    try:
        return Config.model_validate(values, context={"folder": path.parent})
    except ValidationError as error:
        fault = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        line, keys = _place(root, fault["loc"])
        cause = redact(without_secrets(_cause(fault, values), secrets)).rstrip(".")
        raise SetupError(f"{path}, line {line}: {redact('.'.join(keys))}: {cause}.") from None


def _syntax_fault(path: Path, text: str, error: yaml.YAMLError) -> str:
    if isinstance(error, yaml.reader.ReaderError):
        return f"{path}, line {line_at(text, error.position)}: it holds a control character; retype the line."
    mark, opened = getattr(error, "problem_mark", None), getattr(error, "context_mark", None)
    problem = getattr(error, "problem", None) or "this is not YAML"
    if mark is None:
        return f"{path}: {problem}."
    if advice := next((advice for sign, advice in _SYNTAX_ADVICE.items() if re.search(sign, problem)), None):
        problem = advice
    elif opened and opened.line != mark.line:
        problem += f", in what starts on line {opened.line + 1}"
    if re.search("[\u201c\u201d\u2018\u2019]", text):
        problem += "; the file has curly quotes, which YAML does not take as quotes"
    return f"{path}, line {mark.line + 1}: {problem}."


def _check(node: yaml.Node | None, path: Path) -> None:
    """Refuses what YAML would take without a word, while the lines are still known."""
    if isinstance(node, yaml.MappingNode):
        seen = set()
        for key, value in node.value:
            if (name := str(key.value)) in seen:
                raise SetupError(f"{path}, line {key.start_mark.line + 1}: {name} is set twice; merge the two.")
            seen.add(name)
            _check(value, path)
    elif isinstance(node, yaml.SequenceNode):
        for item in node.value:
            _check(item, path)
    elif isinstance(node, yaml.ScalarNode) and node.style is None and CURLY_QUOTED.fullmatch(node.value):
        line = node.start_mark.line + 1
        raise SetupError(f"{path}, line {line}: YAML does not take curly quotes as quotes; use straight ones.")


def _place(node: yaml.Node | None, location: Sequence[str | int]) -> tuple[int, list[str]]:
    line, keys = 1, []
    for index, step in enumerate(location):
        entry = (
            next((pair for pair in node.value if pair[0].value == step), None)
            if isinstance(node, yaml.MappingNode)
            else None
        )
        if isinstance(node, yaml.SequenceNode) and isinstance(step, int):
            entry = (node.value[step], node.value[step])
        if entry:
            line, node = entry[0].start_mark.line + 1, entry[1]
        # A step that the file does not hold is one arm of a union, or at the end a missing key.
        if entry or index == len(location) - 1:
            keys.append(str(step + 1) if isinstance(step, int) else step)
    return line, keys


def _cause(fault: ErrorDetails, values: dict[str, Any]) -> str:
    if fault["type"] == "extra_forbidden":
        known = _keys_at(fault["loc"][:-1], values)
        nearest = difflib.get_close_matches(str(fault["loc"][-1]).lower(), known, n=1, cutoff=0.55)
        return f"unknown key; did you mean {nearest[0]}" if nearest else f"unknown key; use one of {', '.join(known)}"
    if fault["input"] is None and fault["type"] != "value_error":
        return "it is empty; give a value or remove the line"
    message = fault["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    return _WHAT_IS_NEEDED.get(fault["type"], message)


def _keys_at(location: Sequence[str | int], values: dict[str, Any]) -> list[str]:
    models: list[type[BaseModel]] = [Config]
    if location[:1] == ("sources",) and (source := source_class(values["sources"][location[1]]["type"])):
        models, location = [source.settings_model], location[2:]
    elif location[:1] == ("fixes",) and location[1:]:
        models, location = [fixer_class(values["fixes"][location[1]]["type"]).settings_model], location[2:]
    for step in location:
        # Any other step is an index, a key of the user's own choosing, or one arm of a union.
        if fields := [
            each.model_fields[step] for each in models if isinstance(step, str) and step in each.model_fields
        ]:
            models = [inner for field in fields for inner in _models_in(field.annotation)]
    return [field.alias or name for each in models for name, field in each.model_fields.items()]


def _models_in(annotation: object) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
