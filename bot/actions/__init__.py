"""Everything that changes something outside Slack, and the policy that it must pass first."""
