"""Who did it, and why once more. The files in postgresql_logs are what PostgreSQL 15 wrote on meeting each fault."""

import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from agents.signatures.catalogue import SignatureError, load_catalogue
from tests.support.logs import at, triage

REFUSED = 'connection to server at "pg-01", port 5432 failed: Connection refused\n\tIs the server running on that host'
STARVED = "WARN TaskSchedulerImpl: Initial job has not accepted any resources; check your cluster UI"


def server_log(name):
    return (Path(__file__).parent / "postgresql_logs" / f"{name}.log").read_text()


async def diagnosed(log, error=None):
    """The job on edge-01 meets the server's last error, unless it is given another."""
    last = datetime.fromisoformat(re.findall(r"(?m)^\S+ \d\d:\d\d:\d\d", log)[-1]).replace(tzinfo=UTC)
    error = error or re.findall(r"(?:ERROR|FATAL):  .*", log)[-1]
    stamp = f"{last + timedelta(seconds=1):%F %T},000"
    job = f"{stamp} ERROR on pg-01: psycopg2.Error: {error}\n{stamp} INFO orders_daily finished with exit code 1\n"
    return (await triage({"edge-01": job, "pg-01": log}, opened_at=last + timedelta(minutes=2))).finding


@pytest.mark.parametrize("prefix", ["default", "pgbadger", "rds"])
async def test_the_blocker_is_named_whatever_the_line_prefix(prefix):
    finding = await diagnosed(server_log(f"lock-{prefix}"))
    assert finding.label == "Lock wait or write conflict: table stock, held by alice (psql)"
    assert "(user alice, client 127.0.0.1, application psql)" in finding.explanation
    assert finding.culprit == "pg-01"
    assert [link.citations[0].record.host for link in finding.chain] == ["pg-01", "pg-01", "edge-01", "edge-01"]
    times = [link.citations[0].record.first_seen for link in finding.chain]
    assert times == sorted(times)


async def test_a_blocker_that_logged_nothing_is_a_pid_to_paste():
    finding = await diagnosed(server_log("lock-debian"))
    assert "held by session 23317." in finding.explanation
    assert "pg_terminate_backend(23317)" in finding.next_steps[1].text


async def test_the_pid_of_a_blocker_that_has_gone_is_not_offered_for_ending():
    finding = await diagnosed(server_log("lock-default"))
    assert "had ended by 04:36:03" in finding.explanation
    assert not any("23694" in step.text for step in finding.next_steps)


async def test_an_earlier_session_with_the_same_pid_is_not_blamed():
    earlier = (
        "2026-12-30 01:00:00.000 UTC [23694] LOG:  connection authorized: user=bob database=shop application_name=x\n"
        "2026-12-30 01:00:01.000 UTC [23694] LOG:  statement: lock table stock\n"
        "2026-12-30 01:00:02.000 UTC [23694] LOG:  disconnection: session time: 0:00:02.000 user=bob host=bi-01\n"
    )
    explanation = (await diagnosed(earlier + server_log("lock-default"))).explanation
    assert "user alice" in explanation
    assert "lock table" not in explanation


async def test_a_session_that_began_hours_before_is_found_and_its_secrets_are_not_shown():
    old = (
        "2026-12-30 00:10:00.000 UTC [23317] LOG:  connection authorized: user=bob database=shop application_name=x\n"
        "2026-12-30 00:10:01.000 UTC [23317] LOG:  statement: alter role bob password 'tr0ub4dor-and-3'\n"
    )
    finding = await diagnosed(old + server_log("lock-debian"))
    assert finding.label.endswith("held by bob")
    assert "tr0ub4dor" not in finding.model_dump_json()


async def test_both_sides_of_a_deadlock_are_named():
    explanation = (await diagnosed(server_log("deadlock"))).explanation
    assert re.search(r"other side was .*application repricer.* cancelled was .*application load_stock", explanation)


async def test_the_sessions_that_fill_the_slots_are_certain_only_where_their_endings_are_logged():
    counted, uncounted = [await diagnosed(server_log(name)) for name in ("slots", "slots-no-endings")]
    assert "all 9 open sessions (user metabase, client 127.0.0.1, application Metabase)" in counted.explanation
    assert (counted.band, counted.culprit) == ("high", "pg-01")
    assert (uncounted.band, "metabase" in uncounted.label) == ("medium", False)
    assert "9 of the last 10 sessions to begin were alike (user metabase" in uncounted.explanation


