"""What several agents share: names, time windows, wording and log events."""
