"""Splunk's export endpoint. It runs the little SPL that ARIA sends, and refuses any other."""

import json
import re
import ssl
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from fnmatch import fnmatchcase

from aiohttp import web
from aiohttp.test_utils import TestServer
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from bot.sandbox.serving import serve
from connectors.common.network import Network, NetworkSettings
from connectors.logs.splunk import SplunkSettings, SplunkSource
from tests.fakes.sources import SECRET, misbehaving
from tests.fakes.sources._aggregators import QUERY, events_for

SPL = re.compile(
    r'search \(index="[\w*-]+"(?: OR index="[\w*-]+")*\) (?P<hosts>host="\*"|\((?:host="[\w.:*-]+"(?: OR )?)+\))'
    r'(?P<words>(?: "\*\w+\*")*)(?P<errors> \((?:"[\w.*]+"(?: OR )?)+\))?'
    r" \| (?P<end>head|tail) (?P<limit>\d+) \| eval epoch=_time \| fields epoch, source, _raw"
)


def quoted(text):
    return re.findall(r'"([^"]+)"', (text or "").lower())


def holds(event, term):
    text = event.text.lower()
    return any(fnmatchcase(word, term) for word in (*text.split(), *re.findall(r"[a-z\d]+", text)))


class Server:
    def __init__(self, events, behaviour="records"):
        self.events = events
        self.requests = []
        self.leading_rows = [{"preview": True, "lastrow": True}] if behaviour == "empty_page" else []
        self.fails_when = lambda request_number: False
        self.app = web.Application(middlewares=[misbehaving(behaviour)])
        self.app.router.add_post("/services/search/v2/jobs/export", self.export)

    async def export(self, request):
        form = dict(await request.post())
        self.requests.append(form | {"authorization": request.headers.get("Authorization")})
        if self.fails_when(len(self.requests)):
            return web.json_response({"messages": [{"type": "FATAL", "text": "Search not executed"}]}, status=503)
        if not (spl := SPL.fullmatch(form["search"])) or form["output_mode"] != "json":
            return web.json_response({"messages": [{"type": "FATAL", "text": "Unknown search command."}]}, status=400)
        rows = [
            {"preview": False, "offset": offset, "result": self.result(event)}
            for offset, event in enumerate(self.find(spl, form))
        ] or [{"preview": False}]
        rows[-1]["lastrow"] = True
        body = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in (*self.leading_rows, *rows))
        return web.Response(text=body, content_type="application/json")

    def find(self, spl, form):
        earliest = float(form.get("earliest_time", "0").replace("-24h", "0"))
        newest_first = [
            event
            for event in sorted(self.events, key=lambda event: event.time)[::-1]
            if earliest <= event.time.timestamp() < float(form.get("latest_time", "inf"))
            and any(fnmatchcase(event.host.lower(), host) for host in quoted(spl["hosts"]))
            and all(holds(event, term) for term in quoted(spl["words"]))
            and (not spl["errors"] or any(holds(event, term) for term in quoted(spl["errors"])))
        ]
        return (newest_first if spl["end"] == "head" else newest_first[::-1])[: int(spl["limit"])]

    def result(self, event):
        stamp, epoch = f"{event.time:%Y-%m-%d %H:%M:%S}.000 GMT", f"{event.time.timestamp():.3f}"
        return {"_raw": event.text, "_time": stamp, "epoch": epoch, "source": event.path}


@asynccontextmanager
async def source_over(server, network=None, **settings):
    async with serve(server.app) as url:
        values = {"type": "splunk", "url": url, "token": SECRET} | settings
        source = SplunkSource(SplunkSettings(**values), network or Network(NetworkSettings(attempts=1)))
        try:
            yield source
        finally:
            await source.close()


@asynccontextmanager
async def with_stock_certificate(server, folder):
    """One that names no host. Yields the address, and the fingerprint as OpenSSL prints it."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name, day = x509.Name.from_rfc4514_string("CN=SplunkServerDefaultCert"), timedelta(days=1)
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day).sign(key, SHA256())
    private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    (folder / "server.pem").write_bytes(certificate.public_bytes(Encoding.PEM) + private)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(folder / "server.pem")
    listening = TestServer(server.app)
    await listening.start_server(ssl=tls)
    try:
        yield str(listening.make_url("")), certificate.fingerprint(SHA256()).hex(":").upper()
    finally:
        await listening.close()


@asynccontextmanager
async def stand_in(behaviour, network):
    async with source_over(Server(events_for(behaviour), behaviour), network) as source:
        yield source, QUERY
