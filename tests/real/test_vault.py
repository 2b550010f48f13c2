"""Secret references against a real Vault, in dev mode on loopback."""

import json
import os
import shutil
import subprocess
import time
from http.client import HTTPConnection
from pathlib import Path

import pytest

from bot.common.errors import SetupError
from bot.settings.config_file import load_config
from tests.support.loopback import free_port

PREFIX = Path.home() / ".cache" / "aria-tests" / "vault"
ROOT_TOKEN = "dummy-root-token"
SECRET = "hunter2hunter2"
POLICY = """
path "secret/data/aria" { capabilities = ["read"] }
path "secret/data/missing" { capabilities = ["read"] }
path "team/old/aria" { capabilities = ["read"] }
"""


def installed_vault():
    program = PREFIX / "bin" / "vault"
    if not program.exists():
        if not (micromamba := shutil.which("micromamba")):
            pytest.skip("micromamba, which installs Vault, is not installed")
        subprocess.run([micromamba, "create", "-q", "-y", "-p", PREFIX, "-c", "conda-forge", "vault"], check=True)
    return program


def post(port, path, body):
    connection = HTTPConnection("127.0.0.1", port, timeout=30)
    try:
        connection.request("POST", f"/v1/{path}", json.dumps(body), {"X-Vault-Token": ROOT_TOKEN})
        response = connection.getresponse()
        reply = response.read()
    finally:
        connection.close()
    assert response.status < 300, reply
    return json.loads(reply or "{}")


@pytest.fixture(scope="module")
def vault(tmp_path_factory):
    """Its address, and a token that may read only what the policy names."""
    port, home = free_port(), tmp_path_factory.mktemp("vault")
    options = [
        "-dev",
        "-dev-no-store-token",
        f"-dev-root-token-id={ROOT_TOKEN}",
        f"-dev-listen-address=127.0.0.1:{port}",
    ]
    with (home / "log").open("w") as log:
        server = subprocess.Popen(
            [installed_vault(), "server", *options],
            env={"PATH": os.environ["PATH"], "HOME": str(home)},
            stdout=log,
            stderr=log,
        )
    try:
        while "Root Token" not in (output := (home / "log").read_text()):
            assert server.poll() is None, output
            time.sleep(0.2)
        post(port, "sys/mounts/team/old", {"type": "kv", "options": {"version": "1"}})
        post(port, "team/old/aria", {"token": SECRET})
        post(port, "secret/data/aria", {"data": {"token": "superseded"}})
        for name in ("aria", "other"):
            post(port, f"secret/data/{name}", {"data": {"token": SECRET}})
        post(port, "sys/policies/acl/aria", {"policy": POLICY})
        token = post(port, "auth/token/create", {"policies": ["aria"], "no_default_policy": True})["auth"]
        yield f"http://127.0.0.1:{port}", token["client_token"]
    finally:
        server.terminate()
        server.wait()


@pytest.fixture
def resolve(vault, tmp_path, monkeypatch):
    monkeypatch.setenv("VAULT_ADDR", vault[0])
    monkeypatch.setenv("VAULT_TOKEN", vault[1])
    monkeypatch.delenv("VAULT_NAMESPACE", raising=False)

    def load(path):
        (tmp_path / "conf.yaml").write_text(f"http:\n  host: ${{vault:{path}#token}}\n")
        return load_config(tmp_path / "conf.yaml").http.host

    return load


@pytest.mark.parametrize("path", ["secret/aria", "secret/data/aria", "team/old/aria"])
def test_the_least_policy_reads_both_versions_of_the_engine(resolve, path):
    assert resolve(path) == SECRET


@pytest.mark.parametrize(
    ("path", "cause"), [("secret/missing", "no secret"), ("secret/other", "denied"), ("nowhere/aria", "denied")]
)
def test_a_failure_says_why(resolve, path, cause):
    with pytest.raises(SetupError, match=cause):
        resolve(path)


def test_a_wrong_token_is_named(resolve, monkeypatch):
    monkeypatch.setenv("VAULT_TOKEN", "expired")
    with pytest.raises(SetupError, match="VAULT_TOKEN"):
        resolve("secret/aria")
