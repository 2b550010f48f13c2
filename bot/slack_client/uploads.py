"""Moves a file's bytes from Slack, or to it."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any
from urllib.parse import urljoin, urlsplit

import aiohttp

from agents.ports import UpstreamError
from agents.redaction.masking import redact
from bot.slack_client.connection import SLACK_FAILURES, Workspace, error_code

LARGEST_UPLOAD = 20 << 20
_SENDING_SECONDS = 20
_MOST_HOPS = 4


def address_of(file: Mapping[str, Any]) -> str:
    """For `download`. In Slack Connect an event gives only the file's id."""
    return str(file.get("id" if file.get("file_access") == "check_file_info" else "url_private_download") or "")


async def download(workspace: Workspace, name: str, address: str) -> tuple[str, bytes]:
    """The file's name and its content."""
    try:
        if address.isalnum():
            file = (await workspace.client.files_info(file=address))["file"]
            name, address = redact(file.get("name") or name), file.get("url_private_download") or ""
        return name, await _content(workspace, name, address)
    except SLACK_FAILURES as error:
        if code := error_code(error):
            raise UpstreamError("rejected", f"Slack would not give me {name} ({code}).") from None
        raise UpstreamError("unreachable", f"I could not fetch {name} from Slack. Please send it again.") from None


async def _content(workspace: Workspace, name: str, url: str) -> bytes:
    client = workspace.client
    signed = {"Authorization": f"Bearer {client.token}"}
    # Enterprise Grid redirects to another of Slack's hosts, where aiohttp would not send the token.
    for _ in range(_MOST_HOPS):
        # A file shared from another service has that service's address, which must not get the token.
        if not (_is_slacks(workspace, url) and client.session):
            raise UpstreamError("rejected", f"{name} is not stored in Slack, so I cannot read it.")
        async with client.session.get(url, headers=signed, **_route(workspace)) as response:
            if location := response.headers.get("Location"):
                url = urljoin(url, location)
                continue
            # Without the right scope, Slack answers with its sign-in page, or a redirect to it.
            if response.status != HTTPStatus.OK or response.content_type == "text/html":
                break
            data = bytearray()
            while block := await response.content.read(1 << 20):
                data += block
                if len(data) > LARGEST_UPLOAD:
                    raise UpstreamError(
                        "rejected", f"{name} is over {LARGEST_UPLOAD >> 20} MB; gzip it, or send its end."
                    )
            return bytes(data)
    raise UpstreamError("forbidden", f"Slack would not give me {name}; the app needs the scope files:read.")


async def upload(workspace: Workspace, name: str, content: bytes, alt_text: str) -> str:
    """The file's id, for files.completeUploadExternal."""
    client = workspace.client
    place = await client.files_getUploadURLExternal(filename=name, length=len(content), alt_txt=alt_text)
    if not (_is_slacks(workspace, url := place["upload_url"]) and client.session):
        raise UpstreamError("rejected", "The address for the upload is not Slack's.")
    timeout = aiohttp.ClientTimeout(total=_SENDING_SECONDS)
    async with client.session.post(url, data=content, timeout=timeout, **_route(workspace)) as response:
        if response.status != HTTPStatus.OK:
            raise UpstreamError("rejected", f"Slack answered the upload with HTTP {response.status}.")
    return str(place["file_id"])


def _route(workspace: Workspace) -> dict[str, Any]:
    return {"proxy": workspace.client.proxy, "ssl": workspace.client.ssl or True, "allow_redirects": False}


def _is_slacks(workspace: Workspace, url: str) -> bool:
    ours, theirs = urlsplit(workspace.client.base_url), urlsplit(url)
    return f".{theirs.netloc}".endswith(f".{ours.netloc}") and theirs.scheme == ours.scheme
