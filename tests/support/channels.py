"""Loopback servers for the channels other than Slack, and verdicts to send them."""

import asyncio
import email
import email.policy
from dataclasses import replace
from types import SimpleNamespace

from aiohttp import web
from aiohttp.test_utils import RawTestServer

from agents.advisers.storms import waits_for_its_verdict
from agents.ports.notifying import Notification
from storage.repositories.posts import card_key
from storage.repositories.runs import Announcement, Run
from tests.support.reports import a_report, an_incident

SECRET = "dummyHookSecret"
CARD_URL = "https://slack.com/archives/C1/p1700000000000100"
ACCEPTED = {"status": 202}


def a_notification(report=None, **changes):
    report = report or a_report()
    return Notification(**{"id": "n1", "ticket": report.incident, "report": report, "card_url": CARD_URL} | changes)


async def announce(store, serial=1, is_in_slack=True, requested_by="U1", **ticket):
    """A new ticket's verdict, or a later one if it has had one."""
    run = Run.new(a_report(incident=an_incident(number=f"INC{serial:07}", **ticket)), "command", requested_by)
    if not await store.runs.open_first(run, "C1", None if requested_by else waits_for_its_verdict):
        await store.runs.open_unseen(run)
    return await conclude(store, run, is_in_slack)


async def conclude(store, run, is_in_slack=True):
    await store.runs.finish(replace(run, status="success"), Announcement({"text": "verdict", "blocks": []}, None))
    if is_in_slack:
        await store.posts.mark_sent(await store.posts.get(card_key(run.incident_number)), "C1", "1700000000.000100", 1)
    return run


async def hook_server(cleanup, *replies, tls=None):
    """Each reply is the arguments of a `web.Response`, or None to hang. The last one repeats."""
    hook = SimpleNamespace(requests=[], bodies=[], replies=list(replies or [ACCEPTED]))
    closing = asyncio.Event()

    async def handle(request):
        hook.bodies.append(await request.json() if request.can_read_body else None)
        hook.requests.append(request)
        reply = hook.replies.pop(0) if len(hook.replies) > 1 else hook.replies[0]
        if reply is None:
            await closing.wait()
        return web.Response(**reply or ACCEPTED)

    server = RawTestServer(handle)
    await server.start_server(ssl=tls, access_log=None)
    cleanup.push_async_callback(server.close)
    cleanup.callback(closing.set)
    hook.port, hook.origin = server.port, f"{server.scheme}://127.0.0.1:{server.port}"
    hook.url = f"{hook.origin}/hooks/{SECRET}?sp=%2Frun&sig={SECRET}%3D"
    return hook


async def mail_server(cleanup, refusals=None):
    """Speaks enough SMTP for smtplib. `refusals` maps a word in a command to the answer that it gets."""
    server = SimpleNamespace(messages=[])
    answers = {"EHLO": "250-mail\r\n250 AUTH PLAIN", "AUTH": "235 ok", "QUIT": "221 bye"}

    async def converse(reader, writer):
        writer.write(b"220 mail\r\n")
        while command := (await reader.readline()).decode():
            if command.upper().startswith("DATA"):
                writer.write(b"354 go on\r\n")
                data = await reader.readuntil(b"\r\n.\r\n")
                server.messages.append(email.message_from_bytes(data[:-3], policy=email.policy.default))
            refusal = next((answer for word, answer in (refusals or {}).items() if word in command), None)
            writer.write(f"{refusal or answers.get(command[:4].upper(), '250 ok')}\r\n".encode())
        writer.close()

    listener = await asyncio.start_server(converse, "127.0.0.1", 0)
    cleanup.callback(listener.close)
    port = listener.sockets[0].getsockname()[1]
    server.url = f"mailto://aria:{SECRET}@127.0.0.1:{port}?from=aria@example.com&to=ops@example.com"
    return server


async def eventually(is_true):
    async with asyncio.timeout(30):
        while not (found := is_true()):  # noqa: ASYNC110  What it waits for has no event.
            await asyncio.sleep(0.01)
    return found
