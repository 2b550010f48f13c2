"""A bundle's CSVs, as programs and spreadsheets save them."""

import gzip
import json
from datetime import UTC, datetime

import pytest

from agents.models import Span
from bot.bundles.signal_files import read_metrics, read_traces
from bot.cli.triage import Options, triage_targets
from bot.common.errors import SetupError
from tests.support.signals import NOW, Shop

HEADER = "timestamp,entity,metric,value\n"
PLAIN = f"{HEADER}2026-03-04T03:12:00Z,db,cpu,1234.5\n"
SPANS = "trace_id,span_id,parent_id,service,operation,start,duration_ms\n"


def saved(folder, content, name="a.csv"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        f"{PLAIN}2026-03-04T03:12:00Z,DB,\x1b[32mCPU\x1b[0m,1\n",
        gzip.compress(PLAIN.encode()),
        PLAIN.replace(",", "\t").encode("utf-16"),
        "\ufeffsep=;\r\nTimestamp;Entity;Metric;VALUE\r\n;;;\r\n\r\n2026-03-04 03:12:00;db;cpu;1234,5\r\n",
        'Export of 4 March\n\n"value","Metric", entity ,timestamp,\n"1,234.5",cpu, db ,2026-03-04 04:12+01:00,\n',
        "timestamp;entity;metric;value\n2026/03/04 3:12;db;cpu;1.234,5\n",
        f"{HEADER}{NOW * 1000:.0f},db,cpu,1 234.5\n",
        f"{PLAIN}{HEADER}2026-03-04T03:12:00Z,db,cpu,7\n2026-03-04T03:13:00Z,db,cpu,NaN\n2026-03-04T03:14:00Z,db,cpu,\n",
    ],
)
def test_every_form_gives_the_same_reading(tmp_path, content):
    assert read_metrics(saved(tmp_path, content)) == {("db", "cpu"): {NOW: 1234.5}}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "row 1: the header lacks timestamp, entity, metric, value"),
        ("timestamp,host,metric,value\n", "row 1: the header lacks entity;"),
        ("timestamp,entity,metric,value,Value\n", "row 1: there are two columns named value"),
        (f"{PLAIN}\n04/03/2026 03:13,db,cpu,1\n", "row 4: timestamp is '04/03/2026 03:13'; write it year first"),
        (f"{PLAIN}2026-03-04 03:13,db,cpu,high\n", "row 3: value is 'high', which is not a number"),
        (f'{PLAIN}2026-03-04 03:13,db,cpu,"1,5"\n', "row 3: value is '1,5', which is not a number like the column's"),
        (f"{PLAIN}2026-03-04 03:13,db,cpu,1,5\n", "row 3: the header has 4 cells, and this has 5"),
        (f"{PLAIN}2026-03-04 03:13,db\n", "row 3: the header has 4 cells, and this has 2"),
        (f"{PLAIN}2026-03-04 03:13,,cpu,1\n", "row 3: entity is empty"),
        (f'{PLAIN}2026-03-04 03:13,"db,cpu,1\n', "row 3: a quote is out of place"),
        (f'{HEADER}2026-03-04 03:13,db,cpu,"1,234"\n', "row 2: value is '1,234', which may be thousands or a fraction"),
        (gzip.compress(PLAIN.encode())[:-9], "is compressed, and was cut short"),
    ],
)
def test_a_bad_file_is_named_with_its_row_and_cause(tmp_path, content, message):
    with pytest.raises(SetupError) as raised:
        read_metrics(saved(tmp_path, content))
    assert str(raised.value).startswith(str(tmp_path / "a.csv"))
    assert message in str(raised.value)


def test_spans_are_read_with_an_optional_error_column(tmp_path):
    content = "Trace ID;Span ID;Parent ID;Service;Operation;Start;Duration (ms);Error\n"
    content += "t;A1;;web;/;2026-03-04 03:12:00,5;2,5;TRUE"
    assert read_traces(saved(tmp_path, content)) == [[Span("t", "a1", "", "web", "/", NOW + 0.5, 2.5, True)]]


@pytest.mark.parametrize(
    ("row", "message"),
    [("t,1.2E+15,,web,/,2026-03-04 03:12,1", "rounded span_id"), ("t,a,,web,/,2026-03-04 03:12,-1", "zero or more")],
)
def test_a_spoilt_span_is_refused(tmp_path, row, message):
    with pytest.raises(SetupError, match=f"row 2: .*{message}"):
        read_traces(saved(tmp_path, SPANS + row))


def spans_of(shop, shift=0):
    rows = ([*span[:5], datetime.fromtimestamp(span.start + shift, UTC), span.duration_ms] for span in shop.spans)
    return SPANS + "".join(",".join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize("has_ticket", [True, False])
def test_a_bundle_with_no_logs_is_judged_against_its_baseline(tmp_path, monkeypatch, capsys, has_ticket):
    monkeypatch.chdir(tmp_path)
    bundle = tmp_path / "bundle"
    saved(bundle / "traces", spans_of(Shop(delay_to={"stock": 800}, onset=-600)))
    saved(bundle / "baseline/traces", spans_of(Shop(), -7 * 86400))
    if has_ticket:
        saved(bundle, '{"number": "INC1", "opened_at": "2026-03-04 03:12:00"}', "incident.json")
    assert triage_targets([str(bundle)], Options(use_model=False), as_json=True) == 0
    verdict = json.loads(capsys.readouterr().out)["data"]["classification"]
    assert (verdict["error_class"], verdict["culprit"]) == ("network", "stock")
