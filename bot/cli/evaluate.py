"""`aria eval`."""

import asyncio
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from pydantic import ValidationError

from bot.cli.scoring import Label, Result, confusion, figures, judge
from bot.cli.triage import Options, open_triage
from bot.common.errors import SetupError
from bot.common.text_files import read_text

LABELS_FILE = "labels.jsonl"


def evaluate_set(folder: Path, use_model: bool, as_json: bool) -> None:
    results = asyncio.run(_triage_all(folder, _read_labels(folder), use_model))
    missed = {each.label.case: _missed(each) for each in results if _missed(each)}
    if as_json:
        print(json.dumps({"n": len(results), **figures(results), "confusion": confusion(results), "missed": missed}))
        return
    print(f"n={len(results)}", *(f"{name}={value:.2f}" for name, value in figures(results).items()))
    print(f"\n{_confusion_table(results)}\n")
    for result in (each for each in results if each.label.case in missed):
        label = result.label
        print(f"{label.case}: labelled {label.error_class}, said {result.said}; missed {', '.join(missed[label.case])}")


async def _triage_all(folder: Path, labels: Sequence[Label], use_model: bool) -> list[Result]:
    results = []
    async with open_triage(Options(use_model)) as triage:
        for label in labels:
            try:
                results.append(judge(label, await triage.of(str(folder / label.case))))
            except SetupError as error:
                print(f"aria: {error}", file=sys.stderr)
                results.append(judge(label, None))
    return results


def _read_labels(folder: Path) -> list[Label]:
    path, labels = folder / LABELS_FILE, []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        try:
            label = Label.model_validate_json(line)
        except ValidationError as error:
            fault = error.errors()[0]
            raise SetupError(f"{path}, line {number}: {': '.join([*map(str, fault['loc']), fault['msg']])}.") from None
        if not label.case or not (folder / label.case).is_dir():
            raise SetupError(f"{path}, line {number}: there is no folder {label.case!r} beside it.")
        labels.append(label)
    if not labels:
        raise SetupError(f"{path} holds no labels.")
    return labels


def _missed(result: Result) -> list[str]:
    return [
        name for name, mark in result.marks.items() if not mark and name not in ("high_share", "solved", "high_solved")
    ]


def _confusion_table(results: Sequence[Result]) -> str:
    table = confusion(results)
    columns = sorted({*table, *(said for row in table.values() for said in row)})
    rows = [["labelled \\ said", *columns]]
    rows += [[label, *(str(row[column] or ".") for column in columns)] for label, row in table.items()]
    return "\n".join(
        " ".join([first.ljust(15), *(cell.rjust(len(column)) for cell, column in zip(rest, columns, strict=True))])
        for first, *rest in rows
    )
