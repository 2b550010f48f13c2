"""Moves a file's bytes from Slack, or to it."""

from http import HTTPStatus
from urllib.parse import urlsplit

import aiohttp

from agents.ports import UpstreamError
from bot.slack_client.connection import SLACK_FAILURES, Workspace

LARGEST_UPLOAD = 20 << 20
_SENDING_SECONDS = 20


async def download(workspace: Workspace, name: str, url: str) -> bytes:
    client = workspace.client
    # The request carries the bot's token, and a file shared from another service has that service's address.
    if not (_is_slacks(workspace, url) and client.session):
        raise UpstreamError("rejected", f"{name} is not stored in Slack, so I cannot read it.")
    try:
        async with client.session.get(
            url, headers={"Authorization": f"Bearer {client.token}"}, allow_redirects=False
        ) as response:
            # Without the right scope, Slack answers with its sign-in page.
            if response.status != HTTPStatus.OK or response.content_type == "text/html":
                raise UpstreamError("forbidden", f"Slack would not give me {name}; the app needs the scope files:read.")
            data = bytearray()
            while block := await response.content.read(1 << 20):
                data += block
                if len(data) > LARGEST_UPLOAD:
                    raise UpstreamError(
                        "rejected", f"{name} is over {LARGEST_UPLOAD >> 20} MB; gzip it, or send its end."
                    )
            return bytes(data)
    except SLACK_FAILURES:
        raise UpstreamError("unreachable", f"I could not fetch {name} from Slack. Please send it again.") from None


async def upload(workspace: Workspace, name: str, content: bytes, alt_text: str) -> str:
    """The file's id, for files.completeUploadExternal."""
    client = workspace.client
    place = await client.files_getUploadURLExternal(filename=name, length=len(content), alt_txt=alt_text)
    if not (_is_slacks(workspace, url := place["upload_url"]) and client.session):
        raise UpstreamError("rejected", "The address for the upload is not Slack's.")
    timeout = aiohttp.ClientTimeout(total=_SENDING_SECONDS)
    async with client.session.post(url, data=content, allow_redirects=False, timeout=timeout) as response:
        if response.status != HTTPStatus.OK:
            raise UpstreamError("rejected", f"Slack answered the upload with HTTP {response.status}.")
    return str(place["file_id"])


def _is_slacks(workspace: Workspace, url: str) -> bool:
    ours, theirs = urlsplit(workspace.client.base_url), urlsplit(url)
    return theirs.netloc in (ours.netloc, f"files.{ours.netloc}") and theirs.scheme == ours.scheme
