import io
import json
import logging

import pytest

from agents.common.events import log_event
from bot.common.errors import SetupError
from bot.observability.logs import configure_logs, run_context
from bot.settings.environment import Environment

SECRET = "hunter2hunter2"


@pytest.fixture
def start(tmp_path, monkeypatch):
    def start(**settings):
        monkeypatch.setattr(logging.root, "handlers", [])
        stream = io.StringIO()
        configure_logs(Environment(**settings), stream, "info", tmp_path / "logs")
        started.extend(logging.root.handlers)
        return stream

    started = []
    yield start
    for handler in started:
        handler.close()
    logging.getLogger("aria").setLevel(logging.NOTSET)
    logging.captureWarnings(False)


@pytest.mark.parametrize("log_format", ["console", "json"])
def test_no_secret_reaches_the_stream_or_the_file(start, tmp_path, monkeypatch, log_format):
    monkeypatch.setenv("SERVICENOW_PASSWORD", "plain words only")
    stream = start(aria_log_format=log_format, aria_log_level="debug", aria_log_pii="allow")
    leak = f"password={SECRET}"
    log_event("failed", error=ValueError(leak), description=leak, nested={"all": [leak]}, cause=OSError(leak))
    logging.getLogger("library").warning("could not use %s", "plain words only")
    logging.getLogger("library").debug("a whole request")
    for output in (stream.getvalue(), (tmp_path / "logs" / "aria.log").read_text()):
        assert "could not use [REDACTED]" in output
        assert "ValueError" in output
        assert SECRET not in output
        assert "a whole request" not in output


@pytest.mark.parametrize(("pii", "shown"), [("redact", "[REDACTED:12]"), ("allow", "payroll late")])
def test_ticket_text_is_hidden_unless_allowed(start, pii, shown):
    stream = start(aria_log_format="json", aria_log_pii=pii)
    with run_context("run-1", "INC0010001"):
        log_event("started", short_description="payroll late", ticket={"description": "payroll late"}, count=2)
    event = json.loads(stream.getvalue())
    assert event["short_description"] == event["ticket"]["description"] == shown
    assert (event["run_id"], event["incident_number"], event["count"]) == ("run-1", "INC0010001", 2)


def test_a_folder_that_cannot_be_made_names_the_setting(start, tmp_path):
    (tmp_path / "logs").touch()
    with pytest.raises(SetupError, match="ARIA_LOG_DIR"):
        start()
