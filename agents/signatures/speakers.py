"""Whose message a text is. A platform's signature says nothing of another product's message."""

import re

# The errors of a system or a language can turn up inside any product's message. A site's files have no platform.
_EVERYWHERE = frozenset({"linux", "jvm", "python", "kerberos", "general", "codes", "names", "milestones", ""})
_TABLES = ("hive", "trino", "spark", "delta", "hdfs", "warehouses")

# What marks the start of a product's own message, and the signature files that know its messages.
_PRODUCTS = {
    r"botocore\.|com\.amazonaws\.|software\.amazon\.|an error occurred \(\w+\) when": ("aws", *_TABLES),
    r"google\.(?:api_core|auth|cloud)\.|googleapiclient\.|com\.google\.(?:api|cloud)\.": ("gcp", *_TABLES),
    r"azure\.\w+\.exceptions\.|com\.(?:microsoft\.)?azure\.": ("azure", "data_factory", "sqlserver", *_TABLES),
    r"psycopg2?\.|org\.postgresql\.|asyncpg\.|redshift_connector\.": ("postgresql", "aws", "gcp", "warehouses"),
    r"pymysql\.|mysqldb\.|mysql\.connector\.|com\.mysql\.|org\.mariadb\.": ("mysql", "airflow"),
    r"pymssql\.|com\.microsoft\.sqlserver\.|\[sql server\]": ("sqlserver", "azure", "data_factory", "warehouses"),
    r"\b(?:ora|rman|tns)-\d{4,5}:": ("oracle", "oracle_ranges", "data_pump", "goldengate", "kafka"),
    r"snowflake\.connector\.|net\.snowflake\.": ("dbt", "aws", "azure", "gcp"),
    r"\bdb::\w*exception": ("clickhouse", "zookeeper", "aws", "kafka"),
    r"elasticsearch\.\w*(?:exception|error)|opensearchpy\.": ("elasticsearch", "aws"),
    r"pymongo\.|com\.mongodb\.": ("azure", "kafka", "kafka_connect"),
    r"sqlite3\.|duckdb\.|cassandra\.\w+:|com\.datastax\.": (),
}
_MARK = re.compile("|".join(f"({mark})" for mark in _PRODUCTS))
_PLATFORMS = list(_PRODUCTS.values())
_REACH = 300
_PASSED_ON = re.compile(r": \S{0,80}\w\.\w*(?:exception|error)\b|caused by")
_OWN_VOICES = {
    "postgresql": re.compile(r"\d{4}-\d\d-\d\d \d[^\n{]{0,90}?\[\d+[\d-]*\][^\n]{0,200}?\b[A-Z]{3,7}:  "),
    "mysql": re.compile(r"\d{4}-\d\d-\d\d[T ][ \d:.Z+-]{8,22} \d+ \[(?:ERROR|Warning|Note|System)\] "),
}
_QUOTES = re.compile(
    r"Lost task \d|Job aborted due to|RemoteException|psycopg|pymysql|MySQLdb|sqlalchemy\.exc|SQLException"
    r"|BatchUpdateException|\bpsql:"
)


def is_foreign(platform: str, lowered: str, start: int) -> bool:
    """Whether the words at `start` are in the message of a product that this platform's file does not cover."""
    if platform in _EVERYWHERE:
        return False
    line_start = max(lowered.rfind("\n", 0, start) + 1, start - _REACH)
    marks = list(_MARK.finditer(lowered, line_start, start))
    if not marks or _PASSED_ON.search(lowered, marks[-1].start(), start):
        return False
    return platform not in _PLATFORMS[(marks[-1].lastindex or 1) - 1]


def is_own_voice(signature_id: str, record: str) -> bool:
    """Whether the record is in the log of the very server that the signature is about."""
    voice = _OWN_VOICES.get(signature_id.partition("-")[0])
    return bool(voice and voice.match(record))


def is_quoted(record: str) -> bool:
    """Whether it passes on an error that a server or a task raised."""
    return _QUOTES.search(record) is not None
