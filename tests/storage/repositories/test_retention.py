"""Copying, backing up and pruning."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from agents.models import ModelCall, ModelReply
from storage.drivers.copying import back_up, copy_store, store_tables
from storage.drivers.database import StorageError
from storage.drivers.postgres import PostgresDatabase
from storage.repositories.proposals import Decision
from storage.repositories.pruning import BATCH, Pruning
from storage.repositories.questions import Question
from storage.repositories.runs import Announcement, Run
from tests.support.reports import a_report, an_incident

REPLY = {"text": "verdict", "blocks": []}
CALL = ModelCall(
    purpose="investigate",
    prompt="log lines",
    reply=ModelReply(model="m", stop="answered", text="words", tokens_in=7, cost_usd=0.25),
    duration_ms=5,
)
ONLY_SQLITE = pytest.mark.parametrize("database_url", [None], ids=["sqlite"])


async def a_run(store, serial, state=None):
    run = Run.new(a_report(incident=an_incident(number=f"INC{serial:07}"), model_calls=(CALL,)), "poll")
    await store.runs.open_first(run, "C1")
    await store.ledger(run.run_id).record(CALL)
    if state:
        await store.runs.finish(replace(run, status="success"), Announcement(REPLY, "the note"))
        await store.proposals.decide(run.run_id, Decision(state, "U1", ""))
    return run


async def contents(database):
    return {
        table: sorted(map(repr, await database.rows(f"SELECT * FROM {table}")))  # The same rows, of the same types.
        for table in store_tables()
    }


@ONLY_SQLITE
async def test_a_copy_is_whole_and_is_not_made_twice(database, store, postgres):
    for serial in range(120):
        await a_run(store, serial, "rejected")
    target = await PostgresDatabase.open(postgres.new_database())
    counts = await copy_store(database.path, target)
    with pytest.raises(StorageError, match="not empty"):
        await copy_store(database.path, target)
    assert (counts["runs"], counts["posts"], counts["memory_terms"]) == (120, 240, 0)
    assert await contents(target) == await contents(database)
    await target.close()


@ONLY_SQLITE
async def test_a_backup_is_private_overwrites_nothing_and_leaves_nothing_when_it_fails(database, tmp_path):
    back_up(database.path, backup := tmp_path / "backup.db")
    assert backup.stat().st_mode & 0o777 == 0o600
    with pytest.raises(StorageError, match="already exists"):
        back_up(database.path, database.path)
    with pytest.raises(StorageError, match="Cannot write"):
        back_up(database.path, tmp_path / "missing" / "backup.db")
    (junk := tmp_path / "junk.db").write_text("not a database" * 100)
    with pytest.raises(StorageError, match="not a database"):
        back_up(junk, tmp_path / "failed.db")
    assert not (tmp_path / "failed.db").exists()


async def test_pruning_drops_evidence_and_words_and_keeps_verdicts_decisions_and_costs(database, store):
    old, running, writing = await a_run(store, 1, "rejected"), await a_run(store, 2), await a_run(store, 3, "approved")
    for name in ("answered", "open"):
        await store.questions.add(Question(name, "C1", None, "C1", "U1", "why?"))
    await store.questions.close(await store.questions.get("answered"), "because", REPLY)
    pruning, now = Pruning(database), datetime.now(UTC)
    assert await pruning.prune(now - timedelta(days=1)) == 0
    assert [await pruning.prune(now + timedelta(days=1)) for _ in range(2)] == [5, 0]

    report = (await store.runs.get(old.run_id)).report
    assert (report.evidence.patterns, report.finding) == ((), old.report.finding)
    for call in (*report.model_calls, *await store.ledger(old.run_id).calls()):
        assert (call.prompt, call.reply.text, call.reply.tokens_in, call.reply.cost_usd) == ("", "", 7, 0.25)
    for spared in (running, writing):
        assert (await store.runs.get(spared.run_id)).report.evidence.patterns
    assert (await store.proposals.get(old.run_id)).decided_by == "U1"
    assert await store.questions.get("answered") is await store.posts.get("answer:answered") is None
    assert await store.questions.unanswered() == {"open": 2}
    assert not await store.runs.open_first(Run.new(old.report, "poll"), "C1")


async def test_pruning_goes_a_batch_at_a_time(database, store):
    for _ in range(BATCH + 1):
        await store.ledger("run").record(CALL)
    tomorrow = datetime.now(UTC) + timedelta(days=1)
    assert [await Pruning(database).prune(tomorrow) for _ in range(3)] == [BATCH, 1, 0]
