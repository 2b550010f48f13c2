"""The queries, a module for each kind of row."""
