"""Memory, runbooks, impact and changes. What they find is advice, never evidence of the cause."""
