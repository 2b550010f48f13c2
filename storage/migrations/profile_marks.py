"""What a ticket must share with a card to fold under it, and other indexes that spare a flood reading every row."""

PROFILE_MARKS = (
    """CREATE TABLE profile_marks (
        mark TEXT NOT NULL,
        incident_number TEXT NOT NULL,
        PRIMARY KEY (mark, incident_number)
    )""",
    # The empty mark goes with every ticket, so a storm that is under way keeps its card.
    """INSERT INTO profile_marks SELECT '', incident_number FROM incidents
       WHERE profile IS NOT NULL AND joined_at >= (SELECT max(joined_at) FROM incidents) - 900000""",
    "CREATE INDEX incidents_unprofiled ON incidents (joined_at) WHERE profile IS NULL",
    "CREATE INDEX incidents_urgent ON incidents (channel, arrived_at) WHERE priority <= 1",
    "CREATE INDEX proposals_by_incident_state ON proposals (incident_number, state)",
)
