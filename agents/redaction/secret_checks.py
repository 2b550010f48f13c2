"""Tells a secret from ordinary evidence that stands in the same place, as in `Invalid token: expired`."""

import re

Match = re.Match[str]

ORDINARY_WORDS = (
    "a|about|access|after|again|all|already|also|always|an|and|are|argument|as|at|authentication|available|bad|because"
    "|been|blank|but|by|can|cannot|connection|correct|could|default|different|does|due|empty|error|failure|field|file"
    "|fine|flag|for|from|good|has|here|if|in|incorrect|insecure|instead|invalid|is|it|its|known|long|mandatory|may"
    "|must|necessary|never|no|not|now|of|ok|okay|old|on|only|option|or|out|parameter|permission|please|present|reset"
    "|right|same|sent|set|short|should|stale|still|that|the|this|timeout|to|too|true|unable|unavailable|unknown|unset"
    "|user|valid|was|weak|what|when|will|with|wrong|yes|you|your|[a-z]{2,}(?:ed|ing|ly)"
)
PLACEHOLDER = (
    r"(?i)true|false|yes|no|null|none|nil|undefined|\*+(?:\(redacted\)?)?|<[a-z _-]*>?|\$\{[\w.:]+\}|[\W_]{1,2}"
)
LOCAL_PATH = r"(?:file:/{0,2})?/(?:etc|var|home|opt|run|tmp|usr|mnt|srv|root|data|user|app|secrets?)(?:/[\w./@=-]*)?"
PLATFORM_NAME = (
    r"(?:application|appattempt|container|attempt|job|task|blk)_[\w-]+|(?:[a-z][a-z0-9]*\.){2,}[A-Z][\w$]*"
    r"|[A-Z]{3}-\d{4,5}|[A-Z]+(?:_[A-Z]+)+|(?:[A-Z][a-z]+){2,}|[a-z]+(?:[_./-][a-z]+)*|[A-Za-z][a-z]*|[A-Z]+"
    r"|(?:https?|hdfs|jceks|arn):[\w:/.-]+|\d{4}-\d\d-\d\d[\w:.+-]*|\d{1,7}"
)
SERVICES = r"(?i)hive|hdfs|yarn|https?|host|impala|kafka|hbase|spark|zookeeper|krbtgt|mapred|oozie|nifi|nn|dn|rm|nm"
MAIL_ENDINGS = r"(?i)com|org|net|edu|gov|mil|int|info|biz|dev|app|cloud|tech|email|online|example|[a-z]{2}"
NOT_MAIL_DOMAINS = (".gserviceaccount.com", ".windows.net", "openssh.com", "libssh.org", ".amazonaws.com")
CARD_ISSUERS = r"(?:4\d|5[1-5]|2[2-7]|35|6[0245])\d{14}|3[47]\d{13}|3[068]\d{12}"


def is_set(match: Match) -> bool:
    """Whether the value is more than a flag, a mask, a variable or the path of a file that holds the secret."""
    return not (re.fullmatch(PLACEHOLDER, match["secret"]) or re.fullmatch(LOCAL_PATH, match["secret"]))


def is_opaque(match: Match) -> bool:
    """Whether the value is neither a word nor one of the names that platforms give to things."""
    value = match["secret"].rstrip(".:")
    return len(value) >= 6 and is_set(match) and not re.fullmatch(PLATFORM_NAME, value)


def is_random(match: Match) -> bool:
    """For a place where a name is as likely, as in `secret 'db-login-2' not found`."""
    kinds = (str.isdigit, str.isupper, str.islower)
    is_mixed = all(any(map(is_kind, match["secret"])) for is_kind in kinds)
    return is_opaque(match) and (is_mixed or bool(re.fullmatch(r"[a-z0-9]{32,}", match["secret"])))


def is_assigned_secret(match: Match) -> bool:
    # The shell's working folder, and dbt's count of passed tests.
    if re.fullmatch(r"PWD=/.*|PASS=\d{1,4}", match[0]):
        return False
    if not match["quote"] and re.match(r"""\{(?!\S+\}$)|\[["'{]""", match["secret"]):
        return False
    is_setting = "=" in match["sign"] or (match["quote"] and match[0][len(match["name"])] in "\\\"'")
    return is_set(match) if is_setting else is_told_secret(match)


