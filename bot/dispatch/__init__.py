"""The one mechanism that runs background work, and sends what ARIA owes the outside."""
