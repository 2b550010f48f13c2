"""The HTTP client that sources share. Every failure is an `UpstreamError` that names no URL: they hold secrets."""

import ipaddress
import json
import re
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import IO, TYPE_CHECKING, Annotated, Any
from urllib.parse import quote, urlsplit

from pydantic import AfterValidator

from agents.ports import Failure, UpstreamError
from connectors.common.network import Network
from connectors.common.reasons import bracketed, credentials_in, reason_in

if TYPE_CHECKING:
    import aiohttp

LARGEST_REPLY = 32 << 20
_CERTIFICATE_FOR_ANOTHER_HOST = (62, 64)
"""OpenSSL's codes for a mismatch of name and of IP address."""
_FAILURES: dict[int, tuple[Failure, str]] = {
    401: ("refused", "refused ARIA's credentials"),
    403: ("forbidden", "does not let ARIA's account read this"),
    408: ("timeout", "timed out"),
    429: ("rate_limited", "is limiting ARIA's rate"),
    504: ("timeout", "timed out"),
}

Headers = Mapping[str, str]


def _base_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_address = False
    if not is_address or "@" in parts.netloc or re.search(r"[?#\s]", url):
        raise ValueError("it should be an address such as https://host:8443, with no credentials or query")
    return url.rstrip("/")


BaseUrl = Annotated[str, AfterValidator(_base_url)]


def segment(text: str) -> str:
    """Outside text as one part of a path, which it cannot leave."""
    if text in ("", ".", ".."):
        raise UpstreamError("rejected", "An id is empty or only dots.")
    return quote(text, safe="")


@contextmanager
def reading_reply(service: str) -> Iterator[None]:
    """Around code that picks a reply apart, so that one of the wrong shape is reported as such."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, RecursionError, OverflowError):
        raise UpstreamError(
            "garbled", f"{service} sent a reply that is not its API's; check `url` and any proxy."
        ) from None


@contextmanager
def before_sending() -> Iterator[None]:
    """Around what leads up to a change. A passing failure would say that it may have been made, and it was not."""
    try:
        yield
    except UpstreamError as error:
        if error.is_passing:
            raise UpstreamError("rejected", f"{error} Nothing was sent.") from None
        raise


class UntrustedCertificateError(UpstreamError):
    pass


class _NotConnectedError(UpstreamError):
    """No part of the request left."""


@dataclass(frozen=True)
class Reply:
    service: str
    status: int
    headers: Headers
    body: bytes
    is_cut: bool = False
    """The body reached the size limit."""
    cookies: Mapping[str, str] = field(default_factory=dict)
    credentials: tuple[str, ...] = field(default=(), repr=False)
    """Those that the request carried."""

    @property
    def why(self) -> str:
        """The service's reason for refusing, to follow ARIA's words. It may be empty."""
        return bracketed(reason_in(self.body, self.credentials))

    def json(self) -> Any:
        if self.is_cut:
            raise UpstreamError("rejected", f"{self.service} sent more than ARIA reads in one reply.")
        with reading_reply(self.service):
            return json.loads(self.body)


class HttpClient:
    def __init__(
        self,
        service: str,
        base_url: str,
        network: Network,
        sign_in: Callable[[], Awaitable[Headers]] | None = None,
        pin: str = "",
    ) -> None:
        """`sign_in` gives each request's credentials. `pin` is the SHA-256 of the only certificate to accept."""
        self._pin = bytes.fromhex(pin.replace(":", ""))
        self._service = service
        self._base_url = base_url
        self._network = network
        self._sign_in = sign_in
        self._session: aiohttp.ClientSession | None = None

    async def request(
        self,
        method: str,
        path: str,
        *,
        params: Mapping[str, str | int | list[str]] | None = None,
        json: object = None,
        data: Mapping[str, str] | None = None,
        headers: Headers | None = None,
        accept: tuple[int, ...] = (),
        most_bytes: int = LARGEST_REPLY,
        keep_end: bool = False,
        into: IO[bytes] | None = None,
    ) -> Reply:
        """For reads only, since it retries. `path` is already quoted. Statuses in `accept` are not failures.

        No redirect is followed, so credentials go only to the configured address. Of a body over `most_bytes` the
        start is kept, or with `keep_end` the end. With `into`, a good reply's body goes to that file, however slowly.
        """

        async def attempt() -> Reply:
            signed = await self._signed(headers)
            reply = await self._send(
                method, path, most_bytes, keep_end, params, into, json=json, data=data, headers=signed
            )
            if reply.status >= HTTPStatus.MULTIPLE_CHOICES and reply.status not in accept:
                raise failure_of(reply)
            return reply

        return await self._network.call(self._base_url, attempt)

    async def post_once(
        self, path: str, *, params: Mapping[str, str] | None = None, json: object = None, headers: Headers | None = None
    ) -> Reply:
        """For a change. It is never repeated, and a failure is a passing one only if the change may have been made."""
        with before_sending():
            signed = await self._signed(headers)
        try:
            reply = await self._send("POST", path, LARGEST_REPLY, False, params, json=json, headers=signed)
        except _NotConnectedError:
            with before_sending():
                raise
        if reply.status == HTTPStatus.FORBIDDEN:
            raise UpstreamError("forbidden", f"{self._service} does not let ARIA's account do this{reply.why}.")
        if reply.status == HTTPStatus.TOO_MANY_REQUESTS:
            raise UpstreamError("rejected", f"{self._service} turned it down, as it is limiting ARIA's rate.")
        if reply.status >= HTTPStatus.MULTIPLE_CHOICES:
            raise failure_of(reply)
        if reply.is_cut:
            raise UpstreamError("garbled", f"{self._service} sent more than ARIA reads in one reply.")
        return reply

    async def close(self) -> None:
        if self._session:
            session, self._session = self._session, None
            await session.close()

    async def _signed(self, headers: Headers | None) -> Headers:
        signed = {**(await self._sign_in() if self._sign_in else {}), **(headers or {})}
        if any(re.search(r"[\x00-\x08\n-\x1f\x7f]", value) for value in signed.values()):
            raise UpstreamError("rejected", f"The credentials for {self._service} hold a line break; remove it.")
        return signed

    async def _send(
        self,
        method: str,
        path: str,
        most_bytes: int,
        keep_end: bool,
        params: Any,
        into: IO[bytes] | None = None,
        **options: Any,
    ) -> Reply:
        import aiohttp
        from yarl import URL

        settings, url = self._network.settings, URL(self._base_url + path, encoded=True).extend_query(params or {})
        if self._session is None:
            timeout = aiohttp.ClientTimeout(total=settings.timeout_seconds)
            # aiohttp's trust_env would also send the passwords in ~/.netrc.
            self._session = aiohttp.ClientSession(timeout=timeout, cookie_jar=aiohttp.DummyCookieJar())
        proxy = proxy_for(url.scheme, url.host or "", url.port, settings.proxy)
        if into:
            seconds = settings.timeout_seconds
            options["timeout"] = aiohttp.ClientTimeout(connect=seconds, sock_read=seconds)
        try:
            tls = aiohttp.Fingerprint(self._pin) if self._pin else self._network.tls if url.scheme == "https" else True
            async with self._session.request(
                method, url, ssl=tls, proxy=proxy, allow_redirects=False, **options
            ) as response:
                if into and response.status == HTTPStatus.OK:
                    body, is_cut = b"", await _download(response, into, most_bytes)
                else:
                    body, is_cut = await _body(response, LARGEST_REPLY if into else most_bytes, keep_end)
                cookies = {name: cookie.value for name, cookie in response.cookies.items()}
                sent = credentials_in(params, *options.values())
                return Reply(self._service, response.status, response.headers, body, is_cut, cookies, sent)
        except TimeoutError:
            raise UpstreamError(
                "timeout", f"{self._service} did not answer in {settings.timeout_seconds:g} s."
            ) from None
        except aiohttp.ClientConnectorCertificateError as error:
            is_misnamed = getattr(error.certificate_error, "verify_code", None) in _CERTIFICATE_FOR_ANOTHER_HOST
            fault = "is for another host name; check `url`" if is_misnamed else "is not trusted; set network.ca_file"
            raise UntrustedCertificateError("rejected", f"{self._service}'s certificate {fault}.") from None
        except aiohttp.ServerFingerprintMismatch:
            said = f"{self._service}'s certificate is not the one in `fingerprint`; find out why it changed."
            raise _NotConnectedError("rejected", said) from None
        except aiohttp.ClientHttpProxyError as error:
            failure: Failure = "unreachable" if error.status >= HTTPStatus.INTERNAL_SERVER_ERROR else "rejected"
            raise _NotConnectedError(failure, f"The proxy answered HTTP {error.status} for {self._service}.") from None
        except aiohttp.ClientProxyConnectionError:
            raise _NotConnectedError("unreachable", f"The proxy for {self._service} could not be reached.") from None
        except (aiohttp.ClientError, OSError) as error:
            kind = _NotConnectedError if isinstance(error, aiohttp.ClientConnectorError) else UpstreamError
            raise kind("unreachable", f"{self._service} could not be reached at {url.host}.") from None


