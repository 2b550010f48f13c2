"""What a call with no known price counts towards the day's cap. It is kept apart from the costs that are shown."""

UNPRICED_CALLS = ("ALTER TABLE model_calls ADD COLUMN assumed_usd DOUBLE PRECISION NOT NULL DEFAULT 0",)
