"""The shared HTTP client, against real servers on loopback."""

import asyncio
import base64
import gzip
import json
import socket
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from types import SimpleNamespace

import pytest
import stamina
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from pydantic import TypeAdapter, ValidationError

from agents.ports import UpstreamError
from connectors.common.http import BaseUrl, HttpClient, segment
from connectors.common.network import Network, NetworkSettings
from tests.support.loopback import HOST, free_port

SECRET = "dummy-source-secret"


@pytest.fixture(autouse=True)
def no_pauses_and_a_name_for_loopback(monkeypatch):
    """A loopback address is never sent to a proxy, so the servers also go by a name."""
    look_up = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda _host, *rest, **options: look_up("127.0.0.1", *rest, **options))
    with stamina.set_testing(True, attempts=10, cap=True):
        yield


@pytest.fixture
def serve(cleanup):
    """Each reply is the arguments of a `web.Response`, or None to hang. The last one repeats."""

    async def start(*replies, tls=None):
        requests = []

        async def handle(request):
            requests.append(request)
            reply = replies[min(len(requests), len(replies)) - 1]
            return await asyncio.Event().wait() if reply is None else web.Response(**reply)

        server = RawTestServer(handle)
        await server.start_server(ssl=tls)
        cleanup.push_async_callback(server.close)
        named = f"{server.scheme}://{HOST}:{server.port}"
        return SimpleNamespace(url=str(server.make_url("")), named=named, requests=requests)

    return start


@pytest.fixture
def client(cleanup):
    def build(url, token=SECRET, **settings):
        async def sign_in():
            return {"Authorization": f"Bearer {token}"}

        built = HttpClient("Splunk", url, Network(NetworkSettings(**settings)), sign_in)
        cleanup.push_async_callback(built.close)
        return built

    return build


async def failure_of(client):
    with pytest.raises(UpstreamError) as raised:
        (await client.request("GET", "/search", params={"key": SECRET})).json()
    assert SECRET not in str(raised.value)
    return raised.value


async def test_a_request_carries_its_credentials_and_keeps_outside_text_in_its_place(serve, client):
    server = await serve({"text": "[1]"})
    reply = await client(f"{server.url}/base").request("GET", f"/runs/{segment('../a+b?c')}", params={"q": "x&y=1"})
    [request] = server.requests
    assert reply.json() == [1]
    assert (request.rel_url.raw_path, dict(request.query)) == ("/base/runs/..%2Fa%2Bb%3Fc", {"q": "x&y=1"})
    assert request.headers["Authorization"] == f"Bearer {SECRET}"


@pytest.mark.parametrize(
    ("reply", "failure", "requests"),
    [
        ({"status": 401}, "refused", 1),
        ({"status": 403}, "forbidden", 1),
        ({"status": 400, "text": f"I do not know {SECRET}"}, "rejected", 1),
        ({"status": 429}, "rate_limited", 3),
        ({"status": 429, "headers": {"Retry-After": "soon"}}, "rate_limited", 3),
        ({"status": 429, "headers": {"Retry-After": "120"}}, "rate_limited", 1),
        ({"status": 503}, "unreachable", 3),
        ({"text": "<html>Sign in</html>"}, "garbled", 1),
    ],
)
async def test_each_bad_reply_is_told_apart(serve, client, reply, failure, requests):
    server = await serve(reply)
    assert (await failure_of(client(server.url))).failure == failure
    assert len(server.requests) == requests


@pytest.mark.parametrize(
    ("status", "body", "reason"),
    [
        (403, {"error": {"code": 403, "message": "The API is disabled."}}, "The API is disabled"),
        (403, {"error": {"root_cause": [{"reason": "no read"}], "reason": "no read"}}, "no read"),
        (403, {"messages": [{"type": "ERROR", "text": "Needs search"}]}, "Needs search"),
        (
            401,
            {"error": "invalid_grant", "error_description": f"{SECRET} expired"},
            "invalid_grant: [REDACTED] expired",
        ),
        (
            400,
            {"errorMessages": [], "errors": {"customfield_1": "Team is required."}},
            "customfield_1: Team is required",
        ),
        (422, {"detail": [{"msg": "Field required", "input": {"pin": "4711"}}]}, "Field required"),
        (503, {"errors": ["Vault is sealed"]}, "Vault is sealed"),
    ],
)
async def test_a_refusal_gives_the_services_own_reason(serve, client, status, body, reason):
    server = await serve({"status": status, "text": json.dumps(body)})
    assert str(await failure_of(client(server.url, attempts=1))).endswith(f" (“{reason}”).")


async def test_a_reason_repeats_no_credential_however_it_was_sent(serve, cleanup):
    server = await serve({"status": 401, "text": "x" * 280 + " plum-one plum-two plum-three"})
    http = HttpClient("Airflow", server.url, Network())
    cleanup.push_async_callback(http.close)
    basic = {"Authorization": f"Basic {base64.b64encode(b'aria:plum-one').decode()}"}
    for body in ({"json": {"password": "plum-two"}}, {"data": {"client_secret": "plum-two"}}):
        with pytest.raises(UpstreamError, match="xxx") as raised:
            await http.request("POST", "/", headers=basic, params={"token": "plum-three"}, **body)
        assert "plum" not in str(raised.value)


