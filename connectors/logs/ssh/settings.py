from pathlib import Path
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, model_validator

from connectors.common.host_globs import is_well_formed
from connectors.common.settings import LocalPath, Section, ZoneName, one_or_more
from connectors.logs.ssh.presets import PRESETS, Preset

ProbeName = Literal["disk", "inodes", "memory", "load", "kernel_kills"]


def _absolute(path: str) -> str:
    if not path.startswith("/") or ".." in path.split("/"):
        raise ValueError(f"{path!r} must be a full path with no '..', such as /var/log/hadoop-*/*")
    return path


def _host_name(name: str) -> str:
    if not is_well_formed(name):
        raise ValueError("it should be a host name or an IP address, with no user or port")
    return name


def _all_or_none(value: object) -> object:
    if isinstance(value, bool):
        return get_args(ProbeName) if value else ()
    return one_or_more(value)


class JumpSettings(Section):
    host: Annotated[str, AfterValidator(_host_name)]
    port: int = Field(default=22, ge=1, le=65535)
    user: str | None = None
    key: LocalPath | None = None
    """Unset, the user and the key are those for the host itself."""
    key_passphrase: SecretStr | None = None


class SshAccess(Section):
    user: str = Field(min_length=1)
    key: LocalPath
    key_passphrase: SecretStr | None = None
    known_hosts: LocalPath = Field(default=Path("~/.ssh/known_hosts"), validate_default=True)
    port: int = Field(default=22, ge=1, le=65535)
    jump: JumpSettings | None = None
    timeout_seconds: float = Field(default=15, gt=0)
    """For connecting, and for each request after that."""


class SshSettings(SshAccess):
    type: Literal["ssh"]
    hosts: tuple[str, ...] = Field(min_length=1)
    """Globs. A `*` stays within one label of a name, unless it is the whole first label or ends an IP address."""
    preset: Annotated[tuple[Preset, ...], BeforeValidator(one_or_more)] = ()
    paths: tuple[Annotated[str, AfterValidator(_absolute)], ...] = ()
    """Globs, in which `**` stands for any depth. A folder means the files beneath it."""
    probes: Annotated[tuple[ProbeName, ...], BeforeValidator(_all_or_none)] | None = None
    """Unset, all of them run wherever the account may run commands."""
    timezone: ZoneName = "UTC"

    @model_validator(mode="after")
    def _has_somewhere_to_look(self) -> Self:
        if not self.globs:
            raise ValueError("it needs `paths` or a `preset`")
        return self

    @property
    def globs(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*(glob for name in self.preset for glob in PRESETS[name]), *self.paths]))
