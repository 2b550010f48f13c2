from collections import Counter
from pathlib import Path

import pytest
import yaml

import agents.signatures
from agents.signatures.catalogue import load_catalogue
from agents.signatures.index import PhraseIndex, compiled, folded
from agents.signatures.schema import Signature

FILES = sorted(Path(agents.signatures.__file__).parent.glob("*.yaml"))


def entries(path):
    return [Signature.model_validate(entry) for entry in yaml.load(path.read_text("utf-8"), yaml.CSafeLoader)]


def found(expression, text):
    return compiled(expression).search(folded(text))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_every_example_matches_and_every_value_is_pulled_from_one(path):
    for signature in entries(path):
        for example in signature.examples:
            assert any(found(expression, example) for expression in signature.match), (signature.id, example)
            assert not any(found(expression, example) for expression in signature.unless), (signature.id, example)
        for name, expression in signature.values.items():
            assert any((hit := found(expression, text)) and hit[1] for text in signature.examples), (signature.id, name)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_causes_and_symptoms_tell_people_what_to_do(path):
    shipped = load_catalogue(())
    for signature in (each for each in shipped.signatures if shipped.platforms[each.id] == path.stem):
        if signature.role in ("cause", "symptom"):
            assert signature.explanation, signature.id
            assert signature.next_steps, signature.id
        if signature.role == "cause":
            assert signature.error_class not in ("unknown", "none"), signature.id


def test_ids_are_unique():
    ids = Counter(signature.id for path in FILES for signature in entries(path))
    assert [name for name, count in ids.items() if count > 1] == []


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_the_index_offers_every_expression_that_matches(path):
    signatures = entries(path)
    expressions = [expression for signature in signatures for expression in signature.match]
    index = PhraseIndex((expression, expression) for expression in expressions)
    for example in (example for signature in signatures for example in signature.examples):
        offered = {expression for _, expression in index.candidates(folded(example))}
        assert {expression for expression in expressions if found(expression, example)} <= offered, example


def test_no_expression_asks_for_a_letter_case_since_text_is_matched_in_lower_case():
    assert [path.name for path in FILES if "(?-i" in path.read_text("utf-8")] == []
