"""Refuses every connection and name look-up that would leave this machine."""

import ipaddress
import socket
import sys

HOST = "logs.test"
"""A name that tests resolve to loopback, where an address will not do."""


def is_loopback(host):
    if isinstance(host, bytes):
        host = host.decode()
    if host in (None, "", "localhost"):
        return True
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def refuse_outside(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname") and not is_loopback(arguments[0]):
        raise socket.gaierror(socket.EAI_NONAME, f"tests stay on loopback, and {arguments[0]!r} is not")
    is_sending = event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple)
    if is_sending and not is_loopback(arguments[1][0]):
        raise ConnectionRefusedError(f"tests stay on loopback, and {arguments[1][0]!r} is not")


def install():
    sys.addaudithook(refuse_outside)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
