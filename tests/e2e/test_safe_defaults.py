"""What a new install, and an upgraded one, keep to themselves."""

import os
import stat
import sys

import pytest

from blocks.slack.card import APPROVE, EVIDENCE
from bot.sandbox.slack import ON_CALL
from bot.sandbox.transcript import as_text
from tests.fakes import anthropic_server as claude
from tests.support.conclusions import concluding
from tests.support.quoted_rows import PERSON, QUOTING_ROWS


async def test_quoted_rows_reach_neither_slack_nor_the_ticket_nor_the_model_nor_the_disk(world):
    world.use_model()
    world.claude.script(concluding("uq_ssn", error_class="data", label="Duplicate row"))
    await world.start()
    errors = [f"ERROR Load: {message.replace('§', PERSON)}" for message in QUOTING_ROWS]
    for error in errors[1:]:
        world.write_log("db-01", error)
    number, card = await world.triaged(errors[0], host="db-01", short_description="Load failed", description=errors[1])
    await world.slack.click(ON_CALL, card, EVIDENCE)
    await world.slack.say(ON_CALL, "search Zelda", card.ts)
    await world.reply_showing(card, "no record")
    await world.slack.click(ON_CALL, card, APPROVE)
    [note] = await world.until(lambda: world.servicenow.work_notes(number))

    prompts = "\n".join(map(claude.prompt_of, world.claude.requests))
    slack = repr([[*each.blocks, *(old.blocks for old in each.earlier)] for each in world.slack.messages])
    slack += repr([view.body for view in world.slack.views])
    stored = b"".join(path.read_bytes() for path in (world.folder / "data").rglob("*") if path.is_file())
    for place in (note, prompts, slack, stored.decode(errors="replace")):
        assert "uq_ssn" in place
        assert [part for part in ("Quill", "078-05", "DE8937", "ZELDA@") if part in place] == []


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")
async def test_no_other_local_user_can_read_the_data_of_a_new_install_or_an_old_one(world):
    data = world.folder / "data"

    def open_to_others():
        return {path.name for path in (data, *data.rglob("*")) if stat.S_IMODE(path.stat().st_mode) & 0o077}

    umask = os.umask(0o022)
    try:
        await world.start()
        await world.triaged()
        assert {"aria.db-wal", "aria.db-shm"} <= {path.name for path in data.iterdir()}
        assert open_to_others() == set()

        await world.kill()
        (data / "aria.db.bak").touch()
        for path in (data, *data.rglob("*")):
            path.chmod(0o755 if path.is_dir() else 0o644)
        await world.start()
        assert open_to_others() == set()

        await world.kill()
        (data / "theirs.txt").touch()
        data.chmod(0o755)
        await world.start()
        assert open_to_others() == {"data", "theirs.txt"}
    finally:
        os.umask(umask)


async def test_a_destructive_command_from_the_model_is_marked_and_never_written_unattended(world):
    command = "rm -rf /data/* ; cat fix.txt | sh"
    world.use_model()
    world.config["runtime"] = {"operating_mode": "autonomous"}
    await world.start()
    for changes, mark in [
        ({"next_steps": [{"text": f"Run {command}", "risk": "low", "command": None}]}, "(high risk) Run rm"),
        ({"explanation": f"It is mended by {command}"}, "Check it before you run it"),
    ]:
        world.claude.script(concluding("OutOfMemoryError", **changes))
        number, card = await world.triaged()
        assert mark in as_text(card)
        assert "needs approval" in as_text(card)
        assert world.servicenow.work_notes(number) == []

    world.claude.script(claude.answer({"answer": f"Just {command}", "record_ids": [], "reconsider": False}))
    await world.slack.say(ON_CALL, "@aria how do I mend it?", card.ts)
    assert "Check it before you run it" in as_text(await world.reply_showing(card, "Just rm"))
    world.claude.script(concluding("OutOfMemoryError"))
    await world.slack.command(ON_CALL, harmless := world.open_ticket())
    await world.until(lambda: world.servicenow.work_notes(harmless))
