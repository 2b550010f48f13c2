import asyncio
import os
import random
import subprocess
import sys
from datetime import UTC, datetime

import pytest
from pydantic import ValidationError

from agents.models import LogQuery, Target, Window
from agents.ports import UpstreamError
from connectors.logs.ssh import SshSettings, SshSource
from tests.support.loopback import free_port
from tests.support.programs import need_program
from tests.support.sshd import make_key, running_sshd


@pytest.fixture
def sshd():
    with running_sshd() as server:
        yield server


@pytest.fixture(scope="module")
def idle_sshd():
    with running_sshd() as server:
        yield server


def source_for(sshd, **overrides):
    return SshSource(SshSettings(**sshd.source(**overrides)))


def query(name="cdp-01", address="127.0.0.1"):
    return LogQuery(target=Target(name=name, address=address), window=Window())


def write(sshd, *names, content=b"line\n"):
    for name in names:
        path = sshd.logs / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return path


async def listed(sshd, *globs):
    async with source_for(sshd, paths=[f"{sshd.logs}/{glob}" for glob in globs]).open(query()) as listing:
        return [file.path.removeprefix(f"{sshd.logs}/") for file in listing.files], listing.left_out


async def failure_of(source, **target):
    with pytest.raises(UpstreamError) as caught:
        async with source.open(query(**target)):
            pass
    return caught.value


async def test_reads_any_range_of_any_bytes(sshd):
    content = random.Random(1).randbytes(5_000_000)
    os.utime(write(sshd, os.fsdecode(b"caf\xe9 $(id).log"), content=content), (0, 1_700_000_000))
    async with source_for(sshd, timezone="Europe/Paris").open(query()) as listing:
        [file] = listing.files
        assert (file.host, file.size, file.timezone) == ("cdp-01", len(content), "Europe/Paris")
        assert file.path.endswith(r"caf\xe9 $(id).log")
        assert file.modified.timestamp() == 1_700_000_000
        for offset, length in [(0, 10**9), (1234, 700_000), (4_999_990, 100), (6_000_000, 10), (5, 0)]:
            assert await file.read(offset, length) == content[offset : offset + length]


async def test_reads_the_end_of_a_five_gigabyte_file(sshd):
    with write(sshd, "huge.log").open("r+b") as huge:
        huge.seek(5 * 2**30)
        huge.write(b"the end")
    async with source_for(sshd).open(query()) as listing:
        assert await listing.files[0].read(5 * 2**30, 100) == b"the end"


async def test_reads_more_files_at_once_than_it_keeps_open(sshd):
    for number in range(80):
        write(sshd, f"{number}.log", content=f"{sshd.logs}/{number}.log".encode())
    async with source_for(sshd).open(query()) as listing:
        contents = await asyncio.gather(*(file.read(0, 999) for file in [*listing.files] * 2))
    assert [content.decode() for content in contents] == [file.path for file in listing.files] * 2
    assert len(contents) == 160


async def test_survives_rotation_after_the_listing(sshd):
    shrunk, gone = write(sshd, "a.log", content=b"x" * 900_000), write(sshd, "b.log")
    async with source_for(sshd).open(query()) as listing:
        files = {file.path: file for file in listing.files}
        shrunk.write_bytes(b"new")
        gone.unlink()
        with pytest.raises(UpstreamError, match="is gone"):
            await files[str(gone)].read(0, 10)
        assert await files[str(shrunk)].read(0, 900_000) == b"new"


@pytest.mark.parametrize(
    ("globs", "expected"),
    [
        (["hadoop-*/*.log"], ["hadoop-hdfs/nn.log", "hadoop-yarn/rm.log"]),
        (["hadoop-yarn"], ["hadoop-yarn/app/1/stderr", "hadoop-yarn/rm.log"]),
        (["hadoop-y*/*", "hadoop-yarn/**"], ["hadoop-yarn/app/1/stderr", "hadoop-yarn/rm.log"]),
        (["**/*.log"], ["hadoop-hdfs/nn.log", "hadoop-yarn/rm.log", "top.log"]),
        (["**/stderr", "top.log"], ["hadoop-yarn/app/1/stderr", "top.log"]),
        (["absent/*", "top.log/*"], []),
    ],
)
async def test_expands_globs(sshd, globs, expected):
    write(sshd, "top.log", "hadoop-hdfs/nn.log", "hadoop-yarn/rm.log", "hadoop-yarn/app/1/stderr", "hadoop-yarn/.crc")
    paths, left_out = await listed(sshd, *globs)
    assert (sorted(paths), left_out) == (expected, "")


