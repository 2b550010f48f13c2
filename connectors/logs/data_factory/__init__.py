"""Azure Data Factory's failed pipeline runs."""

from connectors.logs.data_factory.api import DataFactorySettings
from connectors.logs.data_factory.source import DataFactorySource

__all__ = ["DataFactorySettings", "DataFactorySource"]
