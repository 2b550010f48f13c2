"""Spark applications as runs: their event logs, and why one was slower than the others."""
