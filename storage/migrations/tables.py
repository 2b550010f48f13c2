"""The tables that the released migrations made. None of this may change."""

MEMORIES = (
    # A row with no memory was forgotten. It stays so that no import brings the incident back.
    "CREATE TABLE memories (incident_number TEXT PRIMARY KEY, memory TEXT, happened_at BIGINT NOT NULL)",
    "CREATE INDEX memories_by_time ON memories (happened_at, incident_number) WHERE memory IS NOT NULL",
    """CREATE TABLE memory_terms (
        term TEXT NOT NULL,
        happened_at BIGINT NOT NULL,
        incident_number TEXT NOT NULL,
        PRIMARY KEY (term, happened_at, incident_number)
    )""",
    "CREATE INDEX memory_terms_by_incident ON memory_terms (incident_number)",
)

REPLICAS = (
    "CREATE TABLE replicas (id TEXT PRIMARY KEY, alive_until BIGINT NOT NULL, leads INTEGER NOT NULL DEFAULT 0)",
)

PRUNING = (
    "ALTER TABLE runs ADD COLUMN is_pruned INTEGER NOT NULL DEFAULT 0",
    "CREATE INDEX runs_unpruned ON runs (started_at) WHERE is_pruned = 0",
    "CREATE INDEX model_calls_unpruned ON model_calls (made_at) WHERE prompt <> ''",
    "CREATE INDEX questions_by_time ON questions (asked_at)",
)

AUDIT = (
    """CREATE TABLE audit (
        position BIGINT PRIMARY KEY,
        made_at BIGINT NOT NULL,
        actor TEXT NOT NULL,
        event TEXT NOT NULL,
        incident_number TEXT NOT NULL,
        detail TEXT NOT NULL,
        hash TEXT NOT NULL
    )""",
    "CREATE INDEX audit_by_incident ON audit (incident_number, position)",
)

DELIVERIES = (
    """CREATE TABLE channels (
        name TEXT PRIMARY KEY,
        priorities TEXT NOT NULL,
        assignment_groups TEXT NOT NULL,
        paused_until BIGINT NOT NULL DEFAULT 0,
        problem TEXT NOT NULL DEFAULT '',
        problem_at BIGINT NOT NULL DEFAULT 0
    )""",
    """CREATE TABLE deliveries (
        run_id TEXT NOT NULL,
        channel TEXT NOT NULL,
        incident_number TEXT NOT NULL,
        priority TEXT NOT NULL,
        turn INTEGER NOT NULL,
        state TEXT NOT NULL DEFAULT 'waiting',
        failures INTEGER NOT NULL DEFAULT 0,
        problem TEXT NOT NULL DEFAULT '',
        retry_at BIGINT NOT NULL DEFAULT 0,
        created_at BIGINT NOT NULL,
        PRIMARY KEY (run_id, channel)
    )""",
    "CREATE INDEX deliveries_waiting ON deliveries (channel) WHERE state = 'waiting'",
    "CREATE INDEX deliveries_by_incident ON deliveries (incident_number, channel)",
    "CREATE INDEX deliveries_by_time ON deliveries (created_at)",
)

ALERTS = (
    """CREATE TABLE alerts (
        incident_number TEXT PRIMARY KEY,
        serial BIGINT NOT NULL UNIQUE,
        sender TEXT NOT NULL,
        subject TEXT NOT NULL,
        firing TEXT NOT NULL,
        started_at BIGINT NOT NULL,
        heard_at BIGINT NOT NULL,
        resolved_at BIGINT
    )""",
    "CREATE INDEX alerts_by_subject ON alerts (subject, firing)",
)

FILINGS = (
    """CREATE TABLE drafts (
        id TEXT PRIMARY KEY,
        incident_number TEXT NOT NULL,
        document TEXT NOT NULL,
        made_at BIGINT NOT NULL
    )""",
    "CREATE INDEX drafts_by_incident ON drafts (incident_number, made_at)",
    """CREATE TABLE filings (
        id TEXT PRIMARY KEY,
        incident_number TEXT NOT NULL,
        kind TEXT NOT NULL,
        state TEXT NOT NULL,
        requested_by TEXT NOT NULL,
        requested_at BIGINT NOT NULL,
        document TEXT,
        sends INTEGER NOT NULL DEFAULT 0,
        attempted_at BIGINT,
        retry_at BIGINT NOT NULL DEFAULT 0,
        problem TEXT NOT NULL DEFAULT '',
        record_key TEXT NOT NULL DEFAULT '',
        url TEXT NOT NULL DEFAULT '',
        UNIQUE (incident_number, kind)
    )""",
    "CREATE INDEX filings_waiting ON filings (retry_at) WHERE state = 'waiting'",
    "CREATE INDEX filings_by_record ON filings (record_key)",
    *ALERTS,
)

ACKNOWLEDGEMENTS = (
    """CREATE TABLE acknowledgements (
        incident_number TEXT PRIMARY KEY,
        state TEXT NOT NULL,
        summary TEXT NOT NULL,
        revision TEXT NOT NULL
    )""",
)

FIXES = (
    """CREATE TABLE fixes (
        id TEXT PRIMARY KEY,
        run_id TEXT NOT NULL,
        incident_number TEXT NOT NULL,
        name TEXT NOT NULL,
        subject TEXT NOT NULL,
        plan TEXT NOT NULL,
        state TEXT NOT NULL,
        reason TEXT NOT NULL,
        proposed_at BIGINT NOT NULL,
        expires_at BIGINT NOT NULL,
        decided_by TEXT NOT NULL,
        escalated_by TEXT NOT NULL DEFAULT '',
        started_at BIGINT,
        receipt TEXT NOT NULL DEFAULT '',
        detail TEXT NOT NULL DEFAULT '',
        look_at BIGINT NOT NULL DEFAULT 0
    )""",
    "CREATE INDEX fixes_by_incident ON fixes (incident_number, proposed_at)",
    "CREATE INDEX fixes_by_state ON fixes (state)",
    "CREATE INDEX fixes_by_subject ON fixes (name, subject)",
)
