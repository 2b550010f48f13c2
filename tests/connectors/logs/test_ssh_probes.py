import asyncio
import sys
from contextlib import asynccontextmanager

import asyncssh
import pytest

from agents.models import LogQuery, Target, Window
from connectors.logs.ssh import SshSettings, SshSource
from connectors.logs.ssh.probes import PROBES
from tests.support.readings import classified, texts_of, window_ending
from tests.support.sshd import running_sshd

DF = "Filesystem Type 1024-blocks Used Available Capacity Mounted on\n/dev/sda1 xfs 9000000 900 8999100 1% /\n"
MEMORY = "MemTotal:  1000000 kB\nMemFree:  900 kB\nMemAvailable:  {} kB\nSwapTotal:  0 kB\nSwapFree:  0 kB\n"
KILL = (
    "2026-03-04T04:09:41,123456+01:00 Memory cgroup out of memory: Killed process 4312 (java) total-vm:18211044kB, "
    "anon-rss:15022180kB, file-rss:0kB\n"
)
FULL_DISK = f"{DF}/dev/sdb xfs 9000000 8999980 20 100% /data 1\n"


@pytest.fixture(scope="module")
def sshd():
    with running_sshd() as server:
        (server.logs / "app.log").write_text("line\n")
        yield server


@asynccontextmanager
async def host_with_a_shell(sshd, answers=None):
    """Yields its port and the commands that it got. An answer is output and a status, or None to hang."""
    commands = []

    async def run(process):
        commands.append(process.command)
        name = next((name for name, probe in PROBES.items() if probe.command == process.command), "")
        if name not in (answers or {}):
            shell = await asyncio.create_subprocess_shell(process.command, stdout=asyncio.subprocess.PIPE)
            answer = (await shell.communicate())[0].decode(), shell.returncode
        elif (answer := answers[name]) is None:
            return await process.wait_closed()
        process.stdout.write(answer[0])
        return process.exit(answer[1])

    keys = {"server_host_keys": [sshd.key.with_name("host_key")], "authorized_client_keys": f"{sshd.key}.pub"}
    async with asyncssh.listen("127.0.0.1", 0, process_factory=run, sftp_factory=True, gss_host=None, **keys) as server:
        with sshd.known_hosts.open("a") as known_hosts:
            known_hosts.write(f"[127.0.0.1]:{server.get_port()} {sshd.host_key}\n")
        yield server.get_port(), commands


async def fetch(sshd, window=None, **settings):
    query = LogQuery(
        target=Target(name="cdp-01", address="127.0.0.1"), window=window or window_ending(0), words=("$x",)
    )
    async with SshSource(SshSettings(**sshd.source(**settings))).open(query) as listing:
        texts = await texts_of(listing)
    assert texts.pop(f"{sshd.logs}/app.log") == "line\n"
    return listing, texts


@pytest.mark.parametrize(
    ("name", "output", "expected"),
    [
        ("disk", DF, []),
        ("disk", FULL_DISK, [("disk", "likely")]),
        ("disk", f"{DF}/dev/sdb xfs 900000000 895000000 5000000 100% /data\n", [("disk", "hint")]),
        ("disk", f"{DF}/dev/sdb xfs 9000000 8400000 600000 94% /data\n", []),
        ("disk", f"{DF}/dev/loop0 squashfs 90000 90000 0 100% /snap/a\n/dev/sda2 ext4 90000 90000 0 100% /boot\n", []),
        ("inodes", f"{DF}/dev/sdb ext4 9000 9000 0 100% /var\n/dev/sdc vfat 0 0 0 - /usb\n", [("disk", "likely")]),
        ("inodes", f"{DF}/dev/sdb ext4 9000 8900 100 99% /var\n", [("disk", "hint")]),
        ("inodes", DF, []),
        ("memory", MEMORY.format(200000), []),
        ("memory", MEMORY.format(9000), [("oom", "hint")]),
        ("load", "90.00 20.10 9.00 9/900 4312\n16\n", []),
        ("load", "90.00 96.20 80.00 99/900 4312\n16\n", [("cpu", "hint")]),
        ("kernel_kills", f"2026-03-04T01:00:00,000000+01:00 ACPI Error: whatever\n{KILL}", [("oom", "hint")]),
    ],
)
def test_only_an_alarming_value_is_classified(name, output, expected):
    lines = [line for _, line in PROBES[name].read(output, window_ending(0).end)]
    assert len(lines) == 1
    assert classified(*lines) == expected


@pytest.mark.skipif(sys.platform != "linux", reason="the probes are for Linux hosts")
async def test_the_fixed_commands_run_and_their_real_output_is_understood(sshd):
    async with host_with_a_shell(sshd, {"kernel_kills": (KILL, 0)}) as (port, commands):
        listing, texts = await fetch(sshd, port=port)
    assert sorted(commands) == sorted(["echo aria-probes", *(probe.command for probe in PROBES.values())])
    assert {"probe:disk", "probe:memory", "probe:load"} <= set(texts)
    assert [file.path for file in listing.files[1:] if not file.is_failed_run] == ["probe:kernel_kills"]
    assert texts["probe:kernel_kills"].startswith("2026-03-04T03:09:41.123456Z kernel probe: the kernel ended java")


@pytest.mark.parametrize(
    ("window", "probes"), [(window_ending(120), None), (Window(), None), (None, False), (None, [])]
)
async def test_nothing_runs_for_an_old_window_or_when_they_are_off(sshd, window, probes):
    async with host_with_a_shell(sshd) as (port, commands):
        listing, texts = await fetch(sshd, window, port=port, probes=probes)
    assert (commands, texts, listing.left_out) == ([], {}, "")


@pytest.mark.parametrize(("probes", "left_out"), [(None, ""), (True, "the account may not run the probes")])
async def test_an_sftp_only_account_is_a_gap_only_if_probes_were_asked_for(sshd, probes, left_out):
    listing, texts = await fetch(sshd, probes=probes)
    assert (texts, listing.left_out) == ({}, left_out)


async def test_a_probe_that_fails_is_named_and_costs_nothing_else(sshd, monkeypatch):
    monkeypatch.setattr("connectors.logs.ssh.probing.LONGEST_SECONDS", 1)
    monkeypatch.setattr("connectors.logs.ssh.probing.MOST_BYTES", 500)
    answers = {"disk": (FULL_DISK + "x" * 999, 0), "inodes": None, "memory": ("?", 0), "kernel_kills": ("", 1)}
    async with host_with_a_shell(sshd, answers) as (port, _):
        listing, texts = await fetch(sshd, port=port, probes=list(answers))
    assert "/data 1 has none of its space left" in texts["probe:disk"]
    assert listing.left_out == (
        "the disk probe gave more output than ARIA reads; the inodes probe did not finish in 1 s; "
        "the memory probe gave output that ARIA does not know; "
        "the kernel_kills probe ended with status 1; allow it, or leave it out of `probes`"
    )
