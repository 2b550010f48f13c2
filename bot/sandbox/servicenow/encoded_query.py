"""Runs a `sysparm_query`. As in ServiceNow, a condition that makes no sense is dropped and the rest runs."""

import operator
import re
from collections.abc import Callable
from datetime import timedelta
from functools import partial

from bot.sandbox.servicenow.tables import Record, Tables, parse_time, stored_time

Test = Callable[[Record], bool]

_COMPARISONS: dict[str, Callable[[str, str], bool]] = {
    "!=": operator.ne,
    ">=": operator.ge,
    "<=": operator.le,
    "=": operator.eq,
    ">": operator.gt,
    "<": operator.lt,
    "LIKE": operator.contains,
    "STARTSWITH": str.startswith,
    "ENDSWITH": str.endswith,
    "IN": lambda value, listed: value in listed.split(","),
    "NOT IN": lambda value, listed: value not in listed.split(","),
    "ISEMPTY": lambda value, _: not value,
    "ISNOTEMPTY": lambda value, _: bool(value),
    "RELATIVEGT": operator.gt,
    "RELATIVELT": operator.lt,
}
_CONDITION = re.compile(rf"([a-z0-9_.]+)({'|'.join(_COMPARISONS)})(.*)", re.DOTALL)
_ORDER = re.compile(r"ORDERBY(DESC)?(.+)")
_AGO = re.compile(r"@(minute|hour)@ago@(\d{1,7})")
_ESCAPED_CARET = "\0"


def select(tables: Tables, table: str, query: str) -> list[Record]:
    terms = [term.replace(_ESCAPED_CARET, "^") for term in query.replace("^^", _ESCAPED_CARET).split("^")]
    orders = [order for term in terms if (order := _ORDER.fullmatch(term))]
    alternatives = _parse(tables, table, [term for term in terms if not _ORDER.fullmatch(term)])
    records = [
        record
        for record in tables.records(table)
        if any(all(any(test(record) for test in either) for either in each) for each in alternatives)
    ]
    for order in reversed(orders):
        records.sort(key=partial(_value, tables, table, order[2]), reverse=bool(order[1]))
    return records


def _parse(tables: Tables, table: str, terms: list[str]) -> list[list[list[Test]]]:
    """`^NQ` binds loosest, then `^`, then `^OR`."""
    alternatives: list[list[list[Test]]] = [[[]]]
    for term in terms:
        if term.startswith("NQ"):
            alternatives.append([[]])
        elif not term.startswith("OR"):
            alternatives[-1].append([])
        if test := _test(tables, table, term.removeprefix("NQ").removeprefix("OR")):
            alternatives[-1][-1].append(test)
    return [[either for either in each if either] for each in alternatives]


def _test(tables: Tables, table: str, term: str) -> Test | None:
    condition = _CONDITION.fullmatch(term)
    if not condition or not (blank := tables.cell(table, {}, condition[1])):
        return None
    path, comparison, wanted = condition.groups()
    if comparison.startswith("RELATIVE"):
        if not (ago := _AGO.fullmatch(wanted)):
            return None
        wanted = stored_time(tables.now() - timedelta(**{f"{ago[1]}s": int(ago[2])}))
    elif blank.is_time and wanted:
        # Reports differ on the zone of a literal time. This takes the reading that punishes a client for assuming UTC.
        try:
            wanted = stored_time(parse_time(wanted, tables.display_zone))
        except ValueError:
            return None
    return lambda record: _COMPARISONS[comparison](_value(tables, table, path, record), wanted.lower())


def _value(tables: Tables, table: str, path: str, record: Record) -> str:
    cell = tables.cell(table, record, path)
    return cell.value.lower() if cell else ""
