"""What Prometheus and Jaeger both owe their callers."""

from contextlib import AsyncExitStack, suppress

import pytest

from agents.models import SignalQuery
from agents.ports import UpstreamError
from bot.common.errors import SetupError
from bot.settings.config_file import load_config
from bot.wiring.sources import build_signal_sources, build_sources
from connectors.common.network import NetworkSettings
from tests.fakes.sources import SECRET, WINDOW
from tests.fakes.sources._signals import Jaeger, Prometheus
from tests.support.failures import FAILURES

each_server = pytest.mark.parametrize("kind", [Prometheus, Jaeger])


@each_server
@pytest.mark.parametrize("behaviour", FAILURES)
async def test_could_not_look_says_why_and_holds_no_secret(kind, behaviour):
    network = NetworkSettings(timeout_seconds=0.3 if behaviour == "hang" else 20, attempts=1)
    async with kind(behaviour=behaviour).source(network, token=SECRET) as source:
        read = source.series if kind is Prometheus else source.spans
        for call in (source.check, lambda: read(SignalQuery(entities=("orders",), window=WINDOW))):
            with pytest.raises(UpstreamError) as raised:
                await call()
            assert raised.value.failure == FAILURES[behaviour]
            assert SECRET not in str(raised.value)


@each_server
@pytest.mark.parametrize(
    ("settings", "header"), [({}, None), ({"token": "t\n"}, "Bearer t"), ({"user": "a", "password": "b"}, "Basic YTpi")]
)
async def test_it_signs_in_as_it_is_set_to(kind, settings, header):
    server = kind()
    async with server.source(**settings) as source:
        with suppress(UpstreamError):
            await source.check()
    assert server.headers["Host"]
    assert server.headers.get("Authorization") == header


def config_of(folder, *entries):
    (folder / "conf.yaml").write_text("sources:\n" + "".join(f"  - {{{entry}}}\n" for entry in entries))
    return load_config(folder / "conf.yaml")


async def test_one_list_in_conf_yaml_holds_both_kinds_of_source(tmp_path):
    url = "url: 'http://localhost:1'"
    config = config_of(tmp_path, f"type: prometheus, {url}", "type: files, root: .", f"type: jaeger, {url}")
    async with AsyncExitStack() as cleanup:
        assert [source.name for source in build_sources(config, cleanup)] == ["files"]
        assert [source.name for source in build_signal_sources(config, cleanup)] == ["prometheus", "jaeger"]


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        ("user: a", "go together"),
        ("user: a, password: b, token: c", "keep one"),
        ("step_seconds: 0", "step_seconds"),
        ("queries: {cpu: [], memory: [], disk: []}", "adds none"),
        ("queries: {cpu: 'up{job=$hosts}'}", "queries.cpu.*whole of a pattern"),
    ],
)
def test_settings_that_cannot_work_stop_the_start(tmp_path, extra, cause):
    entry = f"type: prometheus, url: 'http://localhost:1', {extra}"
    with pytest.raises(SetupError, match=cause):
        build_signal_sources(config_of(tmp_path, entry), AsyncExitStack())
