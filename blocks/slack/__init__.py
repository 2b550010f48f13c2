"""Block Kit: the card, its thread and its forms."""
