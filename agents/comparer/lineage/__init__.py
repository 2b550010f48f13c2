"""Runs read from OpenLineage events, and the walks from what a ticket names to the origin and to who is hit."""
