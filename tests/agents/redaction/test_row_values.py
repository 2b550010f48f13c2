from pathlib import Path

import pytest
import yaml

import agents.signatures
from agents.redaction.masking import redact
from agents.redaction.secret_shapes import MASK
from agents.signatures.index import compiled, folded
from tests.support.quoted_rows import PERSON, QUOTING_ROWS


@pytest.mark.parametrize("message", QUOTING_ROWS, ids=range(len(QUOTING_ROWS)))
def test_masks_the_data_and_keeps_the_names(message):
    masked = message.replace("§", MASK)
    assert redact(message.replace("§", PERSON)) == masked
    assert redact(masked) == masked


@pytest.mark.parametrize(
    ("message", "data"),
    [
        ("Failing row contains (§).\nSTATEMENT:  COMMIT", "7, Zelda, 1 High St\n\tLeeds"),
        ("Failing row contains (§\nthe next record", "7, Zelda, cut sho"),
        ('invalid input syntax for type integer: "§"', 'Zelda "Zed" Quill'),
        ("Failing row contains (§).", "Acme (UK). Ltd, 7, Zelda"),
        ("Failing row contains (§).", "Acme (UK)\n, 7, Zelda"),
        ('invalid input syntax for type integer: "§" at character 4', '{"name":"Zelda","pay":"7"}'),
        ('invalid input syntax for type integer: "§"', 'says "hello", Zelda'),
        ("STATEMENT:  insert into staff values\n\t (§)", "'Al', 1),\n\t ('Zelda', 2"),
        ("Failing row contains (§).", "7, High St\nLeeds (north, Zelda"),
        ("MERGE INTO staff USING (VALUES (§)) AS s (name, pay) ON false", "'Zelda', 1), ('Al', 2"),
        ('ERROR:  "§" is out of range for type real', "7e99"),
        ("""ValueError("'§' does not appear to be an IPv4 or IPv6 address")""", "Zelda"),
        ("UPDATE staff SET name = '§' WHERE day = '2026-03-01'", "O''Quill"),
        ("paid to § today", "DE89 3704 0044 0532 0130 00"),
        ("ssn § is taken", "078-05-1120"),
        ("mail § bounced", "ZELDA.QUILL@EXAMPLE.COM"),
    ],
)
def test_masks_awkward_data(message, data):
    assert redact(message.replace("§", data)) == message.replace("§", MASK)


@pytest.mark.parametrize(
    "line",
    [
        'invalid input syntax for type integer: "N/A"',
        'invalid input syntax for type date: ""',
        "The duplicate key value is (<NULL>).",
        "INSERT INTO staff (name, pay) VALUES ($1, $2) RETURNING id",
        "INSERT INTO staff SELECT * FROM staging WHERE region = 'eu'",
        "column \"pya\" does not exist\nLINE 1: select pya from staff where day = '2026-03-01'",
        'invalid value "ten" for "--retries"',
        "Unknown column 'region' in 'field list'",
        "kinit failed for ETL@EXAMPLE.COM",
        "part DE00370400440532013000 of build 2026-03-0100",
    ],
)
def test_leaves_what_is_nobodys_data(line):
    assert redact(line) == line


def test_every_signature_still_knows_its_examples_once_they_are_masked():
    lost = [
        (entry["id"], masked)
        for path in Path(agents.signatures.__file__).parent.glob("*.yaml")
        for entry in yaml.load(path.read_text("utf-8"), yaml.CSafeLoader)
        for example in entry.get("examples", ())
        if (masked := redact(example)) != example
        and not any(compiled(each).search(folded(masked)) for each in matches_of(entry))
    ]
    assert lost == []


def matches_of(entry):
    return [entry["match"]] if isinstance(entry["match"], str) else entry["match"]


@pytest.mark.parametrize("unit", ["key (a)=(", "key (", "value '", "update a set b='c' ", "insert into a values ("])
def test_finds_a_row_after_a_huge_hostile_line(unit):
    line = unit * (50_000 // len(unit))
    assert "Zelda" not in redact(f"{line}\n# not recognized. Duplicate entry 'Zelda' for key 'name'")
