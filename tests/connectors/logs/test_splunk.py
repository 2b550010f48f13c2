import pytest
from pydantic import ValidationError

from agents.ports import UpstreamError
from connectors.common.network import Network
from connectors.logs.splunk import SplunkSettings, SplunkSource
from tests.fakes.sources import PLANTED, SECRET
from tests.fakes.sources._aggregators import Event, read
from tests.fakes.sources._clouds import closing, one_attempt
from tests.fakes.sources.splunk import Server, source_over, with_stock_certificate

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


async def test_an_exception_is_kept_from_a_flood_though_its_name_is_one_term():
    flood = [Event(minute, "INFO polling") for minute in range(9)]
    _, files, _ = await fetch([Event(-20, "KeyError: 'id'"), *flood], most_records=2)
    assert "KeyError: 'id'" in files["/var/log/app.log"]


async def test_the_stock_certificate_is_accepted_by_its_fingerprint_and_in_no_other_way(tmp_path):
    server = Server([Event(0, PLANTED)])
    async with with_stock_certificate(server, tmp_path) as (url, fingerprint):

        async def check(**settings):
            source = SplunkSource(SplunkSettings(type="splunk", url=url, token=SECRET, **settings), one_attempt())
            async with closing(source):
                return await source.check()

        with pytest.raises(UpstreamError, match="stock one, set `fingerprint`"):
            await check()
        with pytest.raises(UpstreamError, match="not the one in `fingerprint`"):
            await check(fingerprint="ab" * 32)
        assert server.requests == []
        assert "/var/log/app.log" in await check(fingerprint=fingerprint)
