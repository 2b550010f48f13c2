"""ARIA's own logs, metrics and traces."""
