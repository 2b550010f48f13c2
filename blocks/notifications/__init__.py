"""The verdict for channels other than Slack."""
