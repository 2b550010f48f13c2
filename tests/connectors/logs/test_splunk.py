import pytest
from pydantic import ValidationError

from agents.ports import UpstreamError
from connectors.common.network import Network
from connectors.logs.splunk import SplunkSettings, SplunkSource
from tests.fakes.sources import PLANTED, SECRET
from tests.fakes.sources._aggregators import Event, read
from tests.fakes.sources.splunk import Server, source_over

BARE = {"type": "splunk", "url": "https://127.0.0.1:8089"}


async def fetch(events, *leading_rows, **settings):
    server = Server(events)
    server.leading_rows = leading_rows
    async with source_over(server, **settings) as source:
        return *await read(source), server.requests


async def test_the_search_names_its_indexes_and_carries_the_token():
    listing, _, [request] = await fetch([], index=["hadoop", "os*"], token=f"{SECRET}\n")
    assert listing.query == 'search (index="hadoop" OR index="os*") (host="cdp-worker-03" OR host="cdp-worker-03.*")'
    assert (request["earliest_time"], request["authorization"]) == ("1772592120.000", f"Bearer {SECRET}")


async def test_previews_are_skipped_and_a_unicode_line_separator_splits_nothing():
    preview = {"preview": True, "offset": 0, "result": {"epoch": "1772593920", "_raw": "early guess"}}
    _, files, _ = await fetch([Event(0, "one\u2028two")], preview)
    assert files == {"/var/log/app.log": ["one\u2028two"]}


async def test_a_fatal_message_inside_a_200_is_a_failure():
    with pytest.raises(UpstreamError, match="Splunk said: Error in 'search' command") as caught:
        await fetch([], {"messages": [{"type": "FATAL", "text": "Error in 'search' command."}]})
    assert caught.value.failure == "rejected"


@pytest.mark.parametrize(("kind", "is_partial"), [("ERROR", True), ("WARN", True), ("INFO", False)])
async def test_a_complaint_beside_results_makes_them_partial(kind, is_partial):
    message = {"messages": [{"type": kind, "text": "Peer idx-02 is down."}]}
    listing, files, _ = await fetch([Event(0, PLANTED)], message, baseline_records=0)
    assert list(files.values()) == [[PLANTED]]
    assert listing.left_out == ("Splunk said: Peer idx-02 is down" if is_partial else "")


async def test_json_from_some_other_service_is_not_taken_for_nothing_found():
    with pytest.raises(UpstreamError) as caught:
        await fetch([], {"status": "ok"})
    assert caught.value.failure == "garbled"


@pytest.mark.parametrize("setting", [{"index": 'a" | delete'}, {"host_field": "host | delete"}, {"user": "aria"}])
def test_a_bad_setting_is_refused(setting):
    with pytest.raises(ValidationError):
        SplunkSettings(**BARE, **setting)


def test_credentials_are_required():
    with pytest.raises(ValueError, match="needs `token`"):
        SplunkSource(SplunkSettings(**BARE), Network())
