import subprocess
import sys
from unittest.mock import MagicMock

import oracledb
import pytest

from agents.models import Target
from agents.ports import UpstreamError
from connectors.common.network import Network, NetworkSettings
from connectors.logs.oracle import OracleSettings, OracleSource, state
from tests.fakes.sources.oracle import QUERY, SETTINGS, Connection, alert, source_over
from tests.support.loopback import free_port
from tests.support.readings import classified, texts_of, window_ending

ALERT_LOG = "V$DIAG_ALERT_EXT"
FULL = "ORA-1653: unable to extend table SALES.ORDERS by 8192 in tablespace USERS"
NO_GRANT = "ORA-00942: table or view does not exist"
USERS = ("USERS", 100.0, 32 << 30)


def blocker(seconds, program="sqlplus"):
    return 412, 1, "ETL", program, "edge-01", "INACTIVE", 3, seconds, "enq: TX - row lock contention"


async def fetch(connection, settings=None, network=None, **query):
    with source_over(connection, network, **settings or {}) as source:
        async with source.open(QUERY.model_copy(update=query)) as listing:
            return listing, await texts_of(listing)


async def test_the_alert_log_comes_in_order_after_its_baseline_and_the_connection_is_closed():
    edge = alert(-30, "at the edge")
    connection = Connection([alert(-2, FULL, 8), alert(-2, "Errors in file\n", 7), edge], [alert(-90, "before"), edge])
    listing, texts = await fetch(connection)
    assert texts[ALERT_LOG].splitlines() == [
        "2026-03-04T01:42:00.000000Z before",
        "2026-03-04T02:42:00.000000Z at the edge",
        "2026-03-04T03:10:00.000000Z Errors in file",
        f"2026-03-04T03:10:00.000000Z {FULL}",
    ]
    assert (listing.left_out, connection.is_closed) == ("", True)


async def test_a_cut_alert_log_says_so():
    listing, texts = await fetch(Connection([alert(-2, FULL), alert(0, "calm")]), {"most_records": 1})
    assert ("calm" in texts[ALERT_LOG], listing.left_out.startswith("too many")) == (False, True)


async def test_words_are_only_ever_bound_and_every_statement_is_a_select():
    connection, word = Connection(), "x') > 0; DROP TABLE t -- :y {z}"
    await fetch(connection, words=(word, ""), window=window_ending(0))
    assert [sql.split()[0] for sql, _ in connection.calls] == ["SELECT"] * 4
    sql, binds = connection.calls[-1]
    assert ("DROP" in sql, binds["word0"], "word1" in binds) == (False, word, False)


@pytest.mark.parametrize("name", ["ora-1'; --", "ora-1\n", "billing", ""])
async def test_a_malformed_or_unlisted_name_is_refused(name):
    with pytest.raises(UpstreamError, match="not among the `hosts`"):
        await fetch(Connection(), target=Target(name=name))


@pytest.mark.parametrize(("minutes_ago", "count"), [(-20, 2), (45, 2), (90, 0)])
async def test_sessions_and_tablespaces_are_read_only_for_a_recent_window(minutes_ago, count):
    listing, _ = await fetch(Connection(tablespaces=[USERS]), window=window_ending(minutes_ago))
    assert [file.is_failed_run for file in listing.files] == [True] * count


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (
            state.tablespaces([USERS, ("IDX", 98.0, 1 << 30), ("SYSTEM", 40.0, 1)]),
            [("disk", "likely"), ("disk", "hint")],
        ),
        (state.tablespaces([("USERS", 96.0, 1 << 30)]), []),
        (state.blockers([blocker(840)]), [("db_lock", "likely")]),
        (state.blockers([blocker(840, program=f"x\n{'y' * 40}")]), [("db_lock", "likely")]),
        (state.blockers([blocker(4)]), []),
        (state.blockers([]), []),
    ],
)
def test_only_real_trouble_is_classified(lines, expected):
    assert lines
    assert classified(*lines) == expected


