"""Where databases and parsers quote the data that they choked on. Names of tables, columns and constraints stay.

A value may be anyone's name or salary, so it is known by its place in the message and not by its looks.
"""

import re

from agents.redaction.secret_shapes import GAP, LINE, QUOTE, Shape

_STANDS_FOR_NOTHING = r"(?i)#?n/?a|n\.a\.|na[nt]|<?null>?|none|nil|undefined|\\+N|-?inf(?:inity)?|0000-00-00[ 0:]*|\W*"
_PARAMETERS = r"(?:[\s(),?;]|[$:@]\w+|%(?:\(\w+\))?s|\.\.\.)*"
_END_OF_LINE = r"(?:\r?$|\\+[nr])"
# A value may hold quotes of its own, so one closes it only where the message goes on as messages do.
_AFTER_A_VALUE = (
    rf"""{_END_OF_LINE}|\\*["']|[,.;:)\]}}](?:\W|$)|\t| [ (\[:-]| (?-i:[A-Z]\w+:)"""
    r"| (?:a[st]|because|cannot|could|did|does|doesn't|for|from|in|into|is|of|on|to|under|was|when|with)\b"
)
_IN_BRACKETS = r"\([^()\r\n]{0,100}+\)"
_IN_QUOTES = rf"(?<![\w\\])(?P=quote)(?>(?:(?!(?P=quote)){LINE}){{1,200}})(?P=quote)"
_ROW_END = rf"""\)(?:\.(?:\s|$|\\+[nr]|\\*["'])|{_END_OF_LINE})"""


def _is_data(match: re.Match[str]) -> bool:
    """That a value was empty, NULL or N/A is often the whole diagnosis, and tells nothing about anyone."""
    return not re.fullmatch(_STANDS_FOR_NOTHING, match["secret"])


def _is_literal(match: re.Match[str]) -> bool:
    return not re.fullmatch(_PARAMETERS, match["secret"][:2_000])


def _is_in_a_change(match: re.Match[str]) -> bool:
    """A day is left, since it names the partition that a job was working on."""
    before = match.string[max(0, match.start() - 1_000) : match.start()].lower()
    is_change = re.search(r"\bupdate \S+(?: \w+){0,2}\s+set\b|\bdelete from\b", before)
    return bool(is_change) and _is_data(match) and not re.fullmatch(r"20\d\d-\d\d-\d\d", match["secret"])


def _shows_bad_data(match: re.Match[str]) -> bool:
    """Under any other error, the statement's own words are the diagnosis."""
    before = match.string[max(0, match.start() - 1_000) : match.start()]
    return "'" in match["secret"] and bool(re.search(r"invalid input|out of range|malformed \w+ literal", before))


def _until(end: str, pair: str = _IN_BRACKETS) -> str:
    """Over line breaks if the end is near. Logs are cut anywhere, so with no end it runs to the end of the line.

    A `pair` that the value itself opens and closes, as in `Acme (UK). Ltd`, holds no end.
    """
    near = (rf"(?>(?:(?!{end})(?:{each}[\s\S])){{0,600}})(?={end})" for each in (f"{pair}|", ""))
    return rf"(?P<secret>{'|'.join(near)}|(?>(?:(?!{end})(?:{pair}|{LINE}))*))"


def _row(hints: tuple[str, ...], lead: str, end: str = _END_OF_LINE, pair: str = _IN_BRACKETS) -> Shape:
    return Shape(hints, f"(?:{lead}){_until(end, pair)}", _is_data)


def _quoted(hints: tuple[str, ...], lead: str, after: str = _AFTER_A_VALUE) -> Shape:
    opening = rf"(?:{lead}){GAP}(?:np\.\w{{1,9}}\()?[bu]?(?P<quote>{QUOTE})"
    return _row(hints, opening, rf"(?P=quote)(?:{after})", _IN_QUOTES)


