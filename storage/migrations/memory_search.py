"""Memories that were indexed by earlier rules are marked, so that the next search indexes them again."""

MEMORY_SEARCH = (
    "ALTER TABLE memories ADD COLUMN is_stale INTEGER NOT NULL DEFAULT 1",
    "CREATE INDEX memories_stale ON memories (incident_number) WHERE is_stale = 1 AND memory IS NOT NULL",
)
