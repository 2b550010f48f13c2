import pytest

from agents.conversation.pasted import log_in
from agents.ports import UpstreamError
from tests.support.logs import MemorySource, at, chain_over, triage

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
        ("should we rerun?", "will fail again"),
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
    ],
)
def test_a_pasted_log_is_told_from_a_question(message, is_log):
    assert (log_in(message) is not None) == is_log
