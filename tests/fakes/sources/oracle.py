"""A fake of the driver's connection. It parses no SQL, so it proves ARIA's handling and not its statements."""

import asyncio
import re
from contextlib import asynccontextmanager, contextmanager
from datetime import timedelta
from unittest.mock import patch

import oracledb

from agents.models import LogQuery, Target
from connectors.common.network import Network, NetworkSettings
from connectors.logs.oracle import OracleSettings, OracleSource
from tests.fakes.sources import BASELINE, OPENED, PLANTED, SECRET, WINDOW

IMPOSSIBLE = ("empty_page",)
"""The driver does the paging."""

SETTINGS = {"type": "oracle", "hosts": ["ORDERS", "ora-*"], "dsn": "127.0.0.1/X", "user": "aria", "password": SECRET}
QUERY = LogQuery(target=Target(name="orders"), window=WINDOW, baseline=BASELINE)
CONNECT_ERRORS = {
    "refused": f"ORA-01017: invalid credential or not authorized; logon denied for aria/{SECRET}",
    "rate_limited": "DPY-6005: cannot connect.\nDPY-6000: Listener refused connection. (Similar to ORA-12516)",
    "garbage": "DPY-5000: internal error: unknown protocol message type 60 at position 0",
}


def alert(minutes, text, record_id=1):
    return (OPENED + timedelta(minutes=minutes)).replace(tzinfo=None), record_id, text


class Connection:
    """Each answer is rows, an error's text, or None to hang. The alert log's are given in turn."""

    def __init__(self, alert_log=(), baseline=(), sessions=(), tablespaces=(), container=0):
        self.answers = {"alert_ext": [alert_log, baseline], "session": [sessions], "tablespace": [tablespaces]}
        self.answers["from dual"] = [[(container,)]]
        self.calls = []
        self.is_closed = False

    async def fetchall(self, statement, parameters, arraysize):
        assert set(re.findall(r":(\w+)", statement)) == set(parameters)
        self.calls.append((statement, parameters))
        waiting = next(answers for view, answers in self.answers.items() if view in statement.lower())
        answer = waiting.pop(0) if len(waiting) > 1 else waiting[0]
        if answer is None:
            await asyncio.Event().wait()
        if isinstance(answer, str):
            raise oracledb.DatabaseError(answer)
        return list(answer)[: parameters.get("most")]

    async def close(self):
        self.is_closed = True


@contextmanager
def source_over(connection, network=None, connect_error=None, root=None, **settings):
    async def connect_async(dsn, **options):
        if connect_error:
            raise oracledb.OperationalError(connect_error)
        return root if dsn.endswith("ROOT") else connection

    with patch("oracledb.connect_async", connect_async):
        yield OracleSource(OracleSettings(**SETTINGS | settings), network or Network(NetworkSettings(attempts=1)))


@asynccontextmanager
async def stand_in(behaviour, network):
    rows = {"nothing": [], "hang": None, "wrong_shape": [("one column",)]}.get(behaviour, [alert(-2, PLANTED)])
    with source_over(Connection(rows), network, CONNECT_ERRORS.get(behaviour)) as source:
        yield source, QUERY
