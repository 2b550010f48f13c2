"""An article's HTML as Markdown. Headings, lists, tables and code blocks are kept."""

import re
from typing import Any

from bs4 import BeautifulSoup
from markdownify import MarkdownConverter

_PLAIN = ["a", "b", "strong", "i", "em", "code", "img"]
_PADDING = re.compile(r"^#+ *$|[ \t]+$", re.MULTILINE)


class _Converter(MarkdownConverter):
    def escape(self, text: str, parent_tags: Any) -> str:
        """A root prompt or a shell comment in running text would pass for a heading. The rest stays as written."""
        return re.sub(r"(?m)^( *)#", r"\1\\#", text)


def article_text(html: str) -> str:
    converter = _Converter(heading_style="ATX", bullets="-", strip=_PLAIN, table_infer_header=True)
    page = BeautifulSoup(b"<body>" + html.encode(errors="replace"), "lxml", from_encoding="utf-8")
    try:
        text = converter.convert_soup(page)
    except RecursionError:
        text = converter.escape(page.get_text("\n"), ())
    return _PADDING.sub("", text.replace("\xa0", " ")).strip()
