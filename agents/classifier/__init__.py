"""From candidates to one finding, with its confidence. It needs no model."""
