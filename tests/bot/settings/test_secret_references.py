"""References in conf.yaml, against stand-ins for each store. Every SDK gets dummy keys and a loopback endpoint."""

import asyncio
import base64
import json
import os
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from bot.common.errors import SetupError
from bot.sandbox.serving import serve
from bot.settings.config_file import load_config
from connectors.secrets import gcp
from connectors.secrets.azure import locate
from tests.support.loopback import free_port

SECRET = "hunter2hunter2"
TOKEN = "dummy-store-token"
FIELDS = json.dumps({"token": SECRET, "port": 8089})
ARN = "arn:aws:secretsmanager:eu-west-3:123456789012:secret:aria-AbCdEf"


def gcp_secret(content):
    return {"payload": {"data": base64.b64encode(content).decode()}}


REPLIES = {
    "/v1/secret/data/aria": {"data": {"data": json.loads(FIELDS), "metadata": {"version": 3}}},
    "/v1/team/kv/aria": {"data": json.loads(FIELDS)},
    "/v1/secret/data/odd": [SECRET],
    "/v1/projects/data/secrets/aria/versions/latest:access": gcp_secret(f"{SECRET}\n".encode()),
    "/v1/projects/data/secrets/aria/versions/2:access": gcp_secret(FIELDS.encode()),
    "/v1/projects/data/locations/europe-west1/secrets/aria/versions/latest:access": gcp_secret(SECRET.encode()),
    "/v1/projects/data/secrets/binary/versions/latest:access": gcp_secret(b"\xff"),
    "/v1/projects/data/secrets/empty/versions/latest:access": {"payload": {}},
    "/secrets/aria": {"value": SECRET},
    "/secrets/aria/4387e9f3": {"value": FIELDS},
}
AWS_REFUSALS = {
    "locked": {"__type": "AccessDeniedException", "Message": "Access to KMS is not allowed"},
    "skewed": {"__type": "InvalidSignatureException", "Message": f"The string should have been {SECRET}"},
}


async def answer(request):
    if request.headers.get("X-Amz-Target") == "secretsmanager.GetSecretValue":
        name = (await request.json())["SecretId"]
        if name in AWS_REFUSALS:
            return web.json_response(AWS_REFUSALS[name], status=400)
        region = request.headers["Authorization"].split("/")[2]
        if secret := {("aria", "us-east-1"): FIELDS, (ARN, "eu-west-3"): SECRET}.get((name, region)):
            return web.json_response({"SecretString": secret})
        return web.json_response({"__type": "ResourceNotFoundException"}, status=400)
    if request.path == "/tenant/oauth2/v2.0/token":
        assert (await request.post())["scope"] == "https://vault.azure.net/.default"
        return web.json_response({"access_token": TOKEN, "expires_in": 3600})
    if TOKEN not in (request.headers.get("X-Vault-Token"), request.headers.get("Authorization", "")[7:]):
        return web.json_response({"errors": ["permission denied"]}, status=403)
    if request.path.startswith("/v1/sys/internal/ui/mounts/"):
        versioned = {"path": "secret/", "options": {"version": "2"}}
        mount = versioned if "/mounts/secret/" in request.path else {"path": "team/kv/", "options": None}
        return web.json_response({"data": mount})
    return web.json_response(REPLIES.get(request.path), status=200 if request.path in REPLIES else 404)


@pytest.fixture
async def stores(tmp_path, monkeypatch):
    requests = []

    async def handle(request):
        requests.append(request)
        return await answer(request)

    app = web.Application()
    app.router.add_route("*", "/{path:.*}", handle)
    async with serve(app) as url:
        monkeypatch.chdir(tmp_path)
        for name in [name for name in os.environ if name.startswith(("AWS_", "VAULT_"))]:
            monkeypatch.delenv(name)
        variables = {"VAULT_ADDR": url, "VAULT_TOKEN": TOKEN, "PLAIN": SECRET, "AWS_EC2_METADATA_DISABLED": "true"}
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        Path("token").write_bytes(f"\ufeff{SECRET}\r\n".encode())  # noqa: ASYNC240
        Path("empty").touch()  # noqa: ASYNC240
        sign_in = {
            "gcp": {"url": url, "access_token": "${VAULT_TOKEN}"},
            "aws": {"url": url, "region": "us-east-1", "access_key_id": "dummy", "secret_access_key": "dummy"},
            "azure": {"authority": url, "tenant_id": "tenant", "client_id": "aria", "client_secret": "dummy"},
        }

        def load(text):
            Path("conf.yaml").write_text(f"{text.replace('STORE_URL', url)}\n{yaml.safe_dump({'secrets': sign_in})}")
            return load_config(None)

        yield SimpleNamespace(load=lambda text: asyncio.to_thread(load, text), requests=requests)


async def refusal(stores, text):
    with pytest.raises(SetupError) as raised:
        await stores.load(text)
    assert SECRET not in str(raised.value)
    assert TOKEN not in str(raised.value)
    return str(raised.value)


