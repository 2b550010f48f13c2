import tomllib

from dotenv import dotenv_values
from typer.testing import CliRunner

from bot.cli import app
from bot.settings.environment import Environment
from connectors.servicenow.settings import ServiceNowLogin
from tests.support.running import ROOT


def test_the_version_is_the_projects():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    result = CliRunner().invoke(app, ["--version"])
    assert (result.exit_code, result.output) == (0, f"aria {version}\n")


def test_the_example_env_file_names_only_real_variables_and_sets_none():
    real = {*Environment.model_fields, *(f"servicenow_{name}" for name in ServiceNowLogin.model_fields)}
    example = dotenv_values(ROOT / ".env.example")
    assert {name.lower() for name in example} <= real
    assert set(example.values()) == {""}
