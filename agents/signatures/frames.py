"""The job's own frame in a stack trace, among those of its libraries."""

import re
from typing import NamedTuple

LIBRARY_FILE = r"(?:site|dist)-packages|[/\\]lib(?:64)?[/\\]python|pyspark|py4j|[/\\]databricks[/\\]|^<|\"<"
LIBRARY_CLASS = (
    r"(?:[\w.@]*/){0,3}(?:javax?|jdk|sun|scala|kotlin|py4j|akka|oracle|reactor|okhttp3|shaded\w*|(?:io|net|software)\.\w+"
    r"|org\.(?:apache|spark\w*|postgresql|mariadb|eclipse|springframework|hibernate|codehaus|glassfish|json4s|xerial)"
    r"|com\.(?:sun|google|amazon\w*|microsoft|azure|databricks|cloudera|mysql|oracle|ibm|fasterxml|zaxxer|univocity"
    r"|esotericsoftware|mongodb|datastax))\."
)
_PYTHON = re.compile(
    r'File "([^"\n]{1,300})", line (\d+)(?:, in ([\w<>.]+))?'
    r'|"filename": ?"([^"\n]{1,300})", ?"lineno": ?(\d+), ?"name": ?"([\w<>.]+)"'
)
_JAVA = re.compile(rf"\sat (?!{LIBRARY_CLASS})[\w$./]*\.([\w$<>]+)\((\w+\.(?:java|scala|kt)):(\d+)\)")
_LIBRARY_FILE = re.compile(LIBRARY_FILE)
_LAMBDA = re.compile(r"^(?:\$anonfun|lambda)\$|\$.*")


class Frame(NamedTuple):
    path: str
    line: str
    function: str

    def __str__(self) -> str:
        inside = f" in {self.function}" if self.function not in ("", "<module>") else ""
        return f"{self.path.replace(chr(92), '/').rpartition('/')[2]}:{self.line}{inside}"


def own_frame(text: str, position: int) -> Frame | None:
    """The nearest to where the error at `position` was raised. Python prints that one last, and Java first."""
    python = [
        (hit.start(), Frame(hit[1] or hit[4], hit[2] or hit[5], hit[3] or hit[6] or ""))
        for hit in _PYTHON.finditer(text)
        if not _LIBRARY_FILE.search(hit[1] or hit[4])
    ]
    if python:
        return ([each for each in python if each[0] < position] or python)[-1][1]
    java = _JAVA.search(text, position) or _JAVA.search(text)
    return Frame(java[2], java[3], _LAMBDA.sub("", java[1])) if java else None
