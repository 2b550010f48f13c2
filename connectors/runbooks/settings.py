"""The `runbooks` part of conf.yaml."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, model_validator

from connectors.common.settings import LocalPath, Section, one_or_more


def _all_or_names(value: object) -> object:
    return value if value == "all" else one_or_more(value)


class RunbookSettings(Section):
    folder: LocalPath | None = None
    knowledge_bases: Annotated[Literal["all"] | tuple[str, ...], BeforeValidator(_all_or_names)] = ()
    """The ServiceNow knowledge bases whose published articles count as runbooks."""
    embeddings: Annotated[bool | LocalPath, Field(union_mode="left_to_right")] = False
    """True fetches the model from its hub. A folder holds a copy of it."""

    @model_validator(mode="before")
    @classmethod
    def _a_path_alone_is_the_folder(cls, value: object) -> object:
        return {"folder": value} if isinstance(value, str | Path) else value