def _between(hints: tuple[str, ...], lead: str, tail: str) -> Shape:
    """For a lead so common that only what follows shows that a value stands between."""
    end = rf"(?P=quote) (?:{tail})"
    return Shape(
        hints, rf"(?:{lead}){GAP}(?P<quote>{QUOTE})(?P<secret>(?>(?:(?!{end}){LINE}){{0,300}})){end}", _is_data
    )


KEYS = (
    # SQL Server; PostgreSQL and its kin; Oracle 23; MySQL and MariaDB; MongoDB; DuckDB; Databricks.
    _row(("duplicate key value is",), r"duplicate key value is \(", _ROW_END),
    _row(
        (")=(",),
        rf"\bkey \((?>(?:(?!\)=\(){LINE}){{1,300}})\)=\(",
        r"\) (?:already exists|is (?:not present|still referenced|duplicated)|conflicts with)|" + _ROW_END,
    ),
    _row(("with column values",), r"\brow with column values \(", r"\) already exists"),
    _quoted(("duplicate entry",), "duplicate entry", " for key"),
    _row(("dup key",), r"dup key: \{ (?:[\w.]{0,100}: )?", r" \}"),
    _row(("duplicate key",), rf"duplicate key {QUOTE}\w{{1,100}}: ", rf"{QUOTE} violates"),
    _row(("violated by row",), r"violated by row with values:\s{0,9}+", r"\r?\n(?! - )|\Z|\\+n(?! - )"),
)

ROWS = (
    _row(("failing row contains",), r"failing row contains \(", _ROW_END),
    _quoted(("copy ",), r"\bcopy [\w.\"]{1,200}, line \d+(?:, column [\w\" ]{1,100})?:", rf"{_END_OF_LINE}|[\"']"),
    _row(("json data, line",), r"json data, line \d+: "),
    _row(("invalid xml",), rf"invalid xml \w+\s{{1,9}}detail:  line \d+: {LINE}{{0,200}}+\r?\n"),
    Shape(("line ",), rf"(?-i:\bLINE) \d+: (?P<secret>(?>(?:(?!\\+n){LINE})*))", _shows_bad_data),
    # The repr of Python's error holds all that it was given.
    _quoted(("codeerror(",), r"unicode(?:de|en)codeerror\(\\*'[\w-]{1,20}\\*',", r", \d+, \d+, "),
    # Snowflake; Hive; Spark; DuckDB; Redshift; Arrow.
    _row(("row values",), r"row values: \[", rf"\]{_END_OF_LINE}"),
    _row(("while processing",), r"error while processing (?:row(?: \(tag=\d+\))?|writable) (?=\S)(?!\(tag|\d+\b)"),
    _row(("malformed",), r"malformed records are detected in record parsing: \[|malformed csv record: ", r"\]\.|$"),
    _row(
        ("original line", "raw_line", "raw_field_value", "parsed content", "bad record", "offending record"),
        rf"\b(?:original line|raw_line|raw_field_value|parsed content|(?:bad|offending) record){GAP}[:=|]{GAP}",
    ),
    _row(("columns, got",), r"expected \d+ columns, got \d+: "),
    # Jackson.
    _row(("[source: (",), r"\[source: \((?:string|byte\[\]|char\[\])\)", r"; line: \d"),
)

STATEMENTS = (
    Shape(
        ("insert ", "replace into"),
        r"\b(?:insert|replace) (?:ignore )?into [^\s(]{1,200}+\s{0,40}+"
        r"(?:\([^()]{1,2000}+\)\s{0,40}+)?values\s{0,40}+\("
        + _until(
            rf"\)(?:;|\]|{_END_OF_LINE}(?!\s*,)|\\*\"| was aborted| on (?:conflict|duplicate)| returning)", "(?!)"
        ),
        _is_literal,
    ),
    Shape(("merge into",), r"\busing ?\(\s{0,40}+values\s{0,40}+\(" + _until(r"\)\s{0,40}+\)"), _is_literal),
    Shape(
        ("update ", "delete from"),
        r"(?:=|\blike|\bin \(|',) ?N?'(?P<secret>(?>(?:''|[^'\r\n]){1,300}))(?=')",
        _is_in_a_change,
    ),
    # What SQLAlchemy and PostgreSQL add after a statement.
    _row(("[parameters: ",), r"\[parameters: [(\[{]", rf"[)\]}}]\]{_END_OF_LINE}"),
    _row(("$1 = ",), r"parameters: \$1 = "),
)

