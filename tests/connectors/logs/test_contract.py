"""What every source owes the extractor, whatever is behind it."""

import importlib
import pkgutil

import pytest

import tests.fakes.sources
from agents.ports import UpstreamError
from connectors.common.network import Network, NetworkSettings
from tests.fakes.sources import PLANTED, SECRET
from tests.support.failures import FAILURES

TYPES = sorted(module.name for module in pkgutil.iter_modules(tests.fakes.sources.__path__) if module.name[0] != "_")


def cases(*behaviours):
    modules = {name: importlib.import_module(f"tests.fakes.sources.{name}") for name in TYPES}
    return [
        pytest.param(module.stand_in, behaviour, id=f"{name}-{behaviour}")
        for name, module in modules.items()
        for behaviour in behaviours
        if behaviour not in getattr(module, "IMPOSSIBLE", ())
    ]


async def read_all(stand_in, behaviour):
    network = Network(NetworkSettings(timeout_seconds=0.5 if behaviour == "hang" else 20, attempts=1))
    async with stand_in(behaviour, network) as (source, query):
        target = query.target
        assert source.follows(target.reference) if target.reference else source.serves(target.name)
        try:
            async with source.open(query) as listing:
                return b"".join([await file.read(0, file.size) for file in listing.files]).decode()
        finally:
            await source.close()


@pytest.mark.parametrize(("stand_in", "behaviour"), cases("records", "empty_page"))
async def test_records_come_back_even_from_behind_an_empty_page(stand_in, behaviour):
    assert PLANTED in await read_all(stand_in, behaviour)


@pytest.mark.parametrize(("stand_in", "behaviour"), cases("nothing"))
async def test_nothing_found_is_no_failure(stand_in, behaviour):
    assert await read_all(stand_in, behaviour) == ""


@pytest.mark.parametrize(("stand_in", "behaviour"), cases(*FAILURES))
async def test_could_not_look_says_why_and_holds_no_secret(stand_in, behaviour):
    with pytest.raises(UpstreamError) as raised:
        await read_all(stand_in, behaviour)
    assert raised.value.failure == FAILURES[behaviour]
    assert SECRET not in str(raised.value)


@pytest.mark.parametrize(("stand_in", "behaviour"), cases("records", "refused"))
async def test_the_check_says_what_it_saw_and_passes_only_with_good_credentials(stand_in, behaviour):
    async with stand_in(behaviour, Network(NetworkSettings(attempts=1))) as (source, _):
        try:
            said = await source.check()
            assert said.endswith(".")
            outcome = "records"
        except UpstreamError as error:
            outcome = error.failure
        finally:
            await source.close()
    assert outcome == behaviour
