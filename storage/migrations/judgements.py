"""What people said of each verdict gets a table, filled from the decisions and corrections that were on record."""

JUDGEMENTS = (
    """CREATE TABLE judgements (
        run_id TEXT PRIMARY KEY,
        incident_number TEXT NOT NULL,
        band TEXT NOT NULL,
        is_right INTEGER NOT NULL,
        correction TEXT,
        judged_by TEXT NOT NULL,
        judged_by_name TEXT NOT NULL,
        judged_at BIGINT NOT NULL
    )""",
    "CREATE INDEX judgements_by_incident ON judgements (incident_number, judged_at)",
    "CREATE INDEX judgements_by_band ON judgements (band, is_right)",
    # An edited note did not say whether the cause was right.
    """INSERT INTO judgements (run_id, incident_number, band, is_right, judged_by, judged_by_name, judged_at)
       SELECT run_id, incident_number, band, CASE WHEN state = 'rejected' THEN 0 ELSE 1 END,
              decided_by, decided_by_name, decided_at
       FROM proposals WHERE decided_by NOT IN ('', 'aria') AND decided_at IS NOT NULL
       AND (state = 'rejected' OR (band <> '' AND edited = 0))""",
    # A corrected memory has the two fields of a correction.
    """UPDATE judgements SET correction = (
           SELECT memory FROM memories WHERE memories.incident_number = judgements.incident_number
           AND replace(memory, '"origin":"corrected"', '') <> memory
       ) WHERE is_right = 0""",
)
