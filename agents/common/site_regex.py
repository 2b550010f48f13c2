"""Regular expressions that a site wrote. RE2 runs them, so none can backtrack, whatever the text."""

import re
from collections.abc import Iterator
from functools import cache
from typing import cast

LONGEST_EXPRESSION = 1_000
_ESCAPE_OR_SET = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]", re.DOTALL)
# RE2's own words quote the expression, which may spell out a secret.
_ADVICE = {
    "invalid perl operator": "look-ahead, look-behind and atomic groups are not supported, nor any flag but i, m and s",
    "invalid escape sequence": "it has a back-reference or an unknown escape, which are not supported",
    "invalid repetition size": "a count, with the counts around it, may be at most 1,000",
    "bad repetition operator": "one repeat follows another",
}


class SiteRegexError(ValueError):
    pass


class SiteRegex:
    """Ignores letter case, and `^` and `$` match at each line. Its matches answer as those of `re` do."""

    def __init__(self, expression: str) -> None:
        import re2

        if len(expression) > LONGEST_EXPRESSION:
            raise SiteRegexError(f"it is over {LONGEST_EXPRESSION:,} characters long")
        if re.search(r"\{,\d+\}", _ESCAPE_OR_SET.sub("_", expression)):
            raise SiteRegexError("write a count as {0,9}, not {,9}")  # RE2 would take it for plain text.
        options = re2.Options()
        options.log_errors = False
        try:
            self._regex = re2.compile(f"(?im){_encodable(expression)}", options)
        except re2.error as error:
            cause = error.args[0].decode(errors="replace").partition(":")[0]
            raise SiteRegexError(_ADVICE.get(cause, cause)) from None
        self.groups: int = self._regex.groups
        self.groupindex: dict[str, int] = self._regex.groupindex

    def search(self, text: str, start: int = 0, end: int | None = None, /) -> re.Match[str] | None:
        return cast("re.Match[str] | None", self._regex.search(_encodable(text[:end]), start))

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        return cast("Iterator[re.Match[str]]", self._regex.finditer(_encodable(text)))


site_regex = cache(SiteRegex)


def _encodable(text: str) -> str:
    """JSON can spell half a surrogate pair, which RE2 refuses. The length stays the same."""
    return text if text.isascii() else text.encode(errors="replace").decode()
