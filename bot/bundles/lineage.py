"""A bundle's OpenLineage events and dbt artifacts."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from agents.common.encodings import decode_text
from agents.comparer.lineage.dbt import exposures_in, runs_in
from agents.comparer.lineage.events import LARGEST_EVENT, BadEventError, read_event
from agents.comparer.lineage.history import HistoryInMemory
from bot.common.errors import SetupError
from bot.common.lineage_files import contents, read_artifact
from connectors.common.folders import entries_of

_EVENTS = re.compile(r"(?i)\.(?:jsonl?|ndjson)(?:\.(?:gz|bz2|xz|zstd?))?$")


def open_lineage(bundle: Path) -> HistoryInMemory | None:
    history, files = HistoryInMemory(), [path for path in _files(bundle / "lineage") if _EVENTS.search(path.name)]
    for path in files:
        for place, event in _events(path):
            try:
                if len(event) > LARGEST_EVENT:
                    raise BadEventError(f"The event is over {LARGEST_EVENT >> 20} MB.")
                if part := read_event(event):
                    history.add(part)
            except BadEventError as error:
                raise SetupError(f"{path}, {place}: {error}") from None
    manifest, results = _artifact(bundle, "manifest.json", "nodes"), _artifact(bundle, "run_results.json", "results")
    for part in list(runs_in(manifest, results, history.job_runs.values())):
        history.add(part)
    for exposure in exposures_in(manifest):
        history.describe(exposure)
    return history if history.job_runs else None


def _files(folder: Path) -> list[Path]:
    return [Path(entry.path) for entry in entries_of(folder) if entry.is_file()] if folder.is_dir() else []


def _artifact(bundle: Path, name: str, field: str) -> object:
    path = next((each for each in _files(bundle / "dbt") if each.name.lower() in (name, f"{name}.gz")), None)
    return path and read_artifact(path, field)


def _events(path: Path) -> Iterator[tuple[str, str]]:
    """One to a line, or the whole file as one event or a list. A copy may end within a line that was being written."""
    text = decode_text(b"".join(contents(path)))
    if (whole := _parsed(text)) is not None:
        events = whole if isinstance(whole, list) else [whole]
        yield from ((f"event {number}", json.dumps(event)) for number, event in enumerate(events, 1))
        return
    *lines, last = text.split("\n")
    if not lines or _parsed(last) is not None:
        lines.append(last)
    yield from ((f"line {number}", line) for number, line in enumerate(lines, 1) if line.strip())


def _parsed(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None
