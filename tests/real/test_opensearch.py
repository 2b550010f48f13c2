"""The elasticsearch source against a real OpenSearch. The first run downloads it, with Java, from conda-forge."""

import json
import os
import pwd
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from agents.models import Target, Window
from agents.ports import UpstreamError
from connectors.common.network import Network, NetworkSettings
from connectors.logs.elasticsearch import ElasticsearchSettings, ElasticsearchSource
from tests.fakes.sources import PLANTED
from tests.fakes.sources._aggregators import QUERY, Event, read
from tests.support.loopback import free_port

pytestmark = pytest.mark.timeout(1200)

INSTALLED = Path.home() / ".cache/aria-tests/opensearch"
LOG = "/var/log/app.log"
TRACE = [PLANTED, "\tat a.B.c(B.java:1)", "\tat a.B.d(B.java:2)"]
EVENTS = [
    Event(-120, "ERROR as ever"),
    *(Event(-29, line) for line in TRACE),
    *(Event(minute, f"INFO tick {minute}") for minute in range(-25, 26)),
    Event(30, "INFO last", host="CDP-Worker-03.corp.example", path="gc.log"),
    Event(31, "INFO too late"),
    Event(0, "ERROR next door", host="cdp-worker-030"),
]
KEYWORD = {"type": "keyword"}
MAPPINGS = {
    "logs-dynamic": {},
    "logs-ecs": {"host.name": KEYWORD, "log.level": KEYWORD, "message": {"type": "match_only_text"}},
    "logs-nanos": {"@timestamp": {"type": "date_nanos"}},
}


def install():
    if (INSTALLED / "bin/opensearch").exists():
        return
    if not (micromamba := shutil.which("micromamba")):
        pytest.skip("micromamba is not installed, and is needed to fetch OpenSearch")
    channel = ["--override-channels", "-c", "conda-forge"]
    subprocess.run([micromamba, "create", "-y", "-q", "-p", INSTALLED, *channel, "opensearch"], check=True)


def link_or_copy(source, target):
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


def lay_out(folder, port):
    """A private copy, since it writes to its own folders and the account that runs it may not see into ours."""
    prefix = shutil.copytree(INSTALLED, folder / "prefix", symlinks=True, copy_function=link_or_copy)
    home = prefix / "libexec/opensearch"
    config = shutil.copytree(home / "config", folder / "config")
    settings = {
        "network.host": "127.0.0.1",
        "http.port": port,
        "transport.port": free_port(),
        "discovery.type": "single-node",
        "cluster.routing.allocation.disk.threshold_enabled": False,
    }
    (config / "opensearch.yml").write_text(json.dumps(settings))
    writable = [folder, config, *(home / name for name in ("data", "logs", "plugins", "extensions"))]
    for path in writable:
        path.mkdir(exist_ok=True)
    environment = {
        "PATH": os.defpath,
        "OPENSEARCH_JAVA_HOME": str(prefix / "lib/jvm"),
        "OPENSEARCH_PATH_CONF": str(config),
        "OPENSEARCH_TMPDIR": str(folder),
        "OPENSEARCH_JAVA_OPTS": "-Xms256m -Xmx256m -XX:TieredStopAtLevel=1",
    }
    return home, environment, writable


def unprivileged(writable):
    """OpenSearch refuses to run as root."""
    if os.geteuid():
        return {}
    account = pwd.getpwnam("daemon")
    for path in writable:
        os.chown(path, account.pw_uid, account.pw_gid)
    return {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}


def send(method, url, *documents):
    body = "".join(json.dumps(document) + "\n" for document in documents).encode()
    request = Request(url, body or None, {"Content-Type": "application/json"}, method=method)
    with build_opener(ProxyHandler({})).open(request, timeout=120) as response:
        return json.load(response)


def wait_until_ready(url, process, log):
    while process.poll() is None:
        try:
            return send("GET", f"{url}/_cluster/health?wait_for_status=yellow")
        except OSError:
            time.sleep(1)
    raise RuntimeError(f"OpenSearch did not start: {log.read_text()[-3000:]}")


def fill(url):
    documents = [
        {
            "@timestamp": event.time.isoformat(),
            "host": {"name": event.host},
            "message": event.text,
            "log": {"file": {"path": event.path}, "offset": offset},
        }
        for offset, event in enumerate(EVENTS)
    ]
    # Backwards, so that only the offsets can put the trace in order.
    actions = [line for document in reversed(documents) for line in ({"index": {}}, document)]
    for index, properties in MAPPINGS.items():
        send("PUT", f"{url}/{index}", {"mappings": {"properties": properties}})
        assert not send("POST", f"{url}/{index}/_bulk?refresh=true", *actions)["errors"]


@pytest.fixture(scope="module")
def url():
    install()
    with tempfile.TemporaryDirectory(prefix="aria-opensearch-", dir="/tmp") as name:
        folder, port = Path(name), free_port()
        home, environment, writable = lay_out(folder, port)
        log, address = folder / "output.log", f"http://127.0.0.1:{port}"
        options = {"cwd": home, "env": environment, "stderr": subprocess.STDOUT, **unprivileged(writable)}
        with log.open("w") as output, subprocess.Popen([home / "bin/opensearch"], stdout=output, **options) as process:
            try:
                wait_until_ready(address, process, log)
                fill(address)
                yield address
            finally:
                process.kill()


@pytest.fixture
async def source_for(url):
    sources = []

    def build(**settings):
        network = Network(NetworkSettings(timeout_seconds=60))
        sources.append(ElasticsearchSource(ElasticsearchSettings(type="elasticsearch", url=url, **settings), network))
        return sources[-1]

    yield build
    for source in sources:
        await source.close()


@pytest.mark.parametrize("index", MAPPINGS)
async def test_the_window_and_the_baseline_come_back_in_order(source_for, index):
    listing, files = await read(source_for(index=index))
    ticks = [f"INFO tick {minute}" for minute in range(-25, 26)]
    assert (files, listing.left_out) == ({LOG: ["ERROR as ever", *TRACE, *ticks], "gc.log": ["INFO last"]}, "")
    assert b"2026-03-04T02:43:00.000000Z java.io" in await listing.files[0].read(0, 200)


@pytest.mark.parametrize("index", MAPPINGS)
async def test_a_crowded_window_gives_the_error_and_its_middle(source_for, index):
    listing, files = await read(source_for(index=index, most_records=4, baseline_records=0))
    assert files == {LOG: [PLANTED, "INFO tick -1", "INFO tick 0", "INFO tick 1"]}
    assert listing.left_out.startswith("too many records")


@pytest.mark.parametrize("index", MAPPINGS)
async def test_words_are_found_inside_a_class_name_whatever_syntax_surrounds_them(source_for, index):
    query = QUERY.model_copy(update={"words": ("IOException", '"space* left\\ /(?'), "window": Window()})
    assert (await read(source_for(index=index), query))[1] == {LOG: [PLANTED]}


async def test_part_of_a_name_finds_no_host(source_for):
    listing, files = await read(source_for(), QUERY.model_copy(update={"target": Target(name="worker")}))
    assert (files, listing.left_out) == ({}, "")


@pytest.mark.parametrize(
    ("setting", "complaint"),
    [({"index": "nope-*"}, "check `index`"), ({"index": "nope"}, "HTTP 404"), ({"host_field": "x"}, "field names")],
)
async def test_the_check_passes_with_the_defaults_and_names_a_wrong_setting(source_for, setting, complaint):
    await source_for().check()
    with pytest.raises(UpstreamError, match=complaint):
        await source_for(**setting).check()
