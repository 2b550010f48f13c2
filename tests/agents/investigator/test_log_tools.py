import re
from dataclasses import replace
from datetime import timedelta

from agents.common.windows import WindowRequest
from agents.investigator.log_search import LogSearch
from agents.investigator.log_tools import LOG_TOOLS
from agents.investigator.tools import run_tool
from agents.models import ToolCall
from agents.prompts import describe_report
from tests.support.logs import OPENED, MemorySource, at, chain_over, ticket
from tests.support.nights import nights

OOM = at(-2, "ERROR Executor: java.lang.OutOfMemoryError: Java heap space")
WORDS = [f"{one}{two}{three}" for one in "bcdfghjklm" for two in "aeiou" for three in ("lp", "rt", "sk")]


async def looking_at(logs, **fields):
    chain = chain_over(MemorySource(logs))
    report = await chain.diagnose(chain.begin(ticket(**fields)), WindowRequest())
    return LogSearch(report, chain.extractor), describe_report(report)


async def call(log_search, name, **arguments):
    return (await run_tool(LOG_TOOLS, log_search, ToolCall(id="1", name=name, arguments=arguments))).text


def ids_of(text, phrase):
    return [key for key, body in re.findall(r"<record id=(\w+)(.*?)</record>", text, re.DOTALL) if phrase in body]


async def test_the_request_shows_each_difference_with_both_its_lines_once():
    logs = {"edge-01": {"stock_sync.log": nights(zones="north", rows=20_000)}}
    log_search, request = await looking_at(logs, short_description="stock_sync loaded too few rows")
    (tonight,), (before,) = ids_of(request, "zones=north\n"), ids_of(request, "zones=north,south")
    assert f"zones went from north,south to north. [tonight={tonight} before={before}]" in request
    assert f"records: {tonight}" in request
    assert "utc=2026-03-03T02:50:00" in request
    assert set(re.findall(r"\b[0-9a-f]{10}\b", request)) == set(ids_of(request, ""))
    assert "picked up 3 files" in await call(log_search, "read_around", record_id=before)


async def test_noise_pushes_out_neither_a_burst_of_connections_nor_the_jobs_last_line():
    noise = "".join(at(-1, f"WARN {word} is deprecated") + at(-1, f"INFO {word} checked") for word in WORDS)
    burst = "".join(
        at(-20 + number / 100, f"LOG: connection authorized: user=bi port={number}") for number in range(90)
    )
    job = at(-25, "INFO reading db-01 and db-02") + at(-24, "INFO handing over to the loader")
    logs = {"edge-01": {"agent.log": noise + OOM, "orders_daily.log": job}, "db-01": burst, "db-02": burst}
    _, request = await looking_at(logs, description="See db-01 and db-02.")
    assert "count=180 last=2026-03-04T02:52:53 hosts=db-01,db-02" in request
    assert ids_of(request, "connection authorized")
    assert ids_of(request, "handing over")


async def test_a_line_keeps_its_id_in_every_tool_and_is_read_whole():
    frames = "".join(f"\tat org.apache.spark.Frame.step{number}(Frame.java:{number})\n" for number in range(30))
    log_search, request = await looking_at({"edge-01": at(-3, "INFO tick 1") + at(-3, "INFO tick 2") + OOM + frames})
    (key,) = ids_of(request, "OutOfMemoryError")
    answers = [
        await call(log_search, "search_logs", host="edge-01", words=["heap"], start="", end=""),
        await call(log_search, "read_around", record_id=key),
        await call(log_search, "read_last_lines", host="edge-01", file="", until=""),
        await call(log_search, "read_record", record_id=key),
    ]
    assert [ids_of(answer, "OutOfMemoryError") for answer in answers] == [[key]] * 4
    assert ["step17" in text for text in (request, *answers)] == [False] * 4 + [True]
    assert ids_of(answers[1], "tick") == ids_of(answers[2], "tick")
    assert len(set(ids_of(answers[2], "tick"))) == 2


async def test_the_last_lines_of_a_silent_log_are_not_hidden_by_a_busy_one():
    silent = "".join(at(-200 + number, f"INFO batch {number} done") for number in range(40))
    busy = "".join(at(-10 + number / 10, f"INFO ping {number}") for number in range(99))
    log_search, _ = await looking_at({"edge-01": {"job.log": silent, "ping.log": busy + OOM}})
    both = await call(log_search, "read_last_lines", host="edge-01", file="", until="")
    assert "batch 39 done" in both
    assert "ping 98" in both
    earlier = await call(log_search, "read_last_lines", host="edge-01", file="job", until="00:22")
    assert re.findall(r"batch (\d+)", earlier) == [str(number) for number in range(7, 31)]


async def test_the_very_last_record_has_room_for_a_table():
    table = "".join(f"  | session {number} | idle in transaction |\n" for number in range(40))
    log_search, _ = await looking_at({"edge-01": OOM + at(-1, "INFO sessions") + table})
    assert table.rstrip() in await call(log_search, "read_last_lines", host="edge-01", file="", until="")


async def test_a_search_says_what_it_left_out_and_clamps_a_range_that_is_too_wide():
    log_search, _ = await looking_at({"edge-01": "".join(at(-3000, f"INFO {word} checked") for word in WORDS) + OOM})
    answer = await call(log_search, "search_logs", host="edge-01", words=["checked"], start="2020-01-01", end="")
    assert "Capped: 138 more are not shown" in answer
    assert f"became {OPENED - timedelta(days=7):%Y-%m-%dT%H:%M}" in answer
    assert "Give a time" in await call(log_search, "search_logs", host="edge-01", words=[], start="dusk", end="")


async def test_a_host_with_no_tie_is_neither_listed_nor_read():
    log_search, _ = await looking_at(
        {"edge-01": OOM + at(-1, "INFO output goes to store-07"), "store-07": "", "hr-01": OOM}
    )
    listed = await call(log_search, "list_hosts")
    assert "edge-01: read" in listed
    assert "store-07" in listed
    assert "hr-01" not in listed
    assert "Nothing ties hr-01" in await call(log_search, "read_last_lines", host="hr-01", file="", until="")


async def test_no_tool_is_offered_that_cannot_work():
    log_search, _ = await looking_at({"edge-01": OOM})
    assert [tool.spec.name for tool in LOG_TOOLS if not tool.is_offered(log_search)] == ["look_up_item"]
    sealed = LogSearch(log_search.report, replace(chain_over(MemorySource({})).extractor, sources=()))
    assert not any(tool.is_offered(sealed) for tool in LOG_TOOLS)
