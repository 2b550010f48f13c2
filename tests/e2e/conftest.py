import pytest

from bot.sandbox.airflow import AirflowSandbox
from bot.sandbox.failed_job import airflow_settings
from bot.sandbox.slack import APPROVER, ON_CALL
from tests.support.running import sandboxed_world


@pytest.fixture
async def world(tmp_path):
    """Not yet started, so that a test can change its settings first."""
    async with sandboxed_world(tmp_path) as world:
        yield world
        if world.process:
            print(world.output)
            assert "Traceback" not in world.output


@pytest.fixture
async def airflow(world):
    sandbox = AirflowSandbox(rerun_seconds=0.5)
    async with sandbox.serving() as url:
        source, fix = airflow_settings(url, sandbox)
        world.config |= {"slack": {"approvers": [ON_CALL, APPROVER]}, "sources": [source], "fixes": {"rerun": fix}}
        yield sandbox
        sandbox.released.set()
