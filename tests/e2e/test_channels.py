"""From a verdict in the store to the other channels."""

import asyncio
import json
from contextlib import AsyncExitStack

import pytest

from bot.dispatch.dispatcher import Dispatcher, Lease
from bot.doctor.channels import check_channels
from bot.outbox.channels import start_couriers
from bot.sandbox.slack import ON_CALL
from bot.settings.config import Config
from connectors.notifiers.teams import Teams
from storage.drivers.sqlite import SqliteDatabase
from storage.repositories.deliveries import STALE_AFTER_MS
from storage.store import Store
from tests.support.channels import ACCEPTED, CARD_URL, SECRET, announce, eventually, hook_server, mail_server
from tests.support.loopback import free_port


@pytest.fixture
async def cleanup():
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
async def store(tmp_path, cleanup):
    database = await SqliteDatabase.open(tmp_path / "aria.db")
    cleanup.push_async_callback(database.close)
    return Store(database)


@pytest.fixture(autouse=True)
def hurry(monkeypatch):
    monkeypatch.setattr("bot.outbox.channels._SENDS_A_MINUTE", 6_000)
    for name in ("dispatcher._TICK_SECONDS", "sender._FIRST_WAIT_SECONDS"):
        monkeypatch.setattr(f"bot.dispatch.{name}", 0.02)


def config_of(**urls):
    entries = [{"type": "teams", "name": name, "url": url} for name, url in urls.items()]
    return Config(channels=entries, network={"timeout_seconds": 100})


async def leading(config, store, cleanup):
    listed = store.database.watch("channels")
    dispatcher = Dispatcher(store.database, cleanup, Lease(is_held=True))
    start_couriers(config, store.deliveries, store.truths, store.board, dispatcher)
    await listed.wait()


async def problems_once(store, predicate=bool):
    async with asyncio.timeout(45):
        while not predicate(problems := await store.deliveries.problems()):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    return problems


async def outcomes(store, number):
    entries = [each for each in await store.audit.of_incident(number) if each["event"] == "notification_ended"]
    return {detail["channel"]: detail["outcome"] for detail in (json.loads(each["detail"]) for each in entries)}


async def test_each_channel_fares_alone_and_every_replica_knows_how(store, cleanup):
    hung, revoked = await hook_server(cleanup, None), await hook_server(cleanup, {"status": 401})
    busy = await hook_server(cleanup, {"status": 429, "headers": {"Retry-After": "600"}})
    shaky = await hook_server(cleanup, {"status": 500}, {"status": 502}, ACCEPTED)
    config = config_of(hung=hung.url, revoked=revoked.url, busy=busy.url, shaky=shaky.url)
    await leading(config, store, cleanup)
    await announce(store)

    await eventually(lambda: len(shaky.requests) == 3 and hung.requests)
    problems = await problems_once(store, lambda all_: [each.split()[2] for each in all_] == ["busy", "revoked"])
    assert "keeps trying" in problems[0]
    assert "did not get INC0000001. Teams answered HTTP 401" in problems[1]
    assert await outcomes(store, "INC0000001") == {"revoked": "failed", "shaky": "sent"}
    assert [len(each.requests) for each in (hung, revoked, busy, shaky)] == [1, 1, 1, 3]
    assert CARD_URL in json.dumps(shaky.bodies[-1])


async def test_a_send_cut_short_is_made_again_with_the_same_id(store, cleanup):
    hook = await hook_server(cleanup, None, ACCEPTED)
    config = Config(channels=[{"type": "google_chat", "url": hook.url}])
    async with AsyncExitStack() as first_life:
        await leading(config, store, first_life)
        await announce(store)
        await eventually(lambda: hook.requests)
    await leading(config, store, cleanup)
    await eventually(lambda: len(hook.requests) == 2)
    assert hook.requests[0].query["requestId"] == hook.requests[1].query["requestId"]


async def test_an_endless_send_is_cut_off_and_in_the_end_dropped(store, cleanup, monkeypatch):
    monkeypatch.setattr("bot.outbox.channels._LONGEST_SEND_SECONDS", 0.05)
    hook = await hook_server(cleanup, None)
    await leading(config_of(ops=hook.url), store, cleanup)
    await announce(store)
    await problems_once(store)
    await store.database.rows("UPDATE deliveries SET created_at = created_at - :age", age=STALE_AFTER_MS)
    await problems_once(store, lambda problems: "dropped after an hour. Sending did not end" in str(problems))
    assert await outcomes(store, "INC0000001") == {"ops": "stale"}


async def test_a_librarys_own_error_is_named_but_not_quoted(store, cleanup, monkeypatch, caplog):
    def breaks(*_):
        raise KeyError(SECRET)

    monkeypatch.setattr(Teams, "_post", breaks)
    await leading(config_of(ops=f"http://127.0.0.1:{free_port()}/"), store, cleanup)
    await announce(store)
    [problem] = await problems_once(store)
    assert problem.endswith("Sending broke with KeyError.")
    assert SECRET not in caplog.text


async def test_the_doctor_checks_each_channel_and_posts_nothing(cleanup):
    hook, mail = await hook_server(cleanup, {"status": 404}), await mail_server(cleanup)
    entries = [
        {"type": "teams", "url": hook.url},
        {"type": "google_chat", "url": f"http://127.0.0.1:{free_port()}/{SECRET}"},
        {"type": "apprise", "name": "mail", "url": mail.url},
        *[{"type": "teams", "name": "twin", "url": hook.url}] * 2,
    ]
    found = await check_channels(Config(channels=entries))
    assert [each.status for each in found] == ["ok", "FAIL", "ok", "FAIL", "FAIL"]
    assert "a `name` of its own" in found[3].detail
    assert SECRET not in repr(found)
    assert ([(each.method, each.raw_path) for each in hook.requests], mail.messages) == ([("HEAD", "/")], [])


async def test_the_bot_notifies_even_in_inform_mode_and_keeps_the_addresses_to_itself(world, cleanup):
    teams, chat = await hook_server(cleanup), await hook_server(cleanup, {"status": 403, "text": SECRET})
    pager, mail = await hook_server(cleanup), await mail_server(cleanup)
    world.environment |= {"ARIA_OPERATING_MODE": "inform", "ARIA_LOG_LEVEL": "debug"}
    world.config["channels"] = [
        {"type": "teams", "url": teams.url},
        {"type": "google_chat", "url": chat.url},
        {"type": "teams", "name": "pager", "url": pager.url, "assignment_groups": "Another group"},
        {"type": "apprise", "name": "mail", "url": mail.url},
    ]
    await world.start()
    number = world.open_ticket()
    await world.slack.command(ON_CALL, number)
    await eventually(lambda: teams.bodies and mail.messages and world.events("notification_failed"))

    [card] = world.cards_of(number)
    actions = teams.bodies[0]["attachments"][0]["content"]["actions"]
    assert actions[0]["url"].startswith(world.environment["SERVICENOW_URL"])
    assert actions[1]["url"].endswith(f"/{card.channel}/p{card.ts.replace('.', '')}")
    assert "high confidence" in mail.messages[0].get_content()

    shown = []
    while f"The channel google_chat did not get {number}" not in str(shown):
        told = len(shown)
        await world.slack.command(ON_CALL, "status")
        await world.until(lambda told=told: world.slack.ephemerals_for(ON_CALL)[told:])
        shown = list(world.slack.ephemerals_for(ON_CALL))
    assert pager.requests == []
    kept = [path for path in world.folder.rglob("*") if path.is_file() and path.name != "conf.yaml"]
    assert [path for path in kept if SECRET.encode() in path.read_bytes()] == []
