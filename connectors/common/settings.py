"""What the connectors' settings have in common."""

from pathlib import Path
from typing import Annotated
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationInfo


class Section(BaseModel):
    """A part of conf.yaml. An unknown key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, hide_input_in_errors=True)


def _beside_config(path: Path, info: ValidationInfo) -> Path:
    folder: Path = (info.context or {}).get("folder", Path())
    try:
        return folder / path.expanduser()
    except RuntimeError:
        raise ValueError(f"{path.parts[0]} is no user's home folder") from None


def _known_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError(f"{name!r} is not a time zone; use a name such as Europe/Paris") from None
    return name


LocalPath = Annotated[Path, AfterValidator(_beside_config)]
"""A relative path counts from the folder that holds conf.yaml."""
ZoneName = Annotated[str, AfterValidator(_known_zone)]


def one_or_more(value: object) -> object:
    """Before validating a list, so that a single name needs no brackets."""
    return [value] if isinstance(value, str) else value
