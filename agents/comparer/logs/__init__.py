"""Runs read from plain logs, with no knowledge of any job's wording."""
