"""Google Cloud's logs: in Cloud Logging, or where a sink has put them."""

from connectors.logs.gcp.settings import GcpSourceSettings
from connectors.logs.gcp.source import GcpSource

__all__ = ["GcpSource", "GcpSourceSettings"]
