"""Loads the signature files."""

import re
import warnings
from collections.abc import Iterable
from functools import cache, cached_property
from importlib import resources

import yaml
from pydantic import ValidationError

from agents.common.site_regex import SiteRegexError
from agents.common.yaml_limits import check_yaml_limits
from agents.signatures.index import PhraseIndex, compiled, folded
from agents.signatures.schema import Signature, SiteSignature

SiteFiles = tuple[tuple[str, str], ...]
"""The name and the text of each of a site's own signature files."""
Index = PhraseIndex[tuple[str, Signature]]

_CARD = ("explanation", "rerun", "owner", "remote", "next_steps", "warning")
# Every value in a signature is text, and guessing types is half of YAML's cost.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class SignatureError(ValueError):
    pass


class Catalogue:
    def __init__(self, entries: Iterable[tuple[str, Signature]]) -> None:
        """Each signature comes with its platform. Of two with one id, the later is kept."""
        by_id = {signature.id: (platform, signature) for platform, signature in entries}
        self.platforms = {name: platform for name, (platform, _) in by_id.items()}
        self.cards = {each.error_class: each for _, each in by_id.values() if each.id.startswith("general-")}
        """For each class, what to say when no more than the class is known."""
        self.signatures = [self._with_card(each) for _, each in by_id.values() if each.role != "actor"]
        self.actors = {name: each for name, (_, each) in by_id.items() if each.role == "actor"}
        for signature in self.signatures:
            if unknown := [who.actor for who in signature.who if who.actor not in self.actors]:
                raise SignatureError(f"Signature {signature.id}: there is no actor called {unknown[0]}.")
        self.index = _index_of(each for each in self.signatures if not each.fallback)

    @cached_property
    def fallback_index(self) -> Index:
        """Apart, since routine records never need it."""
        return _index_of(each for each in self.signatures if each.fallback)

    def _with_card(self, signature: Signature) -> Signature:
        if signature.explanation or not signature.fallback or not (card := self.cards.get(signature.error_class)):
            return signature
        return signature.model_copy(update={name: getattr(card, name) for name in _CARD})


def _index_of(signatures: Iterable[Signature]) -> Index:
    return PhraseIndex((expression, (expression, each)) for each in signatures for expression in each.match)


@cache
def load_catalogue(site_files: SiteFiles) -> Catalogue:
    """A site's signature replaces a shipped one that has the same id."""
    shipped = sorted(resources.files("agents.signatures").iterdir(), key=lambda file: file.name)
    entries = [
        (file.name.removesuffix(".yaml"), signature)
        for file in shipped
        if file.name.endswith(".yaml")
        for signature in parse_signatures(file.name, file.read_text("utf-8"))
    ]
    for name, text in site_files:
        for signature in parse_signatures(name, text, SiteSignature):
            check_signature(name, signature)
            entries.append(("", signature))
    return Catalogue(entries)


def parse_signatures(name: str, text: str, kind: type[Signature] = Signature) -> list[Signature]:
    try:
        if kind is SiteSignature:
            check_yaml_limits(text, _LOADER)
            entries = yaml.load(text, _LOADER) or []
        else:
            entries = _plain(yaml.compose(text, _LOADER))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f", line {mark.line + 1}" if mark else ""
        raise SignatureError(f"{name}{place}: {getattr(error, 'problem', None) or 'this is not YAML'}.") from None
    if not isinstance(entries, list):
        raise SignatureError(f"{name}: expected a list of signatures, each starting with '- id:'.")
    signatures = []
    for number, entry in enumerate(entries):
        try:
            signatures.append(kind.model_validate(entry))
        except ValidationError as error:
            fault = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
            cause = "unknown key" if fault["type"] == "extra_forbidden" else fault["msg"]
            root = yaml.compose(text, _LOADER)
            line = root.value[number].start_mark.line + 1 if root else 1
            raise SignatureError(f"{name}, line {line}: {'.'.join(map(str, fault['loc']))}: {cause}.") from None
    return signatures


def _plain(node: yaml.Node | None) -> object:
    """A third quicker than PyYAML's constructor, which start-up waits for. Shipped files need none of its checks."""
    if isinstance(node, yaml.MappingNode):
        return {key.value: _plain(value) for key, value in node.value}
    if isinstance(node, yaml.ScalarNode):
        return node.value
    return list(map(_plain, node.value)) if node else []


def check_signature(name: str, signature: Signature) -> None:
    place = f"{name}, signature {signature.id}"
    pulling = {**signature.values, **{who.part: who.id for who in signature.who if who.find == "named"}}
    pulling |= {f"id {at}": each for at, each in enumerate(signature.match, 1) if signature.role == "actor"}
    bounds = filter(None, (signature.opens, signature.closes, *(who.id for who in signature.who)))
    for expression in (*signature.match, *signature.unless, *pulling.values(), *bounds):
        try:
            signature.regex(expression)
            # The index reads Python's syntax, and would misread what only RE2 knows, such as [[:alpha:]].
            with warnings.catch_warnings(action="error"):
                compiled(expression)
        except (SiteRegexError, re.error, FutureWarning, RecursionError) as error:
            cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
            raise SignatureError(
                f"{place}: {expression[:60]!r} is not a regular expression that ARIA can run: {cause}."
            ) from None
    if signature.role == "cause" and signature.error_class in ("unknown", "none"):
        raise SignatureError(f"{place}: a cause needs a class.")
    for value, expression in pulling.items():
        if not signature.regex(expression).groups:
            raise SignatureError(f"{place}: the expression for {value} needs a group in round brackets.")
    for example in signature.examples:
        matched = any(signature.regex(each).search(folded(example)) for each in signature.match)
        if not matched or any(signature.regex(each).search(folded(example)) for each in signature.unless):
            raise SignatureError(f"{place}: it does not match its own example {example[:60]!r}.")
