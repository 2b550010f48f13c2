"""The three places that serve Claude: each one's client, and its failures in plain words."""

import asyncio
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

import anthropic

from agents.ports import Failure, UpstreamError
from connectors.common.network import Network
from connectors.common.reasons import bracketed, reason_in
from connectors.llm.settings import ProviderSettings
from connectors.llm.wire import rejection

Client = anthropic.AsyncAnthropic | anthropic.AsyncAnthropicVertex | anthropic.AsyncAnthropicBedrock


class _Words(NamedTuple):
    service: str
    credentials: str
    rights: str
    address: str


_WORDS = {
    "anthropic": _Words(
        "Anthropic", "ANTHROPIC_API_KEY or `api_key`", "the key's workspace", "ANTHROPIC_BASE_URL or `url`"
    ),
    "vertex": _Words(
        "Vertex AI", "GOOGLE_APPLICATION_CREDENTIALS or `api_key`", "its role in `project`", "`region` or `url`"
    ),
    "bedrock": _Words(
        "Bedrock", "the AWS profile or `api_key`", "its credentials and their IAM policy", "`region` or `url`"
    ),
}
_STATUS_FAILURES: dict[int, tuple[Failure, str]] = {
    401: ("refused", "{service} refused ARIA's credentials{why}; check {credentials}."),
    402: ("forbidden", "The {service} account has a billing problem{why}."),
    403: ("forbidden", "{service} does not let ARIA use {model}{why}; check {rights}."),
    404: ("rejected", "{service} has no model {model!r}; check the model's name, and {address}."),
    408: ("timeout", "{service} timed out on the request."),
    429: ("rate_limited", "The {service} account has reached its rate limit{why}."),
    504: ("timeout", "{service} timed out on the request."),
    529: ("unreachable", "{service} is overloaded at the moment."),
}
_LOOPBACK = ("all://localhost", "all://127.0.0.1", "all://[::1]")


class Platform:
    def __init__(self, settings: ProviderSettings, network: Network) -> None:
        """Raises `ValueError` when the provider's extra is not installed."""
        self.settings = settings
        self._words = _WORDS[settings.provider]
        self._sign_in_errors = _sign_in_errors(settings.provider)
        self.client = _client(settings, network)

    async def close(self) -> None:
        await self.client.close()

    @asynccontextmanager
    async def calling(self, model: str) -> AsyncIterator[None]:
        """Around a call and the reading of its reply, so that every failure is an `UpstreamError`."""
        words, seconds = self._words, self.settings.timeout_seconds
        try:
            # The SDK's own timeout is for each try, and it obeys a Retry-After of any length.
            async with asyncio.timeout(seconds):
                yield
        except (TimeoutError, anthropic.APITimeoutError):
            raise UpstreamError("timeout", f"Claude did not answer in {seconds:g} s.") from None
        except anthropic.APIStatusError as error:
            raise self._status_failure(error, model) from None
        except anthropic.APIConnectionError as error:
            raise self._connection_failure(error) from None
        except self._sign_in_errors:
            message = f"ARIA could not sign in to {words.service}; check {words.credentials}."
            raise UpstreamError("refused", message) from None
        except (anthropic.AnthropicError, ValueError, TypeError, AttributeError, RecursionError):
            # The SDK does not validate replies, so one of the wrong shape fails only when it is read.
            message = f"The reply was not one from {words.service}'s API; check {words.address}, and any proxy."
            raise UpstreamError("garbled", message) from None

    def _status_failure(self, error: anthropic.APIStatusError, model: str) -> UpstreamError:
        status, service = error.status_code, self._words.service
        if status in _STATUS_FAILURES:
            failure, message = _STATUS_FAILURES[status]
            wait = error.response.headers.get("retry-after", "")
            why = bracketed(reason_in(error.body, [self.settings.key or ""]))
            message = message.format(model=model, why=why, **self._words._asdict())
            return UpstreamError(failure, message, float(wait) if wait.isdecimal() else None)
        if status >= 500:
            return UpstreamError("unreachable", f"{service} failed with HTTP {status}.")
        return rejection(service, status, error.body, self.settings.key)

    def _connection_failure(self, error: anthropic.APIConnectionError) -> UpstreamError:
        service = self._words.service
        cause: BaseException | None = error
        while cause := cause and (cause.__cause__ or cause.__context__):
            if isinstance(cause, ssl.SSLCertVerificationError):
                return UpstreamError("rejected", f"{service}'s certificate is not trusted; set network.ca_file.")
        message = f"{service} could not be reached at {error.request.url.host}; check the network and any proxy."
        return UpstreamError("unreachable", message)


def _sign_in_errors(provider: str) -> tuple[type[Exception], ...]:
    """What a cloud's library raises when it finds no credentials. The SDK lets these through, and adds its own."""
    try:
        if provider == "vertex":
            from google.auth.exceptions import GoogleAuthError

            return GoogleAuthError, RuntimeError
        if provider == "bedrock":
            from boto3.exceptions import Boto3Error
            from botocore.exceptions import BotoCoreError, ClientError

            return Boto3Error, BotoCoreError, ClientError, RuntimeError
    except ImportError:
        extra = "aws" if provider == "bedrock" else provider
        raise ValueError(
            f'the provider {provider} needs an extra; in ARIA\'s clone, run pip install ".[{extra}]"'
        ) from None
    return ()


def _client(settings: ProviderSettings, network: Network) -> Client:
    http = anthropic.DefaultAsyncHttpxClient(
        verify=network.tls if network.settings.ca_file else True,
        proxy=network.settings.proxy,
        mounts=dict.fromkeys(_LOOPBACK),
    )
    key, url, seconds = settings.key, settings.url, settings.timeout_seconds
    if settings.provider == "vertex":
        return anthropic.AsyncAnthropicVertex(
            region=settings.region or anthropic.not_given,
            project_id=settings.project or anthropic.not_given,
            access_token=key,
            base_url=url,
            timeout=seconds,
            http_client=http,
        )
    if settings.provider == "bedrock":
        return anthropic.AsyncAnthropicBedrock(
            aws_region=settings.region, api_key=key, base_url=url, timeout=seconds, http_client=http
        )
    return anthropic.AsyncAnthropic(api_key=key, base_url=url, timeout=seconds, http_client=http)
