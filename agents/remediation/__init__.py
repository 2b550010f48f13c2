"""Which fix suits a finding, and whether policy allows it."""
