"""A built-in source is whole: a class, a stand-in for the contract tests, and a page."""

import inspect
import re
from pathlib import Path
from typing import get_args

import pytest

from connectors.registry import BUILT_IN, SIGNALS, source_class

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("source_type", BUILT_IN | SIGNALS)
def test_the_class_takes_its_type_and_a_network(source_type):
    found = source_class(source_type)
    assert source_type in get_args(found.settings_model.model_fields["type"].annotation)
    assert len(inspect.signature(found).parameters) >= 2


@pytest.mark.parametrize("source_type", BUILT_IN)
def test_it_has_a_stand_in(source_type):
    assert (ROOT / "tests" / "fakes" / "sources" / f"{source_type}.py").is_file()


@pytest.mark.parametrize("source_type", BUILT_IN | SIGNALS)
def test_it_has_a_page_that_names_every_setting(source_type):
    page = (ROOT / "docs" / "sources" / f"{source_type}.md").read_text(encoding="utf-8")
    names = source_class(source_type).settings_model.model_fields.keys() - {"type"}
    assert [name for name in names if not re.search(rf"`{name}[`.]", page)] == []
    assert f"(sources/{source_type}.md)" in (ROOT / "docs" / "sources.md").read_text(encoding="utf-8")
