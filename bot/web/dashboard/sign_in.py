"""The cookie is an expiry time signed with the token, so any replica can check it and a new token ends them all."""

import hmac
import re
import time
from dataclasses import dataclass

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import SecretStr

from bot.web.auth import bearer, has_token
from bot.web.dashboard.rendering import HEADERS, render

COOKIE = "aria_dashboard"
HOME = "/dashboard"
_LASTS_SECONDS = 12 * 3600
_COOKIE_SHAPE = re.compile(r"([0-9]{1,12})\.([0-9a-f]{64})")
_OWN_PAGE = re.compile(r"/dashboard(/[\w/-]*)?(\?[\w%=&+.~:-]*)?", re.ASCII)


@dataclass(frozen=True)
class SignIn:
    token: SecretStr

    def guarding(self, page: Handler) -> Handler:
        async def guarded(request: web.Request) -> web.StreamResponse:
            if not (has_token(bearer(request), self.token) or self._has_cookie(request)):
                raise web.HTTPUnauthorized(text="Send ARIA_API_TOKEN as `Authorization: Bearer TOKEN`.")
            return await page(request)

        return guarded

    async def enter(self, request: web.Request) -> web.Response:
        try:
            form = await request.post()
        except (ValueError, LookupError):
            raise web.HTTPBadRequest(text="The sign-in form could not be read.") from None
        then = str(form.get("then", ""))
        then = then if _OWN_PAGE.fullmatch(then) else HOME
        if not has_token(str(form.get("token", "")).strip(), self.token):
            return render("sign_in", 401, then=then, is_wrong=True)
        return self.admit(request, then)

    def admit(self, request: web.Request, then: str) -> web.Response:
        response, expiry = _redirect(then), str(round(time.time()) + _LASTS_SECONDS)
        response.set_cookie(
            COOKIE,
            f"{expiry}.{self._signature(expiry)}",
            max_age=_LASTS_SECONDS,
            path=HOME,
            httponly=True,
            # Lax lets a link in Slack open signed in, and no page changes anything.
            samesite="Lax",
            secure=request.secure or request.headers.get("X-Forwarded-Proto", "").startswith("https"),
        )
        return response

    async def leave(self, request: web.Request) -> web.Response:
        response = _redirect(HOME)
        response.del_cookie(COOKIE, path=HOME)
        return response

    def _has_cookie(self, request: web.Request) -> bool:
        if not (cookie := _COOKIE_SHAPE.fullmatch(request.cookies.get(COOKIE, ""))):
            return False
        expiry, signature = cookie.groups()
        return hmac.compare_digest(signature, self._signature(expiry)) and int(expiry) > time.time()

    def _signature(self, expiry: str) -> str:
        return hmac.digest(self.token.get_secret_value().encode(), f"dashboard until {expiry}".encode(), "sha256").hex()


def _redirect(place: str) -> web.Response:
    return web.Response(status=303, headers={**HEADERS, "Location": place})
