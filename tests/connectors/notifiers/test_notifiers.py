"""The real pymsteams and Apprise against loopback servers."""

import json
import logging
import socket
import sys
import traceback

import pytest
from pydantic import ValidationError

from agents.ports import UpstreamError
from bot.common.errors import SetupError
from bot.wiring.notifiers import build_notifier
from connectors.common.network import Network, NetworkSettings
from connectors.notifiers.settings import ChannelEntry
from tests.support.channels import CARD_URL, SECRET, a_notification, hook_server, mail_server
from tests.support.loopback import HOST, free_port
from tests.support.reports import a_citation, a_finding, a_report, an_incident

WEBHOOKS = pytest.mark.parametrize("kind", ["teams", "google_chat"])
TELEGRAM = f"tgram://123456789:{SECRET}/4242"
WHATSAPP = f"whatsapp://{SECRET}@1234567890/15551230000"
PAGERDUTY = f"pagerduty://{SECRET}@{SECRET}"
OK = {"text": "{}", "content_type": "application/json"}
VERDICT = "Cause: Java heap exhausted on cdp-worker-03 (oom, high confidence 0.91)"


@pytest.fixture(autouse=True)
def no_secret_in_any_log(caplog):
    caplog.set_level(1)
    yield
    assert SECRET not in "".join(map(logging.Formatter().format, caplog.get_records("call")))


@pytest.fixture
def notifier(cleanup):
    def build(kind, url, **settings):
        return build_notifier(ChannelEntry(type=kind, url=url), [], Network(NetworkSettings(**settings)), cleanup)

    return build


@pytest.fixture
def service(cleanup, monkeypatch):
    """Stands in for the services whose hosts are fixed in Apprise."""
    from apprise.plugins import pagerduty, telegram, whatsapp

    async def start(*replies):
        hook = await hook_server(cleanup, *replies)
        monkeypatch.setattr(telegram.NotifyTelegram, "notify_url", f"{hook.origin}/bot")
        monkeypatch.setattr(whatsapp.NotifyWhatsApp, "notify_url", f"{hook.origin}/messages")
        monkeypatch.setitem(pagerduty.PAGERDUTY_API_LOOKUP, "us", f"{hook.origin}/enqueue")
        return hook

    return start


async def failure_of(notifier, notification=None):
    with pytest.raises(UpstreamError) as raised:
        await notifier.send(notification or a_notification())
    assert SECRET not in "".join(traceback.format_exception(raised.value))
    return raised.value


async def test_teams_gets_an_adaptive_card_at_the_exact_address(cleanup, notifier):
    hook = await hook_server(cleanup)
    await notifier("teams", hook.url).send(a_notification())
    assert hook.origin + hook.requests[0].raw_path == hook.url
    [attachment] = hook.bodies[0]["attachments"]
    assert (hook.bodies[0]["type"], attachment["contentType"]) == ("message", "application/vnd.microsoft.card.adaptive")
    assert VERDICT in json.dumps(attachment["content"]["body"])


async def test_chat_gets_a_card_in_the_tickets_thread_with_an_id_against_repeats(cleanup, notifier):
    hook = await hook_server(cleanup, OK)
    await notifier("google_chat", hook.url).send(a_notification())
    query = hook.requests[0].query
    assert (query["sig"], query["sp"], query["requestId"]) == (f"{SECRET}=", "/run", "n1")
    assert query["messageReplyOption"] == "REPLY_MESSAGE_FALLBACK_TO_NEW_THREAD"
    assert hook.bodies[0]["thread"] == {"threadKey": "aria-INC0010001"}
    assert VERDICT in json.dumps(hook.bodies[0]["cardsV2"])


