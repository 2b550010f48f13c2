"""What conf.yaml's `fixes` may hold."""

import re
from pathlib import Path

import pytest
import yaml

from bot.common.errors import SetupError
from bot.settings.config_file import load_config
from connectors.common.network import Network
from connectors.fixes.registry import BUILT_IN, build_fixer, fixer_class
from connectors.fixes.settings import FixSettings
from tests.support.fixing import fix_settings

PAGE = (Path(__file__).parents[3] / "docs" / "fix-types.md").read_text(encoding="utf-8")
AIRFLOW = {"type": "airflow_clear", "targets": "*", "url": "http://127.0.0.1:1", "token": "dummy"}
FACTORY = {
    "type": "data_factory_rerun",
    "targets": "*",
    "subscription_id": "11111111-2222-3333-4444-555555555555",
    "resource_group": "data",
    "factory": "adf",
}
SSH = {"type": "ssh_command", "targets": "cdp-*", "user": "fixer", "key": "key", "command": "tidy", "causes": "disk"}


def with_parameter(command="tidy {{n}}", **parameter):
    return SSH | {"command": command, "parameters": {"n": parameter}}


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ("airflow_clear", "it should hold keys and values"),
        ({"targets": "*"}, "it needs a type; use one of airflow_clear, "),
        (AIRFLOW | {"type": "airflow_clean"}, "did you mean airflow_clear"),
        (AIRFLOW | {"tokn": "x"}, "fixes.mend.tokn: unknown key; did you mean token"),
        (FACTORY, "give either `client_secret`, or `default_credentials: true`"),
        (FACTORY | {"client_secret": "dummy", "default_credentials": True}, "give either"),
        ({key: value for key, value in SSH.items() if key != "causes"}, "causes: it is required"),
        (SSH | {"verify": "check {{n}}"}, "{{n}} is not among its `parameters`"),
        (SSH | {"verify_first": True}, "needs `verify`"),
        (with_parameter("tidy {n}", type="boolean", default=True), "write {{n}} in `command`"),
        (with_parameter(type="text", default="x"), "'integer', 'choice' or 'boolean'"),
        (with_parameter(type="integer", default=0, least=0), "needs `most`"),
        (with_parameter(type="integer", default=9, least=1, most=5), "`default` is not a value that it allows"),
        (with_parameter(type="boolean", default=True, most=5), "takes no `most`"),
        (with_parameter(type="choice", default="a", choises=["a"]), "did you mean choices"),
        (with_parameter("sh -c 'tidy {{n}}'", type="choice", default="a b", choices=["a b"]), "inside quotes"),
    ],
)
def test_a_bad_entry_is_named(tmp_path, entry, said):
    (path := tmp_path / "conf.yaml").write_text(yaml.safe_dump({"fixes": {"mend": entry}}))
    with pytest.raises(SetupError, match=re.escape(said)):
        load_config(path)


def test_the_manuals_examples_load_and_keep_their_secrets(tmp_path, monkeypatch):
    for name in re.findall(r"\$\{(\w+)\}", PAGE):
        monkeypatch.setenv(name, "dummy-fix-secret")
    fixes = []
    for example in re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL):
        (path := tmp_path / "conf.yaml").write_text(example + "slack: {approvers: U024BE7LH}")
        fixes += load_config(path).fixes.values()
    assert {fix.type: fix.is_rerun for fix in fixes} == {name: name != "ssh_command" for name in BUILT_IN}
    assert fixes[0].token.get_secret_value() == "dummy-fix-secret"
    assert fixes[-1].key.is_relative_to(tmp_path)
    assert "dummy-fix-secret" not in repr(fixes)


@pytest.mark.parametrize("fix_type", BUILT_IN)
def test_every_setting_of_a_type_is_in_its_section(fix_type):
    section = PAGE.split(f"## `{fix_type}`")[1].split("\n## ")[0]
    own = fixer_class(fix_type).settings_model.model_fields.keys() - FixSettings.model_fields.keys()
    assert [name for name in own if f"`{name}`" not in section] == []


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        (AIRFLOW | {"user": "aria"}, "either `token`"),
        (AIRFLOW | {"type": "databricks_repair", "token": None}, "either `token`"),
        (FACTORY | {"client_secret": "dummy"}, "needs tenant_id"),
        (SSH, "`key` key cannot be read"),
    ],
)
def test_credentials_that_cannot_work_are_refused_at_start(entry, said):
    with pytest.raises(ValueError, match=said):
        build_fixer(fix_settings(**entry), Network())
