"""Which runbook a verdict or a search finds, and what is quoted from it."""

from typing import get_args

import pytest

from agents.models import Comparison, Difference, ErrorClass, Evidence, Finding, LogPattern, Report
from connectors.runbooks.library import RunbookLibrary
from connectors.runbooks.settings import RunbookSettings
from tests.support.logs import at, ticket, triage

SITE = {
    "spark-memory.md": "# Spark executors run out of memory\nTasks die when the heap is exhausted.",
    "oracle-memory.md": "# Oracle runs out of memory\nSessions cannot allocate from the shared pool.",
    "tablespace.md": "# Oracle tablespace is full\nInserts fail since a segment cannot grow. Add a datafile.",
    "names.md": "# DNS trouble\nA lookup that worked yesterday gives nothing. Compare the resolvers.",
    "firewall.md": "# Firewall drops traffic\nBoth ends are up, but no packet gets through.",
    "welcome.md": "# Welcome\nWe run Spark and Oracle on edge-01. When orders_daily has failed, read the ticket.",
}
HEAP = "ERROR org.apache.spark.executor.Executor: Exception in task 3\njava.lang.OutOfMemoryError: Java heap space"
TABLESPACE = "ERROR ORA-01653: unable to extend table SALES.ORDERS by 128 in tablespace USERS"


@pytest.fixture
def library_of(tmp_path):
    def build(files):
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        return RunbookLibrary(RunbookSettings(folder=tmp_path))

    return build


def verdict(error_class, label=""):
    return Report(
        incident=ticket(), finding=Finding(error_class=error_class, label=label, explanation="", confidence=0.8)
    )


def paths(matches):
    return [match.path for match in matches]


@pytest.mark.parametrize(
    ("logged", "expected"),
    [
        (HEAP, "spark-memory.md"),
        ("ERROR ORA-04031: unable to allocate 4096 bytes of shared memory", "oracle-memory.md"),
        (TABLESPACE, "tablespace.md"),
        ("ERROR java.net.UnknownHostException: pg-01", "names.md"),
    ],
)
async def test_prose_that_quotes_no_log_line_is_found_among_near_neighbours(library_of, logged, expected):
    found = paths(await library_of(SITE).for_report(await triage(at(-1, logged))))
    assert found[0] == expected
    assert "welcome.md" not in found


async def test_a_fitting_runbook_comes_before_the_shipped_one(library_of):
    assert paths(await library_of(SITE).for_report(await triage(at(-1, HEAP)))) == ["spark-memory.md", "shipped/oom.md"]


async def test_a_runbook_for_another_product_or_fault_is_not_offered(library_of):
    others = {name: text for name, text in SITE.items() if name != "spark-memory.md"}
    assert paths(await library_of(others).for_report(await triage(at(-1, HEAP)))) == ["shipped/oom.md"]


@pytest.mark.parametrize("report", [verdict("none", "No memory fault"), verdict("unknown"), Report(incident=ticket())])
async def test_there_is_no_runbook_without_a_fault(library_of, report):
    assert await library_of(SITE).for_report(report) == []


async def test_an_error_code_finds_its_runbook_though_the_cause_is_unknown(library_of):
    library = library_of({**SITE, "vendor.md": "# Loader licence\nLDR-417 means that it has run out."})
    report = await triage(at(-1, "ERROR LDR-00417 raised by the loader"))
    assert report.finding.error_class == "unknown"
    assert paths(await library.for_report(report)) == ["vendor.md"]


async def test_the_runbook_of_the_tickets_service_leads_and_a_retired_one_trails(library_of):
    text = SITE["spark-memory.md"]
    library = library_of(
        {"a.md": text.replace("# ", "# [Deprecated] "), "b.md": text, "c.md": f"---\nservice: edge-01\n---\n{text}"}
    )
    assert paths(await library.for_report(await triage(at(-1, HEAP))))[:2] == ["c.md", "b.md"]


@pytest.mark.parametrize("error_class", sorted(set(get_args(ErrorClass)) - {"none", "unknown"}))
async def test_each_fault_class_ships_a_runbook_that_is_quoted_with_its_warnings(error_class):
    (match,) = await RunbookLibrary(RunbookSettings()).for_report(verdict(error_class))
    assert [line for line in match.section.splitlines() if line.istitle() or line == "Do not"] == [
        "Confirm",
        "Fix",
        "Do not",
    ]
    assert not match.section.endswith("…")
    assert "[REDACTED]" not in match.section


async def test_a_handbook_is_quoted_by_the_topic_that_fits_with_its_fix(library_of):
    handbook = (
        "# Database handbook\n## Locks\n### Symptoms\nSessions wait.\n### Fix\nFind the blocker.\n"
        "## Tablespace full\n### Symptoms\nORA-1653 on insert.\n### Contacts\nThe DBAs.\n"
        "### Fix\n```\n# as sysdba\nalter database\n```\n## Passwords\n### Fix\nUnlock the account.\n"
    )
    match, _ = await library_of({"db.md": handbook}).for_report(await triage(at(-1, TABLESPACE)))
    assert match.title == "Database handbook"
    assert match.section == "Symptoms\nORA-1653 on insert.\n\nFix\n    # as sysdba\n    alter database"


