"""The pieces and the wording that every output shares."""
