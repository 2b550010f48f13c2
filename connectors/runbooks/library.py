"""A site's runbooks and the shipped ones, behind the `Runbooks` port."""

import asyncio
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from agents.models import LogHints, Report, RunbookMatch
from connectors.runbooks.articles import Articles, FetchArticles
from connectors.runbooks.embeddings import Embeddings
from connectors.runbooks.folder import Folder
from connectors.runbooks.index import Index, Page
from connectors.runbooks.query import Query, query_of_report, query_of_words
from connectors.runbooks.quoting import quote
from connectors.runbooks.ranking import Closeness, Hit, fitting_incident, fitting_words
from connectors.runbooks.settings import RunbookSettings
from connectors.runbooks.situations import situation_of

_MOST_MATCHES = 3
_SHIPPED = "shipped"

Ranking = Callable[[Index, Query, Closeness], list[Hit]]


class RunbookLibrary:
    def __init__(self, settings: RunbookSettings, articles: FetchArticles | None = None) -> None:
        """Reads no runbook yet. Raises `ValueError` when a folder or the extra is missing."""
        if settings.folder and not settings.folder.is_dir():
            raise ValueError(f"there is no folder {settings.folder}")
        model = settings.embeddings
        self._embeddings = Embeddings(model if isinstance(model, Path) else None) if model else None
        self._site = Folder(settings.folder) if settings.folder else None
        self._shipped = Folder(Path(__file__).with_name(_SHIPPED), f"{_SHIPPED}/")
        self._shipped_pages: list[Page] = []
        self._articles = Articles(articles) if articles else None
        self._reading = threading.Lock()

    async def for_report(self, report: Report) -> list[RunbookMatch]:
        if (finding := report.finding) is None or finding.error_class == "none":
            return []
        matches = []
        if pages := await self._site_pages():
            matches = await self._best(pages, query_of_report(report, finding), fitting_incident)
        shipped = {page.runbook.path: page.runbook for page in await self._general_pages()}
        if general := shipped.get(f"{_SHIPPED}/{situation_of(report, finding) or finding.error_class}.md"):
            matches.append(quote(general, 0))
        return matches[:_MOST_MATCHES]

    async def search(self, words: str) -> list[RunbookMatch]:
        query = query_of_words(words)
        matches = await self._best(await self._site_pages(), query, fitting_words)
        shipped = await self._general_pages()
        return [*matches, *await asyncio.to_thread(_matches, shipped, query, fitting_words, {})][:_MOST_MATCHES]

    async def log_hints(self, names: Sequence[str]) -> LogHints:
        wanted = {name.casefold() for name in names}
        runbooks = [page.runbook for page in await self._pages_in(self._site)]
        hints = [runbook.log_hints for runbook in runbooks if wanted.intersection(map(str.casefold, runbook.services))]
        return LogHints(
            paths=tuple(dict.fromkeys(path for hint in hints for path in hint.paths)),
            keywords=tuple(dict.fromkeys(keyword for hint in hints for keyword in hint.keywords)),
        )

    async def _best(self, pages: Sequence[Page], query: Query, ranking: Ranking) -> list[RunbookMatch]:
        closeness = await self._embeddings.closeness(query.text, pages) if self._embeddings and pages else {}
        return await asyncio.to_thread(_matches, pages, query, ranking, closeness)

    async def _site_pages(self) -> list[Page]:
        return [*await self._pages_in(self._site), *(await self._articles.pages() if self._articles else ())]

    async def _general_pages(self) -> list[Page]:
        self._shipped_pages = self._shipped_pages or await self._pages_in(self._shipped)
        return self._shipped_pages

    async def _pages_in(self, folder: Folder | None) -> list[Page]:
        def read(folder: Folder) -> list[Page]:
            with self._reading:
                return folder.pages()

        return await asyncio.to_thread(read, folder) if folder else []


def _matches(pages: Sequence[Page], query: Query, ranking: Ranking, closeness: Closeness) -> list[RunbookMatch]:
    best = ranking(Index(pages), query, closeness)[:_MOST_MATCHES]
    return [quote(hit.page.runbook, hit.section) for hit in best]
