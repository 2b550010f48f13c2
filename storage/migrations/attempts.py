"""When a note or an acknowledgement was last sent, so that a slow write is waited for."""

ATTEMPTS = (
    "ALTER TABLE proposals ADD COLUMN attempted_at BIGINT",
    """UPDATE proposals SET attempted_at = CASE WHEN retry_at > decided_at THEN retry_at ELSE decided_at END
       WHERE write_attempted = 1""",
    "ALTER TABLE acknowledgements ADD COLUMN attempted_at BIGINT",
    "ALTER TABLE acknowledgements ADD COLUMN retry_at BIGINT NOT NULL DEFAULT 0",
)
