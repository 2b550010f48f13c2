"""An `ssh_command` entry: the operator's command, and the only values that may go into it."""

import re
import shlex
from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from agents.models import ErrorClass, Parameter, ParameterValue
from connectors.common.settings import Section, one_or_more
from connectors.fixes.settings import FixSettings
from connectors.logs.ssh.settings import SshAccess

_PLACEHOLDER = re.compile(r"\{\{ *(\w+) *\}\}")

Command = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000)]
"""Short enough for a card to show all of it."""


class CommandParameter(Parameter, Section):
    @model_validator(mode="after")
    def _is_bounded(self) -> Self:
        bounds = {"integer": {"least", "most"}, "choice": {"choices"}, "boolean": set()}[self.type]
        given = self.model_fields_set - {"type", "default"}
        if missing := bounds - given:
            raise ValueError(f"the type {self.type} needs `{min(missing)}`")
        if idle := given - bounds:
            raise ValueError(f"the type {self.type} takes no `{min(idle)}`")
        if not self.allows(self.default):
            raise ValueError("its `default` is not a value that it allows")
        return self


class SshCommandSettings(SshAccess, FixSettings):
    type: Literal["ssh_command"]
    causes: Annotated[tuple[ErrorClass, ...], BeforeValidator(one_or_more), Field(min_length=1)]
    command: Command
    parameters: dict[str, CommandParameter] = Field(default_factory=dict, max_length=10)
    command_seconds: float = Field(default=120, gt=0, le=3600)
    verify: Command | None = None
    verify_first: bool = False
    """Also before the fix, which is then dropped if `verify` already passes."""
    settle_seconds: float = Field(default=60, ge=0, le=86_400)
    """For this long after the command, a failing `verify` is asked again."""

    @model_validator(mode="after")
    def _placeholders_and_parameters_agree(self) -> Self:
        used = [found for text in (self.command, self.verify or "") for found in _PLACEHOLDER.finditer(text)]
        for found in used:
            if (name := found[1]) not in self.parameters:
                raise ValueError(f"{found[0]} is not among its `parameters`")
            needs_quotes = any(shlex.quote(choice) != choice for choice in self.parameters[name].choices)
            if needs_quotes and _ends_inside_quotes(found.string[: found.start()]):
                raise ValueError(f"{found[0]} stands inside quotes, which would undo those that its choices need")
        if unused := self.parameters.keys() - {found[1] for found in used}:
            raise ValueError(f"the parameter {min(unused)} is not used; write {{{{{min(unused)}}}}} in `command`")
        if self.verify_first and not self.verify:
            raise ValueError("`verify_first` needs `verify`")
        return self

    @property
    def is_rerun(self) -> bool:
        return False

    @property
    def offered_parameters(self) -> dict[str, Parameter]:
        return dict(self.parameters)


def filled(command: str, values: Mapping[str, ParameterValue]) -> str:
    def word(found: re.Match[str]) -> str:
        value = values[found[1]]
        return shlex.quote(str(value).lower() if isinstance(value, bool) else str(value))

    return _PLACEHOLDER.sub(word, command)


def _ends_inside_quotes(text: str) -> bool:
    try:
        shlex.split(text)
    except ValueError:
        return True
    return False
