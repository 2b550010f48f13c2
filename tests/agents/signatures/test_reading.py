import pytest

from agents.signatures.catalogue import load_catalogue
from agents.signatures.likeness import guess
from agents.signatures.reading import read_record

CATALOGUE = load_catalogue(())


def signatures_in(record):
    return [match.signature for match in read_record(record, CATALOGUE).matches]


@pytest.mark.parametrize(
    ("record", "error_class"),
    [
        ("ERROR [INVALID_FRACTION_OF_SECOND] 61 is no second. SQLSTATE: 22009", "data"),
        ("ERROR the call ended with SQLSTATE=28P02", "auth"),
        ("ERROR 1054 (42S22) at line 3", "data"),
        ("An error occurred (WidgetQuotaExceededFault) when calling the MakeWidget operation", "quota"),
        ("An error occurred (WidgetNotFoundException) when calling the GetWidget operation", "config"),
        ("ORA-01848: day of year must be between 1 and 365", "data"),
        ("PLS-00049: bad bind variable", "code"),
        ("OSError: [Errno 122] the write was not taken", "disk"),
        ("ERROR the export stopped on HTTP 429", "quota"),
    ],
)
def test_a_family_knows_a_code_that_no_signature_lists(record, error_class):
    first = signatures_in(record)[0]
    assert (first.error_class, first.fallback) == (error_class, True)
    assert first.next_steps


@pytest.mark.parametrize(
    "record",
    [
        "INFO served /orders with status 503 in 4 ms",
        "ERROR Widget: it went sideways\n\tat a.RateLimitedCaller.call(AccessDeniedException.java:1)",
        "ERROR Widget: it went sideways after 429 rows, with lock_timeout=30",
        "ORA-39002: invalid operation\nORA-06512: at line 1",
    ],
)
def test_a_family_reads_no_routine_line_stack_frame_or_wrapper(record):
    assert [each.id for each in signatures_in(record) if each.fallback] == []


@pytest.mark.parametrize(
    ("record", "error_class"),
    [
        ("ORA-01034: ORACLE not available\nLRM-00101: unknown parameter name 'sga_taget'", "config"),
        ("java.lang.NoSuchMethodError: a.B.close\nCaused by: java.net.NoRouteToHostException: repo", "network"),
    ],
)
def test_a_wrapper_never_beats_the_cause_beside_it(record, error_class):
    assert signatures_in(record)[0].error_class == error_class


@pytest.mark.parametrize(
    ("own", "foreign", "signature"),
    [
        ("airflow.exceptions.ParamValidationError: x", "botocore.exceptions.ParamValidationError: x", "airflow-dag"),
        ("ERROR Memory limit exceeded: 2 GB", "DB::Exception: Memory limit exceeded: 2 GB", "impala-memory"),
    ],
)
def test_a_platforms_signature_does_not_fire_on_another_products_message(own, foreign, signature):
    assert signatures_in(own)[0].id.startswith(signature)
    assert all(each.fallback for each in signatures_in(foreign))


def test_every_signature_fires_on_its_own_examples():
    for signature in (each for each in CATALOGUE.signatures if each.role == "cause"):
        for example in signature.examples:
            found = signatures_in(example)
            assert any(
                each.error_class == signature.error_class if signature.fallback else each is signature for each in found
            ), (signature.id, example)


@pytest.mark.parametrize(
    ("error", "error_class"),
    [
        ("the principal may not read this secret, ask an admin for the role", "auth"),
        ("heap nearly used up by the sorter", "oom"),
        ("row 7 has a value that is no decimal", "data"),
    ],
)
def test_likeness_guesses_from_shared_words(error, error_class):
    assert not signatures_in(f"ERROR {error}")
    assert guess(error, CATALOGUE).card.error_class == error_class


@pytest.mark.parametrize("error", ["", "quux went sideways", "/" * 100_000])
def test_likeness_makes_no_guess_from_nothing(error):
    assert guess(error, CATALOGUE) is None
