"""The kinds of cause, and of what to do about one."""

from typing import Literal

ErrorClass = Literal[
    "oom", "cpu", "disk", "network", "service_down", "auth", "quota", "db_lock", "data", "config", "code",
    "none", "unknown",
]  # fmt: skip
Rerun = Literal["may_help", "will_fail", "not_needed", "harmful", "unknown"]
RERUN_RULED_OUT: tuple[Rerun, ...] = ("not_needed", "harmful")
Risk = Literal["low", "medium", "high"]
Owner = Literal["job", "platform", "supplier", "provider"]
