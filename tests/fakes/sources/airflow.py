"""The sandbox's Airflow, at the time of the tests' ticket."""

import json
from contextlib import asynccontextmanager
from functools import partial
from uuid import uuid4

from aiohttp import web
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from agents.models import LogQuery, Reference, Target
from bot.sandbox.airflow import AirflowSandbox
from connectors.logs.airflow import AirflowSettings, AirflowSource
from tests.fakes.sources import OPENED, PLANTED, SECRET, WINDOW, misbehaving
from tests.fakes.sources._clouds import closing

IMPOSSIBLE = ("empty_page",)  # It pages by offset, over rows that are already filtered.

Airflow = partial(AirflowSandbox, now=OPENED, read_token=SECRET)


@asynccontextmanager
async def serving(airflow, network, behaviour="records", **credentials):
    async with airflow.serving(misbehaving(behaviour)) as url:
        settings = AirflowSettings(type="airflow", url=url, **(credentials or {"token": SECRET}))
        source = AirflowSource(settings, network)
        try:
            yield source
        finally:
            await source.close()


@asynccontextmanager
async def serving_mwaa(airflow, network):
    """Yields the source, and the sessions that are good. Nothing is served without one, not even the version."""
    sessions = []
    login, cookie = ("/aws_mwaa/login", "session") if airflow.version == 2 else ("/pluginsv2/aws_mwaa/login", "_token")

    @web.middleware
    async def front(request, handler):
        if request.path == "/webtoken/prod" and "Credential=dummy-key-id/" in request.headers["Authorization"]:
            return web.json_response({"WebToken": "web-token", "WebServerHostname": request.host})
        if request.path.endswith("/login"):
            if request.path != login or (await request.post())["token"] != "web-token":
                raise web.HTTPNotFound
            sessions.append(session := f"s{uuid4().hex}")
            (reply := web.Response(status=302, headers={"Location": "/home"})).set_cookie(cookie, session)
            return reply
        bearer = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if (request.cookies.get("session") if airflow.version == 2 else bearer) not in sessions:
            raise web.HTTPFound("/aws_mwaa/aws-console-sso") if airflow.version == 2 else web.HTTPUnauthorized()
        return await handler(_signed_in(request))

    async with airflow.serving(front) as url:
        aws = {"region": "eu-west-1", "access_key_id": "dummy-key-id", "secret_access_key": SECRET, "url": url}
        settings = AirflowSettings(type="airflow", url=url, mwaa={"environment": "prod", **aws})
        async with closing(AirflowSource(settings, network)) as source:
            yield source, sessions


@asynccontextmanager
async def serving_composer(airflow, network, folder):
    """Yields the source, and the tokens issued. Each is about to expire when it is."""
    tokens = []

    @web.middleware
    async def front(request, handler):
        if request.path == "/token":
            tokens.append(f"ya29.{len(tokens)}")
            return web.json_response({"access_token": tokens[-1], "expires_in": 1})
        if request.headers.get("Authorization", "").removeprefix("Bearer ") not in tokens:
            raise web.HTTPUnauthorized
        return await handler(_signed_in(request))

    async with airflow.serving(front) as url:
        key = rsa.generate_private_key(65537, 2048).private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        account = {"client_email": "aria@acme.invalid", "private_key": key.decode(), "token_uri": f"{url}/token"}
        (folder / "key.json").write_text(json.dumps(account))
        settings = AirflowSettings(type="airflow", url=url, composer={"key_file": folder / "key.json"})
        async with closing(AirflowSource(settings, network)) as source:
            yield source, tokens


def _signed_in(request):
    return request.clone(headers={**request.headers, "Authorization": f"Bearer {SECRET}"})


@asynccontextmanager
async def stand_in(behaviour, network):
    airflow = Airflow()
    if behaviour != "nothing":
        airflow.add_task(airflow.add_run("failed"), "failed", [PLANTED])
    async with serving(airflow, network, behaviour, user="aria", password=SECRET) as source:
        yield source, LogQuery(target=Target.of(Reference(kind="dag", value="orders_daily")), window=WINDOW)
