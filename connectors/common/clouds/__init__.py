"""Signing in to each cloud, for its log sources and its secret store."""
