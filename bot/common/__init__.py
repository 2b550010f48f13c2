"""Small helpers that several of the folders share."""