@pytest.mark.parametrize(
    ("name", "thing"),
    [("bad-value", "work_mem"), ("missing-library", "pg_nope"), ("unstamped", "superuser_reserved_connections")],
)
async def test_a_stop_and_then_a_failed_start_is_about_the_start(name, thing):
    finding = await diagnosed(server_log(f"start-{name}"), REFUSED)
    assert (finding.error_class, finding.culprit, finding.rerun) == ("config", "pg-01", "will_fail")
    assert thing in finding.label
    assert [link.claim for link in finding.chain][::2] == [
        "PostgreSQL was stopped",
        "PostgreSQL refused the connection",
    ]


async def test_a_fault_after_a_good_restart_is_no_failed_start():
    lines = ["LOG:  received fast shutdown request", "LOG:  database system is ready to accept connections"]
    lines.append('FATAL:  password authentication failed for user "etl"')
    log = "".join(f"2026-12-30 04:00:0{second}.000 UTC [7] {line}\n" for second, line in enumerate(lines))
    assert "restart" not in (await diagnosed(log)).label


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("hba", "pg_hba.conf does not let the client in: user bob"),
        ("copy", "PostgreSQL rejected the rows: column qty, table stock"),
        ("null", "PostgreSQL rejected the rows: column qty, table stock"),
        ("grant", "PostgreSQL privilege missing: table secret"),
        ("read-only", "PostgreSQL is read-only: setting default_transaction_read_only, value on"),
    ],
)
async def test_the_server_is_at_fault_and_not_the_client_that_quotes_it(name, label):
    finding = await diagnosed(server_log(name))
    assert (finding.label, finding.culprit) == (label, "pg-01")


@pytest.mark.parametrize(("peer", "culprit"), [("lb-01", "lb-01"), ("edge-01", "pg-01"), ("10.0.0.7", "pg-01")])
async def test_a_hop_is_blamed_only_if_it_is_not_the_client_itself(peer, culprit):
    log = f"2026-12-30 04:00:00.000 UTC [7] LOG:  connection received: host={peer} port=5\n"
    log += "2026-12-30 04:00:09.000 UTC [7] LOG:  could not send data to client: Connection reset by peer\n"
    finding = await diagnosed(log, "could not receive data from server: Connection reset by peer")
    assert finding.culprit == culprit


async def test_the_application_that_holds_the_cluster_is_one_that_has_executors_and_has_not_ended():
    def app(minutes, name, number, *events):
        lines = [f"Registered app {name} with ID", *events]
        return "".join(at(minutes, f"INFO Master: {line} app-20260304020000-000{number}") for line in lines)

    master = app(-50, "done", 1, "Launching executor", "Removing app") + app(-40, "adhoc_ml", 2, "Launching executor")
    master += app(-6, "queued", 3) + app(-5, "orders_daily", 4)
    driver = at(-4, f"{STARVED} at master-01")
    finding = (await triage({"edge-01": driver, "master-01": master})).finding
    assert finding.label == "Job is getting no executors: cluster held by adhoc_ml"
    assert ("queued" in finding.explanation, finding.band) == (False, "medium")


SITE = r"""
- id: ledger-sealed
  class: db_lock
  match: 'sealed by ticket'
  label: Ledger sealed
  who: [{actor: ledger-ticket, part: ticket, id: 'ticket (\d+)', says: 'It was sealed by {who}.'}]
  next: ['Ask {clerk|Finance} about {ticket|it}.']
  examples: 'sealed by ticket 7'
- id: ledger-ticket
  role: actor
  match: 'opened ticket (\d+)'
  label: ticket
  values: {clerk: '(\w+) opened'}
  examples: 'ana opened ticket 7'
"""


async def test_a_site_can_join_its_own_ids():
    log = (
        at(-9, "INFO ana opened ticket 41") + at(-8, "INFO bo opened ticket 410") + at(-1, "ERROR sealed by ticket 41")
    )
    finding = (await triage(log, (("site.yaml", SITE),))).finding
    assert finding.explanation == "It was sealed by ticket 41 (clerk ana)."
    assert finding.next_steps[0].text == "Ask ana about 41."
    with pytest.raises(SignatureError, match="no actor called ledger-tikket"):
        load_catalogue((("site.yaml", SITE.replace("actor: ledger-ticket", "actor: ledger-tikket")),))