@pytest.mark.parametrize(
    "reference",
    [
        "PLAIN",
        "file:token",
        "vault:secret/aria#token",
        "vault:secret/data/aria#token",
        "vault:team/kv/aria#token",
        "gcp:data/aria",
        "gcp:projects/data/secrets/aria/versions/2#token",
        "aws:aria#token",
        f"aws:{ARN}",
        "azure:STORE_URL/secrets/aria",
        "azure:STORE_URL/secrets/aria/4387e9f3#token",
    ],
)
async def test_a_reference_is_filled_in(stores, reference):
    assert (await stores.load(f"http:\n  host: a-${{{reference}}}-b")).http.host == f"a-{SECRET}-b"


@pytest.mark.parametrize(
    ("reference", "cause"),
    [
        ("file:missing", "cannot read missing: No such file"),
        ("file:empty", "the file is empty"),
        (f"PLAIN:-{SECRET}", "PLAIN is no secret store; use one of file, aws, azure, gcp, vault"),
        ("vault:secret/other#token", "${vault:secret/other#token}: Vault has no secret at that path"),
        ("vault:secret/aria#tokn", "has no key tokn"),
        ("vault:secret/aria", "add #KEY"),
        ("vault:secret/odd#token", "not its API's"),
        ("gcp:aria", "write it as gcp:PROJECT/SECRET"),
        ("gcp:data/other", "no such secret"),
        ("gcp:data/binary", "not text"),
        ("gcp:data/empty", "is empty"),
        ("gcp:data/aria#token", "not a JSON object"),
        ("aws:other", "no such secret"),
        ("azure:aria", "write it as azure:VAULT/SECRET"),
        ("azure:STORE_URL/secrets/other", "no such secret"),
    ],
)
async def test_a_reference_that_fails_names_its_line_and_cause(stores, reference, cause):
    message = await refusal(stores, f"http:\n  host: ${{{reference}}}")
    assert message.startswith("conf.yaml, line 2: ")
    assert cause in message


@pytest.mark.parametrize(
    ("variable", "value", "cause"),
    [
        ("VAULT_ADDR", "", "set VAULT_ADDR"),
        ("VAULT_ADDR", f"http://127.0.0.1:{free_port()}", "Vault could not be reached"),
        ("VAULT_TOKEN", "", "set VAULT_TOKEN"),
        ("VAULT_TOKEN", "expired", "VAULT_TOKEN is current"),
    ],
    ids=["no address", "down", "no token", "bad token"],
)
async def test_trouble_with_vault_says_what_to_mend(stores, monkeypatch, variable, value, cause):
    monkeypatch.setenv(variable, value)
    assert cause in await refusal(stores, "http:\n  host: ${vault:secret/aria#token}\nnetwork: {attempts: 1}")


async def test_aws_says_why_it_denies_but_never_repeats_what_was_signed(stores):
    denied, skewed = [await refusal(stores, f"http:\n  host: ${{aws:{name}}}") for name in AWS_REFUSALS]
    assert ("Access to KMS" in denied, "InvalidSignatureException" in skewed, SECRET in skewed) == (True, True, False)


async def test_a_regional_secret_is_read_from_its_region(stores):
    name = "projects/data/locations/europe-west1/secrets/aria"
    assert (await stores.load(f"http:\n  host: ${{gcp:{name}}}")).http.host == SECRET
    assert gcp.locate(name)[0] == "https://secretmanager.europe-west1.rep.googleapis.com"


async def test_a_vault_proxy_that_signs_in_by_itself_needs_no_token(stores, monkeypatch):
    async def add_token(request):
        return await answer(request.clone(headers={"X-Vault-Token": request.headers.get("X-Vault-Token", TOKEN)}))

    async with RawTestServer(add_token) as proxy:
        monkeypatch.setenv("VAULT_ADDR", str(proxy.make_url("")))
        monkeypatch.setenv("VAULT_TOKEN", "")
        assert (await stores.load("http:\n  host: ${vault:secret/aria#token}")).http.host == SECRET


async def test_a_secret_is_read_once_for_all_its_keys_in_the_namespace(stores, monkeypatch):
    monkeypatch.setenv("VAULT_NAMESPACE", "data")
    config = await stores.load("http:\n  host: ${vault:secret/aria#token}\n  port: ${vault:secret/aria#port}")
    assert (config.http.host, config.http.port) == (SECRET, 8089)
    assert [request.headers["X-Vault-Namespace"] for request in stores.requests] == ["data", "data"]


async def test_comments_escapes_and_secrets_themselves_are_not_followed(stores, monkeypatch):
    monkeypatch.setenv("PLAIN", "${file:token}")
    config = await stores.load("http:\n  host: $${gcp:data/aria} ${PLAIN}  # ${vault:secret/aria#token}")
    assert (config.http.host, stores.requests) == ("${gcp:data/aria} ${file:token}", [])


async def test_a_refused_value_is_shown_as_its_reference(stores):
    message = await refusal(stores, "sources:\n  - {type: files, root: a, timezone: '${gcp:data/aria}'}")
    assert "'${gcp:data/aria}' is not a time zone" in message


async def test_the_way_to_a_store_cannot_come_from_a_store(stores):
    assert "use a variable or a file" in await refusal(stores, "network:\n  proxy: ${gcp:data/aria}")


def test_a_key_vault_is_found_by_its_name():
    assert locate("data-prod/aria/4387e9f3") == ("https://data-prod.vault.azure.net", "aria/4387e9f3")
