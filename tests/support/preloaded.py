"""What each fork of `tests.support.forking` is born with."""

import gc
from importlib import import_module

from pydantic import BaseModel

from agents.conversation.topics import understand
from agents.signatures.catalogue import load_catalogue

for name in (
    "tests.support.forking", "bot.app", "bot.api_app", "bot.cli.run", "bot.cli.doctor", "storage.drivers.sqlite",
    "anthropic", "sqlalchemy.dialects.sqlite", "structlog", "pytest",
):  # fmt: skip
    import_module(name)
load_catalogue(())
understand("")
models = [BaseModel]
for model in models:  # Most are built at their first use.
    models += model.__subclasses__()
    if model.__module__.startswith(("agents.", "blocks.", "bot.", "connectors.")):
        model.model_rebuild(raise_errors=False)
gc.freeze()
