"""The model investigates with read-only tools, and code decides how much of its answer to believe."""
