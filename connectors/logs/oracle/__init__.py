"""Reads an Oracle database's alert log, blocking sessions and tablespace use, with fixed SELECT statements."""

from connectors.logs.oracle.settings import OracleSettings
from connectors.logs.oracle.source import OracleSource

__all__ = ["OracleSettings", "OracleSource"]
