"""Signing in with explicit credentials. The default chains probe metadata addresses, so no test runs them."""

import json
import ssl
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from aiohttp import web
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from agents.ports import UpstreamError
from connectors.common.clouds import sdk
from connectors.common.clouds.aws import Aws, AwsSettings
from connectors.common.clouds.azure import AzureSettings, AzureSignIn
from connectors.common.clouds.gcp import GcpSettings, GcpSignIn
from connectors.common.network import Network, NetworkSettings
from tests.fakes.sources._clouds import TOKEN, Entra, closing, one_attempt, serving
from tests.fakes.sources.cloudwatch import CREDENTIALS

AUDIENCE = "https://management.azure.com"


@pytest.fixture(scope="module")
def private_key():
    encoding = (serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return rsa.generate_private_key(65537, 2048).private_bytes(*encoding).decode()


@asynccontextmanager
async def google_sign_in(folder, private_key, answer, status=200):
    grants = []

    async def token(request):
        grants.append((await request.post())["grant_type"])
        return web.json_response(answer, status=status)

    app = web.Application()
    app.router.add_post("/token", token)
    async with serving(app) as url:
        key = {"client_email": "aria@example.com", "private_key": private_key, "token_uri": f"{url}/token"}
        (folder / "key.json").write_text(json.dumps(key))
        yield GcpSignIn(GcpSettings(key_file=folder / "key.json"), one_attempt()), grants


async def test_a_google_key_is_exchanged_once_for_a_token(tmp_path, private_key):
    async with google_sign_in(tmp_path, private_key, {"access_token": "dummy", "expires_in": 3600}) as (
        sign_in,
        grants,
    ):
        assert [await sign_in.headers(), await sign_in.headers()] == [{"authorization": "Bearer dummy"}] * 2
    assert grants == ["urn:ietf:params:oauth:grant-type:jwt-bearer"]


async def test_a_revoked_google_key_is_refused(tmp_path, private_key):
    async with google_sign_in(tmp_path, private_key, {"error": "invalid_grant"}, 400) as (sign_in, _):
        with pytest.raises(UpstreamError, match="refused ARIA's credentials"):
            await sign_in.headers()


async def test_a_damaged_google_key_is_named(tmp_path):
    async with google_sign_in(tmp_path, "not a key", {}) as (sign_in, _):
        with pytest.raises(UpstreamError, match="key_file cannot be read"):
            await sign_in.headers()


@pytest.mark.parametrize(("lifetime", "grants"), [(3599, 1), (0, 2)])
async def test_an_entra_token_is_kept_until_it_expires(lifetime, grants):
    entra = Entra(lifetime)
    async with (
        entra.running() as settings,
        closing(AzureSignIn(AzureSettings(**settings), one_attempt(), AUDIENCE)) as azure,
    ):
        assert [await azure.headers(), await azure.headers()] == [{"Authorization": f"Bearer {TOKEN}"}] * 2
    assert entra.scopes == [f"{AUDIENCE}/.default"] * grants


async def test_a_wrong_client_secret_gives_entras_reason_without_the_secret():
    async with Entra().running() as settings:
        wrong = AzureSettings(**settings | {"client_secret": "dummy-wrong"})
        async with closing(AzureSignIn(wrong, one_attempt(), AUDIENCE)) as azure:
            with pytest.raises(UpstreamError) as raised:
                await azure.headers()
    assert (
        str(raised.value) == "Microsoft Entra refused ARIA's credentials "
        "(“invalid_client: AADSTS7000215: Invalid client secret provided: [REDACTED]”)."
    )


@pytest.mark.parametrize(
    ("build", "complaint"),
    [
        (lambda: Aws(AwsSettings(access_key_id="dummy"), Network()), "together"),
        (lambda: Aws(AwsSettings(profile="ops", **CREDENTIALS), Network()), "not both"),
        (lambda: AzureSignIn(AzureSettings(client_secret="dummy"), Network(), AUDIENCE), "needs tenant_id"),
        (lambda: GcpSignIn(GcpSettings(key_file="missing.json"), Network()), "does not exist"),
    ],
)
def test_half_given_credentials_do_not_fall_back_to_a_default_chain(build, complaint):
    with pytest.raises(ValueError, match=complaint):
        build()


def test_a_missing_extra_gives_the_install_command(monkeypatch):
    monkeypatch.setattr(sdk, "find_spec", lambda module: None)
    with pytest.raises(ValueError, match=r'pip install "\.\[aws\]"'):
        Aws(AwsSettings(**CREDENTIALS), Network())


def test_a_private_authority_is_trusted_beside_the_systems(tmp_path):
    (tmp_path / "ca.pem").write_text("# the private authority\n")
    bundle = sdk.ca_bundle(Network(NetworkSettings(ca_file=tmp_path / "ca.pem")))
    assert Path(bundle).read_text().endswith("# the private authority\n")
    assert ssl.create_default_context(cafile=bundle).get_ca_certs()
