"""Signs in to Amazon MWAA's web server. `InvokeRestApi` is not used: it refuses a log of over 6 MB."""

from agents.ports import UpstreamError
from connectors.common.clouds.aws import Aws
from connectors.common.http import Headers, HttpClient
from connectors.common.network import Network
from connectors.logs.airflow.settings import MwaaSettings

_LOGINS = {3: ("/pluginsv2/aws_mwaa/login", "_token"), 2: ("/aws_mwaa/login", "session")}


class Mwaa:
    def __init__(self, settings: MwaaSettings, http: HttpClient, network: Network) -> None:
        self._environment = settings.environment
        self._http = http
        self._aws = Aws(settings, network)

    async def sign_in(self) -> tuple[int, Headers]:
        """Airflow's version, and the session's headers."""
        token = await self._aws.call("mwaa", lambda aws: aws.create_web_login_token(Name=self._environment)["WebToken"])
        for version, (path, name) in _LOGINS.items():
            reply = await self._http.request(
                "POST", path, data={"token": token}, accept=(302, 303, 307, 400, 401, 403, 404, 405)
            )
            if reply.status < 400 and (cookie := reply.cookies.get(name)):
                return version, {"Authorization": f"Bearer {cookie}"} if version == 3 else {
                    "Cookie": f"{name}={cookie}"
                }
        raise UpstreamError("refused", "MWAA's web server took no login token; check that `url` is this environment's.")

    async def close(self) -> None:
        await self._aws.close()
