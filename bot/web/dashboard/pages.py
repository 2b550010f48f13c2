"""What each page reads from the store."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from typing import get_args

from aiohttp import web

from agents.models import Band, ErrorClass
from bot.web.dashboard.charts import error_chart, timeline
from bot.web.dashboard.rendering import render
from storage.repositories.figures import Figures
from storage.repositories.run_search import RunFilter
from storage.repositories.runs import Status
from storage.store import Store

PAGE_SIZE = 50
_CHOICES = {"status": get_args(Status), "error_class": get_args(ErrorClass), "band": get_args(Band)}
_PERIODS = ("7", "30", "90")


@dataclass(frozen=True)
class Pages:
    store: Store

    async def runs(self, request: web.Request) -> web.Response:
        page = _page_number(request)
        wanted = RunFilter(
            since=_day_at(request, "from", time.min),
            until=_day_at(request, "to", time(23, 59, 59, 999_000)),
            status=_choice(request, "status", _CHOICES["status"]),
            error_class=_choice(request, "error_class", _CHOICES["error_class"]),
            band=_choice(request, "band", _CHOICES["band"]),
            incident_number=_text(request, "incident").upper() or None,
        )
        runs, total = await self.store.run_search.runs(wanted, PAGE_SIZE, (page - 1) * PAGE_SIZE)
        return render(
            "runs",
            runs=runs,
            total=total,
            query=request.query,
            choices=_CHOICES,
            is_filtered=wanted != RunFilter(),
            paging=_paging(request, page, total),
        )

    async def run(self, request: web.Request) -> web.Response:
        if (run := await self.store.runs.get(request.match_info["run_id"])) is None:
            raise web.HTTPNotFound(text="There is no such run.")
        return render(
            "run",
            run=run,
            lanes=timeline(run.report.steps, run.ended_at or datetime.now(UTC)),
            errors=error_chart(run.report),
            calls=await self.store.ledger(run.run_id).calls(),
            truth=await self.store.truths.of_run(run.run_id),
        )

    async def trends(self, request: web.Request) -> web.Response:
        figures, period = Figures(self.store.database), _choice(request, "days", _PERIODS) or "30"
        approvals, days = await figures.approvals(int(period)), await figures.by_day(int(period))
        return render("trends", period=period, periods=_PERIODS, approvals=approvals, days=days)

    async def memory(self, request: web.Request) -> web.Response:
        memories, words, page = self.store.memories, _text(request, "q"), _page_number(request)
        found = await (memories.search(words) if words else memories.latest(PAGE_SIZE, (page - 1) * PAGE_SIZE))
        total = len(found) if words else await memories.count()
        return render("memory", memories=found, words=words, total=total, paging=_paging(request, page, total))


def _text(request: web.Request, name: str) -> str:
    """PostgreSQL refuses a NUL."""
    return "".join(each if each.isprintable() else " " for each in request.query.get(name, "")).strip()


def _choice(request: web.Request, name: str, choices: tuple[str, ...]) -> str | None:
    if (given := request.query.get(name)) and given not in choices:
        raise web.HTTPBadRequest(text=f"“{name}” should be one of {', '.join(choices)}.")
    return given or None


def _day_at(request: web.Request, name: str, clock: time) -> datetime | None:
    given = request.query.get(name)
    try:
        return datetime.combine(date.fromisoformat(given), clock, UTC) if given else None
    except ValueError:
        raise web.HTTPBadRequest(text=f"“{name}” should be a date, such as 2026-03-04.") from None


def _page_number(request: web.Request) -> int:
    if not re.fullmatch("[1-9][0-9]{0,6}", given := request.query.get("page", "1")):
        raise web.HTTPBadRequest(text="“page” should be a number from 1.")
    return int(given)


def _paging(request: web.Request, page: int, total: int) -> dict[str, object]:
    last = max(-(-total // PAGE_SIZE), 1)
    return {
        "page": page,
        "last": last,
        "newer": page > 1 and request.rel_url.update_query(page=min(page - 1, last)),
        "older": page < last and request.rel_url.update_query(page=page + 1),
    }
