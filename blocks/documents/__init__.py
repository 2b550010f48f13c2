"""Longer texts: the work note, the postmortem and the terminal report."""