async def test_a_passing_failure_is_retried_and_an_accepted_status_is_an_answer(serve, client):
    server = await serve({"status": 502}, {"status": 429, "headers": {"Retry-After": "1"}}, {"status": 404})
    assert (await client(server.url).request("GET", "/", accept=(404,))).status == 404


async def test_retry_after_may_be_a_date(serve, client):
    date = format_datetime(datetime.now(UTC) + timedelta(minutes=50), usegmt=True)
    server = await serve({"status": 503, "headers": {"Retry-After": date}})
    assert 0 < (await failure_of(client(server.url))).retry_after <= 3000
    assert len(server.requests) == 1


async def test_a_hang_is_a_timeout_and_a_closed_port_is_unreachable(serve, client):
    assert (await failure_of(client((await serve(None)).url, timeout_seconds=0.05))).failure == "timeout"
    assert (await failure_of(client(f"http://127.0.0.1:{free_port()}"))).failure == "unreachable"


async def test_a_redirect_is_not_followed(serve, client):
    elsewhere = await serve({"text": "{}"})
    server = await serve({"status": 302, "headers": {"Location": elsewhere.url}})
    assert "redirect" in str(await failure_of(client(server.url)))
    assert elsewhere.requests == []


async def test_the_size_limit_counts_unpacked_bytes(serve, client):
    server = await serve({"body": gzip.compress(b"1" * 5000), "headers": {"Content-Encoding": "gzip"}})
    whole, cut = [await client(server.url).request("GET", "/", most_bytes=most) for most in (5000, 4999)]
    assert (len(whole.body), whole.is_cut, len(cut.body), cut.is_cut) == (5000, False, 4999, True)
    with pytest.raises(UpstreamError, match="more than ARIA reads"):
        cut.json()


async def test_a_token_with_a_line_break_is_reported(serve, client):
    server = await serve({"text": "{}"})
    assert "line break" in str(await failure_of(client(server.url, token=f"{SECRET}\n")))


async def test_netrc_adds_no_credentials(serve, cleanup, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login someone password something\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    server = await serve({})
    anonymous = HttpClient("YARN", server.url, Network())
    cleanup.push_async_callback(anonymous.close)
    await anonymous.request("GET", "/")
    assert "Authorization" not in server.requests[0].headers


async def test_a_private_ca_is_trusted_only_when_named_and_only_for_the_right_host(serve, client, private_ca):
    server = await serve({"text": "[1]"}, tls=private_ca.tls)
    assert "network.ca_file" in str(await failure_of(client(server.named)))
    assert "another host name" in str(await failure_of(client(server.url, ca_file=private_ca.file)))
    assert server.requests == []
    assert (await client(server.named, ca_file=private_ca.file).request("GET", "/")).json() == [1]


async def test_tls_is_tunnelled_through_the_proxy_which_sees_only_its_own_password(serve, client, proxy, private_ca):
    server = await serve({"text": "[1]"}, tls=private_ca.tls)
    through = client(server.named, proxy=proxy.url.replace("//", "//aria:pass@"), ca_file=private_ca.file)
    assert (await through.request("GET", "/")).json() == [1]
    [head] = proxy.heads
    assert head.startswith(f"CONNECT {HOST}:")
    assert "Proxy-Authorization: Basic YXJpYTpwYXNz" in head
    assert SECRET not in head


@pytest.mark.parametrize("is_in_settings", [True, False])
@pytest.mark.parametrize(("address", "no_proxy", "proxied"), [("named", "", 1), ("named", ".test", 0), ("url", "", 0)])
async def test_loopback_and_no_proxy_go_direct(
    serve, client, proxy, monkeypatch, is_in_settings, address, no_proxy, proxied
):
    server = await serve({})
    monkeypatch.setenv("NO_PROXY", no_proxy)
    monkeypatch.setenv("HTTP_PROXY", "" if is_in_settings else proxy.url)
    await client(getattr(server, address), proxy=proxy.url if is_in_settings else None).request("GET", "/")
    assert (len(server.requests), len(proxy.heads)) == (1, proxied)


async def test_a_proxy_that_is_down_or_refuses_is_named_as_the_fault(serve, client):
    down, refusing = f"http://aria:{SECRET}@127.0.0.1:{free_port()}", (await serve({"status": 407})).url
    assert "proxy" in str(await failure_of(client(f"https://{HOST}", proxy=down)))
    assert "proxy answered HTTP 407" in str(await failure_of(client(f"https://{HOST}", proxy=refusing)))


@pytest.mark.parametrize(
    "url", ["host:80", "https://a:b@h", "https://:b@h", "https://h/?a", "https://h/#/a", "https://h:x"]
)
def test_a_base_url_is_a_plain_address(url):
    with pytest.raises(ValidationError, match="should be an address"):
        TypeAdapter(BaseUrl).validate_python(url)