async def test_a_missing_grant_costs_only_its_own_view():
    connection = Connection([alert(-2, FULL)], baseline=NO_GRANT, sessions=NO_GRANT, tablespaces=[USERS])
    listing, texts = await fetch(connection, window=window_ending(0))
    assert list(texts) == ["DBA_TABLESPACE_USAGE_METRICS", ALERT_LOG]
    assert [gap.partition(":")[0] for gap in listing.left_out.split("; ")] == ["GV$SESSION", "baseline"]
    assert "needs SELECT on SYS.GV_$SESSION" in listing.left_out


async def test_a_slow_alert_log_leaves_the_rest():
    network = Network(NetworkSettings(timeout_seconds=0.05))
    listing, texts = await fetch(Connection(None, sessions=[blocker(840)]), network=network, window=window_ending(0))
    assert "session 412" in texts["GV$SESSION"]
    assert listing.left_out == f"{ALERT_LOG}: Oracle did not answer in 0.05 s"


async def test_the_check_names_the_missing_grant():
    with source_over(Connection(sessions=NO_GRANT)) as source, pytest.raises(UpstreamError, match=r"SYS\.GV_\$SESSION"):
        await source.check()


@pytest.mark.parametrize("protocol", ["tcp", "tcps"])
async def test_the_real_driver_reports_a_dead_port(protocol):
    settings = OracleSettings(**SETTINGS | {"dsn": f"{protocol}://127.0.0.1:{free_port()}/X"})
    with pytest.raises(UpstreamError) as caught:
        await OracleSource(settings, Network(NetworkSettings(attempts=1))).check()
    assert caught.value.failure == "unreachable"


def test_a_missing_driver_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "oracledb", None)
    with pytest.raises(ValueError, match=r'pip install "\.\[oracle\]"'):
        OracleSource(OracleSettings(**SETTINGS), Network())


def test_a_password_has_no_place_in_the_dsn():
    with pytest.raises(ValueError, match="`user` and `password`"):
        OracleSource(OracleSettings(**SETTINGS | {"dsn": "aria/pw@127.0.0.1/X"}), Network())


def test_reading_settings_does_not_import_the_driver():
    check = "import sys, connectors.logs.oracle; sys.exit('oracledb' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


async def test_a_pluggable_database_is_read_in_part_until_its_root_is_read_too():
    stuck = "ORA-00257: Archiver error"
    listing, _ = await fetch(Connection([alert(-2, FULL)], container=3))
    assert "set `root_dsn`" in listing.left_out
    root = {"root_dsn": "127.0.0.1/ROOT", "root": Connection([alert(-3, stuck), alert(-2, FULL)], container=1)}
    listing, texts = await fetch(Connection([alert(-2, FULL)], container=3), root)
    assert ([text.count(FULL) for text in texts.values()], listing.left_out) == ([1, 0], "")
    assert stuck in texts[f"{ALERT_LOG} of the root"]


@pytest.mark.parametrize("code", ["DPY-3001", "DPY-3015"])
async def test_what_the_thin_driver_cannot_do_names_the_setting(code):
    with (
        source_over(Connection(), connect_error=f"DPY-6005: cannot connect to database.\n{code}: no") as source,
        pytest.raises(UpstreamError, match="`thick: true`"),
    ):
        await source.check()


async def test_thick_mode_reads_through_the_drivers_blocking_calls(monkeypatch):
    connection, modes = MagicMock(spec=oracledb.Connection), []
    cursor = connection.cursor.return_value.__enter__.return_value
    cursor.fetchall.side_effect = [[(0,)], [alert(-2, FULL)], []]
    monkeypatch.setattr(oracledb, "init_oracle_client", lambda: modes.append("thick"))
    monkeypatch.setattr(oracledb, "is_thin_mode", lambda: not modes)
    monkeypatch.setattr(oracledb, "connect", lambda dsn, user, password: connection)
    _, texts = await fetch(Connection(), {"thick": True})
    assert (FULL in texts[ALERT_LOG], connection.call_timeout, connection.close.called) == (True, 10_000, True)


def test_thick_mode_without_the_client_libraries_says_what_to_install(monkeypatch):
    def fail():
        raise oracledb.DatabaseError("DPI-1047: Cannot locate a 64-bit Oracle Client library")

    monkeypatch.setattr(oracledb, "init_oracle_client", fail)
    with pytest.raises(ValueError, match=r"Instant Client.*DPI-1047"):
        OracleSource(OracleSettings(**SETTINGS, thick=True), Network())
