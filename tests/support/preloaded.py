"""What each fork of `tests.support.forking` is born with."""

import gc
from importlib import import_module

from agents.signatures.catalogue import load_catalogue

for name in (
    "tests.support.forking", "bot.app", "bot.api_app", "bot.cli.run", "bot.cli.doctor", "storage.drivers.sqlite",
    "anthropic", "sqlalchemy.dialects.sqlite", "structlog", "pytest",
):  # fmt: skip
    import_module(name)
load_catalogue(())
gc.freeze()
