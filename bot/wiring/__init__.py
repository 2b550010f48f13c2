"""Builds the pipeline, the connectors and the store from the settings."""
