"""The demo's browser page: a chat client for the sandbox's alerts channel, with the tickets beside it."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from blocks.slack.answers import TRIAGE_THIS
from bot.sandbox.slack import ALERTS, APPROVER, GUEST, ON_CALL, TEAMMATE, Message, NoAckError, SlackSandbox, View
from bot.sandbox.slack.directory import APPROVERS_GROUP, USERS
from bot.sandbox.slack.workspace import File, Json, RefusedError

FILES = Path(__file__).with_name("page")
CONTENT_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
PEOPLE = (ON_CALL, APPROVER, TEAMMATE, GUEST)
GROUP_HANDLES = {APPROVERS_GROUP: "data-approvers"}
LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def page_app(
    slack: SlackSandbox, tickets: Callable[[], list[Json]], raise_incident: Callable[[], Awaitable[str | None]]
) -> web.Application:
    page = Page(slack, tickets, raise_incident)
    app = web.Application(middlewares=[_same_origin_only, _explain_failures])
    app.add_routes(
        [
            web.get("/state", page.state),
            web.get("/images/{file}", page.image),
            web.post("/send", page.send),
            web.post("/click", page.click),
            web.post("/triage", page.triage),
            web.post("/click-in-view", page.click_in_view),
            web.post("/submit", page.submit),
            web.post("/close", page.close),
            web.post("/raise", page.raise_incident),
            _file_route("/", FILES / "index.html"),
            *(_file_route(f"/{file.name}", file) for file in FILES.iterdir() if file.suffix in CONTENT_TYPES),
        ]
    )
    return app


class Page:
    def __init__(
        self,
        slack: SlackSandbox,
        tickets: Callable[[], list[Json]],
        raise_incident: Callable[[], Awaitable[str | None]],
    ) -> None:
        self._slack = slack
        self._tickets = tickets
        self._raise_incident = raise_incident

    async def state(self, request: web.Request) -> web.Response:
        user = _person(request.query.get("user", ON_CALL))
        views = [view for view in self._slack.views if view.user == user]
        state = {
            "connected": self._slack.connected,
            "people": PEOPLE,
            "users": {each.id: {"name": each.name, "is_bot": bool(each.bot_id)} for each in USERS.values()},
            "channels": {channel.id: channel.name for channel in self._slack.channels.values()},
            "groups": GROUP_HANDLES,
            "statuses": _statuses(self._slack),
            "messages": [_shown(message) for message in self._visible_to(user)],
            "view": vars(views[-1]) if views else None,
            "tickets": self._tickets(),
        }
        return web.json_response(state, headers=HEADERS)

    async def image(self, request: web.Request) -> web.Response:
        for message in self._visible_to(ON_CALL):
            for file in _images(message):
                if file.id == request.match_info["file"]:
                    return web.Response(body=file.content, content_type=file.mimetype, headers=HEADERS)
        raise web.HTTPNotFound

    async def send(self, request: web.Request) -> web.Response:
        user, body = await _posted(request)
        if not (text := str(body["text"]).strip()):
            raise ValueError("there is nothing to send")
        word = text.split()[0]
        if not word.startswith("/"):
            await self._slack.say(user, text, body.get("thread_ts"))
        elif body.get("thread_ts"):
            raise ValueError(f"{word} is not supported in threads")
        elif word.lower() != "/aria":
            raise ValueError(f"{word} is not a command here; try /aria help")
        else:
            await self._slack.command(user, text.removeprefix(word).strip())
        return web.json_response({})

    async def click(self, request: web.Request) -> web.Response:
        user, body = await _posted(request)
        # The version on the screen, which an edit may have overtaken: a person presses what they saw.
        for message in self._visible_to(user):
            for version, seen in enumerate([*message.earlier, message]):
                if (seen.ts, version) == (body["ts"], body["version"]):
                    await self._slack.click(user, seen, body["action_id"], body.get("value"))
                    return web.json_response({})
        raise ValueError("that message is gone")

    async def triage(self, request: web.Request) -> web.Response:
        user, body = await _posted(request)
        messages = {message.ts: message for message in self._visible_to(user)}
        await self._slack.shortcut(user, messages[body["ts"]], TRIAGE_THIS)
        return web.json_response({})

    async def click_in_view(self, request: web.Request) -> web.Response:
        user, body = await _posted(request)
        await self._slack.click_in_view(user, self._view(user, body["view"]), body["action_id"], body.get("value"))
        return web.json_response({})

    async def submit(self, request: web.Request) -> web.Response:
        user, body = await _posted(request)
        values = {key: str(value) for key, value in dict(body["values"]).items()}
        await self._slack.submit(user, self._view(user, body["view"]), values)
        return web.json_response({})

    async def close(self, request: web.Request) -> web.Response:
        user, body = await _posted(request)
        await self._slack.close_view(self._view(user, body["view"]))
        return web.json_response({})

    async def raise_incident(self, request: web.Request) -> web.Response:
        return web.json_response({"number": await self._raise_incident()})

    def _visible_to(self, user: str) -> list[Message]:
        messages = [*self._slack.messages, *self._slack.ephemerals_for(user)]
        return sorted((message for message in messages if message.channel == ALERTS), key=lambda message: message.ts)

    def _view(self, user: str, view_id: str) -> View:
        for view in self._slack.views:
            if (view.user, view.id) == (user, view_id):
                return view
        raise ValueError("that form is closed")


def _shown(message: Message) -> Json:
    return {
        "ts": message.ts,
        "thread_ts": message.thread_ts,
        "user": message.user,
        "text": message.text,
        "blocks": message.blocks,
        "images": [{"id": file.id, "alt": file.alt_text} for file in _images(message)],
        "ephemeral": message.visible_to is not None,
        "version": len(message.earlier),
    }


def _statuses(slack: SlackSandbox) -> dict[str, str]:
    """What the bot says that it is doing, by thread. As in Slack, its next reply there clears that."""
    return {
        call.arguments["thread_ts"]: call.arguments.get("status", "")
        for call in slack.calls
        if call.method in ("assistant.threads.setStatus", "chat.postMessage") and call.arguments.get("thread_ts")
    }


def _images(message: Message) -> list[File]:
    return [file for file in message.files if file.mimetype == "image/png"]


def _person(user: str) -> str:
    if user not in PEOPLE:
        raise ValueError("there is no such person")
    return user


async def _posted(request: web.Request) -> tuple[str, Json]:
    body = await request.json()
    return _person(body["user"]), body


def _file_route(path: str, file: Path) -> web.RouteDef:
    text = file.read_text(encoding="utf-8")

    async def send_file(request: web.Request) -> web.Response:
        return web.Response(text=text, content_type=CONTENT_TYPES[file.suffix], headers=HEADERS)

    return web.get(path, send_file)


@web.middleware
async def _same_origin_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    """The page has no sign-in, so no other site may drive it, not even one whose name points at loopback."""
    ours = f"{request.scheme}://{request.host}"
    if request.url.host not in LOOPBACK_NAMES or request.headers.get("Origin", ours) != ours:
        return web.json_response({"error": "only the demo page may do this"}, status=403)
    return await handler(request)


@web.middleware
async def _explain_failures(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except NoAckError as error:
        return web.json_response({"error": str(error)}, status=504)
    except (ValueError, RefusedError) as error:
        return web.json_response({"error": str(error)}, status=400)
    except (KeyError, TypeError):
        return web.json_response({"error": "the request is malformed"}, status=400)
