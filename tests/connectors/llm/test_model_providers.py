"""What holds for every provider, and what is particular to the clouds. Each goes through its real client."""

import ssl
import sys
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest
from aiohttp.test_utils import TestServer as TlsServer
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from agents.models import ToolResult
from bot.common.errors import SetupError
from bot.sandbox.serving import serve
from tests.fakes import anthropic_server, openai_server
from tests.support.loopback import free_port
from tests.support.providers import BEDROCK_MODEL, PROVIDERS, failure_of, models_from, settings_for, start

every_provider = pytest.mark.parametrize("provider", PROVIDERS)


@pytest.fixture
def replies(provider):
    return openai_server if provider == "openai" else anthropic_server


@pytest.fixture
def server(provider, replies):
    if provider == "openai":
        server = replies.OpenAiServer()
    else:
        server = replies.AnthropicServer()
        server.models[BEDROCK_MODEL] = "active"
    server.default = replies.answer({"cause": "oom"})
    return server


@pytest.fixture
async def url(server):
    async with serve(server.app) as address:
        yield address


@pytest.fixture
def settings(provider, server, url):
    return settings_for(provider, url, server.api_key)


@pytest.fixture
def certificate(tmp_path):
    """One file with a self-signed certificate for loopback, and its key."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=Test authority")
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), False)
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path = tmp_path / "authority.pem"
    path.write_bytes(builder.sign(key, hashes.SHA256()).public_bytes(pem) + private)
    return path


@every_provider
async def test_calls_a_tool_and_answers(server, replies, settings):
    server.script(replies.tool_calls(("search", {"words": "heap"})))
    async with models_from(settings | {"price": {"input": 10, "output": 50}}) as models:
        conversation = start(models.investigator)
        [call] = (await conversation.send("the logs")).tool_calls
        reply = await conversation.send(results=[ToolResult(call_id=call.id, text="found")])
    assert (reply.model, reply.text) == (models.investigator.name, '{"cause": "oom"}')
    assert (replies.prompt_of(server.requests[-1]), reply.cost_usd) == ("the logs\nfound", pytest.approx(0.02))


@every_provider
async def test_the_check_tells_a_wrong_key_from_a_wrong_name(settings):
    async with models_from(settings) as models:
        await models.checks[0]()
    async with models_from(settings | {"api_key": "wrong"}) as models:
        assert (await failure_of(models.checks[0]())).failure == "refused"
    async with models_from(settings | {"name": "a-typo"}) as models:
        assert "a-typo" in str(await failure_of(models.checks[0]()))


@every_provider
async def test_trusts_a_private_authority_only_when_told_to(provider, server, certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    secure = TlsServer(server.app, host="127.0.0.1")
    await secure.start_server(ssl=context)
    async with secure:
        settings = settings_for(provider, f"https://127.0.0.1:{secure.port}", server.api_key)
        async with models_from(settings, {"ca_file": certificate}) as models:
            assert (await start(models.reader).send("the logs")).stop == "answered"
        async with models_from(settings) as models:
            assert "network.ca_file" in str(await failure_of(start(models.reader).send("the logs")))


@every_provider
async def test_goes_through_the_proxy_except_to_loopback(provider, server, url, settings):
    # The stand-in plays the proxy too, and answers for a name that exists nowhere.
    async with models_from(settings_for(provider, "http://models.invalid", server.api_key), {"proxy": url}) as models:
        assert (await start(models.reader).send("the logs")).stop == "answered"
    async with models_from(settings, {"proxy": f"http://127.0.0.1:{free_port()}"}) as models:
        assert (await start(models.reader).send("the logs")).stop == "answered"


@pytest.mark.parametrize(
    ("provider", "path"),
    [
        ("vertex", "/v1/projects/platform/locations/europe-west1/publishers/anthropic/models/claude-sonnet-5-6:"),
        ("bedrock", f"/model/{BEDROCK_MODEL}/invoke"),
    ],
)
async def test_a_cloud_caches_the_opening_and_has_the_list_price(server, settings, path):
    async with models_from(settings) as models:
        conversation = start(models.investigator)
        await conversation.send("the logs")
        reply = await conversation.send("Once more.")
    opening, _, latest = server.requests[-1]["messages"]
    assert ["cache_control" in turn["content"][0] for turn in (opening, latest)] == [True, False]
    assert server.paths[-1].startswith(path)
    assert reply.cost_usd == pytest.approx(0.004)


@pytest.fixture
def no_cloud_account(monkeypatch, tmp_path):
    """Each library stops at these settings, before it would ask a metadata server."""
    for name in ("GOOGLE_APPLICATION_CREDENTIALS", "AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"):
        monkeypatch.setenv(name, str(tmp_path / "missing"))
    for name in ("AWS_PROFILE", "AWS_DEFAULT_PROFILE", "AWS_BEARER_TOKEN_BEDROCK"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")


@pytest.mark.parametrize("provider", ["bedrock"])
@pytest.mark.usefixtures("no_cloud_account")
async def test_bedrock_signs_with_aws_credentials(server, settings, monkeypatch):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", server.aws_access_key)
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "dummy")
    async with models_from(settings | {"api_key": None}) as models:
        assert (await start(models.reader).send("the logs")).stop == "answered"


@pytest.mark.parametrize("provider", ["vertex", "bedrock"])
@pytest.mark.usefixtures("no_cloud_account")
async def test_cloud_credentials_that_cannot_be_loaded_are_a_refusal(server, settings, monkeypatch):
    monkeypatch.setenv("AWS_PROFILE", "missing")
    # The SDK keeps an AWS session for each region, so this one is used by no other test.
    async with models_from(settings | {"api_key": None, "region": "eu-west-3"}) as models:
        error = await failure_of(models.checks[0]())
    assert (error.failure, "could not sign in" in str(error), server.requests) == ("refused", True, [])


@pytest.mark.parametrize(
    ("provider", "module", "extra"),
    [("vertex", "google.auth.exceptions", "vertex"), ("bedrock", "boto3.exceptions", "aws")],
)
async def test_a_missing_extra_gives_the_command(settings, monkeypatch, module, extra):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(SetupError, match=rf'pip install "\.\[{extra}\]"'):
        async with models_from(settings):
            pass