async def test_follows_links_but_lists_each_regular_file_once(sshd):
    write(sshd, "impala/impalad.log.1", "elsewhere/moved.log")
    links = {"INFO": "impalad.log.1", "moved": "../elsewhere/moved.log", "loop": ".", "broken": "no", "self": "self"}
    for name, target in links.items():
        (sshd.logs / "impala" / name).symlink_to(target)
    os.mkfifo(sshd.logs / "impala/pipe")
    paths, _ = await listed(sshd, "impala")
    assert sorted(paths) == ["impala/impalad.log.1", "impala/moved"]


async def test_keeps_the_newest_files_and_says_so(sshd, monkeypatch):
    monkeypatch.setattr("connectors.logs.ssh.listing.MAX_FILES", 2)
    for day in range(1, 6):
        os.utime(write(sshd, f"{day}.log"), (0, day * 86400))
    assert await listed(sshd, "*") == (["5.log", "4.log"], "3 older files beyond the newest 2")
    since_day_4 = query().model_copy(update={"window": Window(start=datetime(1970, 1, 5, tzinfo=UTC))})
    async with source_for(sshd, paths=[f"{sshd.logs}/*"], probes=[]).open(since_day_4) as listing:
        assert listing.left_out == ""


@pytest.mark.parametrize("limit", ["MAX_FOLDERS", "MAX_ENTRIES"])
async def test_stops_listing_a_tree_that_is_too_big(sshd, monkeypatch, limit):
    monkeypatch.setattr(f"connectors.logs.ssh.listing.{limit}", 3)
    write(sshd, *(f"{number}/a.log" for number in range(6)))
    paths, left_out = await listed(sshd, "**")
    assert len(paths) < 6
    assert "too much" in left_out


async def test_tells_could_not_read_from_found_nothing(sshd):
    write(sshd, "secure").chmod(0)
    write(sshd, "audit/audit.log").parent.chmod(0)
    assert (await failure_of(source_for(sshd))).failure == "forbidden"
    write(sshd, "open.log")
    assert await listed(sshd, "*") == (
        ["open.log"],
        f"could not read {sshd.logs}/audit, {sshd.logs}/secure (give ARIA's account an ACL with setfacl)",
    )


@pytest.mark.parametrize(
    ("pattern", "host", "expected"),
    [
        ("cdp-*", "CDP-Worker-03", True),
        ("cdp-*", "cdp-1.evil.example", False),
        ("cdp-*", "cdp-1\n", False),
        ("cdp-*", "cdp-1;id", False),
        ("cdp-*.corp.example", "cdp-1.corp.example", True),
        ("cdp-*.corp.example", "cdp-1.corp.example.evil.example", False),
        ("*.corp.example", "a.dc2.corp.example", True),
        ("*.corp.example", "corp.example", False),
        ("10.1.*", "10.1.2.3", True),
        ("10.1.*", "10.1.example", False),
        ("*", "any.corp.example", True),
        ("*", "-oProxyCommand", False),
        ("*", "", False),
    ],
)
def test_serves_only_well_formed_names_that_match(idle_sshd, pattern, host, expected):
    assert source_for(idle_sshd, hosts=[pattern]).serves(host) is expected


async def test_open_checks_the_name_and_the_address(idle_sshd):
    assert (await failure_of(source_for(idle_sshd), name="db-01")).failure == "rejected"
    assert (await failure_of(source_for(idle_sshd), address="not a host")).failure == "rejected"


