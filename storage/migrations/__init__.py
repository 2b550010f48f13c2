"""The schema, as an ordered list of changes."""
