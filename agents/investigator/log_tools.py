"""The model's tools for logs and hosts."""

from datetime import datetime, timedelta

from pydantic import BaseModel, Field

from agents.extractor.templates import CUT_MARK
from agents.investigator.log_search import LONGEST_WHOLE, LogSearch, Look
from agents.investigator.tools import Tool, ToolError, capped
from agents.models import LogPattern, Target, ToolSpec, Window
from agents.prompts import describe_outcome, describe_record, tagged
from agents.prompts.comparisons import stamp
from agents.redaction.masking import redact

_LONGEST_RESULT = 16_000
_MOST_LISTED = 40
_FURTHEST = timedelta(days=7)
_AN_HOUR = timedelta(hours=1)


class SearchLogs(BaseModel):
    host: str
    words: list[str] = Field(description="A record must hold them all. Leave empty for the most telling records.")
    start: str = Field(description="UTC, as HH:MM or ISO 8601. Empty for the incident's window.")
    end: str


class ReadRecord(BaseModel):
    record_id: str


class ReadLastLines(BaseModel):
    host: str
    file: str = Field(description="Part of a file's path. Empty for the files that were written last.")
    until: str = Field(description="UTC, as HH:MM or ISO 8601. Empty for the end of the incident's window.")


class ListHosts(BaseModel):
    pass


class LookUpItem(BaseModel):
    name: str


async def _search_logs(log_search: LogSearch, arguments: SearchLogs) -> str:
    target, usual = await _target(log_search, arguments.host), log_search.window
    (start, start_note), (end, end_note) = (_time(log_search, text) for text in (arguments.start, arguments.end))
    if start and end and start > end:
        raise ToolError("Give start before end.")
    # The end that was left out follows the other, if that lies outside the incident's window.
    start = start or (end - _AN_HOUR if end and usual.start and end <= usual.start else usual.start)
    end = end or (start + _AN_HOUR if start and usual.end and start >= usual.end else usual.end)
    words = [word for word in arguments.words if word.strip()]
    return _described(await log_search.search([target], words, Window(start=start, end=end)), start_note, end_note)


async def _read_around(log_search: LogSearch, arguments: ReadRecord) -> str:
    return _described(await log_search.around(_record(log_search, arguments)))


async def _read_record(log_search: LogSearch, arguments: ReadRecord) -> str:
    record = _record(log_search, arguments)
    if not (look := await log_search.around(record, is_alone=True)).records:
        return f"{describe_record(record)}\nNo more of it could be read."
    is_cut = CUT_MARK in look.records[0].text and len(look.records[0].text) > LONGEST_WHOLE // 2
    return _described(look, f"It was cut at the ellipses, to fit {LONGEST_WHOLE:,} characters." * is_cut)


async def _read_last_lines(log_search: LogSearch, arguments: ReadLastLines) -> str:
    until, note = _time(log_search, arguments.until)
    return _described(
        await log_search.last_lines(await _target(log_search, arguments.host), arguments.file, until), note
    )


async def _list_hosts(log_search: LogSearch, _: ListHosts) -> str:
    read = {target.name for target in log_search.targets_read}
    names = dict.fromkeys(target.name for target in await log_search.readable())
    lines = [f"{name}: {'read' if name in read else 'not read'}" for name in names]
    others = "A host that a record or the CMDB ties to the incident may be readable too."
    return "\n".join([tagged("sources", redact("\n".join(capped(lines, _MOST_LISTED))) or "none"), others])


async def _target(log_search: LogSearch, host: str) -> Target:
    if (target := await log_search.target(host[:300])) is None:
        raise ToolError("No configured source covers that host, so it cannot be read.")
    return target


def _record(log_search: LogSearch, arguments: ReadRecord) -> LogPattern:
    if (record := log_search.records.get(arguments.record_id)) is None:
        raise ToolError("There is no record with that id.")
    return record


def _time(log_search: LogSearch, text: str) -> tuple[datetime | None, str]:
    """With a note, if it had to be brought nearer to the incident."""
    if not text.strip():
        return None, ""
    if (time := log_search.time_of(text)) is None:
        raise ToolError("Give a time as HH:MM or ISO 8601.")
    near = min(max(time, log_search.anchor - _FURTHEST), log_search.anchor + _FURTHEST)
    return near, f"Only a week each side of the incident is read, so {stamp(time)} became {stamp(near)}." * (
        near != time
    )


async def _look_up_item(log_search: LogSearch, arguments: LookUpItem) -> str:
    if log_search.cmdb is None:
        raise ToolError("There is no CMDB here.")
    items = await log_search.cmdb.find_items([arguments.name[:200]])
    if not items:
        return "The CMDB has no such item."
    item, relations = items[0], await log_search.cmdb.relations(items[0])
    lines = [f"{item.name}: {item.ci_class}, address {item.address or 'unknown'}, owner {item.owner or 'unknown'}"]
    lines += capped([f"{each.role}: {each.item.name} ({each.item.ci_class})" for each in relations], _MOST_LISTED)
    return tagged("cmdb", redact("\n".join(lines)))


def _described(look: Look, *notes: str) -> str:
    sources = [*map(describe_outcome, look.outcomes)] or ["Its source is not available."]
    sources += capped([f"file not shown: {path}" for path in look.other_files], _MOST_LISTED)
    parts, left_out = [tagged("sources", "\n".join(sources))], look.left_out
    for record in map(describe_record, look.records):
        if sum(map(len, parts)) + len(record) <= _LONGEST_RESULT:
            parts.append(record)
        else:
            left_out += 1
    parts += ["No record was found."] * (not look.records)
    parts += [f"Capped: {left_out} more are not shown. Add a word, or narrow the time."] * (left_out > 0)
    return "\n".join([*parts, *filter(None, notes)])


def _has_sources(log_search: LogSearch) -> bool:
    return bool(log_search.sources)


def _has_logs(log_search: LogSearch) -> bool:
    return bool(log_search.targets_read)


LOG_TOOLS = (
    Tool(
        ToolSpec(
            "search_logs", "Search one host's logs by plain words and time. Like lines are folded into one.", SearchLogs
        ),
        _search_logs,
        _has_sources,
    ),
    Tool(
        ToolSpec("read_around", "Read the records just before and after one, in its file.", ReadRecord),
        _read_around,
        _has_logs,
    ),
    Tool(
        ToolSpec("read_record", "Read a record that is cut with … whole, with all its frames.", ReadRecord),
        _read_record,
        _has_logs,
    ),
    Tool(
        ToolSpec("read_last_lines", "Read the last lines that a host logged, unfolded.", ReadLastLines),
        _read_last_lines,
        _has_sources,
    ),
    Tool(ToolSpec("list_hosts", "List the hosts whose logs you may read.", ListHosts), _list_hosts, _has_sources),
    Tool(
        ToolSpec("look_up_item", "Look up a host, service or cluster and its neighbours in the CMDB.", LookUpItem),
        _look_up_item,
        lambda log_search: log_search.cmdb is not None,
    ),
)
