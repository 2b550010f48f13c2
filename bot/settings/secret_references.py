"""`${NAME}`, `${file:PATH}` and `${store:NAME}` in the values of conf.yaml."""

import asyncio
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import yaml

from bot.settings.config import Config
from bot.settings.network import build_network
from connectors.secrets.stores import STORES, SecretError, fetch_secrets

_REFERENCE = re.compile(r"\$(?P<escape>\$)?\{(?P<reference>\w+(?::[^}]*)?)\}")
_LARGEST_SECRET = 1 << 20


def references_in(node: yaml.Node | None) -> Iterator[tuple[str, int]]:
    """What stands between the braces, and its line."""
    if isinstance(node, yaml.ScalarNode):
        found = _REFERENCE.finditer(node.value)
        yield from ((each["reference"], node.start_mark.line + 1) for each in found if not each["escape"])
    elif node is not None:
        for child in node.value:
            yield from references_in(child[1] if isinstance(node, yaml.MappingNode) else child)


def is_in_a_store(reference: str) -> bool:
    kind, colon, _ = reference.partition(":")
    return bool(colon) and kind in STORES


def read_local(reference: str, folder: Path) -> str:
    kind, colon, name = reference.partition(":")
    if not colon:
        if reference not in os.environ:
            raise SecretError(reference, f"the variable {reference} is not set")
        return os.environ[reference]
    if kind != "file":
        raise SecretError(reference, f"{kind} is no secret store; use one of file, {', '.join(STORES)}")
    try:
        with (folder / Path(name).expanduser()).open("rb") as file:
            data = file.read(_LARGEST_SECRET + 1)
        secret = data.decode("utf-8-sig").rstrip("\r\n")
    except OSError as error:
        raise SecretError(reference, f"cannot read {error.filename}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise SecretError(reference, "the file is not UTF-8 text") from None
    except (RuntimeError, ValueError):
        raise SecretError(reference, "it is not a usable path") from None
    if not secret or len(data) > _LARGEST_SECRET:
        raise SecretError(reference, "the file is too large for a secret" if secret else "the file is empty")
    return secret


def read_from_stores(references: Sequence[str], config: Config) -> dict[str, str]:
    network = build_network(config.network)
    # The caller may be inside an event loop already.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, fetch_secrets(references, config.secrets, network)).result()


def filled_in(value: Any, secrets: Mapping[str, str]) -> Any:
    """A secret is never read as YAML or searched for more references. `$${x}` gives a plain `${x}`."""
    if isinstance(value, dict):
        return {key: filled_in(item, secrets) for key, item in value.items()}
    if isinstance(value, list):
        return [filled_in(item, secrets) for item in value]
    if isinstance(value, str):
        return _REFERENCE.sub(
            lambda each: each[0][1:] if each["escape"] else _secret(each["reference"], secrets), value
        )
    return value


def _secret(reference: str, secrets: Mapping[str, str]) -> str:
    if reference not in secrets:
        raise SecretError(reference, "`network` and `secrets` say how to reach a store, so use a variable or a file")
    return secrets[reference]


def without_secrets(text: str, secrets: Mapping[str, str]) -> str:
    """A validator may quote the value that it refused, so each secret is turned back into its reference."""
    names = {
        form: reference for reference, secret in secrets.items() if secret for form in (secret, repr(secret)[1:-1])
    }
    if not names:
        return text
    longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.sub(rf"(?<!\w)(?:{longest_first})(?!\w)", lambda found: f"${{{names[found[0]]}}}", text)
