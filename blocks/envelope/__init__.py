"""The JSON that `--json` and the REST API speak."""
