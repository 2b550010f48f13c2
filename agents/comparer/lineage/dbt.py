"""What dbt's manifest.json and run_results.json add to the events, or tell in their place."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import UTC, datetime

from agents.comparer.lineage.events import clean, dbt_name, dig, error_text, exposure_of, text_at
from agents.comparer.lineage.graph import Node
from agents.comparer.lineage.job_runs import Check, Dataset, JobRun, State, digest, key_of

_NAMESPACE = "dbt"
_SAME_RUN_SECONDS = 120
_STATES: dict[str, State] = {
    **dict.fromkeys(("success", "pass", "warn"), "succeeded"),
    **dict.fromkeys(("error", "fail", "runtime error", "partial success"), "failed"),
}


def exposures_in(manifest: object) -> Iterator[Node]:
    """Events name an exposure, but not its owner."""
    for exposure in dig(manifest, "exposures", dict).values():
        named, owner = exposure_of(exposure), text_at(exposure, "owner.name")
        if named.name:
            yield Node(key=named.key, kind="exposure", name=named.name, owner=owner, label=text_at(exposure, "label"))


def runs_in(manifest: object, results: object, known: Collection[JobRun]) -> Iterator[JobRun]:
    """A node with no result is given as skipped, which places it in the graph. `known` came from events."""
    earlier: dict[str, list[JobRun]] = defaultdict(list)
    for run in known:
        # Without structured logs, a model's tests come under the model's id.
        if run.dbt_node and run.is_test == run.dbt_node.startswith("test."):
            earlier[run.dbt_node].append(run)
    nodes, datasets = dig(manifest, "nodes", dict), _datasets(manifest, known)
    outcomes = {dig(each, "unique_id", str): each for each in dig(results, "results", list)}
    generated = _time(dig(results, "metadata.generated_at", str)) or 0
    for node_id in {**nodes, **outcomes}:
        kind, node, outcome = node_id.partition(".")[0], nodes.get(node_id), outcomes.get(node_id)
        if kind not in ("model", "seed", "snapshot", "test") or (kind == "test" and earlier):
            continue
        steps = dig(outcome, "timing", list)
        times = [at for step in steps for end in ("started_at", "completed_at") if (at := _time(dig(step, end, str)))]
        started, ended = min(times, default=generated), max(times, default=generated)
        state = _STATES.get(dig(outcome, "status", str), "skipped") if started else "skipped"
        twins = earlier.get(node_id, [])
        twin = next((run for run in twins if abs(run.started - started) <= _SAME_RUN_SECONDS), None)
        name, rows = (
            clean(dbt_name(node_id, kind == "test")),
            dig(outcome, "adapter_response", dict).get("rows_affected"),
        )
        inputs = [datasets[each] for each in dig(node, "depends_on.nodes", list) if str(each) in datasets]
        outputs = [datasets[node_id]] if node_id in datasets else []
        if kind == "test" and state != "skipped":
            inputs = [each.model_copy(update={"checks": (_check(name, node, outcome),)}) for each in inputs]
        if type(rows) is int and rows >= 0 and not twins:
            outputs = [each.model_copy(update={"rows": rows}) for each in outputs]
        yield JobRun(
            id=twin.id if twin else digest(f"{node_id} {started}"),
            job=twins[-1].job if twins else key_of("job", _NAMESPACE, clean(node_id)),
            name=name,
            namespace=twins[-1].namespace if twins else _NAMESPACE,
            is_test=kind == "test",
            dbt_node=clean(node_id),
            started=twin.started if twin else started,
            ended=twin.ended if twin and twin.ended else ended,
            state=state,
            error=error_text(dig(outcome, "message", str)) if state == "failed" else "",
            inputs=tuple(inputs),
            outputs=tuple(outputs),
        )


def _datasets(manifest: object, known: Collection[JobRun]) -> dict[str, Dataset]:
    """The manifest has no namespaces, so a table takes the key that the events give its name."""
    in_order = sorted(known, key=lambda run: (bool(run.dbt_node), run.started))
    keys = {each.name.casefold(): each.key for run in in_order for each in (*run.inputs, *run.outputs)}
    shown_in = defaultdict(list)
    for exposure in dig(manifest, "exposures", dict).values():
        for node_id in dig(exposure, "depends_on.nodes", list) if dig(exposure, "name", str) else ():
            shown_in[str(node_id)].append(exposure_of(exposure))
    datasets = {}
    for node_id, node in {**dig(manifest, "nodes", dict), **dig(manifest, "sources", dict)}.items():
        table = text_at(node, "alias") or text_at(node, "identifier") or text_at(node, "name")
        name = ".".join(filter(None, [text_at(node, "database"), text_at(node, "schema"), table]))
        if table and not node_id.startswith("test."):
            datasets[node_id] = Dataset(
                key=keys.get(name.casefold()) or key_of("dataset", _NAMESPACE, name),
                name=name,
                is_replaced=True,
                exposures=tuple(shown_in[node_id]),
                owner=text_at(node, "meta.owner"),
            )
    return datasets


def _check(name: str, node: object, outcome: object) -> Check:
    status = dig(outcome, "status", str)
    return Check(
        name=name,
        column=text_at(node, "column_name"),
        has_passed=status == "pass",
        only_warns=status == "warn",
        failures=str(dig(outcome, "failures", int)),
    )


def _time(text: str) -> float | None:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp() if 1971 < moment.year < 3000 else None
