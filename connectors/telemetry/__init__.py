"""The sources of metrics and traces."""
