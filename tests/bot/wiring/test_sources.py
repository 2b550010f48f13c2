"""From `sources` in conf.yaml to running sources, another package's included."""

import json
import re
import subprocess
import sys
import tomllib
from contextlib import AsyncExitStack
from pathlib import Path

import pytest

from agents.models import LogQuery, Target, Window
from bot.common.errors import SetupError
from bot.settings.config_file import load_config
from bot.wiring.sources import build_sources
from connectors.logs.files import FilesSource

ROOT = Path(__file__).parents[3]
EXAMPLE = dict(
    re.findall(r"(?s)```(\w+)\n(.*?)```", (ROOT / "docs" / "sources.md").read_text().partition("## Adding")[2])
)
FILES = "  - {type: files, root: .}\n"


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Lays the docs' example out as pip would."""

    def install(code=EXAMPLE["python"], project=EXAMPLE["toml"]):
        [(group, points)] = tomllib.loads(project)["project"]["entry-points"].items()
        metadata = tmp_path / "aria_events-1.dist-info"
        metadata.mkdir()
        (metadata / "METADATA").write_text("Name: aria-events\nVersion: 1\n")
        (metadata / "entry_points.txt").write_text("\n".join([f"[{group}]", *map(" = ".join, points.items())]))
        (tmp_path / "aria_events.py").write_text(code)
        monkeypatch.syspath_prepend(tmp_path)

    events = [{"time": "2026-03-04T03:09:41Z", "host": host, "message": f"{host} is full"} for host in ("edge-01", "b")]
    (tmp_path / "events.jsonl").write_text("\n".join(map(json.dumps, events)))
    yield install
    sys.modules.pop("aria_events", None)


def config_of(text):
    Path("conf.yaml").write_text(text)
    return load_config(None)


async def test_the_example_in_the_docs_loads_through_its_entry_point_and_reads(install):
    install()
    async with AsyncExitStack() as cleanup:
        [source] = build_sources(config_of(EXAMPLE["yaml"]), cleanup)
        assert source.serves("edge-01")
        async with source.open(LogQuery(target=Target(name="edge-01"), window=Window())) as listing:
            assert await listing.files[0].read(0, 1000) == b"2026-03-04T03:09:41.000000Z edge-01 is full\n"


@pytest.mark.parametrize(
    ("code", "typo", "cause"),
    [
        (EXAMPLE["python"], ("hosts", "host"), "sources.1.host: unknown key; did you mean hosts"),
        (EXAMPLE["python"], ("type: events", "type: event"), "did you mean events"),
        ("import not_installed", ("", ""), "could not be loaded .*not_installed"),
        ("class EventsSource: ...", ("", ""), "needs a settings_model"),
    ],
    ids=["key", "type", "import", "model"],
)
def test_a_fault_in_another_packages_source_names_its_line(install, code, typo, cause):
    install(code)
    with pytest.raises(SetupError, match=rf"^conf\.yaml, line 2: .*{cause}"):
        config_of(EXAMPLE["yaml"].replace(*typo))


def test_a_package_cannot_replace_a_built_in_type(install):
    install(project=EXAMPLE["toml"].replace("events =", "files ="))
    assert config_of(f"sources:\n{FILES}").sources[0].source_class is FilesSource


def test_opensearch_is_another_name_for_elasticsearch():
    [entry] = config_of("sources:\n  - {type: opensearch, url: 'http://127.0.0.1:9200', index: logs}").sources
    assert (entry.type, entry.source_class.name) == ("opensearch", "elasticsearch")


def test_only_what_conf_yaml_uses_is_imported():
    config_of(f"sources:\n{FILES}")
    code = "import sys; from bot.settings.config_file import load_config; load_config(None); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "connectors.logs.files" in modules
    unused = {
        "connectors.logs.ssh",
        "connectors.logs.airflow",
        "connectors.secrets.vault",
        "aiohttp",
        "boto3",
        "google.auth",
    }
    assert unused.isdisjoint(modules)


async def test_sources_share_one_network_and_are_closed_even_when_a_later_one_fails(monkeypatch):
    networks, closed, really_build = [], [], FilesSource.__init__

    def build(source, settings, network):
        networks.append(network)
        really_build(source, settings, network)

    async def close(source):
        closed.append(source)

    monkeypatch.setattr(FilesSource, "__init__", build)
    monkeypatch.setattr(FilesSource, "close", close)
    config = config_of(f"network: {{attempts: 7}}\nsources:\n{FILES * 2}  - {{type: files, root: gone}}")
    async with AsyncExitStack() as cleanup:
        with pytest.raises(SetupError, match=r"^Source 3 \(files\) in conf\.yaml: the folder gone does not exist\.$"):
            build_sources(config, cleanup)
        assert closed == []
    assert len(closed) == 2
    assert [network.settings.attempts for network in set(networks)] == [7]


@pytest.mark.parametrize(("name", "cause"), [("gone.pem", "cannot read gone.pem"), ("conf.yaml", "no certificate")])
def test_an_unusable_ca_file_stops_the_start(name, cause):
    with pytest.raises(SetupError, match=f"^network.ca_file: .*{cause}"):
        build_sources(config_of(f"network: {{ca_file: {name}}}"), AsyncExitStack())
