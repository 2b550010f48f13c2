"""How tickets arrive, and how their later changes are followed."""
