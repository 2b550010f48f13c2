"""The runs that OpenLineage events tell of, and their graph. `seen_at` is when the last event about a row arrived."""

LINEAGE = (
    """CREATE TABLE lineage_runs (
        id TEXT PRIMARY KEY,
        job TEXT NOT NULL,
        started_at BIGINT NOT NULL,
        run TEXT NOT NULL,
        query TEXT NOT NULL,
        seen_at BIGINT NOT NULL
    )""",
    "CREATE INDEX lineage_runs_by_job ON lineage_runs (job, started_at)",
    "CREATE INDEX lineage_runs_by_age ON lineage_runs (seen_at)",
    "CREATE TABLE lineage_queries (id TEXT PRIMARY KEY, text TEXT NOT NULL, seen_at BIGINT NOT NULL)",
    "CREATE INDEX lineage_queries_by_age ON lineage_queries (seen_at)",
    "CREATE TABLE lineage_nodes (id TEXT PRIMARY KEY, node TEXT NOT NULL, seen_at BIGINT NOT NULL)",
    "CREATE INDEX lineage_nodes_by_age ON lineage_nodes (seen_at)",
    """CREATE TABLE lineage_edges (
        source TEXT NOT NULL,
        target TEXT NOT NULL,
        seen_at BIGINT NOT NULL,
        PRIMARY KEY (source, target)
    )""",
    "CREATE INDEX lineage_edges_by_target ON lineage_edges (target, source)",
    "CREATE INDEX lineage_edges_by_age ON lineage_edges (seen_at)",
    "CREATE TABLE lineage_spellings (spelling TEXT NOT NULL, node TEXT NOT NULL, PRIMARY KEY (spelling, node))",
    "CREATE INDEX lineage_spellings_by_node ON lineage_spellings (node)",
)
