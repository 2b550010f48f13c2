"""Failed job runs from Databricks, with what happened to their clusters."""

from connectors.logs.databricks.settings import DatabricksSettings
from connectors.logs.databricks.source import DatabricksSource

__all__ = ["DatabricksSettings", "DatabricksSource"]
