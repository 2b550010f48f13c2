"""A proxy and a private CA, on loopback."""

import asyncio
import ssl
from contextlib import AsyncExitStack
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.loopback import HOST


@pytest.fixture
async def cleanup():
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
async def proxy(cleanup):
    """Passes requests and CONNECT tunnels on to the same port on loopback, and keeps each request's head."""
    heads = []

    async def pipe(reader, writer):
        while block := await reader.read(65536):
            writer.write(block)
        writer.close()

    async def handle(reader, writer):
        heads.append(head := (await reader.readuntil(b"\r\n\r\n")).decode())
        method, target, _ = head.split(maxsplit=2)
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", int(target.split(":")[-1].split("/")[0]))
        if method == "CONNECT":
            writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        else:
            far_writer.write(head.encode())
        await asyncio.gather(pipe(reader, far_writer), pipe(far_reader, writer), return_exceptions=True)

    server = await asyncio.start_server(handle, "127.0.0.1", 0)
    cleanup.callback(server.close)
    return SimpleNamespace(url=f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}", heads=heads)


def certificate(name, key, issuer_key, *extensions):
    subject, issuer = (x509.Name.from_rfc4514_string(f"CN={each}") for each in (name, "Private CA"))
    day, now = timedelta(days=1), datetime.now(UTC)
    builder = x509.CertificateBuilder(
        issuer, subject, key.public_key(), x509.random_serial_number(), now - day, now + day
    )
    identifiers = (
        x509.SubjectKeyIdentifier.from_public_key(key.public_key()),
        x509.AuthorityKeyIdentifier.from_issuer_public_key(issuer_key.public_key()),
    )
    for extension in (*identifiers, *extensions):
        builder = builder.add_extension(extension, critical=isinstance(extension, x509.BasicConstraints))
    return builder.sign(issuer_key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)


@pytest.fixture
def private_ca(tmp_path):
    ca_key, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    signs_certificates = x509.KeyUsage(*[False] * 5, True, True, False, False)
    ca_file, server_file = tmp_path / "ca.pem", tmp_path / "server.pem"
    ca_file.write_bytes(certificate("Private CA", ca_key, ca_key, x509.BasicConstraints(True, 0), signs_certificates))
    server_file.write_bytes(
        certificate(HOST, key, ca_key, x509.SubjectAlternativeName([x509.DNSName(HOST)]))
        + key.private_bytes(serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(server_file)
    return SimpleNamespace(file=ca_file, tls=tls)
