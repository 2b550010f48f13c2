"""The verdict is about this incident: its thing, its process, its line of code and its host."""

import pytest

from agents.classifier.candidates import Candidate
from agents.classifier.scorer import rank
from agents.models import Finding
from agents.signatures.blanks import filled
from tests.support.logs import at, triage

LOST = "WARN TaskSetManager: Lost task 0.0 in stage 1.0 (TID 3) (worker-02 executor 1): "
RAISED = "ERROR Executor: Exception in task 0.0 in stage 1.0 (TID 3)\n"
KILLED = "INFO Executor: Executor is trying to kill task 1.0, reason: Job aborted due to stage failure: "
HEAP = "java.lang.OutOfMemoryError: Java heap space"
LIBRARY = '  File "/opt/venv/lib/python3.11/site-packages/lib/a.py", line 7, in call\n    return f()\n'
JAVA_LIBRARY = "\tat java.base/java.util.Objects.requireNonNull(Objects.java:209)\n"


async def finding_of(logs):
    return (await triage(logs if isinstance(logs, dict) else at(-1, logs))).finding


@pytest.mark.parametrize(
    ("line", "label"),
    [
        ("ERROR java.io.FileNotFoundException: /in/a.csv (Permission denied)", "Permission denied: /in/a.csv"),
        ("ERROR ModuleNotFoundError: No module named 'fxlib'", "Python module not installed: fxlib"),
        (
            "ERROR [UNRESOLVED_COLUMN] A column or function parameter with name `o`.`region` cannot be resolved.",
            "Column missing or type changed: column region",
        ),
        (
            "ERROR ValueError: could not convert string to float: 'N/A'",
            "Value has the wrong type: could not convert string to float: 'N/A'",
        ),
        (RAISED + HEAP, "Java heap exhausted in an executor"),
        (f"ERROR py4j.protocol.Py4JJavaError: while calling o3.collect: {HEAP}", "Java heap exhausted in the driver"),
        (f"{LOST}org.apache.spark.api.python.PythonException: MemoryError", "Python worker ran out of memory"),
        (f"ERROR {HEAP}", "Java heap exhausted"),
    ],
)
async def test_the_headline_names_the_thing_or_the_process(line, label):
    assert (await finding_of(line)).label == label


async def test_a_bug_is_at_the_jobs_own_frame_though_a_library_raised_it():
    own = (
        '  File "/jobs/rates.py", line 3, in <module>\n    main()\n  File "/jobs/rates.py", line 10, in band\n    g()\n'
    )
    trace = f"Traceback (most recent call last):\n{own}{LIBRARY * 3}ZeroDivisionError: division by zero"
    python = await finding_of(f"ERROR failed\n{trace}")
    assert python.label == "ZeroDivisionError: division by zero at rates.py:10 in band"
    assert "/jobs/rates.py:10" in python.next_steps[0].text
    frames = f"{JAVA_LIBRARY * 2}\tat com.shop.Rates$.$anonfun$band$1(Rates.scala:42)\n{JAVA_LIBRARY * 2}"
    java = await finding_of(f"ERROR failed\njava.lang.NullPointerException\n{frames}")
    assert java.label == "NullPointerException at Rates.scala:42 in band"


@pytest.mark.parametrize(
    ("error", "culprit"),
    [
        ("java.io.IOException: No space left on device", "worker-02"),
        ("java.lang.RuntimeException: /in/part-3.parquet is not a Parquet file", None),
        ("java.io.FileNotFoundException: /in/part-3.parquet (Permission denied)", None),
        ("ModuleNotFoundError: No module named 'fxlib'", "worker-02"),
    ],
)
async def test_a_worker_is_blamed_for_what_is_its_own_and_never_for_quoting(error, culprit):
    driver = at(-2, "ERROR TaskSetManager: Task failed on worker-01 and worker-02") + at(-1, LOST + error)
    logs = {"edge-01": driver, "worker-01": at(-1, KILLED + error), "worker-02": at(-1, RAISED + error) * 2}
    assert (await finding_of(logs)).culprit == culprit


async def test_another_client_of_a_locked_file_is_only_another_victim():
    error = 'ERROR IO Error: Could not set lock on file "/srv/w.duckdb": Conflicting lock is held'
    logs = {"edge-01": at(-1, f"{error}, so bi-01 gets no export"), "bi-01": at(-2, f"{error} elsewhere")}
    report = await triage(logs)
    assert {each.host for each in report.evidence.patterns} == set(logs)
    assert report.finding.culprit == "edge-01"


@pytest.mark.parametrize(
    ("words", "host"),
    [
        ("connect to server", None),
        ("connect to MySQL", None),
        ("connect to db-7", "db-7"),
        ("dial tcp meta:9083", "meta"),
    ],
)
async def test_a_word_is_a_host_only_if_something_confirms_it(words, host):
    finding = await finding_of(f"ERROR could not {words} because: Connection refused")
    assert (finding.culprit, dict(finding.values).get("host")) == (host, host)


async def test_a_verdict_that_cannot_name_its_thing_or_its_host_is_not_high():
    bare, named = [await finding_of(f"ERROR {path}: Permission denied") for path in ("", "/in/a.csv")]
    assert (bare.band, named.band) == ("medium", "high")
    logs = {"edge-01": at(-1, "ERROR Connection timed out") + at(-2, "WARN slow: db-01"), "db-01": at(-1, "INFO ok")}
    finding = await finding_of(logs)
    assert (finding.band, finding.doubts) == ("medium", ("The lines do not say which host is at fault.",))


@pytest.mark.parametrize("value", ["/a;rm", "$(id)", "`id`", "a b", "-rf", "1)--", "a'b", ""])
def test_only_inert_values_go_into_a_step(value):
    assert filled("namei -l {path|PATH} {x}", {"path": value}) == "namei -l PATH {x}"


@pytest.mark.parametrize("tail", ["table " + "a_" * 60 + "a(", "\n\tat " + "/" * 80 + "x" + JAVA_LIBRARY * 3])
async def test_names_that_invite_backtracking_are_read_at_once(tail):
    assert (await finding_of(f"ERROR No space left on device {tail}")).label == "No space left on device"


@pytest.mark.parametrize(("kind", "culprit"), [("anomaly", "orders-api"), ("difference", None)])
def test_an_error_on_many_hosts_is_placed_by_a_trace_and_not_by_where_the_job_ran(kind, culprit):
    finding = Finding(error_class="code", label="Bug", explanation="", confidence=0)
    spread = Candidate("signature", finding, 0.8, is_of_no_host=True)
    (merged,) = rank([spread, Candidate(kind, finding, 0.5).saying(culprit="orders-api")])
    assert merged.finding.culprit == culprit
