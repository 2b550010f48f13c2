"""How the verdict is weighed. Each test is one rule."""

from itertools import pairwise

import pytest

from agents.extractor.ranking import EVIDENCE_CHARACTERS
from agents.ports import UpstreamError
from agents.signatures.catalogue import SignatureError, load_catalogue
from tests.support.logs import MemorySource, at, triage

OOM = "ERROR Executor: Exception in task 3.0\njava.lang.OutOfMemoryError: Java heap space"
DISK = "ERROR Writer: java.io.IOException: No space left on device"
REFUSED = "ERROR Client: java.net.ConnectException: Connection refused"
FETCH = "ERROR TaskSetManager: Lost task 1.0 on worker-02: org.apache.spark.shuffle.FetchFailedException: no output"
STOPPED, READY = "LOG:  received fast shutdown request", "LOG:  database system is ready to accept connections"


async def verdict(logs, **ticket):
    finding = (await triage(logs, **ticket)).finding
    return finding.error_class, finding.band


async def test_the_evidence_leads_to_another_host_which_is_the_culprit():
    source = MemorySource({"edge-01": at(-2, FETCH) * 40, "worker-02": at(-3, OOM), "worker-03": at(-3, DISK)})
    finding = (await triage(source)).finding
    assert (finding.error_class, finding.band, finding.culprit) == ("oom", "high", "worker-02")
    assert "FetchFailed" in finding.symptom.quote
    assert source.opened == ["edge-01", "worker-02"]


async def test_a_trail_of_hosts_ends_after_five_rounds_with_a_verdict():
    hosts = ["edge-01", *(f"hop-{letter}" for letter in "abcdefgh")]
    logs = {host: at(-1, f"ERROR call to {following} failed") for host, following in pairwise(hosts)}
    report = await triage(source := MemorySource(logs))
    assert (report.evidence.rounds, report.finding.error_class) == (5, "unknown")
    assert source.opened == hosts[:5]


async def test_a_bare_symptom_is_unknown_and_says_where_to_look():
    finding = (await triage(at(-1, "ERROR Executor: RECEIVED SIGNAL TERM"))).finding
    assert (finding.error_class, finding.band) == ("unknown", "low")
    assert finding.next_steps


async def test_exit_code_137_is_probably_memory_and_no_more():
    error_class, band = await verdict(at(-1, "ERROR Container exited with a non-zero exit code 137"))
    assert error_class == "oom"
    assert band != "high"


@pytest.mark.parametrize(
    "chain",
    [
        "java.lang.ClassNotFoundException: a.B\n\tat a.B.c(B.java:1)\nCaused by: java.net.UnknownHostException: repo",
        "Traceback (most recent call last):\nsocket.gaierror: [Errno -2] Name or service not known\n\n"
        "During handling of the above exception, another exception occurred:\n\n"
        "Traceback (most recent call last):\nAttributeError: 'NoneType' object has no attribute 'close'",
    ],
)
async def test_the_deepest_cause_of_a_chain_wins(chain):
    assert (await verdict(at(-1, f"ERROR failed\n{chain}")))[0] == "network"


async def test_the_first_fault_explains_the_refusals_that_follow_and_they_are_the_runner_up():
    finding = (await triage(at(-9, DISK) + at(-8, REFUSED) * 200)).finding
    assert (finding.error_class, finding.rivals[0].error_class) == ("disk", "service_down")


async def test_two_unrelated_causes_lower_the_confidence():
    assert (await verdict(at(-1, OOM) + at(-1, DISK)))[1] != "high"


async def test_a_value_comes_from_the_message_and_not_from_a_stack_frame():
    trace = 'Traceback (most recent call last):\n  File "/opt/jobs/load.py", line 3, in <module>\n    copy()\n'
    error = 'psycopg2.errors.DiskFull: could not extend file "pg_tblspc/16426/1": No space left on device'
    assert dict((await triage(at(-1, f"ERROR failed\n{trace}{error}"))).finding.values)["path"] == "pg_tblspc/16426/1"


async def test_a_cause_logged_at_info_counts():
    assert await verdict(at(-1, "INFO Worker: could not write: No space left on device")) == ("disk", "high")


async def test_a_general_rule_reads_a_message_that_nobody_listed_but_is_never_sure():
    assert await verdict(at(-1, "ERROR zebra: the ledger worker pool is exhausted")) == ("quota", "medium")


async def test_an_unrecognised_error_is_unknown_and_ranks_first():
    report = await triage(at(-3, "INFO tick") * 50 + at(-1, "ERROR Frobnicator: quux went sideways"))
    assert report.finding.error_class == "unknown"
    assert "quux" in report.evidence.patterns[0].text


