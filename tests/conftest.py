import gc
import logging
import os

import pytest

from agents.redaction.masking import use_site_patterns
from tests.support import loopback

OUTSIDE_SETTINGS = ("ARIA_", "ANTHROPIC_", "SLACK_", "SERVICENOW_", "OTEL_")


def pytest_configure():
    gc.disable()  # Collection imports every SDK, and frees none of it.


def pytest_make_parametrize_id(val, argname):
    """Packed bytes hold the time, and parallel workers must agree on every test's name."""
    return argname if isinstance(val, bytes) else None


def pytest_collection_modifyitems(items):
    """The running bot's tests mostly wait, so their files are spread among those that keep the cores busy."""
    files = list(dict.fromkeys(item.path for item in items))
    kinds = [[path for path in files if (path.parent.name == "e2e") == is_e2e] for is_e2e in (True, False)]
    places = {path: at / len(kind) for kind in kinds for at, path in enumerate(kind)}
    items.sort(key=lambda item: (places[item.path], item.path))


def pytest_collection_finish():
    gc.freeze()
    gc.enable()


@pytest.fixture(autouse=True, scope="session")
def only_loopback():
    loopback.install()


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch):
    for name in list(os.environ):
        if name.startswith(OUTSIDE_SETTINGS) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.fixture(autouse=True)
def process_as_it_was():
    """A command that runs in this process sets up logging and masking for all of it."""
    root, aria = logging.getLogger(), logging.getLogger("aria")
    handlers, levels = root.handlers[:], (root.level, aria.level)
    yield
    logging.disable(logging.NOTSET)
    root.handlers[:] = handlers
    root.setLevel(levels[0])
    aria.setLevel(levels[1])
    use_site_patterns(())
