"""What people might call a job, a table, a test or a dashboard, as keys that an index can hold."""

import re
from collections.abc import Iterator, Sequence

from agents.comparer.lineage.graph import Node
from agents.comparer.lineage.job_runs import JobRun, undated

MOST_WORDS = 6
_WORD = re.compile(r"[A-Z]?[a-z]+\d*|[^\W_]+")
_FILE_TYPE = re.compile(r"\.(?:csv|tsv|txt|jsonl?|parquet|avro|orc|xlsx?|xml|dat)(?:\.\w+)?$")
KINDS = frozenset(
    """dashboard board report table view model mart dataset feed file export extract job test check app application
    data figure number""".split()  # noqa: SIM905
)
"""These say what sort of thing it is, and not which."""
_LAYERS = frozenset("stg staging int fct fact dim agg rpt raw src base tbl vw mart of".split())  # noqa: SIM905


def words_of(name: str) -> list[str]:
    """In the singular, roughly."""
    return [re.sub(r"(?<=\w\w)(?:ies|y)$", "i", word).removesuffix("s") for word in map(str.lower, _WORD.findall(name))]


def full_names(node: Node) -> list[str]:
    table = _FILE_TYPE.sub("", node.shown)
    own = table.rpartition(".")[2] if node.kind == "dataset" else node.name
    return [undated(name) for name in dict.fromkeys([node.name, node.shown, own, node.label]) if name]


def cores(node: Node) -> list[list[str]]:
    """`fct_daily_revenue` is "daily revenue", and `occupancy_board` "occupancy"."""
    names = [_FILE_TYPE.sub("", node.shown).rpartition(".")[2]] if node.kind == "dataset" else [node.name, node.label]
    found = ([word for word in words_of(name) if word not in KINDS | _LAYERS and word.isalpha()] for name in names)
    return [core for core in found if core]


def spellings(node: Node) -> set[str]:
    """A job or a test goes only by its whole name."""
    whole = {"".join(words_of(name)) for name in full_names(node)}
    parts = set() if node.has_runs else {part for core in cores(node) for part in _stretches(core[:MOST_WORDS])}
    return {each for each in whole | parts if 3 <= len(each) <= 200}


def check_spellings(run: JobRun) -> Iterator[tuple[str, str]]:
    """A test that comes with its model's other tests has no job of its own."""
    for check in (check for dataset in run.inputs for check in dataset.checks if run.is_test):
        if len(words := words_of(check.name)) > 2:
            yield "".join(words)[:200], run.job


def _stretches(words: Sequence[str]) -> Iterator[str]:
    return ("".join(words[start:end]) for start in range(len(words)) for end in range(start + 1, len(words) + 1))
