from typing import Literal

from pydantic import Field, SecretStr

from connectors.common.settings import Section


class OracleSettings(Section):
    type: Literal["oracle"]
    hosts: tuple[str, ...] = Field(min_length=1)
    """Globs for what tickets and logs call this database or its hosts. None of them is ever connected to."""
    dsn: str = Field(min_length=1)
    root_dsn: str | None = Field(default=None, min_length=1)
    """Where `dsn` is a pluggable database: its container's root, whose alert log has the instance's own messages."""
    thick: bool = False
    """Use Oracle's client libraries, which Native Network Encryption and old passwords need."""
    user: str = Field(min_length=1)
    password: SecretStr
    most_records: int = Field(default=5_000, ge=1, le=50_000)
    baseline_records: int = Field(default=1_000, ge=0, le=50_000)
