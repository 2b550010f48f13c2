import pytest

from tests.support.running import sandboxed_world


@pytest.fixture
async def world(tmp_path):
    """Not yet started, so that a test can change its settings first."""
    async with sandboxed_world(tmp_path) as world:
        yield world
        if world.process:
            print(world.output)
            assert "Traceback" not in world.output
