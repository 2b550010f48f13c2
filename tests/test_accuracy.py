"""No set of labelled incidents may fall below these figures. `unseen` has none, so that nothing is fitted to it."""

import json
from pathlib import Path

import pytest

from bot.cli.evaluate import evaluate_set

CASES = Path(__file__).parents[1] / "cases"
EVERYWHERE = {"accuracy": 0.85, "not_calmed": 1.0, "high_precision": 0.95}
SOLVED = {
    "lab": 0.9,
    "night": 0.9,
    "batch": 0.9,
    "batch-more": 0.85,
    "mixed": 0.85,
    "mixed-more": 0.85,
    "varied": 0.85,
    "loud": 0.85,
    "spark": 0.85,
    "spark-more": 0.9,
    "lineage": 0.85,
    "lineage-more": 0.9,
}

pytestmark = pytest.mark.long


@pytest.mark.parametrize("name", SOLVED)
def test_the_set_holds_its_figures(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    evaluate_set(CASES / name, use_model=False, as_json=True)
    figures = json.loads(capsys.readouterr().out)
    floors = EVERYWHERE | {"solved": SOLVED[name]}
    assert {figure: figures[figure] for figure in floors if figures[figure] < floors[figure]} == {}, figures["missed"]
