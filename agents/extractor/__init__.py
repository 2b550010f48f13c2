"""From bytes to records, to patterns, to ranked evidence."""
