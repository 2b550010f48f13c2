from datetime import timedelta

import pytest

from agents.advisers.memory import corrected, imported, memory_of, precedents, with_correction
from storage.drivers.sqlite import SqliteDatabase
from storage.repositories.memories import Memories
from tests.support.logs import OPENED, at, ticket, triage

HEAP = "ERROR Executor: Exception in task 3.0 in stage 7.0 (TID 41) java.lang.OutOfMemoryError: Java heap space"
DISK = "ERROR Writer: java.io.IOException: No space left on device"
LOGIN = 'ERROR org.postgresql.util.PSQLException: FATAL: password authentication failed for user "etl"'
ABORTED = "ERROR org.apache.spark.SparkException: Job aborted due to stage failure: Task 3 in stage 7.0 failed 4 times"
REFUSED = "ERROR java.net.ConnectException: Call From {} to {}:8020 failed on connection exception: Connection refused"
NULL = "ERROR java.lang.NullPointerException\n\tat com.example.{}(Job.java:{})"
KERNEL = "ORA-27300: OS system dependent operation:{} failed with status: {}"
UNHEARD_OF = "ERROR Ledger: com.example.LedgerDriftException: batch {} drifted from its control totals"


@pytest.fixture
async def memories(tmp_path):
    database = await SqliteDatabase.open(tmp_path / "aria.db")
    yield Memories(database)
    await database.close()


async def incident(day, *lines, host="edge-01", before=""):
    report = await triage({host: before + "".join(at(-2, line) for line in lines)}, number=f"INC{day}", ci=host)
    dated = report.incident.model_copy(update={"opened_at": OPENED + timedelta(days=day)})
    return report.model_copy(update={"incident": dated})


async def cited(report, memories):
    return [each.memory.incident_number for each in await precedents(report, memories)]


async def reconsidered(report, memories):
    finding = with_correction(report.finding, await precedents(report, memories))
    return report.model_copy(update={"finding": finding})


def resolved(**fields):
    return ticket(**{"number": "INC1", "is_open": False, "state": "Resolved", "close_notes": "Reran it", **fields})


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ([HEAP, ABORTED], [HEAP.replace("3.0", "18.2").replace("41", "977")]),
        ([REFUSED.format("edge-01", "nn1.example.com")], [REFUSED.format("gateway", "master")]),
        ([NULL.format("Orders.load", 10)], [NULL.format("Orders.load", 14)]),
        ([UNHEARD_OF.format("a81f")], [UNHEARD_OF.format(2291)]),
    ],
)
async def test_the_second_of_two_like_incidents_cites_the_first_and_its_fix(memories, first, second):
    await memories.remember(memory_of(await incident(1, *first)))
    await memories.set_fix("INC1", "Mended it")
    [found] = await precedents(await incident(2, *second, host="gateway"), memories)
    assert (found.memory.incident_number, found.memory.fix) == ("INC1", "Mended it")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ([HEAP, ABORTED], [DISK, ABORTED]),
        ([ABORTED], [ABORTED]),
        (["ERROR Runner: orders_daily failed"], ["ERROR Runner: orders_daily failed"]),
        (["INFO orders_daily finished with exit code 0"], ["INFO orders_daily finished with exit code 0"]),
        ([NULL.format("Orders.load", 10)], [NULL.format("Payroll.sum", 10)]),
        (["ERROR java.lang.NullPointerException"], ["ERROR java.lang.NullPointerException"]),
        ([KERNEL.format("fork", 11)], [KERNEL.format("sendmsg", 105)]),
    ],
)
async def test_the_same_wording_and_boilerplate_make_no_precedent(memories, first, second):
    await memories.remember(memory_of(await incident(1, *first)))
    assert await cited(await incident(2, *second), memories) == []


async def test_an_error_that_is_always_there_makes_no_precedent(memories):
    usual = "".join(at(minutes, LOGIN) for minutes in range(-600, -2, 5))
    await memories.remember(memory_of(await incident(1, ABORTED, before=usual)))
    assert await cited(await incident(2, ABORTED, before=usual), memories) == []


