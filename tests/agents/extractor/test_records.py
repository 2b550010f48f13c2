import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.common.focus import Focus
from agents.extractor.folding import Chunk, fold
from agents.extractor.ranking import EVIDENCE_CHARACTERS, rank
from agents.extractor.records import MORE, Alphabet, Records
from tests.support.fuzzing import fuzzed
from tests.support.logs import AROUND_OPENED, at

JAVA = "java.io.IOException: outer\n\tat a.B.c(B.java:1)\nCaused by: java.net.SocketException: inner\n\t... 3 more"
PYTHON = 'Traceback (most recent call last):\n  File "a.py", line 1, in f\n    g()\nKeyError: 1'
WHOLE_RECORDS = {
    "java": at(0, f"ERROR Task: failed\n{JAVA}"),
    "after a blank line": at(0, "ERROR Task: failed\n\nDriver stacktrace:\n\tat a.B.c(B.java:1)"),
    "python chain": at(0, f"ERROR failed\n{PYTHON}\n\nDuring handling of the above exception, another:\n\n{PYTHON}"),
    "postgres": at(0, "[1] ERROR:  deadlock detected")
    + at(0, "[1] DETAIL:  Process 1 waits")
    + at(0, "[1] HINT:  See"),
    "each line stamped": "".join(at(0, line) for line in PYTHON.split("\n")),
    "airflow relaying": "".join(
        f"[2026-03-04 03:12:00,000] {{bash.py:1}} INFO - {line}\n" for line in JAVA.split("\n")
    ),
    "docker": "".join(
        f'{{"log":"{line}\\n","time":"2026-03-04T03:12:00Z"}}\n' for line in JAVA.replace("\t", "\\t").split("\n")
    ),
    "oracle": "Wed Mar 04 03:12:00 2026\nErrors in file a.trc:\nORA-00603: fatal\nORA-27301: OS failure message: x\n",
    "cloud logging": '{\n  "textPayload": "failed",\n  "timestamp": "2026-03-04T03:12:00Z"\n}\n',
}


def split(text):
    records = Records(text.encode(), Alphabet())
    return [records.text(line).decode() + "\n" for line, shape in enumerate(records.shapes) if shape != MORE]


@pytest.mark.parametrize("name", WHOLE_RECORDS)
def test_a_record_of_many_lines_stays_whole(name):
    before, after = at(-1, "INFO before"), at(1, "INFO after")
    assert split(before + WHOLE_RECORDS[name] + after) == [before, WHOLE_RECORDS[name], after]


def test_with_no_stamps_each_line_is_a_record_but_a_trace_is_one():
    assert split(f"one\ntwo\n{PYTHON}\nthree\n{JAVA}\n") == ["one\n", "two\n", f"{PYTHON}\n", "three\n", f"{JAVA}\n"]


def test_a_traceback_is_not_hidden_under_a_routine_line():
    assert split(at(0, f"INFO ready\n{PYTHON}")) == [at(0, "INFO ready"), f"{PYTHON}\n"]


def counts(text):
    table = fold([Chunk(("host", "path"), text.encode())], AROUND_OPENED)
    return sorted(sighting.count for sighting in table.sightings.values())


def test_records_that_differ_in_numbers_and_ids_fold_but_different_codes_do_not():
    ids = ["1f3a", "9bc0", "77de"]
    assert counts("".join(at(n, f"ERROR task {n}.0 of job-{key} took {n * 900} ms") for n, key in enumerate(ids))) == [
        3
    ]
    assert counts("".join(at(0, f"ERROR step ended, exit code {code}") for code in (1, 137, 1, 1, 137))) == [2, 3]


FRAGMENTS = st.one_of(
    st.binary(max_size=30),
    st.sampled_from([line.encode() for record in WHOLE_RECORDS.values() for line in record.splitlines(keepends=True)]),
    st.from_regex(
        rb"[0-9]{1,4}[-/][0-9]{1,2}[-/][0-9]{1,4}[ T][0-9]{1,2}:[0-9]{2}:[0-9]{2}( ?[+-][0-9]{2,4}| [AP]M)?",
        fullmatch=True,
    ),
    st.from_regex(
        rb"(Feb|Dec|Mon Mar) [ 0-9]{2} [0-9]{2}:[0-9]{2}:[0-9]{2}( [0-9]{4})?|[IE][0-9]{4} [0-9]{2}(:[0-9]{2}){2}\.1"
        rb'|\{"(ts|time)":[0-9]{9,20}|(0001-01-01|9999-12-31)T(00|23):59:59(Z|[+-][0-9]{2}:[0-9]{2})?',
        fullmatch=True,
    ),
    st.sampled_from(
        [b"\n", b"\r", b"\r\n", b"\0", b"\x1b[31m", b"\xef\xbb\xbf", b"Feb 30 ", b"I9999 ", b"ERROR ", b"\\u00"]
    ),
)


@fuzzed
@given(st.lists(FRAGMENTS, max_size=25).map(b"".join), st.sampled_from(["UTC", "America/New_York"]))
def test_no_bytes_make_the_parser_raise_or_lose_a_line(data, zone):
    records = Records(data, Alphabet())
    texts = [records.text(line) for line, shape in enumerate(records.shapes) if shape != MORE]
    assert b"\n".join(texts) == b"\n".join(records.lines)

    evidence = rank(fold([Chunk(("host", "path"), data, zone)], AROUND_OPENED), AROUND_OPENED, Focus())
    assert sum(len(pattern.text) for pattern in evidence.patterns) <= EVIDENCE_CHARACTERS
    assert evidence.model_dump_json()
