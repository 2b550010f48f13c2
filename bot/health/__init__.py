"""How ARIA itself is doing."""
