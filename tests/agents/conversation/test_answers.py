from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from agents.conversation.pasted import log_in
from agents.conversation.terms import time_in
from agents.ports import UpstreamError
from tests.support.logs import OPENED, MemorySource, at, chain_over, triage
from tests.support.nights import ROWS, run, steps

LOGS = {
    "edge-01": at(-20, "INFO using jar v7.3")
    + at(-7, "WARN Slow: lease renewal late")
    + at(-1, "ERROR OutOfMemoryError: Java heap space"),
    "cdp-worker-07": at(-3, "ERROR Writer: No space left on device"),
    "cdp-worker-08": UpstreamError("timeout", "It did not answer."),
}


async def ask(question):
    source = MemorySource(LOGS)
    return await chain_over(source).answer(question, [], await triage(source), may_roam=True)


@pytest.mark.parametrize(
    ("question", "said", "quoted"),
    [
        ("evidence", "rests on", "Java heap space"),
        ("timeline", "in the order", "using jar"),
        ("why not the network?", "Nothing in the lines I read made network", "Java heap space"),
        ("what happened at 03:05?", "around 2026-03-04 03:05 UTC", "lease renewal"),
        ("logs for worker-07", "from cdp-worker-07", "No space left"),
        ('search "JAR v7.3"', "Records with", "using jar v7.3"),
        ("search space on cdp-worker-07", "Records with space", "No space left"),
        ("summarise this for the handover", "INC0010001: orders_daily failed", "Java heap space"),
    ],
)
async def test_a_plain_request_is_answered_with_a_record(question, said, quoted):
    answer = await ask(question)
    assert said in answer.text
    assert quoted in answer.citations[0].quote


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("search unicorn", "I found no record"),
        ("logs for cdp-worker-08", "I could not read cdp-worker-08. It did not answer."),
        ("logs for vault.internal", "No configured source covers"),
        ("should we rerun?", "will do the same"),
        ("what changed?", "nowhere to look for change records"),
        ("what's different from last night?", "no earlier good run"),
        ("what does exit code 137 mean?", "SIGKILL"),
        ("what is ora-1653", "Tablespace is full"),
        ("what is ORA-99999", "None of my signatures knows"),
    ],
)
async def test_found_nothing_could_not_look_and_may_not_look_are_told_apart(question, said):
    assert said in (await ask(question)).text


async def test_only_a_request_to_take_in_an_unread_host_is_a_hint():
    assert [host.name for host in (await ask("check worker-07 too")).hint.hosts] == ["cdp-worker-07"]
    assert (await ask("logs for worker-07")).hint is None
    assert (await ask("check edge-01 too")).hint is None


async def test_what_it_has_not_understood_gets_questions_that_it_can_answer():
    answer = await ask("would a haiku cheer us up?")
    assert "did not understand" in answer.text
    assert answer.offers


@pytest.mark.parametrize(
    ("message", "is_log"),
    [
        ("what is this? ```ORA-01653: unable to extend table```", True),
        ("03:05:01 ERROR job failed\n03:05:02 INFO bye", True),
        ("java.lang.OutOfMemoryError: Java heap space", True),
        ("was the OutOfMemoryError at 03:05:01 the cause?", False),
        ("why did INC0010001 fail", False),
        ("panic: assignment to entry in nil map", True),
        ("cp: cannot stat '/in/a.csv': No such file or directory", True),
        ("it threw an OutOfMemoryError and failed again", False),
        ("kicked off at 03:05:10, done by 03:09:11", False),
        ("```select * from errors where failed```", False),
    ],
)
def test_a_pasted_log_is_told_from_a_question(message, is_log):
    assert (log_in(message) is not None) == is_log


@pytest.mark.parametrize(
    ("said", "zone", "utc"),
    [
        ("at 2:49 pm", "UTC", "04 14:49"),
        ("at 2:49pm?", "America/Los_Angeles", "03 22:49"),
        ("around 12 a.m.", "UTC", "04 00:00"),
        ("at 9:55", "America/New_York", "04 02:55"),
        ("at 09:55", "America/New_York", "04 14:55"),
        ("at 03:05 UTC", "Asia/Kolkata", "04 03:05"),
    ],
)
def test_a_time_is_in_the_askers_zone_and_nearest_the_incident(said, zone, utc):
    assert f"{time_in(said, ZoneInfo(zone), OPENED):%d %H:%M}" == utc


@pytest.mark.parametrize(
    ("rerun", "said"),
    [
        (steps(), "It looks fixed. stock_sync ran again"),
        (steps(rows=17_000, zones="north"), "It does not look fixed"),
        ([], "I cannot tell"),
    ],
)
async def test_a_fault_with_no_error_is_fixed_only_when_a_later_run_is_like_the_good_ones(rerun, said):
    now = datetime.now(UTC)
    tonight = now - timedelta(hours=1)
    log = "".join(run(tonight - timedelta(days=ago), steps(ROWS[ago])) for ago in range(5, 0, -1))
    log += run(tonight, steps(rows=17_000, zones="north"))
    source = MemorySource({"edge-01": {"stock_sync.log": log}})
    report = await triage(source, short_description="stock_sync row count low", opened_at=now - timedelta(minutes=50))
    assert "zones went from" in (await chain_over(source).answer("diff vs yesterday", [], report)).text

    source.hosts["edge-01"]["stock_sync.log"] += run(now - timedelta(minutes=10), rerun)
    assert said in (await chain_over(source).answer("is it fixed?", [], report)).text
