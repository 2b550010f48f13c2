import pytest

from agents.signatures.deepest import deepest_error

PYTHON = """[2026-01-05, 02:00:01 UTC] {taskinstance.py:1} ERROR - Task failed with exception
Traceback (most recent call last):
  File "/opt/load.py", line 3, in run
    raise ValueError(name)
ledger.errors.PeriodSealed: 2026-Q1 takes no more entries

During handling of the above exception, another exception occurred:

Traceback (most recent call last):
RuntimeError: the load could not finish"""


@pytest.mark.parametrize(
    ("record", "headline"),
    [
        (PYTHON, "PeriodSealed: 2026-Q1 takes no more entries"),
        (
            "26/01/05 02:00:01 ERROR Executor: Exception in task 1\norg.a.JobException: wrapped\n\tat a.B.c(B.java:1)\n"
            "Caused by: java.io.IOException: org.a.TornException: page 7 is torn\n\tat a.B.d(B.java:2)\n\t... 4 more",
            "TornException: page 7 is torn",
        ),
        (
            "RMAN-00571: =====\nRMAN-00569: === ERROR MESSAGE STACK FOLLOWS ===\n"
            "RMAN-03002: failure of backup command at 01/05/2026 02:00:01\nORA-19588: archived log is no longer valid",
            "ORA-19588: archived log is no longer valid",
        ),
        (
            "ORA-12012: error on auto execute of job 4 ORA-20001: no rate for EUR ORA-06512: at line 1",
            "ORA-20001: no rate for EUR",
        ),
        (
            "2026-01-05 02:00:01 ERROR OGG-01296 Error mapping from A.B to C.D.",
            "OGG-01296 Error mapping from A.B to C.D.",
        ),
        ("2026-01-05 02:00:01,120 ERROR [main] a.b.Frobnicator: quux went sideways", "quux went sideways"),
        ('{"level":"error","time":"2026-01-05T02:00:01Z","msg":"shard 4 has two owners"}', "shard 4 has two owners"),
        (
            "ErrorCode=Failed,'Type=A.OuterException,Message=It failed.,Source=A,'"
            "'Type=B.InnerFault,Message=No key,Source=B,'",
            "InnerFault: No key",
        ),
        ("Runtime Error in model orders (models/orders.sql)\n  the warehouse said no", "the warehouse said no"),
        ("ERROR Job failed with exit code 1", ""),
        ("Traceback (most recent call last):", ""),
        ("", ""),
    ],
)
def test_the_headline_is_the_deepest_error_and_never_a_banner(record, headline):
    assert deepest_error(record) == headline


def test_a_huge_record_gives_one_short_line_from_its_end():
    headline = deepest_error(
        "ERROR failed\n" + "\tat a.B.c(B.java:1)\n" * 50_000 + "Caused by: a.TornError: " + "x " * 500
    )
    assert headline.startswith("TornError: x x")
    assert len(headline) <= 160
