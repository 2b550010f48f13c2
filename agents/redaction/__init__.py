"""Masks secrets and personal data in outside text."""
