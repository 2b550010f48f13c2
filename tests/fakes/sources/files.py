"""A real folder."""

import asyncio
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

from agents.models import LogQuery, Target
from connectors.logs.files import FilesSettings, FilesSource
from tests.fakes.sources import PLANTED, WINDOW

IMPOSSIBLE = ("empty_page", "refused", "rate_limited", "hang", "garbage", "wrong_shape")
"""A folder has no protocol and no credentials. A share that hangs is ended by the extractor's deadline."""


@asynccontextmanager
async def stand_in(behaviour, network):
    with tempfile.TemporaryDirectory() as root:
        folder = Path(root, "edge-01")
        await asyncio.to_thread(folder.mkdir)
        if behaviour == "records":
            (folder / "app.log").write_text(PLANTED)
        source = FilesSource(FilesSettings(type="files", root=root), network)
        yield source, LogQuery(target=Target(name="edge-01"), window=WINDOW)
