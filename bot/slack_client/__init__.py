"""Slack's Web API as ARIA uses it: sign-in, people, history and files."""