VALUES = (
    # PostgreSQL.
    _quoted(("invalid input",), r"invalid input (?:syntax|value) for [\w .\"]{1,80}:"),
    _quoted(("out of range", "literal:"), r"(?:value|timestamp|date) out of range:|malformed \w+ literal:"),
    _quoted(("tsquery",), "syntax error in tsquery:"),
    _quoted(("type json",), r"type json(?:\s|\\+n){1,9}detail:  (?:token|expected .{1,40}?, but found)"),
    _between(('" is invalid',), r"detail:  token", r"is invalid"),
    _between(("invalid value",), "invalid value", r'for \\*"(?-i:[A-Z]\w{0,5})\\*"'),
    # MySQL and MariaDB.
    _quoted(("incorrect ",), r"incorrect \w{1,20} value:"),
    # SQL Server.
    _quoted(("truncated value",), "truncated value:"),
    _quoted(("converting", "conversion of"), r"(?:converting|conversion of)(?: the)?(?: \w{1,20})? value"),
    # Oracle 23.
    _quoted(("ora-",), r"string value containing|invalid string value:|ORA-03302: .{0,60}?string value:"),
    # Python, pandas, Arrow, DuckDB, BigQuery, Trino, ClickHouse, Spark and Hive.
    _quoted(("invalid literal", "isoformat"), r"invalid literal for \w+(?:\(\) with base \d+)?:|isoformat string:"),
    _quoted(("datetime string",), "error parsing datetime string"),
    _row(
        ("unconverted",), r"unconverted data remains(?: when parsing with format .{1,60}?)?: ", r", at position|$|\\+n"
    ),
    _between(("appear to be an ip",), r"valueerror(?::|\(\")", "does not appear to be an ip"),
    _between(("is out of range for type",), r"(?:^|error:|range:)", "is out of range for type"),
    _quoted(
        ("convert", "parse", "cast"),
        r"(?:could not|cannot|can't|unable to|fail(?:ed)? to|error) (?:convert|parse|cast)"
        r"(?: (?:string|value|text|input data|date|datetime|timestamp)(?: to \w{1,20})?)?:?",
    ),
    _quoted(("conversion error",), r"conversion error to \w{1,30}: invalid value"),
    _row(("string format",), r"unknown (?:datetime )?string format(?:, unable to parse)?: ", r", at position|$|\\+n"),
    _row(("bad ",), r"\bbad (?:int64|double|bool|(?:big)?numeric) value: ", r";|$|\\+n"),
    _row(("input_value=",), "input_value=", ", input_type="),
    # Java, Jackson and Go.
    _quoted(
        ("for input string", "unparseable", "from string", "strconv."),
        r"for input string:|unparseable (?:date|number):|` from string|strconv\.\w+: parsing",
    ),
    # Snowflake, Spark, .NET, java.time, Python's strptime and PostgreSQL again.
    _between(
        (
            "not recognized",
            "cannot be cast",
            "could not be parsed",
            "match format",
            "too long",
            "out of range",
            "correct format",
        ),
        r"\b(?:value|string|text|date|time|timestamp|time data)",
        r"(?:is|was) not (?:recognized|in a correct format)|of the type|could not be parsed"
        r"|does(?: not|n't) match format|is too long|is out of range",
    ),
    # Elasticsearch.
    _quoted(("field's value",), "preview of field's value:"),
)

ROW_VALUES = (*KEYS, *ROWS, *STATEMENTS, *VALUES)
