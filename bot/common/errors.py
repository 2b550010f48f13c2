class SetupError(Exception):
    """Something that the user gave is wrong. The message is one sentence on what to mend."""