@pytest.mark.parametrize("earlier", [[-170, -120, -70], [-24 * 60 - 2]], ids=["every hour", "every night"])
async def test_what_always_happens_yields_to_what_is_new(earlier):
    history = "".join(at(minute, DISK) for minute in earlier)
    report = await triage(history + at(-2, DISK) + at(-1, "ERROR deadlock detected"))
    assert (report.finding.error_class, report.finding.band) == ("db_lock", "high")
    assert [pattern.novelty for pattern in report.evidence.patterns] == ["new", "usual"]


async def test_a_chronic_error_alone_is_no_cause_until_it_surges():
    chronic = "".join(at(minute, REFUSED) for minute in range(-400, 0, 20))
    assert (await verdict(chronic))[0] == "unknown"
    assert (await verdict(chronic + at(0, REFUSED) * 100))[0] == "service_down"


async def test_a_fault_that_began_hours_ago_and_goes_on_is_found_by_widening():
    healthy = "".join(at(minute, "INFO tick") for minute in range(-240, -120))
    assert await verdict(healthy + "".join(at(minute, DISK) for minute in range(-120, 0))) == ("disk", "high")


async def test_a_cause_logged_once_long_before_is_found_but_not_trusted():
    error_class, band = await verdict(at(-600, DISK) + at(-1, "ERROR Scheduler: giving up"))
    assert error_class == "disk"
    assert band != "high"


async def test_a_job_that_failed_once_and_then_succeeded_is_healthy():
    log = at(-9, "ERROR deadlock detected") + at(-5, "INFO orders_daily finished with exit code 0")
    assert (await verdict(log, short_description="Please check orders_daily"))[0] == "none"


async def test_another_jobs_success_does_not_hide_the_fault():
    logs = {"a.log": at(-3, DISK), "b.log": at(-3, "INFO cleanup finished with exit code 0")}
    assert await verdict({"edge-01": logs}) == ("disk", "high")


async def test_a_restart_that_ended_before_the_job_failed_is_not_blamed():
    job = at(-1, "ERROR orders_daily gave up")
    assert (await verdict({"edge-01": {"orders_daily.log": job, "pg.log": at(-8, STOPPED) + at(-7, READY)}}))[
        0
    ] == "unknown"
    during = at(-2, STOPPED) + at(0, READY)
    assert (await verdict({"edge-01": {"orders_daily.log": job, "pg.log": during}}))[0] == "service_down"


async def test_a_restart_is_recognised_across_a_rotation():
    logs = {"orders_daily.log": at(-1, "ERROR gave up"), "pg.log.1": at(-8, STOPPED), "pg.log": at(-7, READY)}
    assert (await verdict({"edge-01": logs}))[0] == "unknown"


async def test_could_not_look_is_never_no_fault_and_lowers_any_confidence():
    down = UpstreamError("unreachable", "Connection refused.")
    ticket = {"description": "see worker-02"}
    assert (await verdict({"edge-01": at(-1, "INFO fine"), "worker-02": down}, **ticket))[0] == "unknown"
    whole, partial = await triage(at(-1, OOM)), await triage({"edge-01": at(-1, OOM), "worker-02": down}, **ticket)
    assert partial.finding.confidence < whole.finding.confidence


async def test_the_evidence_fits_its_budget_and_keeps_a_rare_cause_among_a_flood():
    flood = "".join(at(-2, f"ERROR {a}{b}{c} failed " + "x " * 400) for a in "ghijk" for b in "lmnop" for c in "qrstu")
    report = await triage(flood + at(-1, OOM))
    assert "OutOfMemoryError" in report.evidence.patterns[0].text
    assert sum(len(pattern.text) + 1 for pattern in report.evidence.patterns) <= EVIDENCE_CHARACTERS


SITE = """
- id: ledger-sealed
  class: db_lock
  strength: certain
  match: 'LEDGER-42: period \\S+ is sealed'
  label: Ledger period sealed
  values: {period: 'period (\\S+) is'}
  examples: 'LEDGER-42: period Q1 is sealed'
"""


async def test_a_site_can_add_a_signature():
    finding = (await triage(at(-1, "INFO LEDGER-42: period Q3-FY26 is sealed"), (("ours.yaml", SITE),))).finding
    assert (finding.label, finding.values) == ("Ledger period sealed", (("period", "Q3-FY26"),))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("label", "lable", "line 2: lable: unknown key"),
        ("\\S+ is s", "( is s", "not a regular"),
        ("Q1 is", "is", "own example"),
    ],
)
def test_a_bad_site_signature_is_named(old, new, cause):
    with pytest.raises(SignatureError, match=f"ours.yaml.*{cause}"):
        load_catalogue((("ours.yaml", SITE.replace(old, new)),))


async def test_a_refusal_leads_back_to_a_server_that_stopped_before_the_window_and_never_started():
    failed_start = at(-70, STOPPED) + at(-70, 'LOG:  invalid value for parameter "work_mem": "lots"')
    logs = {"edge-01": at(-1, REFUSED) * 3, "db-01": failed_start}
    finding = (await triage(logs, description="It uses db-01.")).finding
    assert (finding.error_class, finding.culprit) == ("config", "db-01")
