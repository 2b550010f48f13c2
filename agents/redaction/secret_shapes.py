"""What secrets look like.

Every pattern must run in linear time: a repeat is bounded, or is never scanned again from a later start.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from agents.redaction import secret_checks as checks

MASK = "[REDACTED]"


class Shape(NamedTuple):
    hints: tuple[str, ...]
    """The pattern is tried only on text that holds one of these, in any letter case. With none, it is always tried."""
    pattern: str
    """Ignores case. Its group `secret` is what gets masked."""
    confirm: Callable[[re.Match[str]], bool] = bool


GAP = r"[ \t]{0,40}+"
SPACE = r"[ \t]{1,40}+"
QUOTE = r"""\\{0,15}+["'`]"""
LINE = r"[^\r\n]"

# Punctuation may be part of a password, so it ends a bare value only where it reads as the syntax around one.
_PUNCTUATION = r"""&;,"'`<)}\]\\"""
_SYNTAX = r"""</|\\[nr]|["'][,:)}\]/>]|[&;,][\w. -]{1,40}="""
BARE = (
    rf"""(?>(?:\[REDACTED\]|\{{[^\s"'{{}}]{{1,200}}\}}|[^\s{_PUNCTUATION}]"""
    rf"|(?!{_SYNTAX})[{_PUNCTUATION}](?=[{_PUNCTUATION}]{{0,4}}+[^\s{_PUNCTUATION}]))+)"
)
# A quote that never closes runs to the end of the line, since logs are cut anywhere.
_QUOTED = rf"(?>(?:(?P=quote){{2}}|(?!(?P=quote))\\*+{LINE})*)"
VALUE = rf"(?:b?(?P<quote>{QUOTE}))?(?P<secret>(?(quote){_QUOTED}|{BARE}))"

# Only the end of a name counts: `password.file` and `token.renewer` say nothing secret.
NAME = (
    r"(?=[abcefmlpst][acehilnoprzuw])"  # Only for speed: most positions fail on their first two letters.
    r"(?P<name>(?:pass(?:words?|wd|phrase|code)|pwd|(?:(?<![a-z])|(?<=store)|(?<=key)|(?<=db))pass|(?<![a-z])pw"
    r"|(?:auth|access|api|bearer|refresh)[_.-]?tokens|client[_.-]?secrets"
    r"|secret|token|credentials?|(?:api|access|secret|account|private|client|signing|encryption|master|license"
    r"|subscription|functions|shared|sas|auth|app|fernet)[_.-]?keys?)"
    r"(?:\d|[_.-]?(?:prod|dev|test|uat|old|new|hash|value|string|data|base|base64|b64))?"
    r"|azure\.(?:account\.key|account\.oauth2\.client\.secret|sas)\.[\w.-]{1,200}\.windows\.net"
    r"|basic\.auth\.user\.info)"
)
NAME_HINTS = ("pass", "pw", "secret", "token", "credential", "key", "azure.sas", "user.info")

NAMED_VALUES = (
    Shape(
        NAME_HINTS,
        rf"(?<!/etc/){NAME}(?:{QUOTE}\]?)?"
        rf"(?P<sign>{SPACE}(?:=>|:=|->|=(?!=)|:){GAP}|=>{GAP}|=(?!=)|:(?!:){GAP}){VALUE}",
        checks.is_assigned_secret,
    ),
    # A line of YAML or of a properties file, whose value may hold spaces.
    Shape(
        ("pass",),
        rf"""^{GAP}[\w.-]{{0,80}}(?-i:pass(?:word|phrase))(?::{SPACE}|{SPACE}={SPACE})"""
        r"""(?P<secret>[a-z]++(?: [a-z]++){1,11})(?=\r?$)""",
        checks.is_passphrase,
    ),
    Shape(NAME_HINTS, rf"{NAME}:{SPACE}[|>][+-]?\r?\n{SPACE}(?P<secret>{LINE}++)"),
    # Spark's (name,value), conf.set("name", "value"), and the name and value pairs of Kubernetes, Hadoop and Spring.
    Shape(NAME_HINTS, rf"\([\w.-]{{0,120}}[._]{NAME},(?![ '\"]){VALUE}", checks.is_set),
    Shape(NAME_HINTS, rf"{NAME}{QUOTE}(?<=[\"']),{GAP}(?={QUOTE}){VALUE}(?=(?P=quote)\))", checks.is_set),
    Shape(
        NAME_HINTS,
        rf"{NAME}(?:{QUOTE})?,?\s{{0,80}}+(?:{QUOTE})?(?<!\w)value(?:{QUOTE})?[:=]{GAP}{VALUE}",
        checks.is_set,
    ),
    Shape(
        ("</",),
        rf"{NAME}(?:</name>(?>(?:\s|\\[nrt]){{0,200}})<value>|(?: [^<>]{{0,100}})?>)\s{{0,80}}+(?:<!\[CDATA\[)?"
        r"(?P<secret>(?>(?:(?!\]\]>)[^<\r\n])*))(?P<end>(?:\]\]>)?\s{0,80}+</)?",
        lambda match: bool(match["end"]) and checks.is_set(match),
    ),
    Shape(("%3d",), rf"{NAME}%3D(?P<secret>(?>(?:(?!%26|%3B)[\w%.~+-])+))"),
    Shape(
        ("pass", "pw", "secret", "token", "key"),
        rf"{NAME}(?: (?:for|of|on) (?:\S{{1,60}} ){{0,3}}?\S{{1,60}}?)?"
        r"(?:(?: is| was| has been)? (?:set|reset|changed|updated|rotated) to| (?:is|was)(?: now| still)?)"
        rf":?{SPACE}{VALUE}",
        checks.is_told_secret,
    ),
    Shape(("password for",), rf"\bpassword for (?:user )?\S{{1,60}}:{SPACE}{VALUE}", checks.is_opaque),
    Shape(("password",), rf"\bpassword{SPACE}{VALUE}", checks.follows_the_word_password),
    # A form or a ticket, with the value after a dash or alone on the next line.
    Shape(
        ("password",),
        rf"\bpassword(?: - |:{GAP}\r?\n{GAP}(?=[^\s:=]{{6,100}}+\r?$)){VALUE}",
        checks.follows_the_word_password,
    ),
    # Redshift's and DuckDB's options.
    Shape(("secret", "token"), rf"\b(?:secret(?:_access_key)?|session_token){SPACE}(?='){VALUE}", checks.is_random),
    # Python's requests.
    Shape(("auth",), rf"""auth=?\({QUOTE}[^\s"']{{1,100}}{QUOTE},{GAP}(?={QUOTE}){VALUE}""", checks.is_set),
)

# The words of one command, up to a flag. They stop at a pipe or at the next such command.
_COMMAND = r"(?:curl|mysql|beeline|docker|redis-cli|sqlcmd|bcp|az|mongo\w{0,7}) "
_OWN_WORDS = rf"(?:{SPACE}(?!{_COMMAND}|\|)\S{{1,300}}+){{0,24}}?{SPACE}"

COMMANDS = (
    Shape(
        NAME_HINTS,
        rf"(?<![\w-])--?(?:[a-z][\w.-]{{0,40}}?)??{NAME}(?:{SPACE}|{QUOTE},{GAP})(?!-){VALUE}",
        checks.is_flag_secret,
    ),
    Shape(("mysql",), rf"\bmysql(?:dump|admin|import)?{_OWN_WORDS}(?-i:-p){VALUE}"),
    Shape(
        ("beeline", " login", "sqlcmd", "bcp ", "mongo"),
        rf"\b(?:beeline|(?:docker|az) login|sqlcmd|bcp|mongo(?:sh|dump|restore|export|import))"
        rf"{_OWN_WORDS}-p{SPACE}(?!-){VALUE}",
        checks.is_set,
    ),
    Shape(("kinit",), r"""\becho (?:-n )?["']?(?P<secret>[^\s"'|$][^\s"'|]{0,200}+)["']? ?\| ?kinit\b"""),
    Shape(("sshpass",), rf"\bsshpass{SPACE}-p{GAP}{VALUE}", checks.is_set),
    Shape(("ldap",), rf"\bldap(?:search|add|modify|delete|whoami){_OWN_WORDS}(?-i:-w){SPACE}{VALUE}", checks.is_set),
    Shape(("redis-cli",), rf"\bredis-cli{_OWN_WORDS}-a{SPACE}{VALUE}", checks.is_set),
    Shape(("curl",), rf"""\bcurl{_OWN_WORDS}(?:-u|--user)[ =]?["']?[^\s:]{{0,100}}:(?P<secret>{BARE})"""),
    Shape(
        ("sqlplus", "sqlldr", "expdp", "impdp", "rman", "userid"),
        rf"\b(?:(?:sqlplus|sqlldr|expdp|impdp|rman target)(?: -\w{{1,10}}){{0,4}}{SPACE}|userid=)[\"']?[\w$#]{{1,60}}/"
        r"""(?P<secret>"[^"\r\n]{1,100}"|[^\s@/"']++)""",
    ),
    Shape(
        ("identified",),
        rf"\bidentified (?:with \w{{1,40}} (?:by|as)|by)\s{{1,40}}+(?:values |password )?{VALUE}",
        checks.is_sql_secret,
    ),
    Shape(("set password",), rf"\bset password for \S{{1,100}} ?={GAP}(?:password\()?{VALUE}", checks.is_set),
    Shape(("replace",), rf"\bidentified by \S{{1,100}} replace{SPACE}{VALUE}"),
)

ADDRESSES = (
    # The password runs to the last @, as people leave it unescaped. host:port/path@x holds no password.
    Shape(("://",), r"""://[^\s:/"'\[]{0,200}+:(?!\d{1,5}[/?;,])(?P<secret>(?:(?!://)[^\s"<>]){1,1000})@(?=[\w\[/])"""),
    # A token in place of the user, as Git takes it.
    Shape(("://",), r"https?://(?P<secret>[\w-]{20,200}+)@(?=\w)", checks.is_random),
    Shape(
        ("jdbc:oracle",),
        r"""jdbc:oracle:\w{1,8}:[\w$#]{1,60}/(?P<secret>"[^"\r\n]{1,100}"|[^\s"]{1,100}(?=@))""",
    ),
    Shape(
        ("@",),
        r"""(?<![\w/.:@$#-])(?P<user>[a-z][\w$#]{0,59}+)/(?P<secret>[^\s/@]{1,100}+)@(?P<place>[\w/(][\w.-]{0,200})""",
        checks.is_oracle_login,
    ),
    # A line of .pgpass, known by its port: PostgreSQL's, PgBouncer's, Redshift's or any.
    Shape(
        (":543", ":6432:", ":*:"),
        r"""(?<![^\s"'])(?:[\w.-]{1,200}+|\*):(?:543\d|6432|\*)(?::(?-i:[a-z][\w-]{0,62}+|\*)){2}:"""
        r"""(?P<secret>[^\s$]\S{0,199}?)(?=\r?$|["'](?:\s|$))""",
        checks.is_set,
    ),
    Shape(
        ("sig=", "signature="),
        r"(?:[?&;\s\"',]|\\u0026|^)(?:sig|(?:x-amz-|x-goog-)?signature)=(?P<secret>[\w%+/=-]{16,}+)",
    ),
    Shape(("key=", "code="), r"[?&](?:key|code)=(?P<secret>[\w%=-]{30,}+)"),
    Shape(("hooks.slack",), r"hooks\.slack(?:-gov)?\.com\\?/[a-z]{1,20}\\?/(?P<secret>[\w/-](?>(?:\\?[\w/-])*))"),
    Shape(("/webhook",), r"(?:office\.com/webhook(?:b2)?|discord(?:app)?\.com/api/webhooks)/(?P<secret>[\w@/-]++)"),
)

_HEADER_END = rf"""(?:{QUOTE})?{GAP}(?:[:=]|(?<=["']),(?= ?["'](?:basic|bearer) )){GAP}\[?(?:{QUOTE})?"""
HEADERS = (
    Shape(
        ("authorization",),
        rf"authorization{_HEADER_END}(?P<scheme>(?:basic|bearer|token|negotiate|ntlm|splunk|apikey|sharedkey) )?"
        r"(?P<secret>[\w.~+/=:%-]++)",
        checks.is_authorization,
    ),
    Shape(("bearer ", "negotiate "), r"\b(?:bearer|negotiate) (?P<secret>[\w.~+/=-]{16,}+)", checks.is_opaque),
    Shape(
        ("digest ",), r"""\bdigest username=(?:(?!digest )[^\r\n]){1,400}?response=\\?"?(?P<secret>[0-9a-f]{32,}+)"""
    ),
    Shape(
        ("cookie",),
        rf"""\bcookie{_HEADER_END}(?P<secret>[\w.-]{{1,80}}=(?:"[^"\s]{{1,2000}}"(?=[;\s]|$))?[^\s;"'\\]*+"""
        r"""(?>(?:; ?[\w.-]{1,80}=[^\s;"'\\]*+)*))""",
    ),
    Shape(("jsessionid", "hadoop.auth"), r"""(?:jsessionid|hadoop\.auth)="?(?P<secret>[^\s;"'\\?]{16,}+)"""),
    Shape(('"auth',), rf'"auth{QUOTE}:{GAP}{QUOTE}(?P<secret>[a-z0-9+/=]{{16,}}+)', checks.is_opaque),
)


def _token(hints: tuple[str, ...], pattern: str) -> Shape:
    return Shape(hints, rf"(?:(?<![\w-])|(?<=\\[nt])|(?<=%3D)|(?<=%20))(?P<secret>(?-i:{pattern}))")


TOKENS = (
    _token(("eyj",), r"eyJ[\w-]{10,}+(?:\.[\w-]*+){1,3}(?:\.[\w-]++)?(?<!\.)"),
    _token(("akia", "asia"), r"A[KS]IA[A-Z0-9]{16}\b"),
    _token(
        ("aiza", "ya29.", "gocspx-", "1//0"), r"AIza[\w-]{35}|ya29\.[\w.-]{20,}+|GOCSPX-[\w-]{20,}+|1//0[\w-]{30,}+"
    ),
    _token(("q~",), r"[\w~.-]{3}\dQ~[\w~.-]{31,34}"),
    _token(("dapi", "dose"), r"(?:dapi|dose)[0-9a-f]{32}(?:-\d)?"),
    _token(("xox", "xapp-"), r"(?:xox[a-z](?:\.xox[a-z])?|xapp)-[\w-]{10,}+"),
    _token(("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"), r"(?:gh[pousr]|github_pat)_\w{30,}+"),
    _token(("glpat-", "pypi-age", "npm_"), r"(?:glpat-|pypi-AgE)[\w-]{20,}+|npm_[A-Za-z0-9]{36}"),
    _token(("hvs.", "hvb.", "hvr."), r"hv[sbr]\.[\w-]{20,}+"),
    _token(("sk-", "k_live_"), r"sk-(?:ant|proj)-[\w-]{16,}+|sk-[A-Za-z0-9]{32,}+|[sr]k_live_\w{16,}+"),
    _token(("hf_",), r"hf_[A-Za-z0-9]{34}\b"),
    _token(("sg.",), r"SG\.[\w-]{22}\.[\w-]{43}"),
    _token(("$2", "$5$", "$6$"), r"\$(?:2[aby]\$\d\d|[56]\$[\w./=]{1,20})\$[\w./$]{40,}+"),
)

_KEY_LABEL = r"[A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
_BREAK = r"(?:\s|\\{1,8}[nr])"
_BASE64 = r"[a-z0-9+/=]"
PRIVATE_KEYS = (
    Shape(("private key",), rf"-----BEGIN {_KEY_LABEL}(?P<secret>(?>(?:[^-]|-(?!----)){{16,20000}}))-----END "),
    # Cut short before its end.
    Shape(
        ("private key",),
        rf"-----BEGIN {_KEY_LABEL}(?P<secret>"
        rf"(?>(?:(?>{_BREAK}*)(?:{_BASE64}{{16,}}+|(?:Proc-Type|DEK-Info): [\w,-]++))*)"
        rf"(?:(?>{_BREAK}+){_BASE64}++(?=\s*+\Z|\.\.\.|…))?)",
    ),
    # Cut short before its start. The ending is optional so that a long run is scanned only once.
    Shape(
        ("private key",),
        rf"(?<!{_BASE64})(?P<secret>(?>(?:{_BASE64}{{16,}}+(?>{_BREAK}+))+)(?:{_BASE64}++(?>{_BREAK}+)(?=-----))?)"
        rf"(?P<end>-----END {_KEY_LABEL})?",
        lambda match: bool(match["end"]),
    ),
    # One line of a key, as when a logger stamps each line and so makes each a record.
    Shape((), rf'(?<![^\s"])(?P<secret>{_BASE64}{{20,70}}+)(?=\r?$|\\[rn]|")', checks.is_key_material),
)

PERSONAL_DATA = (
    Shape(
        ("@",),
        r"(?<![\w.%+/-])(?P<secret>[\w.%+-]{1,64}+@(?P<domain>[a-z0-9-]{1,63}+(?>(?:\.[a-z0-9-]{1,63}+){1,6})))"
        r"(?![\w/@]|:[\w~/])",
        checks.is_email,
    ),
    Shape(
        (),
        r"(?P<secret>[2-6](?<![\w./#-].)\d{3}(?:\d{10,12}|([ -])\d{4}\2\d{4}\2\d{4}|([ -])\d{6}\3\d{4,5}))"
        r"(?![\w/-]|\.\w)",
        checks.is_card_number,
    ),
    Shape(("-",), r"(?<![\w./-])(?P<secret>(?!000|666|9)\d{3}-(?!00)\d\d-(?!0000)\d{4})(?![\w/-]|\.\w)"),
    Shape(
        (), r"\b(?P<secret>(?-i:[A-Z]{2}\d\d(?:[A-Z\d]{11,30}|(?: [A-Z\d]{4}){2,7}(?: \d{1,3})?)))\b", checks.is_iban
    ),
)

SHAPES = (*NAMED_VALUES, *COMMANDS, *ADDRESSES, *HEADERS, *TOKENS, *PRIVATE_KEYS, *PERSONAL_DATA)
