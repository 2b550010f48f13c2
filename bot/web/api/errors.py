"""Every failure of a request, as an envelope."""

import logging
import time

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import ValidationError

from agents.common.events import log_event
from agents.ports import UpstreamError
from agents.redaction.masking import redact
from blocks.envelope.envelope import envelope
from blocks.envelope.shapes import AgentKey
from storage.drivers.database import StorageError

AGENT = web.RequestKey[AgentKey]("agent")
INCIDENT = web.RequestKey("incident", str)


def bad_request(error: ValidationError) -> web.HTTPBadRequest:
    fault = error.errors()[0]
    place = redact(".".join(map(str, fault["loc"])))[:100] or "The body"
    return web.HTTPBadRequest(text=f"{place}: {fault['msg'].removeprefix('Value error, ')[:300]}.")


@web.middleware
async def errors_as_json(request: web.Request, handler: Handler) -> web.StreamResponse:
    began, headers = time.monotonic(), {}
    try:
        return await handler(request)
    except web.HTTPException as error:
        if error.status < 400:
            raise
        status, message = error.status, _sentence(error, request)
        headers = {name: error.headers[name] for name in ("Allow", "WWW-Authenticate") if name in error.headers}
    except web.RequestPayloadError:
        status, message = 400, "The body could not be read; check its Content-Encoding and length."
    except UpstreamError as error:
        status, message = 502 if error.failure in ("refused", "forbidden") else 503, str(error)
    except StorageError as error:
        status, message = 503, str(error)
    except Exception as error:  # noqa: BLE001  The caller is owed an envelope whatever broke.
        log_event("request_failed", logging.ERROR, error=error, path=request.path)
        status, message = 500, "ARIA failed on this request; its log has the reason."
    took = round((time.monotonic() - began) * 1000)
    body = envelope(request.get(INCIDENT), None, message, took, request.get(AGENT) or "pipeline")
    return web.json_response(body, status=status, headers=headers)


def _sentence(error: web.HTTPException, request: web.Request) -> str:
    if error is request.match_info.http_exception:
        return "There is no such route, or its token is not set." if error.status == 404 else "Use another method."
    return error.text or error.reason
