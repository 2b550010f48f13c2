"""AWS's logs: CloudWatch log groups, and what EMR keeps in S3."""

from connectors.logs.cloudwatch.source import CloudWatchSettings, CloudWatchSource

__all__ = ["CloudWatchSettings", "CloudWatchSource"]
