"""Recognises the names of hosts and services in text."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache

UNNAMED_HOST = "local"
"""Stands for the host of a log that does not say where it came from."""

_TOKEN = re.compile(r"(?<![\w.-])[A-Za-z0-9][\w.-]{0,251}[A-Za-z0-9]|(?<![\w.-])[A-Za-z](?![\w.-])")
_ADDRESS = re.compile(r"\d{1,3}(?:\.\d{1,3}){3}")
_NAME_LIKE = re.compile(r"[a-z][a-z\d]*(?:[.-][a-z\d]+)+|[a-z]{2,}\d+[a-z\d]*")
_TICKET_OR_ERROR = re.compile(r"[a-z]{2,6}\d{6,}|(?:ora|tns|rman|cve)-[\d-]+")
_NUMBERED_TERM = re.compile(
    r"(?:non-)?(?:utf|iso|sha|md|aes|tlsv?|sslv?|ipv|http|base|int|float|python|java|jdk|x86|amd|arm|ext|krb|oauth|lz|ec"
    r"|sev|tier|top|part|stage|step|task|attempt|thread|pool)-?\d[\d-]*(?:-thread-\d+)?|[a-z]+4j2?|app-\d{14}-\d+"
)
_FILE_ENDING = re.compile(
    r"log|out|err|trc|txt|csv|tsv|dat|jsonl?|xml|ya?ml|conf|cfg|ini|properties|parquet|orc|avro|dbf|[hs]ql|py|sh|java"
    r"|scala|jar|so|zip|tar|t?gz|bz2|xlsx?|pdf|png|md|pem|jks|keytab|tmp|bak|pid|lock"
)
_DOMAIN_ENDING = re.compile(r"com|net|org|edu|gov|local|localdomain|internal|corp|lan|intra|cloud|site|[a-z]{2}")


def short_name(name: str) -> str:
    return name.lower() if "." not in name or _ADDRESS.fullmatch(name) else name.lower().partition(".")[0]


def same_host(one: str, other: str) -> bool:
    """A bare name is the same as any qualified form of it, but two different domains are two hosts."""
    return one.lower() == other.lower() or (
        short_name(one) == short_name(other) and "." not in min(one, other, key=len)
    )


def words_in(text: str) -> list[str]:
    """Each once, in lower case, with their dots and hyphens."""
    return list(dict.fromkeys(token.lower() for token in _TOKEN.findall(text)))


def hosts_named(text: str, hosts: Collection[str]) -> list[str]:
    """Those of these hosts that the text names, in its order."""
    by_short_name = _by_short_name(tuple(hosts))
    named: list[str] = []
    for word in words_in(text):
        alike = by_short_name.get(short_name(word), [])
        if exact := [host for host in alike if host.lower() == word]:
            named += exact
        elif alike and _may_qualify_a_host(word):
            named += [host for host in alike if same_host(host, word)]
    return list(dict.fromkeys(named))


@lru_cache(maxsize=16)
def _by_short_name(hosts: tuple[str, ...]) -> dict[str, list[str]]:
    """A site's thousands of hosts are sought in one text after another."""
    grouped = defaultdict(list)
    for host in hosts:
        grouped[short_name(host)].append(host)
    return grouped


def possible_names(text: str) -> list[str]:
    """Words worth looking up in an inventory, which alone can tell `hive-metastore` from `follow-up`."""
    return [
        word
        for word in words_in(text)
        if _ADDRESS.fullmatch(word) or (_NAME_LIKE.fullmatch(word) and not _TICKET_OR_ERROR.fullmatch(word))
    ]


def possible_hosts(text: str) -> list[str]:
    """Addresses, numbered names and names in a domain: words so like a host that a glob is enough to confirm them."""
    return [word for word in possible_names(text) if _ADDRESS.fullmatch(word) or _is_shaped_like_host(word)]


def is_confirmed_host(value: str, text: str, hosts: Collection[str]) -> bool:
    """A plain word where a host might stand is one only if it is known, or has a port or quotes."""
    name = value.split("/")[0].split(":")[0]
    if possible_names(name) or any(same_host(name, host) for host in hosts):
        return True
    word = re.escape(name)
    return bool(name and re.search(rf"""\b{word}(?::\d|/\d+\.\d| port \d)|["']{word}["']|host={word}\b""", text))


def _is_shaped_like_host(word: str) -> bool:
    first, *domain = word.split(".")
    if not domain:
        return _is_numbered(first)
    if _FILE_ENDING.fullmatch(domain[-1]) or not domain[-1].isalpha():
        return False
    return _is_numbered(first) or (len(domain) > 1 and _DOMAIN_ENDING.fullmatch(domain[-1]) is not None)


def _is_numbered(label: str) -> bool:
    return any(character.isdigit() for character in label) and not _NUMBERED_TERM.fullmatch(label)


def _may_qualify_a_host(word: str) -> bool:
    """`edge-01.log` speaks of edge-01, but `orders.csv` and `spark.executor.memory` are not about a host."""
    first, *domain = word.split(".")
    if not domain or _is_numbered(first):
        return True
    return _DOMAIN_ENDING.fullmatch(domain[-1]) is not None and not _FILE_ENDING.fullmatch(domain[-1])
