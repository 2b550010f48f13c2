"""The migrations, in order. A released one is never changed: add another.

Ids are text, times are milliseconds since the epoch, and JSON is text.
"""

from storage.migrations import tables
from storage.migrations.attempts import ATTEMPTS
from storage.migrations.judgements import JUDGEMENTS
from storage.migrations.lineage import LINEAGE
from storage.migrations.memory_search import MEMORY_SEARCH
from storage.migrations.profile_marks import PROFILE_MARKS
from storage.migrations.unpriced_calls import UNPRICED_CALLS

MIGRATIONS: dict[str, tuple[str, ...]] = {
    "001_runs": (
        """CREATE TABLE runs (
            run_id TEXT PRIMARY KEY,
            incident_number TEXT NOT NULL,
            origin TEXT NOT NULL,
            requested_by TEXT NOT NULL,
            window_request TEXT NOT NULL,
            status TEXT NOT NULL,
            report TEXT NOT NULL,
            started_at BIGINT NOT NULL,
            ended_at BIGINT,
            error_class TEXT,
            band TEXT
        )""",
        "CREATE INDEX runs_by_class ON runs (error_class, started_at)",
        "CREATE INDEX runs_by_band ON runs (band, started_at)",
        "CREATE INDEX runs_by_incident ON runs (incident_number, started_at)",
        "CREATE INDEX runs_by_start ON runs (started_at)",
        "CREATE INDEX runs_by_status ON runs (status, started_at)",
        """CREATE TABLE incidents (
            incident_number TEXT PRIMARY KEY,
            shown_run_id TEXT NOT NULL,
            second_look_at BIGINT,
            ticket TEXT NOT NULL,
            is_open INTEGER NOT NULL,
            channel TEXT NOT NULL,
            ci TEXT NOT NULL,
            priority INTEGER NOT NULL,
            placement TEXT NOT NULL,
            under TEXT NOT NULL DEFAULT '',
            profile TEXT,
            arrived_at BIGINT NOT NULL,
            joined_at BIGINT NOT NULL
        )""",
        "CREATE INDEX incidents_by_placement ON incidents (placement, joined_at)",
        "CREATE INDEX incidents_by_lead ON incidents (under)",
        "CREATE INDEX incidents_by_arrival ON incidents (arrived_at)",
        "CREATE INDEX incidents_due ON incidents (second_look_at) WHERE second_look_at IS NOT NULL",
        """CREATE TABLE proposals (
            id TEXT PRIMARY KEY,
            run_id TEXT NOT NULL,
            incident_number TEXT NOT NULL,
            note TEXT NOT NULL,
            state TEXT NOT NULL,
            band TEXT NOT NULL DEFAULT '',
            edited INTEGER NOT NULL DEFAULT 0,
            decided_by TEXT NOT NULL DEFAULT '',
            decided_by_name TEXT NOT NULL DEFAULT '',
            decided_at BIGINT,
            write_attempted INTEGER NOT NULL DEFAULT 0,
            problem TEXT NOT NULL DEFAULT '',
            retry_at BIGINT NOT NULL DEFAULT 0
        )""",
        "CREATE INDEX proposals_by_incident ON proposals (incident_number)",
        "CREATE INDEX proposals_by_state ON proposals (state)",
        """CREATE TABLE posts (
            key TEXT PRIMARY KEY,
            incident_number TEXT NOT NULL,
            priority INTEGER NOT NULL,
            content TEXT,
            channel TEXT NOT NULL DEFAULT '',
            thread_ts TEXT,
            ts TEXT,
            revision INTEGER NOT NULL DEFAULT 1,
            sent_revision INTEGER NOT NULL DEFAULT 0,
            is_progress INTEGER NOT NULL DEFAULT 0,
            attempted_at BIGINT,
            retry_at BIGINT NOT NULL DEFAULT 0,
            created_at BIGINT NOT NULL
        )""",
        "CREATE INDEX posts_unsent ON posts (priority, created_at) WHERE revision > sent_revision",
        "CREATE INDEX posts_by_message ON posts (channel, ts)",
        "CREATE INDEX posts_by_incident ON posts (incident_number)",
        """CREATE TABLE questions (
            id TEXT PRIMARY KEY,
            channel TEXT NOT NULL,
            thread_ts TEXT,
            conversation TEXT NOT NULL,
            asked_by TEXT NOT NULL,
            text TEXT NOT NULL,
            uploads TEXT NOT NULL,
            card_of TEXT NOT NULL,
            incident_number TEXT NOT NULL DEFAULT '',
            pasted TEXT,
            answer TEXT,
            asked_at BIGINT NOT NULL
        )""",
        "CREATE INDEX questions_by_conversation ON questions (conversation, asked_at)",
        "CREATE INDEX questions_open ON questions (asked_at) WHERE answer IS NULL",
        """CREATE TABLE model_calls (
            id TEXT PRIMARY KEY,
            run_id TEXT NOT NULL,
            purpose TEXT NOT NULL,
            prompt TEXT NOT NULL,
            reply TEXT NOT NULL,
            cost_usd DOUBLE PRECISION NOT NULL,
            duration_ms BIGINT NOT NULL,
            made_at BIGINT NOT NULL
        )""",
        "CREATE INDEX model_calls_by_run ON model_calls (run_id)",
        "CREATE INDEX model_calls_by_time ON model_calls (made_at, cost_usd)",
        "CREATE TABLE bookmarks (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    ),
    "002_memories": tables.MEMORIES,
    "003_replicas": tables.REPLICAS,
    "004_pruning": tables.PRUNING,
    "005_figures": (
        "DROP INDEX runs_by_start",
        "CREATE INDEX runs_by_start ON runs (started_at, ended_at)",
        # Each holds every filter's column, so that counting under several filters reads no report.
        "DROP INDEX runs_by_class",
        "CREATE INDEX runs_by_class ON runs (error_class, started_at, status, band, incident_number)",
        "DROP INDEX runs_by_band",
        "CREATE INDEX runs_by_band ON runs (band, started_at, status, error_class, incident_number)",
        "DROP INDEX runs_by_status",
        "CREATE INDEX runs_by_status ON runs (status, started_at, error_class, band, incident_number)",
        "CREATE INDEX proposals_by_decision ON proposals (decided_at, band, state, edited)",
    ),
    "006_audit": tables.AUDIT,
    "007_deliveries": tables.DELIVERIES,
    "008_filings": tables.FILINGS,
    "009_acting": (
        "ALTER TABLE proposals ADD COLUMN reason TEXT NOT NULL DEFAULT ''",
        *tables.ACKNOWLEDGEMENTS,
        *tables.FIXES,
    ),
    "010_attempts": ATTEMPTS,
    "011_judgements": JUDGEMENTS,
    "012_lineage": LINEAGE,
    "013_memory_search": MEMORY_SEARCH,
    "014_unpriced_calls": UNPRICED_CALLS,
    "015_profile_marks": PROFILE_MARKS,
}
