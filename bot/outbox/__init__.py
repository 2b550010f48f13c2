"""Sends whatever ARIA owes the outside."""
