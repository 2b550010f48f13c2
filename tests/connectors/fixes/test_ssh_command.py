"""Against a real OpenSSH server."""

import pytest

from agents.models import Target
from tests.support.fixing import failure_of, fixer_of, prepared, state_of, work
from tests.support.loopback import free_port
from tests.support.sshd import make_key, running_sshd, running_sshd_with_a_shell

HOST = Target(name="127.0.0.1")
ODD = "a b; echo $HOME 'c'"


@pytest.fixture(scope="module")
def server():
    with running_sshd_with_a_shell() as sshd:
        yield sshd


@pytest.fixture
def sshd(server):
    for file in server.logs.iterdir():
        file.unlink()
    return server


def fix(sshd, command, **entry):
    access = {name: value for name, value in sshd.source().items() if name in ("user", "key", "known_hosts", "port")}
    defaults = {"type": "ssh_command", "targets": ["cdp-*", "127.0.0.1"], "causes": "disk", "settle_seconds": 0}
    return fixer_of(**defaults | access | entry, command=f"cd {sshd.logs}; {command}")


async def test_each_value_is_one_word_and_the_check_decides(sshd):
    parameters = {
        "name": {"type": "choice", "choices": ["plain", ODD], "default": "plain"},
        "days": {"type": "integer", "least": 1, "most": 30, "default": 7},
        "force": {"type": "boolean", "default": False},
    }
    command, done = r"printf '%s\n' {{name}} {{ days }} {{force}} >> done", sshd.logs / "done"
    async with fix(sshd, command, parameters=parameters, verify=f"test -e {done}", description="Tidy up") as fixer:
        await fixer.check()
        action = await prepared(fixer, Target(name="cdp-01", address="127.0.0.1"), name=ODD, force=True)
        assert (action.subject, action.summary) == ("cdp-01", "Tidy up on cdp-01")
        assert action.request.endswith(f" 7 true >> done\n# Then, to verify\ntest -e {done}")
        assert await state_of(fixer, action) == "still_failing"
        receipt = await fixer.run(action)
        assert await state_of(fixer, action, receipt) == await state_of(fixer, action) == "recovered"
        for values in ({"days": 31}, {"days": "7"}, {"days": True}, {"name": "other"}, {"other": 1}):
            assert (await failure_of(fixer.prepare(HOST, values))).failure == "rejected"
    assert done.read_text().splitlines() == [ODD, "7", "true"]


@pytest.mark.parametrize(
    ("command", "entry", "state", "said"),
    [
        ("echo freed", {}, "cannot_tell", "status 0: freed. This fix has no `verify`"),
        ("true", {"verify": "echo inactive; exit 3"}, "still_failing", "check ended with status 3: inactive."),
        ("true", {"verify": "false", "settle_seconds": 600}, "running", "status 1."),
        ("echo denied >&2; false", {"verify": "false", "settle_seconds": 600}, "still_failing", "status 1: denied."),
        ("false", {"verify": "true"}, "cannot_tell", "command ended with status 1."),
        ("true", {"verify": "no-such-program"}, "cannot_tell", "status 127"),
    ],
)
async def test_what_each_pair_of_statuses_means(sshd, command, entry, state, said):
    async with fix(sshd, command, **entry) as fixer:
        action = await prepared(fixer, HOST)
        seen = await fixer.watch(action, await fixer.run(action))
    assert seen.state == state
    assert said in seen.detail


async def test_a_fix_that_verifies_first_is_dropped_once_the_host_is_well(sshd):
    async with fix(sshd, "true", verify=f"test -e {sshd.logs}/well", verify_first=True) as fixer:
        assert await fixer.prepare(HOST, {})
        (sshd.logs / "well").touch()
        assert await fixer.prepare(HOST, {}) is None


async def test_a_talkative_command_runs_to_its_end_and_only_its_redacted_last_words_are_kept(sshd):
    async with fix(sshd, "seq 300000 && echo password=hunter2-not-real && echo finished") as fixer:
        action = await prepared(fixer, HOST)
        receipt = await fixer.run(action)
    assert "status 0" in receipt
    assert receipt.endswith("finished.")
    assert len(receipt) < 400
    assert "hunter2" not in receipt + action.model_dump_json()


async def test_only_a_host_and_an_address_among_the_targets_are_used(sshd):
    async with fix(sshd, "touch ran") as wide, fix(sshd, "touch ran", targets="cdp-*") as fixer:
        for target in (HOST, Target(name="cdp-1.other.example"), Target(name="cdp-1 x"), work("dag", "cdp-1")):
            assert not fixer.applies_to(target)
            assert await fixer.prepare(target, {}) is None
        misfiled = Target(name="cdp-01", address="127.0.0.1")
        action = await prepared(fixer, misfiled)
        assert "@cdp-01," in action.request
        assert "no entry in" in str(await failure_of(fixer.run(action)))
        assert "`targets`" in str(await failure_of(fixer.run(await prepared(wide, misfiled))))
    assert list(sshd.logs.iterdir()) == []


@pytest.mark.parametrize("fault", ["host key", "client key", "port"])
async def test_a_failure_to_connect_is_definite(sshd, tmp_path, fault):
    other, port = make_key(tmp_path / "key"), free_port()
    (known := tmp_path / "known_hosts").write_text(f"127.0.0.1 {other}\n")
    entry = {
        "host key": {"known_hosts": known},
        "client key": {"key": tmp_path / "key"},
        "port": {"known_hosts": known, "port": port},
    }[fault]
    async with fix(sshd, "touch ran", **entry) as fixer:
        error = await failure_of(fixer.run(await prepared(fixer, HOST)))
    assert error.failure == ("rejected" if fault == "port" else "refused")
    assert list(sshd.logs.iterdir()) == []


@pytest.mark.parametrize(("rest", "seconds"), [("while echo; do sleep 0.1; done", 1), ("kill -9 $PPID", 60)])
async def test_a_command_that_hangs_or_loses_its_session_has_an_unknown_outcome_and_is_not_repeated(
    sshd, rest, seconds
):
    async with fix(sshd, f"echo once >> ran; {rest}", command_seconds=seconds) as fixer:
        assert (await failure_of(fixer.run(await prepared(fixer, HOST)))).is_passing
    assert (sshd.logs / "ran").read_text() == "once\n"


async def test_the_sources_sftp_account_recovers_nothing():
    with running_sshd() as sshd:
        async with fix(sshd, "true", verify="true") as fixer:
            action = await prepared(fixer, HOST)
            assert await state_of(fixer, action, await fixer.run(action)) == "still_failing"