def is_told_secret(match: Match) -> bool:
    """In a sentence a password can be any unexpected word, but a token or a key has to look like one."""
    if not re.match(r"(?i)pass[wpc]|pwd", match["name"]):
        return is_opaque(match)
    return is_set(match) and bool(match["quote"] or not _is_ordinary(match["secret"]))


def is_flag_secret(match: Match) -> bool:
    return is_set(match) and not _is_ordinary(match["secret"])


def is_passphrase(match: Match) -> bool:
    return not any(word in ("is", "not") for word in match["secret"].split()) and (
        match["secret"].islower() and not _is_ordinary(match["secret"].split()[-1])
    )


def follows_the_word_password(match: Match) -> bool:
    if match["quote"]:
        return is_set(match) and not match["secret"][0].isspace()
    return is_opaque(match) and any(character.isdigit() for character in match["secret"])


def is_sql_secret(match: Match) -> bool:
    """`identified by` is plain English too."""
    is_sql = match[0].startswith("IDENTIFIED") or re.search(r"(?i)\b(?:user|role|to) \S+ $", _before(match))
    return is_set(match) and bool(is_sql or match["quote"] or is_opaque(match))


def is_authorization(match: Match) -> bool:
    if match["scheme"]:
        return not _is_ordinary(match["secret"])
    return is_opaque(match) and not match["secret"].startswith("AWS4-")


def is_oracle_login(match: Match) -> bool:
    """user/password@db, as against service/host@REALM and image/name@sha256."""
    secret, place = match["secret"], match["place"].rstrip(".")
    if re.search(r"(?i)\bconn(?:ect)? $", _before(match)):
        return True
    is_principal = (
        re.fullmatch(SERVICES, match["user"])
        or re.fullmatch(r"_HOST|admin|[a-z0-9-]+(?:\.[a-z0-9-]+)+", secret)
        or (place.isupper() and "." in place)
    )
    return not (is_principal or re.fullmatch(r"sha\d+|v?\d+(?:\.\d+){0,2}|[0-9a-f]{6,40}", place))


def is_key_material(match: Match) -> bool:
    """A whole line of PEM or of OpenSSH's format, or the shorter one that ends a key."""
    line = match["secret"]
    is_last = line.endswith("=") and len(line) % 4 == 0 and "=" not in line.rstrip("=")
    fewest = min(14, len(line) // 4 - 2)
    is_mixed = sum(map(str.isupper, line)) >= fewest and sum(map(str.islower, line)) >= fewest
    return is_mixed and (len(line) in (64, 70) or is_last)


def is_email(match: Match) -> bool:
    domain = match["domain"]
    labels = domain.split(".")
    is_host = len(labels) > 2 and any(character.isdigit() for character in labels[0])
    is_login = re.search(r"(?i)\b(?:ssh|sftp|scp|kinit|principal)\b[ :='\"]{1,3}$", _before(match))
    is_prompt = match.string.startswith((" ~]", "$", "#"), match.end())
    # A Kerberos realm is in capitals too, but its principals are not written as FIRST.LAST.
    is_principal = domain.isupper() and not re.match(r"[A-Z]+\.[A-Z.]+\d*@", match["secret"])
    if is_principal or domain.endswith(NOT_MAIL_DOMAINS) or is_host or is_login or is_prompt:
        return False
    return bool(re.fullmatch(MAIL_ENDINGS, labels[-1]))


def is_iban(match: Match) -> bool:
    compact = match["secret"].replace(" ", "")
    return int("".join(str(int(character, 36)) for character in compact[4:] + compact[:4])) % 97 == 1


def is_card_number(match: Match) -> bool:
    digits = re.sub(r"\D", "", match["secret"])
    # One long number in ten passes Luhn's check by chance.
    is_labelled = re.search(r"(?i)(?:id|run|job|offset|bytes|size|time|seed)\W{1,4}$", _before(match))
    if is_labelled or not re.fullmatch(CARD_ISSUERS, digits):
        return False
    return sum(sum(divmod(int(digit) * (1 + place % 2), 10)) for place, digit in enumerate(digits[::-1])) % 10 == 0


def _is_ordinary(value: str) -> bool:
    word = value.rstrip(".:!?")
    is_error = re.fullmatch(r"(?:[a-z]+\.){2,}[A-Z][\w$]*|[A-Z]{3}-\d{5}", word)
    return bool(is_error or re.fullmatch(ORDINARY_WORDS, word, re.IGNORECASE))


def _before(match: Match) -> str:
    return match.string[max(0, match.start() - 40) : match.start()]