async def test_three_are_cited_with_a_fix_first_and_never_the_incident_itself(memories):
    reports = [await incident(day, HEAP) for day in range(1, 6)]
    await memories.remember_many(map(memory_of, reports))
    await memories.set_fix("INC1", "Raised the heap")
    assert await cited(reports[-1], memories) == ["INC1", "INC4", "INC3"]


@pytest.mark.parametrize(
    ("fields", "line", "expected"),
    [
        ({"description": "Hi team,\nit died with java.lang.OutOfMemoryError: Java heap space, any idea?"}, HEAP, True),
        ({"close_notes": "The log said no space left on device. Cleared the scratch folder."}, DISK, True),
        ({"close_notes": "ORA-01555 again, raised undo retention"}, "ERROR ORA-01555: snapshot too old", True),
        ({"description": UNHEARD_OF.format(7)}, UNHEARD_OF.format(8), True),
        ({"description": f"{ABORTED}\n{DISK}"}, HEAP, False),
        ({"description": "orders_daily failed with an error, please check the Java job"}, HEAP, False),
    ],
)
async def test_an_imported_ticket_is_met_by_the_error_that_it_quotes(memories, fields, line, expected):
    await memories.remember(imported(resolved(**fields)))
    assert await cited(await incident(2, line, ABORTED), memories) == ["INC1"] * expected


@pytest.mark.parametrize("fields", [{"is_open": True}, {"state": "Canceled"}, {"close_notes": " "}])
def test_a_ticket_that_teaches_nothing_is_not_imported(fields):
    assert imported(resolved(**fields)) is None


async def test_a_correction_outweighs_the_same_mistake(memories):
    await memories.remember(corrected(await incident(1, HEAP), "data", "The supplier sent\nthe file twice"))
    report = await incident(2, HEAP, host="edge-02")
    finding = (await reconsidered(report, memories)).finding
    assert (finding.error_class, finding.label, finding.band) == ("data", "The supplier sent the file twice", "medium")
    assert "INC1" in finding.doubts[0]
    assert (finding.rivals[0].error_class, finding.rivals[0].label) == ("oom", report.finding.label)
    assert (finding.next_steps, finding.values, finding.rerun, finding.culprit) == ((), (), "unknown", None)


async def test_a_correction_needs_more_likeness_than_a_precedent(memories):
    await memories.remember(corrected(await incident(1, HEAP), "data", "A doubled file"))
    report = await incident(2, HEAP, UNHEARD_OF.format(1))
    assert await cited(report, memories) == ["INC1"]
    assert await reconsidered(report, memories) == report


async def test_a_correction_that_names_no_cause_changes_nothing(memories):
    await memories.remember(corrected(await incident(1, HEAP), "unknown", ""))
    report = await incident(2, HEAP)
    assert await reconsidered(report, memories) == report


@pytest.mark.parametrize(("approved_on", "error_class"), [([1, 2, 3, 4], "data"), ([6], "oom"), ([6, 7, 8, 9], "oom")])
async def test_only_a_later_approval_undoes_a_correction(memories, approved_on, error_class):
    await memories.remember(corrected(await incident(5, HEAP), "data", "A doubled file"))
    for day in approved_on:
        await memories.remember(memory_of(await incident(day, HEAP)))
        await memories.set_fix(f"INC{day}", "Raised the heap")
    assert (await reconsidered(await incident(10, HEAP), memories)).finding.error_class == error_class


async def test_approving_a_corrected_verdict_renews_the_correction(memories):
    await memories.remember(corrected(await incident(1, HEAP), "data", "A doubled file"))
    await memories.remember(memory_of(await reconsidered(await incident(2, HEAP), memories)))
    await memories.forget("INC1")
    finding = (await reconsidered(await incident(3, HEAP), memories)).finding
    assert (finding.error_class, finding.label) == ("data", "A doubled file")


async def test_a_correction_is_redacted():
    memory = corrected(await incident(1, LOGIN), "config", "It still had password=Xk29vvq71Lm")
    assert "Xk29vvq71Lm" not in memory.model_dump_json()