async def _body(response: "aiohttp.ClientResponse", most_bytes: int, keep_end: bool) -> tuple[bytes, bool]:
    body = bytearray()
    while (keep_end or len(body) <= most_bytes) and (block := await response.content.read(1 << 20)):
        body += block
        if keep_end:
            del body[: -most_bytes - 1]
    return bytes(body[-most_bytes:] if keep_end else body[:most_bytes]), len(body) > most_bytes


async def _download(response: "aiohttp.ClientResponse", file: IO[bytes], most_bytes: int) -> bool:
    """Whether it was cut."""
    file.truncate(file.seek(0))
    while file.tell() <= most_bytes and (block := await response.content.read(1 << 20)):
        file.write(block)
    return file.tell() > most_bytes


def failure_of(reply: Reply) -> UpstreamError:
    if reply.status < HTTPStatus.BAD_REQUEST:
        return UpstreamError("rejected", f"{reply.service} answered with a redirect; set `url` to its final address.")
    if reply.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        failure, words = _FAILURES.get(reply.status, ("unreachable", f"failed with HTTP {reply.status}"))
    else:
        failure, words = _FAILURES.get(reply.status, ("rejected", f"answered HTTP {reply.status}"))
    error = UpstreamError(failure, f"{reply.service} {words}{reply.why}.")
    error.retry_after = retry_after_in(reply.headers) if error.is_passing else None
    return error


def retry_after_in(headers: Headers) -> float | None:
    value = headers.get("Retry-After", "")
    if value.isdecimal():
        return float(value)
    try:
        return max(0.0, (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds())
    except (ValueError, TypeError):
        return None


def proxy_for(scheme: str, host: str, port: int | None, configured: str | None) -> str | None:
    from urllib.request import getproxies, proxy_bypass

    proxy = configured or getproxies().get(scheme)
    if not proxy or is_loopback(host) or proxy_bypass(f"{host}:{port}"):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
