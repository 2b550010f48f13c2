"""Which records Splunk and Elasticsearch are asked for. Every test runs against both."""

import json

import pytest

from agents.models import Target, Window
from agents.ports import UpstreamError
from tests.fakes.sources import PLANTED, WINDOW, elasticsearch, splunk
from tests.fakes.sources._aggregators import QUERY, Event, read

LOG = "/var/log/app.log"
BUSY = [Event(minute, f"INFO tick {minute}") for minute in range(-25, 26)]


@pytest.fixture(params=[splunk, elasticsearch], ids=["splunk", "elasticsearch"])
def vendor(request):
    return request.param


async def fetch(vendor, server, settings=None, **query):
    async with vendor.source_over(server, **settings or {}) as source:
        return await read(source, QUERY.model_copy(update=query))


async def test_records_are_grouped_by_file_and_keep_their_order(vendor):
    trace = [Event(-2, line) for line in (PLANTED, "\tat a.B.c(B.java:1)", "\tat a.B.d(B.java:2)")]
    edges = [Event(minute, f"at {minute}", path="gc.log") for minute in (-211, -30, 30, 30.01)]
    listing, files = await fetch(vendor, vendor.Server([*trace, *edges]))
    assert files == {LOG: [event.text for event in trace], "gc.log": ["at -30", "at 30"]}
    assert listing.left_out == ""


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        (Target(name="edge"), ["EDGE", "edge.corp.example", "edge.other.example"]),
        (Target(name="edge.corp.example", address="10.0.0.1"), ["EDGE", "edge.corp.example", "10.0.0.1"]),
        (Target(name="10", address='x" OR host="*'), []),
    ],
)
async def test_a_host_is_found_with_or_without_its_domain_and_no_other_is(vendor, target, expected):
    hosts = ["EDGE", "edge.corp.example", "edge.other.example", "edge-01", "10.0.0.1"]
    _, files = await fetch(vendor, vendor.Server([Event(0, host, host=host) for host in hosts]), target=target)
    assert files.get(LOG, []) == expected


async def test_a_crowded_window_gives_errors_and_then_its_middle(vendor):
    server = vendor.Server([*BUSY, Event(-29, PLANTED), Event(0.5, "ERROR near"), Event(29, "ERROR late")])
    listing, files = await fetch(vendor, server, {"most_records": 6})
    assert files[LOG] == [PLANTED, "INFO tick -1", "INFO tick 0", "ERROR near", "INFO tick 1", "ERROR late"]
    assert listing.left_out.startswith("too many records: kept 6, error-like ones first")


async def test_a_window_that_just_fits_is_whole(vendor):
    listing, files = await fetch(vendor, vendor.Server(BUSY), {"most_records": len(BUSY)})
    assert (len(files[LOG]), listing.left_out) == (len(BUSY), "")


async def test_a_flood_of_errors_keeps_its_first_and_stays_under_the_cap(vendor):
    server = vendor.Server([Event(minute, f"ERROR {minute}") for minute in range(-9, 9)])
    _, files = await fetch(vendor, server, {"most_records": 3})
    assert files[LOG] == ["ERROR -9", "ERROR -1", "ERROR 0"]


async def test_a_window_with_no_start_keeps_its_end(vendor):
    window = Window(end=WINDOW.end)
    listing, files = await fetch(vendor, vendor.Server(BUSY), {"most_records": 2}, window=window, baseline=None)
    assert files[LOG] == ["INFO tick 24", "INFO tick 25"]
    assert listing.left_out.endswith("window's end")


async def test_the_first_answer_is_kept_when_narrowing_fails(vendor):
    server = vendor.Server(BUSY)
    server.fails_when = lambda number: number > 1
    listing, files = await fetch(vendor, server, {"most_records": 2})
    assert files[LOG] == ["INFO tick 24", "INFO tick 25"]
    assert "a narrower search failed" in listing.left_out


async def test_the_baseline_is_a_sample_that_favours_errors(vendor):
    before = [Event(-200, "ERROR as ever"), *(Event(minute, f"INFO {minute}") for minute in range(-99, -30))]
    listing, files = await fetch(vendor, vendor.Server([*before, Event(0, PLANTED)]), {"baseline_records": 4})
    assert (files[LOG], listing.left_out) == (["ERROR as ever", "INFO -32", "INFO -31", PLANTED], "")


async def test_a_failed_baseline_is_reported_and_costs_no_evidence(vendor):
    server = vendor.Server([Event(0, PLANTED)])
    server.fails_when = lambda number: number > 1
    listing, files = await fetch(vendor, server)
    assert files == {LOG: [PLANTED]}
    assert (listing.left_out.startswith("baseline: "), len(server.requests)) == (True, 2)


async def test_an_empty_window_asks_for_no_baseline(vendor):
    server = vendor.Server([Event(-60, "INFO before")])
    _, files = await fetch(vendor, server)
    assert (files, len(server.requests)) == ({}, 1)


async def test_words_are_searched_for_on_the_server_even_inside_a_class_name(vendor):
    server = vendor.Server([*BUSY, Event(0, PLANTED), Event(1, "java.io.IOException: Broken pipe")])
    _, files = await fetch(vendor, server, words=("ioexception", "space left"))
    assert files == {LOG: [PLANTED]}


async def test_no_syntax_in_a_word_reaches_the_server(vendor):
    server = vendor.Server([Event(0, PLANTED), Event(0, "delete macro", host="other")])
    words = ('" | delete', "`macro`", "\\", "[a]", "?", "\n", "{{x}}")
    _, files = await fetch(vendor, server, words=words)
    sent = json.dumps(server.requests)
    assert (files, "*delete*" in sent) == ({}, True)
    assert [text for text in ("| delete", "`", "[a]", "?", "\\n", "{{x") if text in sent] == []


@pytest.mark.parametrize("host", ["cdp-*", 'cdp-1" OR host="*', "cdp-1 | delete", "cdp-1\n", "", "db-01"])
async def test_a_malformed_or_unlisted_host_is_never_searched_for(vendor, host):
    server = vendor.Server([])
    with pytest.raises(UpstreamError, match="not among the `hosts`"):
        await fetch(vendor, server, {"hosts": ["cdp-*"]}, target=Target(name=host))
    assert server.requests == []


async def test_a_reply_that_is_too_big_is_cut_and_says_so(vendor, monkeypatch):
    monkeypatch.setattr(f"connectors.logs.{vendor.__name__.rpartition('.')[2]}.LARGEST_PAGE_BYTES", 2000)
    listing, files = await fetch(vendor, vendor.Server(BUSY), {"most_records": 64})
    assert "INFO tick 0" in files[LOG]
    assert len(files[LOG]) < len(BUSY)
    assert " MB" in listing.left_out


async def test_a_password_is_sent_as_basic_and_never_beside_a_token(vendor):
    server, account = vendor.Server([]), {"user": "aria", "password": "pw"}
    await fetch(vendor, server, account | {"token" if vendor is splunk else "api_key": None})
    assert server.requests[0]["authorization"] == "Basic YXJpYTpwdw=="
    with pytest.raises(ValueError, match="two kinds of credentials"):
        await fetch(vendor, vendor.Server([]), account)


async def test_the_check_fails_when_the_account_sees_no_record(vendor):
    async with vendor.source_over(vendor.Server([])) as source:
        with pytest.raises(UpstreamError, match="; check"):
            await source.check()
