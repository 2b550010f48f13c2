import gzip
import json

import pytest

from bot.bundles.lineage import open_lineage
from bot.common.errors import SetupError
from tests.support.lineage import TONIGHT, history_of, traced, week

EVENTS = week(load_orders=[])
LINES = "".join(f"{json.dumps(event)}\n" for event in EVENTS)


def bundle(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return open_lineage(folder)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("events.jsonl.gz", gzip.compress(LINES.encode())),
        ("events.jsonl", LINES.replace("\n", "\r\n\r\n").encode("utf-16")),
        ("cut.jsonl", (LINES + LINES[:50]).encode()),
        ("list.json", json.dumps(EVENTS, indent=1).encode()),
    ],
    ids=["gzip", "windows", "cut", "list"],
)
def test_events_are_read_however_they_were_saved(tmp_path, name, content):
    assert bundle(tmp_path, {f"lineage/{name}": content}).job_runs == history_of(EVENTS).job_runs


def test_a_bad_file_is_named_with_its_line(tmp_path):
    with pytest.raises(SetupError, match=r"events.jsonl, line 69: eventTime: Field required"):
        bundle(tmp_path, {"lineage/events.jsonl": f"{LINES}{{}}\n".encode()})
    with pytest.raises(SetupError, match=r"manifest.json is not what dbt writes"):
        bundle(tmp_path, {"lineage/events.jsonl": b"", "dbt/manifest.json": []})


async def test_dbts_own_files_are_enough_to_trace_a_failure(tmp_path):
    def model(name, *parents):
        return {"schema": "marts", "alias": name, "depends_on": {"nodes": [f"model.shop.{each}" for each in parents]}}

    nodes = {
        "model.shop.stg_a": model("stg_a"),
        "model.shop.fct_b": model("fct_b", "stg_a"),
        "model.shop.c": model("c"),
    }
    exposure = {
        "name": "e1",
        "label": "Board pack",
        "owner": {"name": "CFO"},
        "depends_on": {"nodes": ["model.shop.fct_b"]},
    }
    statuses = {"c": "error", "stg_a": "error", "fct_b": "skipped"}
    results = [
        {"unique_id": f"model.shop.{name}", "status": status, "message": f"Bad {name}"}
        for name, status in statuses.items()
    ]
    history = bundle(
        tmp_path,
        {
            "dbt/manifest.json": {"nodes": nodes, "exposures": {"exposure.shop.e1": exposure}},
            "dbt/run_results.json": {"metadata": {"generated_at": TONIGHT.isoformat()}, "results": results},
        },
    )
    (found,) = await traced((), "The board pack is stale", history=history)
    assert (found.path, found.differences[0].tonight.text) == (("stg_a", "fct_b", "e1"), "stg_a failed: Bad stg_a")
    assert [(each.name, each.owner) for each in found.impact.services] == [("e1", "CFO")]
