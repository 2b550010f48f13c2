"""The sources of logs."""
