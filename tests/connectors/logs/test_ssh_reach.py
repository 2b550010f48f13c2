"""The ssh source's jump host, breaker, presets and check, against real OpenSSH servers."""

import pytest
from pydantic import ValidationError

from agents.models import LogQuery, Target, Window
from agents.ports import UpstreamError
from connectors.common.network import Network, NetworkSettings
from connectors.logs.ssh import SshSettings, SshSource
from tests.support.loopback import free_port
from tests.support.readings import texts_of
from tests.support.sshd import make_key, running_sshd

QUERY = LogQuery(target=Target(name="cdp-01", address="127.0.0.1"), window=Window())


@pytest.fixture(scope="module")
def sshd():
    with running_sshd() as server:
        (server.logs / "app.log").write_text("line\n")
        yield server


@pytest.fixture(scope="module")
def bastion(sshd):
    with running_sshd(f"MaxSessions 0\nPermitOpen 127.0.0.1:{sshd.port}\n") as server:
        yield server


@pytest.fixture
def through(sshd, bastion, tmp_path):
    def build(jump_key=bastion.host_key, host_key=sshd.host_key, **settings):
        keys = {bastion.port: jump_key, settings.get("port", sshd.port): host_key}
        (tmp_path / "known").write_text("".join(f"[127.0.0.1]:{port} {key}\n" for port, key in keys.items() if key))
        jump = {"host": "127.0.0.1", "port": bastion.port, "key": bastion.key}
        return source_for(sshd, jump=jump, known_hosts=tmp_path / "known", **settings)

    return build


def source_for(sshd, attempts=1, **settings):
    return SshSource(SshSettings(**sshd.source(**settings)), Network(NetworkSettings(attempts=attempts)))


async def read(source):
    async with source.open(QUERY) as listing:
        return await texts_of(listing)


async def failure_of(source):
    with pytest.raises(UpstreamError) as caught:
        await read(source)
    return caught.value.failure, str(caught.value)


async def test_reads_through_a_jump_host_that_allows_only_forwarding(through):
    assert list((await read(through())).values()) == ["line\n"]


@pytest.mark.parametrize(("setting", "blamed"), [("jump_key", "(the jump host)"), ("host_key", "cdp-01")])
async def test_both_host_keys_are_checked(through, tmp_path, setting, blamed):
    for key in (make_key(tmp_path / "other"), ""):
        failure, message = await failure_of(through(**{setting: key}))
        assert (failure, blamed in message) == ("refused", True)


async def test_a_jump_host_that_will_not_forward_says_so(through):
    failure, message = await failure_of(through(port=free_port()))
    assert (failure, "PermitOpen" in message) == ("forbidden", True)


async def test_gives_up_on_a_host_that_hangs_behind_the_jump_host(through, sshd):
    with sshd.frozen():
        assert (await failure_of(through(timeout_seconds=1)))[0] == "timeout"


async def test_a_hung_host_is_tried_once_a_read_and_then_left_alone(sshd, monkeypatch):
    tried = []

    async def hang(address, port, **options):
        tried.append(address)
        raise TimeoutError

    source = source_for(sshd, attempts=3)
    with monkeypatch.context() as patches:
        patches.setattr("asyncssh.connect", hang)
        messages = [(await failure_of(source))[1] for _ in range(4)]
    assert (len(tried), "will ask again" in messages[-1]) == (3, True)


async def test_the_check_falls_back_on_the_jump_host_when_no_host_is_spelled_out(through, tmp_path):
    await through(hosts=["cdp-*"]).check()
    with pytest.raises(UpstreamError, match="jump host"):
        await through(hosts=["cdp-*"], jump_key=make_key(tmp_path / "other")).check()


@pytest.mark.parametrize(
    ("preset", "wanted", "unwanted"),
    [
        (
            "cdp",
            [
                "var/log/hadoop-hdfs/hadoop-cmf-hdfs-NAMENODE-nn1.log.out.1",
                "var/log/impalad/impalad.INFO",
                "var/run/cloudera-scm-agent/process/12-hdfs-NAMENODE/logs/stderr.log",
                "yarn/container-logs/application_1_2/container_1_2_01_000001/stderr",
            ],
            ["var/run/cloudera-scm-agent/process/12-hdfs-NAMENODE/hdfs.keytab", "var/log/hive/heap.hprof"],
        ),
        ("hdp", ["var/log/hadoop/hdfs/hadoop-hdfs-namenode-nn1.log", "var/log/messages"], ["var/log/secure"]),
        (
            ["oracle"],
            ["u01/app/oracle/diag/rdbms/orders/ORDERS1/trace/alert_ORDERS1.log"],
            ["u01/app/oracle/diag/rdbms/orders/ORDERS1/trace/ORDERS1_ora_77.trc"],
        ),
    ],
)
async def test_a_preset_finds_the_platforms_logs_and_nothing_beside_them(sshd, tmp_path, preset, wanted, unwanted):
    root = sshd.logs.with_name(tmp_path.name)
    for name in (*wanted, *unwanted, "extra"):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("line\n")
    globs = SshSettings(**sshd.source(preset=preset, paths=["/extra"])).globs
    found = await read(source_for(sshd, paths=[f"{root}{glob}" for glob in globs]))
    assert sorted(found) == sorted(f"{root}/{name}" for name in (*wanted, "extra"))


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [({"paths": []}, "`paths` or a `preset`"), ({"jump": {"host": "a@b:22"}}, "no user"), ({"probes": "id"}, "disk")],
)
def test_a_bad_setting_says_what_is_allowed(sshd, settings, complaint):
    with pytest.raises(ValidationError, match=complaint):
        SshSettings(**sshd.source(**settings))


async def test_the_check_counts_the_files_and_fails_for_a_path_that_matches_nothing(sshd):
    (sshd.logs / "app.log").write_text("INFO up")
    good, typo = f"{sshd.logs}/*.log", f"{sshd.logs}/*.lgo"

    def check(hosts, *paths):
        return SshSource(SshSettings(**sshd.source(hosts=hosts, paths=paths))).check()

    assert await check(["127.0.0.1"], good) == "It sees 1 file on 127.0.0.1."
    assert (await check(["127.0.0.*"], good, typo)).endswith(f"; nothing readable matches {typo}.")
    for hosts, paths in ((["127.0.0.1"], [good, typo]), (["127.0.0.*"], [typo])):
        with pytest.raises(UpstreamError, match=r"nothing readable matches .*lgo"):
            await check(hosts, *paths)