async def test_a_quote_keeps_commands_as_written_and_has_no_fence_comment_or_stack_frame(library_of):
    text = (
        "# Zebra\n<!-- draft -->\nRun rm /tmp/*.a /tmp/*.b on <host>, or ```reset```.\n\n"
        "1. Look:\n   ~~~sh\n   ls __x__\n   ~~~\n\n```\nBoom\n\tat a.B.c(B.java:1)\n# never closed"
    )
    (match,) = await library_of({"a.md": text}).search("zebra")
    assert match.section == (
        "Run rm /tmp/*.a /tmp/*.b on <host>, or `reset`.\n\n1. Look:\n    ls __x__\n\n    Boom\n    # never closed"
    )


FRAMES = "\tat org.apache.spark.executor.Executor.run(Executor.scala:1)\n\tat oracle.jdbc.Column.value(Column.java:2)\n"
NEIGHBOURS = {
    "python.md": "# Python job raises ValueError\nThe value of a column is too large for the frame.",
    "standby.md": "# Rebuild a PostgreSQL standby\nIt needs a replication slot. Remove the old data directory.",
    "trace.md": f"# Portal login page is blank\n```\njava.io.IOException: no theme\n{FRAMES}```",
    "catalogue.md": "# Errors that we have met\n## Spark\nExecutors log to Java files.\n"
    "## Oracle\nA column has a value.\n## PostgreSQL\nA connection is reserved.\n## ORA-01653\nAdd a datafile.",
}


@pytest.mark.parametrize(
    ("logged", "expected"),
    [
        ('ERROR ORA-12899: value too large for column "DW"."T"."C" (actual: 44, maximum: 40)', []),
        ("ERROR psycopg2.OperationalError: FATAL: remaining connection slots are reserved for superusers", []),
        (f"{HEAP}\n{FRAMES}", []),
        (TABLESPACE, ["ORA-01653\nAdd a datafile."]),
    ],
)
async def test_shared_words_frames_or_a_catalogues_breadth_are_no_shared_fault(library_of, logged, expected):
    *own, shipped = await library_of(NEIGHBOURS).for_report(await triage(at(-1, logged)))
    assert ([match.section for match in own], shipped.path[:8]) == (expected, "shipped/")


BY_DIFFERENCE = {
    "a.md": "# Spark data skew\nSalt the key.",
    "b.md": "# A load wrote no rows\nCheck the feed.",
    "c.md": "# Bad or late input data\nCall the supplier.",
    "d.md": "# Rolling back a config change\nRevert it.",
    "e.md": "# Oracle is slow\nGather statistics.",
}


@pytest.mark.parametrize(
    ("reader", "kind", "error_class", "label", "own", "shipped"),
    [
        ("spark", "measure", "data", "orders has data skew in stage 6: a hot key", ["a.md"], "slow"),
        ("spark", "measure", "quota", "orders waited 2 min for executors", [], "slow"),
        ("lineage", "measure", "data", "orders wrote no rows to raw.orders", ["b.md"], "wrong_output"),
        ("logs", "setting", "config", "orders ran without eu in regions", ["d.md"], "changed"),
        ("lineage", "setting", "code", "The SQL of orders changed", ["d.md"], "changed"),
        ("logs", "ran_twice", "config", "orders ran twice", [], "ran_twice"),
        ("logs", "not_started", "config", "orders did not run", [], "not_run"),
        ("logs", "stopped", "service_down", "orders stopped in mid-run", [], "stopped"),
        ("logs", "stopped", "db_lock", "orders is stuck behind a lock", [], "db_lock"),
        ("lineage", "failed", "auth", "orders failed: Permission denied", [], "auth"),
    ],
)
async def test_a_verdict_from_a_difference_gets_the_runbook_for_what_happened(
    library_of, reader, kind, error_class, label, own, shipped
):
    record = LogPattern(id="1", text="starting", host="edge-01", path="app.log")
    difference = Difference(kind=kind, subject="", label=label, summary="", tonight=record, error_class=error_class)
    evidence = Evidence(comparisons=(Comparison(job="orders", reader=reader, differences=(difference,)),))
    report = verdict(error_class, label).model_copy(update={"evidence": evidence})
    matches = await library_of(BY_DIFFERENCE).for_report(report)
    assert paths(matches) == [*own, f"shipped/{shipped}.md"]
    assert "Do not" in matches[-1].section


async def test_a_pointer_to_another_runbook_is_no_match(library_of):
    library = library_of({"a.md": "# Restarting the portal\nUse the console.\n## See also\nZebra migrations"})
    assert await library.search("zebra migrations") == []


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("firewalls dropping", ["firewall.md"]),
        ("kerberos keytab", ["shipped/auth.md"]),
        ("holiday calendar for oracle", []),
        ('" OR * (', []),
        ("", []),
    ],
)
async def test_search_takes_any_words(library_of, words, expected):
    assert paths(await library_of(SITE).search(words))[:1] == expected


async def test_what_is_returned_is_redacted_and_bounded(library_of):
    text = "# Zebra password=dummy-in-title\nConnect with password=dummy-in-text\n" + "Then wait a while.\n" * 500
    (match,) = await library_of({"a.md": text}).search("zebra")
    assert "dummy-in" not in match.model_dump_json()
    assert match.section.endswith("Then wait a while.\n…")
