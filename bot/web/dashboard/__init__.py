"""A read-only dashboard, drawn on the server. Every page is behind the API token."""

from aiohttp import web
from pydantic import SecretStr

from bot.web.dashboard.pages import Pages
from bot.web.dashboard.rendering import explaining, static_routes
from bot.web.dashboard.sign_in import HOME, SignIn
from bot.web.services import Services
from storage.store import Store

_ANY_OTHER = "/{rest:.*}"


def add_routes(app: web.Application, services: Services) -> None:
    app.add_routes(routes(services.store, services.environment.aria_api_token))


def routes(store: Store, token: SecretStr | None) -> list[web.RouteDef]:
    if not token:
        return [*static_routes(), *(web.get(path, explaining(_off)) for path in ("/", HOME, HOME + _ANY_OTHER))]
    pages, sign_in = Pages(store), SignIn(token)
    guarded = {
        "": pages.runs,
        "/": pages.runs,
        "/runs/{run_id:[A-Za-z0-9_-]+}": pages.run,
        "/trends": pages.trends,
        "/memory": pages.memory,
        _ANY_OTHER: _missing,
    }
    return [
        *static_routes(),
        *(web.get(path, _go_home) for path in ("/", "/dashboard/sign-in", "/dashboard/sign-out")),
        web.post("/dashboard/sign-in", explaining(sign_in.enter)),
        web.post("/dashboard/sign-out", sign_in.leave),
        *(web.get(HOME + path, explaining(sign_in.guarding(page))) for path, page in guarded.items()),
    ]


async def _go_home(request: web.Request) -> web.Response:
    raise web.HTTPSeeOther(HOME)


async def _missing(request: web.Request) -> web.Response:
    raise web.HTTPNotFound(text="There is no such page.")


async def _off(request: web.Request) -> web.Response:
    raise web.HTTPNotFound(text="The dashboard is off. Set ARIA_API_TOKEN and start ARIA again.")