@WEBHOOKS
@pytest.mark.parametrize(
    ("reply", "failure", "retry_after"),
    [
        ({"status": 429, "headers": {"Retry-After": "17"}}, "rate_limited", 17),
        ({"status": 503, "headers": {"Retry-After": "2"}}, "unreachable", 2),
        ({"status": 401, "text": f"bad signature {SECRET}"}, "refused", None),
        ({"status": 400, "text": f"no flow {SECRET}"}, "rejected", None),
        ({"status": 302, "headers": {"Location": "/sign-in"}}, "rejected", None),
        ({"text": "<html>Sign in</html>", "content_type": "text/html"}, "garbled", None),
    ],
)
async def test_each_bad_reply_is_told_apart_after_one_post(cleanup, notifier, kind, reply, failure, retry_after):
    hook = await hook_server(cleanup, reply, OK)
    error = await failure_of(notifier(kind, hook.url))
    assert (error.failure, error.retry_after) == (failure, retry_after)
    assert [each.method for each in hook.requests].count("POST") == 1


@WEBHOOKS
async def test_a_refusal_says_why(cleanup, notifier, kind):
    said = {"error": {"code": "WorkflowTriggerIsNotEnabled", "message": f"The trigger of {SECRET}%3D is disabled."}}
    hook = await hook_server(cleanup, {"status": 400, "text": json.dumps(said)})
    assert "is disabled" in str(await failure_of(notifier(kind, hook.url)))


@WEBHOOKS
async def test_a_hang_and_a_closed_port_are_passing(cleanup, notifier, kind):
    hook = await hook_server(cleanup, None)
    assert (await failure_of(notifier(kind, hook.url, timeout_seconds=0.1))).failure == "timeout"
    assert (await failure_of(notifier(kind, f"http://127.0.0.1:{free_port()}/{SECRET}"))).failure == "unreachable"


@pytest.mark.parametrize("kind", ["teams", "google_chat", "apprise"])
async def test_the_private_ca_is_used_and_the_proxy_where_the_library_allows(
    cleanup, notifier, kind, private_ca, proxy, monkeypatch
):
    look_up = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda _host, *rest, **options: look_up("127.0.0.1", *rest, **options))
    hook = await hook_server(cleanup, OK, tls=private_ca.tls)
    url = f"{'jsons' if kind == 'apprise' else 'https'}://{HOST}:{hook.port}/{SECRET}"
    assert "certificate is not trusted" in str(await failure_of(notifier(kind, url)))
    if kind == "apprise":
        monkeypatch.setenv("HTTPS_PROXY", proxy.url)
    await notifier(kind, url, ca_file=private_ca.file, proxy=proxy.url).send(a_notification())
    assert len(hook.requests) == 1
    assert [head.split()[:2] for head in proxy.heads] == [["CONNECT", f"{HOST}:{hook.port}"]]


async def test_telegram_gets_outside_text_escaped(notifier, service):
    hook = await service(OK)
    report = a_report(incident=an_incident(short_description="<i>a</i> & b"), finding=a_finding(explanation="<a>c</a>"))
    await notifier("apprise", TELEGRAM).send(a_notification(report))
    [body] = hook.bodies
    assert (body["chat_id"], body["parse_mode"]) == (4242, "HTML")
    assert VERDICT in body["text"]
    assert "<" not in body["text"].replace("<b>", "", 1).replace("</b>", "", 1)
    assert "&nbsp;" not in body["text"]  # Telegram knows four entities, and shows any other as it is.


async def test_whatsapp_and_pagerduty_get_the_essentials_within_their_limit(notifier, service):
    hook = await service(OK)
    long = "word " * 300
    report = a_report(finding=a_finding(explanation=long, citations=(a_citation(long),), warning=long))
    for url in (WHATSAPP, f"{WHATSAPP}?template=aria&:body=1", PAGERDUTY):
        await notifier("apprise", url).send(a_notification(report))
    free, template, page = hook.bodies
    value = template["template"]["components"][0]["parameters"][0]["text"]
    for text in (free["text"]["body"], value, page["payload"]["summary"]):
        assert len(text) <= 1024
        assert all(part in text for part in ("P2 INC0010001", VERDICT, "Evidence: word", "Next: Raise", CARD_URL))
    assert "\n" not in value
    assert (page["dedup_key"], page["payload"]["severity"]) == ("aria-INC0010001", "critical")


