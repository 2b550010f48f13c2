import json

import pytest

from bot.cli.evaluate import evaluate_set
from bot.common.errors import SetupError


def make_set(folder, cases):
    labels = []
    for name, (log, error_class) in cases.items():
        (folder / name / "logs/host").mkdir(parents=True)
        (folder / name / "logs/host/app.log").write_text(log)
        (folder / name / "incident.json").write_text('{"number": "INC0000001"}')
        labels.append(json.dumps({"case": name, "error_class": error_class, "key_evidence": [log[:20]]}))
    (folder / "labels.jsonl").write_text("\n".join(labels))


def test_figures_and_the_confusion_table_count_every_case(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    disk = "java.io.IOException: No space left on device"
    make_set(tmp_path, {"a": (disk, "disk"), "b": (disk, "disk"), "c": (disk, "oom"), "d": (disk, "oom")})
    (tmp_path / "d/incident.json").write_text("{broken")

    evaluate_set(tmp_path, use_model=False, as_json=True)
    figures = json.loads(capsys.readouterr().out)
    assert (figures["n"], figures["accuracy"], figures["high_share"], figures["recall"]) == (4, 0.5, 0.75, 0.75)
    assert figures["high_precision"] == pytest.approx(2 / 3)
    assert figures["confusion"] == {"disk": {"disk": 2}, "oom": {"disk": 1, "unknown": 1}}

    evaluate_set(tmp_path, use_model=False, as_json=False)
    assert "c: labelled oom, said disk" in capsys.readouterr().out


def test_a_bad_label_is_named_by_line(tmp_path):
    make_set(tmp_path, {"a": ("x", "disk"), "b": ("x", "gremlins")})
    with pytest.raises(SetupError, match="line 2: error_class"):
        evaluate_set(tmp_path, use_model=False, as_json=False)
