"""Settings from environment variables and `.env`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import AfterValidator, BeforeValidator, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from agents.models import OperatingMode
from bot.common.errors import SetupError
from bot.settings.dotenv_file import load_dotenv
from connectors.common.http import BaseUrl

Settings = TypeVar("Settings", bound=BaseSettings)
AnyCase = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)


def _from_home(path: Path) -> Path:
    """No shell has expanded a value that comes from `.env`."""
    return path.expanduser() if path.parts[:1] == ("~",) else path


UserPath = Annotated[Path, AfterValidator(_from_home)]


class Environment(BaseSettings):
    model_config = SettingsConfigDict(
        env_ignore_empty=True, str_strip_whitespace=True, frozen=True, hide_input_in_errors=True
    )

    slack_bot_token: SecretStr | None = None
    slack_app_token: SecretStr | None = None
    slack_api_url: str = "https://slack.com/api/"
    anthropic_api_key: SecretStr | None = None
    anthropic_base_url: str | None = None
    aria_config_path: UserPath | None = None
    aria_data_dir: UserPath = Path("data")
    aria_agent1_model: str | None = None
    aria_agent3_model: str | None = None
    aria_operating_mode: Annotated[OperatingMode | None, AnyCase] = None
    aria_database_url: SecretStr | None = None
    aria_api_token: SecretStr | None = None
    aria_mode: Annotated[Literal["workflow", "api"], AnyCase] = "workflow"
    aria_agent1_url: BaseUrl | None = None
    aria_agent2_url: BaseUrl | None = None
    aria_agent3_url: BaseUrl | None = None
    aria_agent4_url: BaseUrl | None = None
    aria_agent_token: SecretStr | None = None
    aria_dry_run: bool = False
    aria_webhook_token: SecretStr | None = None
    aria_lineage_token: SecretStr | None = None
    aria_log_dir: UserPath | None = None
    aria_log_format: Annotated[Literal["console", "json"] | None, AnyCase] = None
    aria_log_level: Annotated[Literal["debug", "info", "warning", "error"] | None, AnyCase] = None
    aria_log_pii: Annotated[Literal["redact", "allow"], AnyCase] = "redact"


def load_environment() -> Environment:
    """A variable that is already set wins over `.env`."""
    return from_environment(Environment, load_dotenv(Path(".env")))


def from_environment(settings: type[Settings], places: Mapping[str, str] | None = None) -> Settings:
    """`places` says where a variable was set, for the error message."""
    try:
        return settings()
    except ValidationError as error:
        fault = error.errors()[0]
        if fault["msg"].endswith("."):
            raise SetupError(fault["msg"]) from None
        name = str(fault["loc"][0]).upper()
        place = f"{places[name]}: " if places and name in places else ""
        raise SetupError(
            f"{place}{name}: {fault['msg'].replace('Input should', 'it should').removeprefix('Value error, ')}."
        ) from None