@pytest.mark.parametrize(
    ("url", "status", "body", "failure", "retry_after"),
    [
        (TELEGRAM, 429, {"description": "Too Many Requests: retry after 31"}, "rate_limited", 31),
        (TELEGRAM, 401, {"description": f"Unauthorized {SECRET}"}, "refused", None),
        (PAGERDUTY, 400, {}, "rejected", None),
        (PAGERDUTY, 502, {}, "unreachable", None),
        (WHATSAPP, 401, {"error": {"code": 190, "message": SECRET}}, "refused", None),
        (WHATSAPP, 400, {"error": {"code": 130429}}, "unreachable", None),
    ],
)
async def test_apprises_failures_are_told_apart(notifier, service, url, status, body, failure, retry_after):
    await service({"status": status, "text": json.dumps(body)})
    error = await failure_of(notifier("apprise", url))
    assert (error.failure, error.retry_after) == (failure, retry_after)


async def test_a_log_line_in_the_message_is_not_taken_for_the_answer(notifier):
    report = a_report(finding=a_finding(citations=(a_citation("(550, b'no') CERTIFICATE_VERIFY_FAILED error=401"),)))
    down = notifier("apprise", f"json://127.0.0.1:{free_port()}/{SECRET}")
    assert (await failure_of(down, a_notification(report))).is_passing


async def test_an_email_is_plain_text_and_its_subject_adds_no_header(cleanup, notifier):
    server = await mail_server(cleanup)
    report = a_report(incident=an_incident(short_description="failed\r\nBcc: someone"))
    await notifier("apprise", server.url).send(a_notification(report))
    [message] = server.messages
    assert (message["Subject"], message["To"]) == ("P2 INC0010001 failed Bcc: someone", "ops@example.com")
    assert message.get_content_type() == "text/plain"
    assert VERDICT in message.get_content()


@pytest.mark.parametrize(
    ("refusals", "is_passing", "said"),
    [
        ({"AUTH": "535 no"}, False, "535"),
        ({"@example.com>": "550 no"}, False, "550"),
        ({"@example.com>": "451 later"}, True, "did not take"),
        ({"dba@": "451 later"}, False, "only some recipients"),
    ],
)
async def test_a_mail_servers_refusals_are_told_apart(cleanup, notifier, refusals, is_passing, said):
    server = await mail_server(cleanup, refusals)
    error = await failure_of(notifier("apprise", f"{server.url},dba@example.com"))
    assert error.is_passing == is_passing
    assert said in str(error)


async def test_apprise_missing_or_a_url_that_it_cannot_use_stops_the_start(notifier, monkeypatch):
    for url in (f"nosuch://{SECRET}", f"tgram://{SECRET}"):
        with pytest.raises(SetupError, match=r"channel apprise .* cannot use its `url`"):
            notifier("apprise", url)
    monkeypatch.setitem(sys.modules, "apprise", None)
    with pytest.raises(SetupError, match=r'pip install "\.\[apprise\]"'):
        notifier("apprise", TELEGRAM)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"url": f"http://hooks.example.com/{SECRET}"}, "needs https"),
        ({"url": f"https://acme.webhook.office.com/{SECRET}"}, "Workflows"),
        ({"url": f"https://hooks.example.com:{SECRET}/"}, "whole address"),
        ({"url": f"https://hooks.example.com/a\n{SECRET}"}, "whole address"),
        ({"url": SECRET, "type": "apprise"}, "an Apprise URL"),
        ({"name": f"https://hooks.example.com/{SECRET}"}, "up to 40"),
        ({"priorities": []}, "at least 1"),
        ({"priorities": "urgent"}, "P1"),
    ],
)
def test_a_bad_entry_is_refused_without_its_address(changes, cause):
    with pytest.raises(ValidationError, match=cause) as raised:
        ChannelEntry(**{"type": "teams", "url": "https://hooks.example.com/a"} | changes)
    assert SECRET not in str(raised.value)
