from datetime import timedelta

import pytest

from agents.ports import UpstreamError
from connectors.logs import search
from tests.fakes.sources import OPENED, PLANTED
from tests.fakes.sources._clouds import one_attempt, query_for, read
from tests.fakes.sources.azure_monitor import Workspace, row


async def read_workspace(workspace, query=None, **settings):
    async with workspace.source(one_attempt(), **settings) as source:
        return await read(source, query or query_for("etl-vm-01"))


async def test_the_window_and_the_hours_before_come_with_levels_that_aria_knows():
    workspace = Workspace([row(PLANTED), row("as usual", OPENED - timedelta(hours=2), "Information")])
    _, files = await read_workspace(workspace)
    assert files == {
        "kernel": f"2026-03-04T01:12:00.000000Z INFO as usual\n2026-03-04T03:12:00.000000Z ERROR {PLANTED}\n"
    }
    assert workspace.entra.scopes == ["https://api.loganalytics.io/.default"]


async def test_the_query_can_be_replaced_and_words_stay_data():
    workspace, words = Workspace(), ('\\" | union SigninLogs //', "a\n| take 1")
    async with workspace.source(one_attempt(), query="Jobs_CL | where Host == {name}; ") as source:
        await read(source, query_for("etl-vm-01", words=words))
    first, _, word, last = workspace.queries[0].split("\n")
    assert first == 'Jobs_CL | where Host == "etl-vm-01"'
    assert word == r'| where Message contains "\\\" | union SigninLogs //"'
    assert last.startswith("| top")


@pytest.mark.parametrize("name", ['etl-" or true //', "etl-1\n| take 1", "hr-vm-01"])
async def test_a_name_outside_the_settings_is_never_asked_about(name):
    workspace = Workspace()
    with pytest.raises(UpstreamError, match="not among"):
        await read_workspace(workspace, query_for(name), hosts=["etl-*"])
    assert workspace.queries == []


async def test_an_error_inside_a_200_is_reported_beside_the_rows():
    inner = {"code": "EngineError", "message": "Something went wrong", "innererror": {"message": "Over 64 MB"}}
    listing, files = await read_workspace(
        Workspace([row(PLANTED)], partial_error={"code": "PartialError", "details": [inner]})
    )
    assert PLANTED in files["kernel"]
    assert "answered in part: Over 64 MB" in listing.left_out


@pytest.mark.parametrize(("calm_rows", "is_cut"), [(2, False), (9, True)])
async def test_a_cut_is_reported_and_keeps_the_first_error(monkeypatch, calm_rows, is_cut):
    monkeypatch.setattr(search, "MOST_RECORDS", 3)
    calm = [row("polling", OPENED + timedelta(seconds=number + 1), "info") for number in range(calm_rows)]
    listing, files = await read_workspace(Workspace([row(PLANTED), *calm]))
    assert files["kernel"].count(PLANTED) == 1
    assert ("too many records: kept 3" in listing.left_out) == is_cut


async def test_a_table_that_the_workspace_lacks_is_no_gap():
    absent = {"message": "'where' operator: Failed to resolve table or column expression named 'ADFActivityRun'"}
    error = {"code": "PartialError", "details": [{"code": "EngineError", "innererror": absent}]}
    listing, _ = await read_workspace(Workspace([row(PLANTED)], partial_error=error))
    assert listing.left_out == ""


async def test_an_exception_logged_at_info_is_kept_from_a_flood(monkeypatch):
    monkeypatch.setattr(search, "MOST_RECORDS", 3)
    flood = [row("polling", OPENED + timedelta(seconds=number), "info") for number in range(9)]
    _, files = await read_workspace(Workspace([row("KeyError: 'id'", OPENED - timedelta(minutes=20), "info"), *flood]))
    assert "KeyError" in files["kernel"]


async def test_the_check_fails_for_an_account_that_sees_no_record():
    async with Workspace().source(one_attempt()) as source:
        with pytest.raises(UpstreamError, match="shows no record"):
            await source.check()
