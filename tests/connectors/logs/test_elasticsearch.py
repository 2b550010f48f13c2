import pytest

from agents.ports import UpstreamError
from tests.fakes.sources import PLANTED, SECRET
from tests.fakes.sources._aggregators import Event, read
from tests.fakes.sources.elasticsearch import Server, source_over


async def fetch(overrides, **settings):
    server = Server([Event(0, PLANTED)])
    server.overrides = overrides
    async with source_over(server, baseline_records=0, **settings) as source:
        return *await read(source), server.requests


def holding(document):
    return {"hits": {"hits": [{"_index": "logs-app", "_source": document, "sort": [1772593920000, 0]}]}}


@pytest.mark.parametrize(
    ("overrides", "left_out"),
    [
        ({"timed_out": True}, "the search ran out of time on the server"),
        ({"_shards": {"total": 4, "failed": 1}}, "1 of 4 shards failed"),
        ({"_clusters": {"total": 2, "skipped": 1}}, "1 of the remote clusters did not answer in full"),
        ({"_clusters": {"total": 2, "skipped": 0, "partial": 1}}, "1 of the remote clusters did not answer in full"),
    ],
)
async def test_a_partial_200_is_reported_as_partial(overrides, left_out):
    listing, files, _ = await fetch(overrides)
    assert (list(files.values()), listing.left_out) == ([[PLANTED]], left_out)


async def test_a_pattern_that_matches_no_index_is_could_not_look():
    with pytest.raises(UpstreamError, match=r"matches nope-\*; check `index`"):
        await fetch({"_shards": {"total": 0, "failed": 0}, "hits": {"hits": []}}, index="nope-*")


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        ({"message": "boom", "log.file.path": "a.log", "log.level": "error"}, {"a.log": ["ERROR boom"]}),
        ({"message": "WARN boom", "log": {"file.path": "a.log", "level": "warn"}}, {"a.log": ["WARN boom"]}),
        ({"message": "boom", "error": {"stack_trace": PLANTED}}, {"logs-app": ["boom", PLANTED]}),
        ({"message": ["one", 2], "log": "text"}, {"logs-app": ["one", "2"]}),
    ],
)
async def test_documents_of_each_shape_are_read(document, expected):
    _, files, _ = await fetch(holding(document))
    assert files == expected


async def test_a_wrong_message_field_is_not_taken_for_nothing_found():
    listing, files, _ = await fetch({}, message_field="msg")
    assert (files, listing.left_out) == ({}, "some records have no `msg` field")


@pytest.mark.parametrize(("key", "header"), [(SECRET, f"ApiKey {SECRET}"), (None, None)])
async def test_credentials_are_optional(key, header):
    _, _, [request] = await fetch({}, api_key=key)
    assert request["authorization"] == header