async def test_an_unlisted_host_is_refused_before_connecting_and_can_be_added_live(sshd):
    sshd.known_hosts.write_text("")
    assert "ssh-keyscan" in str(await failure_of(source_for(sshd, port=free_port())))
    source = source_for(sshd)
    assert (await failure_of(source)).failure == "refused"
    sshd.known_hosts.write_text(f"broken\n|1|broken x y\n[CDP-01]:{sshd.port} {sshd.host_key}\n")
    async with source.open(query()) as listing:
        assert listing.query == str(sshd.logs)


async def test_connects_by_name_with_a_hashed_entry_and_an_encrypted_key(sshd):
    keygen = need_program("ssh-keygen")
    for command in (["-H", "-f", sshd.known_hosts], ["-p", "-m", "PKCS8", "-N", "open sesame", "-f", sshd.key]):
        await asyncio.to_thread(subprocess.run, [keygen, *command], check=True, capture_output=True)
    with pytest.raises(ValueError, match="key_passphrase"):
        source_for(sshd, key_passphrase="wrong")
    async with source_for(sshd, key_passphrase="open sesame").open(query("127.0.0.1", "")) as listing:
        assert listing.files == []


async def test_refuses_a_changed_or_revoked_host_key(sshd, tmp_path):
    revoked = f"{sshd.known_hosts.read_text()}@revoked [cdp-01]:{sshd.port} {sshd.host_key}\n"
    for entries in (f"[127.0.0.1]:{sshd.port} {make_key(tmp_path / 'other')}\n", revoked):
        sshd.known_hosts.write_text(entries)
        error = await failure_of(source_for(sshd))
        assert (error.failure, "host key" in str(error)) == ("refused", True)


async def test_reports_a_wrong_client_key(idle_sshd, tmp_path):
    make_key(tmp_path / "other")
    error = await failure_of(source_for(idle_sshd, key=tmp_path / "other"))
    assert (error.failure, "authorized_keys" in str(error)) == ("refused", True)


async def test_reports_a_dead_port(sshd):
    sshd.known_hosts.write_text(f"cdp-01 {sshd.host_key}\n")
    error = await failure_of(source_for(sshd, port=free_port()))
    assert (error.failure, "connection refused" in str(error)) == ("unreachable", True)


async def test_gives_up_on_a_host_that_hangs_before_signing_in(sshd):
    with sshd.frozen():
        assert (await failure_of(source_for(sshd, timeout_seconds=0.2))).failure == "timeout"


async def test_gives_up_on_a_host_that_hangs_in_mid_read(sshd):
    write(sshd, "a.log", content=b"x" * 900_000)
    async with source_for(sshd, timeout_seconds=3).open(query()) as listing:
        await listing.files[0].read(0, 1)
        with sshd.frozen(), pytest.raises(UpstreamError) as caught:
            await listing.files[0].read(0, 900_000)
    assert caught.value.failure == "timeout"


async def test_knows_the_hosts_that_are_spelled_out(sshd):
    names = [f"cdp-01,db-01,[cdp-02]:{sshd.port}", "[cdp-03]:1", "cdp-*", "@revoked cdp-04", "# cdp-05"]
    sshd.known_hosts.write_text("".join(f"{name} {sshd.host_key}\n" for name in names))
    assert await source_for(sshd, hosts=["cdp-*", "Edge-01"]).known_hosts() == ["cdp-01", "cdp-02", "edge-01"]


@pytest.mark.parametrize("setting", ["key", "known_hosts"])
def test_a_missing_file_stops_start_up(idle_sshd, tmp_path, setting):
    with pytest.raises(ValueError, match=f"`{setting}`.*cannot be read"):
        source_for(idle_sshd, **{setting: tmp_path / "absent"})


def test_paths_must_be_full(idle_sshd):
    with pytest.raises(ValidationError, match="full path"):
        source_for(idle_sshd, paths=["logs/*"])


def test_reading_settings_does_not_import_the_ssh_library():
    check = "import sys, connectors.logs.ssh; sys.exit('asyncssh' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
