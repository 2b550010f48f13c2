"""Thin Slack listeners: commands, buttons, forms and messages."""
