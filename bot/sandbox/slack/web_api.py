"""The HTTP gate in front of the methods: faults, tokens, scopes, rate limits and the record of calls."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from aiohttp import web

from bot.sandbox.slack.faults import Faults, too_many_requests
from bot.sandbox.slack.methods import Methods
from bot.sandbox.slack.rate_limits import POSTING, TIER_2, TIER_3, TIER_4, RateLimiter, Tier
from bot.sandbox.slack.workspace import ApiCall, Json, RefusedError, Workspace

BOT_TOKEN = "xoxb-sandbox"
APP_TOKEN = "xapp-sandbox"
ALL_SCOPES = (
    "app_mentions:read,channels:history,channels:read,chat:write,commands,files:read,files:write,"
    "groups:history,groups:read,im:history,im:read,mpim:history,usergroups:read,users:read"
)
SIGN_IN_PAGE = "<!DOCTYPE html><html><head><title>Slack</title></head><body>Sign in to Sandbox</body></html>"


@dataclass(frozen=True)
class Method:
    """`scope` is unset where none is needed, or where it depends on the kind of channel."""

    run: Callable[[Methods, Json], Json]
    tier: Tier | None
    scope: str | None = None
    token: str = BOT_TOKEN


METHODS = {
    "apps.connections.open": Method(Methods.open_connection, None, token=APP_TOKEN),
    "assistant.threads.setStatus": Method(Methods.set_status, None, "chat:write"),
    "auth.test": Method(Methods.auth_test, None),
    "chat.getPermalink": Method(Methods.permalink, None),
    "chat.postEphemeral": Method(Methods.post_ephemeral, TIER_4, "chat:write"),
    "chat.postMessage": Method(Methods.post_message, POSTING, "chat:write"),
    "chat.update": Method(Methods.update, TIER_3, "chat:write"),
    "conversations.history": Method(Methods.history, TIER_3),
    "conversations.info": Method(Methods.channel_info, TIER_3),
    "conversations.list": Method(Methods.list_channels, TIER_2),
    "conversations.members": Method(Methods.channel_members, TIER_4),
    "conversations.replies": Method(Methods.replies, TIER_3),
    "files.completeUploadExternal": Method(Methods.complete_upload, TIER_4, "files:write"),
    "files.getUploadURLExternal": Method(Methods.upload_url, TIER_4, "files:write"),
    "files.info": Method(Methods.file_info, TIER_4, "files:read"),
    "usergroups.users.list": Method(Methods.group_members, TIER_2, "usergroups:read"),
    "users.info": Method(Methods.user_info, TIER_4, "users:read"),
    "views.open": Method(Methods.open_view, TIER_4),
    "views.push": Method(Methods.open_view, TIER_4),
    "views.publish": Method(Methods.publish_view, TIER_4),
}


class WebApi:
    def __init__(self, workspace: Workspace, methods: Methods, faults: Faults, limiter: RateLimiter | None) -> None:
        self._workspace = workspace
        self._methods = methods
        self._faults = faults
        self._limiter = limiter

    async def call(self, request: web.Request) -> web.Response:
        self._workspace.url = str(request.url.origin())
        call = ApiCall(request.match_info["method"], await _arguments(request))
        token = request.headers.get("Authorization", "").removeprefix("Bearer ") or call.arguments.get("token")
        return await self._answer(request, call, partial(self._apply, call, token))

    async def respond(self, request: web.Request) -> web.Response:
        call = ApiCall("response_url", await _arguments(request))
        return await self._answer(request, call, partial(self._apply_response, call, request.match_info["key"]))

    async def download(self, request: web.Request) -> web.Response:
        call = ApiCall("url_private_download", {"file": request.match_info["file"]})
        return await self._answer(request, call, partial(self._apply_download, request))

    async def upload(self, request: web.Request) -> web.Response:
        """The address is the only credential."""
        file_id, content = request.match_info["file"], await request.read()

        def apply() -> web.Response:
            is_known = self._methods.uploads.receive(file_id, content)
            return web.Response(text=f"OK - {len(content)}") if is_known else web.Response(status=404)

        return await self._answer(request, ApiCall("upload_url", {"file": file_id}), apply)

    async def _answer(self, request: web.Request, call: ApiCall, apply: Callable[[], web.Response]) -> web.Response:
        self._workspace.calls.append(call)
        if fault := self._faults.take(call.method):
            call.fault = fault.name
            return await fault.answer(request, apply)
        return apply()

    def _apply(self, call: ApiCall, token: str | None) -> web.Response:
        try:
            method = self._admit(call.method, token)
            if wait := self._wait_needed(call, method):
                call.result = RefusedError("ratelimited").reply
                return too_many_requests(wait)
            call.result = {"ok": True} | method.run(self._methods, call.arguments)
        except RefusedError as refusal:
            call.result = refusal.reply
        scopes = ALL_SCOPES if self._workspace.scopes is None else ",".join(sorted(self._workspace.scopes))
        return web.json_response(call.result, headers={"x-oauth-scopes": scopes} if token == BOT_TOKEN else None)

    def _apply_response(self, call: ApiCall, key: str) -> web.Response:
        try:
            call.result = {"ok": True} | self._methods.respond(key, call.arguments)
        except RefusedError as refusal:
            call.result = refusal.reply
            return web.json_response(call.result, status=404 if call.error in ("used_url", "expired_url") else 400)
        return web.json_response(call.result)

    def _apply_download(self, request: web.Request) -> web.Response:
        # Slack gives no error status here, so a careless client takes the page for the file.
        if request.headers.get("Authorization") != f"Bearer {BOT_TOKEN}" or not self._workspace.grants("files:read"):
            return web.Response(text=SIGN_IN_PAGE, content_type="text/html")
        if not (file := self._workspace.files.get(request.match_info["file"])):
            return web.Response(status=404)
        if (origin := self._workspace.files_origin) and request.host != origin:
            return web.Response(status=302, headers={"Location": f"{request.scheme}://{origin}{request.path}"})
        return web.Response(body=file.content, content_type=file.mimetype)

    def _admit(self, name: str, token: str | None) -> Method:
        if not (method := METHODS.get(name)):
            raise RefusedError("unknown_method")
        if not token:
            raise RefusedError("not_authed")
        if token not in (BOT_TOKEN, APP_TOKEN):
            raise RefusedError("invalid_auth")
        if token != method.token:
            raise RefusedError("not_allowed_token_type")
        if method.scope:
            self._workspace.require(method.scope)
        return method

    def _wait_needed(self, call: ApiCall, method: Method) -> int:
        if not self._limiter or not method.tier:
            return 0
        bucket = call.method
        if method.tier is POSTING:
            channel = str(call.arguments.get("channel")).removeprefix("#")
            bucket += next((known.id for known in self._workspace.channels.values() if known.name == channel), channel)
        return self._limiter.take(bucket, method.tier)


async def _arguments(request: web.Request) -> Json:
    """The SDK uses the query, a form or JSON, depending on the method."""
    if request.content_type != "application/json" or not request.can_read_body:
        return {**request.query, **await request.post()}
    try:
        return {**request.query, **await request.json()}
    except (ValueError, TypeError):
        raise web.HTTPBadRequest(text="invalid_json") from None
