"""A site's own regular expressions: its redaction patterns and its signatures."""

import pytest
import yaml

from agents.redaction.masking import redact, use_site_patterns
from agents.signatures.catalogue import SignatureError, load_catalogue
from agents.signatures.reading import pulled_values, read_record
from bot.common.errors import SetupError
from bot.settings.config_file import load_config

BACKTRACKING = ["ledger (a+)+$", "ledger (a|a?)*$", r"ledger (\w+\s?)*$", "ledger .*a.*a.*a.*a.*a.*a.*a$"]
ALMOST_MATCHING = "ledger " + "a" * 5_000 + "!"
UNRUNNABLE = [
    ("hunter2(", r"missing \)"),
    ("hunter2(?=x)", "look-ahead"),
    ("(?<!x)hunter2", "look-behind"),
    (r"(hunter2)\1", "back-reference"),
    ("(hunter2{900}){900}", "at most 1,000"),
    ("hunter2{,3}", "write a count as"),
    ("hunter2" * 200, "over 1,000 characters"),
]


@pytest.fixture
def use_patterns(tmp_path):
    def use(*patterns):
        (tmp_path / "conf.yaml").write_text(yaml.safe_dump({"redaction": {"patterns": list(patterns)}}))
        use_site_patterns(load_config(tmp_path / "conf.yaml").redaction.patterns)

    return use


def catalogue_with(expression, **fields):
    entry = {"id": "site.ledger", "class": "config", "match": expression, "label": "L", "examples": "ledger aaaaaaaa"}
    return load_catalogue((("ours.yaml", yaml.safe_dump([entry | fields])),))


@pytest.mark.parametrize(
    ("pattern", "text", "masked"),
    [
        (r"EMP-\d{6}", "é \ud800 emp-123456 and EMP-12", "é \ud800 [REDACTED] and EMP-12"),
        (r"^pin (?P<secret>\d+)$", "a\npin 1234\nb", "a\npin [REDACTED]\nb"),
        (r"pin (?P<secret>\d+)|EMP-\d+", "pin 1, EMP-2", "pin [REDACTED], [REDACTED]"),
        (r"pin=(?P<secret>\d+)", "\x1b[1mpin\x1b[0m=1234", "\x1b[1mpin\x1b[0m=[REDACTED]"),
        (r"\b[A-Z]{8}\b", "pwd=hunter2 abcdefgh", "pwd=[REDACTED] [REDACTED]"),
    ],
    ids=range(5),
)
def test_a_pattern_masks_its_match_or_its_group(use_patterns, pattern, text, masked):
    use_patterns(pattern)
    assert redact(text) == redact(masked) == masked


@pytest.mark.parametrize(
    ("pattern", "cause"), [*UNRUNNABLE, ("hunter2|", "empty text"), ("(?P<secert>hunter2)", "only group")]
)
def test_a_bad_pattern_is_named_by_its_line_and_not_quoted(use_patterns, pattern, cause):
    with pytest.raises(SetupError, match=rf"conf.yaml, line 4: redaction.patterns.2: .*{cause}") as raised:
        use_patterns("fine", pattern)
    assert "hunter2" not in str(raised.value)


def test_no_pattern_can_backtrack(use_patterns):
    use_patterns(*BACKTRACKING)
    assert redact(f"{ALMOST_MATCHING}\nledger aaaaaaaa") == f"{ALMOST_MATCHING}\n[REDACTED]"


def test_no_signature_can_backtrack():
    values = {"book": "ledger (a+)+$", "first": "LEDGER (a)"}
    catalogue = catalogue_with(BACKTRACKING, unless="(a+)+b", values=values)
    assert read_record(ALMOST_MATCHING, catalogue).cause is None
    cause = read_record("é Ledger aaaaaaaa", catalogue).cause
    assert (cause.signature.id, cause.text) == ("site.ledger", "Ledger aaaaaaaa")
    assert pulled_values(cause, ALMOST_MATCHING) == {"first": "a"}


@pytest.mark.parametrize(
    ("expression", "cause"),
    [UNRUNNABLE[1], ("[[:alpha:]]", "nested set"), ("(" * 499 + "a" + ")" * 499, "deeply")],
    ids=range(3),
)
def test_a_signature_that_cannot_be_run_is_refused(expression, cause):
    with pytest.raises(SignatureError, match=f"ours.yaml, signature site.ledger: .*{cause}"):
        catalogue_with(expression)
