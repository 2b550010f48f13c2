import re

from agents.extractor.thresholds import Thresholds, crossed
from agents.signatures.catalogue import load_catalogue


def test_whatever_threshold_an_example_crosses_is_known_from_its_twin_with_other_numbers():
    catalogue = load_catalogue(())
    thresholds, tried = Thresholds(catalogue), 0
    for example in (example.encode() for signature in catalogue.signatures[::5] for example in signature.examples):
        if ids := crossed(thresholds.bearing_on(example), example):
            twin = re.sub(rb"\d+", b"3", example)
            assert set(crossed(thresholds.bearing_on(twin), example).split()) == set(ids.split()), example
            tried += 1
    assert tried > 20
