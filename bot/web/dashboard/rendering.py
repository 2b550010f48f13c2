"""Templates escape every value, and the policy would stop a script or a style that got through."""

from datetime import UTC, datetime
from functools import cache
from pathlib import Path

import jinja2
from aiohttp import web
from aiohttp.typedefs import Handler

from agents.common.wording import counted
from blocks.common import differences, phrases
from blocks.common.deadlines import deadline_of
from storage.drivers.database import StorageError

_FOLDER = Path(__file__).parent
_CONTENT_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def render(template: str, status: int = 200, /, **values: object) -> web.Response:
    html = _templates().get_template(f"{template}.html").render(values)
    body = html.encode(errors="replace")
    return web.Response(body=body, status=status, content_type="text/html", charset="utf-8", headers=HEADERS)


def explaining(page: Handler) -> Handler:
    """A browser gets a failure as a page. Anything else gets the JSON envelope, as on every other route."""

    async def explained(request: web.Request) -> web.StreamResponse:
        if "text/html" not in request.headers.get("Accept", ""):
            return await page(request)
        try:
            return await page(request)
        except web.HTTPUnauthorized:
            return render("sign_in", 401, then=request.raw_path, is_wrong=False)
        except web.HTTPClientError as error:
            return render("problem", error.status, problem=error.text)
        except StorageError as error:
            return render("problem", 503, problem=str(error))

    return explained


def static_routes() -> list[web.RouteDef]:
    return [_static_route(file) for file in (_FOLDER / "static").iterdir() if file.suffix in _CONTENT_TYPES]


def _static_route(file: Path) -> web.RouteDef:
    text = file.read_text(encoding="utf-8")

    async def send(request: web.Request) -> web.Response:
        return web.Response(text=text, content_type=_CONTENT_TYPES[file.suffix], headers=HEADERS)

    return web.get(f"/dashboard/static/{file.name}", send)


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(duration=_duration, dollars=_dollars, utc=_utc, number="{:,}".format, counted=counted)
    templates.filters.update(examination=phrases.examination, weight=phrases.weight, measured=phrases.measured)
    templates.filters.update(scope=differences.scope, deadline=deadline_of, good_run=differences.good_run)
    templates.tests["web_address"] = lambda url: url.lower().startswith(("https://", "http://"))
    return templates


def _duration(milliseconds: float) -> str:
    if milliseconds < 1000:
        return f"{milliseconds:.0f} ms"
    return f"{milliseconds / 1000:.1f} s" if milliseconds < 120_000 else f"{milliseconds / 60_000:.1f} min"


def _dollars(amount: float | None) -> str:
    if amount is None:
        return "price unknown"
    return f"${amount:.4f}" if 0 < amount < 1 else f"${amount:,.2f}"


def _utc(moment: datetime, shape: str = "%Y-%m-%d %H:%M:%S") -> str:
    return moment.astimezone(UTC).strftime(shape)
