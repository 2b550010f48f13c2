"""What connectors share: HTTP, the network policy, sign-in and settings."""
