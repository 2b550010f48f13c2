import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from agents.models import Memory
from storage.drivers.database import StorageError
from storage.drivers.sqlite import SqliteDatabase
from storage.repositories.memories import Memories


@pytest.fixture
def memories(database):
    return Memories(database)


def memory(day=1, **fields):
    happened_at = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(days=day)
    return Memory(incident_number=f"INC{day}", happened_at=happened_at, **fields)


def numbers(found):
    return [each.incident_number for each in found]


APPROVED = memory(error_class="oom", terms=("heap",))
CORRECTED = memory(error_class="data", origin="corrected", mistaken_for="oom", terms=("skew",))
AGREEING = memory(error_class="data", terms=("agreed",))
IMPORTED = memory(origin="imported", fix="Split the file", terms=("pasted",))


@pytest.mark.parametrize(
    ("told", "kept", "fix"),
    [
        ([APPROVED, APPROVED], APPROVED, ""),
        ([APPROVED, CORRECTED], CORRECTED, ""),
        ([CORRECTED, APPROVED], APPROVED, ""),
        ([CORRECTED, AGREEING], CORRECTED, ""),
        ([APPROVED, IMPORTED], APPROVED, "Split the file"),
        ([CORRECTED, IMPORTED], CORRECTED, "Split the file"),
        ([IMPORTED, APPROVED], APPROVED, "Split the file"),
    ],
)
async def test_an_incident_has_one_memory_and_is_recalled_only_by_its_terms(memories, told, kept, fix):
    await memories.remember_many(told)
    assert await memories.latest(5, 0) == await memories.recall(kept.terms) == [kept.model_copy(update={"fix": fix})]
    assert await memories.recall([each.terms[0] for each in told if each != kept]) == []


async def test_only_a_person_brings_back_what_was_forgotten(memories):
    await memories.remember(APPROVED)
    assert [await memories.forget(number) for number in ("INC1", "INC1", "INC2")] == [True, False, False]
    assert await memories.remember_many([IMPORTED]) == 0
    await memories.set_fix("INC1", "Restarted")
    assert (await memories.count(), await memories.search("INC1"), await memories.recall(["heap"])) == (0, [], [])
    await memories.remember(CORRECTED)
    assert await memories.latest(5, 0) == [CORRECTED]


async def test_the_latest_close_notes_are_the_fix(memories):
    await memories.remember(APPROVED)
    for number, notes in [("INC1", "Restarted"), ("INC1", "Raised the heap"), ("INC1", " "), ("INC2", "Restarted")]:
        await memories.set_fix(number, notes)
    await memories.remember_many([APPROVED, IMPORTED])
    assert [each.fix for each in await memories.search("raised")] == ["Raised the heap"]
    assert (await memories.search("restarted"), await memories.count()) == ([], 1)


async def test_a_rare_term_outweighs_common_ones_however_old_its_memory(memories):
    crowd = [memory(day, terms=("space", "device")) for day in range(2, 260)]
    assert await memories.remember_many([memory(1, terms=("inode",)), *crowd]) == 259
    recalled = await memories.recall(["space", "device", "inode"])
    assert (numbers(recalled[:3]), len(recalled)) == (["INC1", "INC259", "INC258"], 40)
    assert numbers(await memories.latest(2, 1)) == ["INC258", "INC257"]


@pytest.mark.parametrize("words", ["inc1", "ORDERS_daily", "the heap", "edge-01:", "überlauf", "heap' OR ; -- \0%"])
async def test_search_covers_every_field_that_people_see(memories, words):
    wanted = memory(title="orders_daily failed", label="Java heap", culprit="edge-01", fix="Überlauf behoben")
    await memories.remember_many([wanted, memory(2, title="the payroll failed", terms=("heap",))])
    assert await memories.search(words) == [wanted]


@pytest.mark.parametrize("words", ["", '"*', ":term0", "\ud800", "x" * 9000, " ".join(map(str, range(9000)))], ids=len)
async def test_search_takes_any_text(memories, words):
    await memories.remember(APPROVED)
    assert await memories.search(words) == []


SEARCHED = [
    memory(1, title="orders_daily failed", error_class="oom", label="Java heap exhausted", hosts=("edge-01.prod",)),
    memory(2, title="Cache ran out of room", error_class="disk", hosts=("db-02", "edge-03"), fix="Kept it in memory"),
    memory(3, title="java.lang.OutOfMemoryError again", origin="imported", fix="Restarted it"),
]


async def test_search_finds_a_kind_of_fault_or_a_host_and_needs_every_word(memories):
    await memories.remember_many(SEARCHED)
    expected = {
        "oom": ["INC3", "INC1"],
        "Out of memory": ["INC3", "INC1"],
        "disk": ["INC2"],
        "disk full on db-02": ["INC2"],
        "edge-01": ["INC1"],
        "restart": ["INC3"],
        "edge-02": [],
        "nowhere-01": [],
        "oom db-02": [],
        "unknown": [],
    }
    assert {words: numbers(await memories.search(words)) for words in expected} == expected


async def test_what_a_release_remembered_is_found_by_its_class_and_its_tickets_host(tmp_path):
    release = Path(__file__).parents[2] / "releases/009_acting.db"
    database = await SqliteDatabase.open(shutil.copy(release, tmp_path / "old.db"))
    rows = await database.rows("SELECT memory, ci FROM memories JOIN incidents USING (incident_number) WHERE ci > ''")
    stored = [(Memory.model_validate_json(row["memory"]), row["ci"]) for row in rows if row["memory"]]
    assert stored
    for old, host in stored:
        assert old.incident_number in numbers(await Memories(database).search(f"{old.error_class} {host}"))
        assert old.incident_number in numbers(await Memories(database).recall(old.terms))
    await database.close()


async def test_the_track_record_counts_the_decisions_of_one_band(database, memories):
    for run, (band, is_right) in enumerate([("high", 1), ("high", 1), ("high", 1), ("high", 0), ("low", 0)]):
        sql = "INSERT INTO judgements VALUES (:run, 'INC1', :band, :is_right, NULL, 'U1', '', 0)"
        await database.rows(sql, run=str(run), band=band, is_right=is_right)
    assert [await memories.track_record(band) for band in ("high", "medium", "low")] == [(3, 4), (0, 0), (0, 1)]


@pytest.mark.parametrize("database_url", [None], ids=["sqlite"])
async def test_sharing_the_file_leaves_the_lock_with_its_owner(database, memories):
    shared = await SqliteDatabase.open(database.path, exclusive=False)
    await Memories(shared).remember(APPROVED)
    await shared.close()
    assert await memories.count() == 1
    with pytest.raises(StorageError, match="Another ARIA"):
        await SqliteDatabase.open(database.path)
