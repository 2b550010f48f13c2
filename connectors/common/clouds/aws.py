"""Calls AWS through boto3, with a key pair, a profile, or boto3's default chain."""

import asyncio
import threading
from collections.abc import Callable
from typing import Any

from pydantic import Field, SecretStr

from agents.ports import Failure, UpstreamError
from connectors.common.clouds.sdk import ca_bundle, on_thread, proxies, require_extra
from connectors.common.http import BaseUrl, reading_reply
from connectors.common.network import Network
from connectors.common.reasons import bracketed, reason_in
from connectors.common.settings import Section

# AWS answers most of these with HTTP 400, so the code decides before the status does.
_FAILURE_OF_CODE: dict[str, Failure] = {
    "ExpiredToken": "refused",
    "ExpiredTokenException": "refused",
    "InvalidAccessKeyId": "refused",
    "InvalidClientTokenId": "refused",
    "InvalidSignatureException": "refused",
    "InvalidToken": "refused",
    "SignatureDoesNotMatch": "refused",
    "UnrecognizedClientException": "refused",
    "AccessDenied": "forbidden",
    "AccessDeniedException": "forbidden",
    "SlowDown": "rate_limited",
    "Throttling": "rate_limited",
    "ThrottlingException": "rate_limited",
}
_FAILURE_OF_STATUS: dict[int, Failure] = {401: "refused", 403: "forbidden", 429: "rate_limited", 504: "timeout"}
_WORDS: dict[Failure, str] = {
    "refused": "refused ARIA's credentials",
    "forbidden": "does not let ARIA's account read this",
    "rate_limited": "is limiting ARIA's rate",
    "timeout": "timed out",
    "unreachable": "failed",
}


class AwsSettings(Section):
    """With no key and no profile, boto3's default chain applies."""

    region: str | None = Field(default=None, pattern=r"^[a-z]+(-[a-z]+)+-\d+$")
    url: BaseUrl | None = None
    """One endpoint for every service."""
    access_key_id: str | None = None
    secret_access_key: SecretStr | None = None
    session_token: SecretStr | None = None
    profile: str | None = None


class AwsError(UpstreamError):
    """AWS answered with an error. `code` is such as `ResourceNotFoundException`."""

    def __init__(self, failure: Failure, message: str, code: str, retry_after: float | None = None) -> None:
        super().__init__(failure, message, retry_after)
        self.code = code


class Aws:
    def __init__(self, settings: AwsSettings, network: Network) -> None:
        require_extra("boto3", "aws")
        if bool(settings.access_key_id) != bool(settings.secret_access_key):
            raise ValueError("set access_key_id and secret_access_key together")
        if settings.access_key_id and settings.profile:
            raise ValueError("set a key pair or a profile, not both")
        self._settings = settings
        self._network = network
        self._session: Any = None
        self._clients: dict[str, Any] = {}
        self._making_client = threading.Lock()  # Clients can be shared between threads, but a session cannot.

    async def call(self, service: str, request: Callable[[Any], Any]) -> Any:
        """Run `request` on a thread, with the boto3 client of `service`. For reads only, since it retries."""
        title = f"AWS {service}"

        async def attempt() -> Any:
            client = await asyncio.to_thread(_translated, title, lambda: self._client(service))
            return await on_thread(title, self._network, lambda: _translated(title, lambda: request(client)))

        return await self._network.call(f"{title} {self._settings.url or self._settings.region}", attempt)

    async def close(self) -> None:
        for client in list(self._clients.values()):
            client.close()

    def _client(self, service: str) -> Any:
        import boto3
        from botocore.config import Config

        settings, seconds = self._settings, self._network.settings.timeout_seconds
        with self._making_client:
            if service not in self._clients:
                self._session = self._session or boto3.Session(
                    aws_access_key_id=settings.access_key_id,
                    aws_secret_access_key=settings.secret_access_key and settings.secret_access_key.get_secret_value(),
                    aws_session_token=settings.session_token and settings.session_token.get_secret_value(),
                    region_name=settings.region,
                    profile_name=settings.profile,
                )
                # A client that was made with no credentials would never look for them again.
                if self._session.get_credentials() is None:
                    raise UpstreamError("refused", "No AWS credentials were found; set a key pair, or attach a role.")
                config = Config(
                    connect_timeout=seconds,
                    read_timeout=seconds,
                    retries={"total_max_attempts": 1, "mode": "standard"},
                    proxies=proxies(self._network),
                    defaults_mode="standard",
                    inject_host_prefix=settings.url is None,
                )
                self._clients[service] = self._session.client(
                    service, endpoint_url=settings.url, verify=ca_bundle(self._network), config=config
                )
            return self._clients[service]


def _translated(title: str, call: Callable[[], Any]) -> Any:
    from botocore import exceptions, parsers

    try:
        with reading_reply(title):
            return call()
    except exceptions.ClientError as error:
        raise _answered(title, error.response) from None
    except (exceptions.ConnectTimeoutError, exceptions.ReadTimeoutError):
        raise UpstreamError("timeout", f"{title} did not answer in time.") from None
    except exceptions.SSLError:
        raise UpstreamError("rejected", f"{title}'s certificate is not trusted; set network.ca_file.") from None
    except (exceptions.ConnectionError, exceptions.HTTPClientError, exceptions.IncompleteReadError):
        raise UpstreamError("unreachable", f"{title} could not be reached.") from None
    except parsers.ResponseParserError:
        raise UpstreamError("garbled", f"{title} sent a reply that is not its API's; check `url`.") from None
    except exceptions.NoRegionError:
        raise UpstreamError("rejected", "No AWS region is known; set `region`.") from None
    except exceptions.ParamValidationError:
        raise UpstreamError("rejected", f"The request is not one that {title} takes.") from None
    except exceptions.BotoCoreError as error:
        raise UpstreamError("refused", f"Signing in to AWS failed with {type(error).__name__}.") from None


def _answered(title: str, response: Any) -> AwsError:
    error, metadata = response.get("Error", {}), response.get("ResponseMetadata", {})
    code, status = str(error.get("Code"))[:60], metadata.get("HTTPStatusCode", 400)
    failure = _FAILURE_OF_CODE.get(code) or _FAILURE_OF_STATUS.get(
        status, "unreachable" if status >= 500 else "rejected"
    )
    # A signature that does not match is explained with the signed text, which holds the session token.
    why = "" if failure == "refused" else bracketed(reason_in(error.get("Message")))
    if failure == "rejected":
        return AwsError(failure, f"{title} answered {code}{why}.", code)
    wait = metadata.get("HTTPHeaders", {}).get("retry-after", "")
    return AwsError(
        failure, f"{title} {_WORDS[failure]} ({code}){why}.", code, float(wait) if wait.isdecimal() else None
    )
