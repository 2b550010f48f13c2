"""conf.yaml, `.env` and a site's signatures, as people write them."""

import os
from pathlib import Path
from unittest import mock

import pytest

from bot.common.errors import SetupError
from bot.settings.config import Config
from bot.settings.config_file import load_config
from bot.settings.environment import Environment, load_environment
from bot.wiring.pipeline import read_site_signatures

SECRET = "hunter2hunter2"
SSH = "sources:\n  - type: ssh\n    hosts: [a]\n    user: aria\n    key: k\n    paths: [/var/log]\n"
SIGNATURE = "- id: site.licence\n  class: config\n  match: expired\n  label: Expirée\n  examples: it expired\n"


@pytest.fixture(autouse=True)
def own_folder_and_variables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with mock.patch.dict(os.environ, VAULT_VALUE=SECRET):
        yield


def config_of(text):
    Path("conf.yaml").write_text(text, encoding="utf-8")
    return load_config(None)


def environment_of(text):
    Path(".env").write_text(text, encoding="utf-8")
    return load_environment()


def refusal(load, text):
    with pytest.raises(SetupError) as raised:
        load(text)
    assert SECRET not in str(raised.value)
    return str(raised.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_files_saved_on_windows_read_the_same(encoding):
    Path("site").mkdir()
    files = {
        "conf.yaml": "servicenow:\n\u00a0\u00a0assignment_groups: [Données]\nsignatures: site\n",
        ".env": "ARIA_DATA_DIR=données\n",
        "site/OURS.YML": SIGNATURE,
    }
    for name, text in files.items():
        Path(name).write_text(text, encoding=encoding, newline="\r\n")
    config = load_config(None)
    assert config.servicenow.assignment_groups == ("Données",)
    assert load_environment().aria_data_dir == Path("données")
    assert [text for _, text in read_site_signatures(config.signatures)] == [SIGNATURE]


def test_no_file_an_empty_file_and_an_empty_section_mean_the_defaults():
    assert load_config(None) == config_of("") == config_of("slack:\n  # channel: ops\n") == Config()


def test_a_named_file_must_exist():
    assert refusal(load_config, Path("other.yaml")).startswith("Cannot read other.yaml")


def test_paths_count_from_the_file_and_variables_are_filled_in(tmp_path):
    config_of(SSH + "    key_passphrase: ${VAULT_VALUE}\n  - {type: files, root: 2026-13-01}\n")
    ssh, files = (entry.settings for entry in load_config(tmp_path / "conf.yaml").sources)
    assert ssh.key_passphrase.get_secret_value() == SECRET
    assert files.root == tmp_path / "2026-13-01"


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("slack:\n  chanel: ops", 2, "did you mean channel"),
        ("sources:\n  - type: files\n    rot: /srv", 3, "did you mean root"),
        ("sources:\n  - type: files\n    root:", 3, "it is empty"),
        ("sources:\n  - root: /srv", 2, "needs a type"),
        (
            "sources:\n  - {type: files, root: a}\n  - type: Splnk",
            3,
            "sources.2: unknown type 'Splnk'; did you mean splunk",
        ),
        ("sources:\n  - type: zzz", 2, "use one of airflow, "),
        ("sources:\n  - type: [files]", 2, "needs a type"),
        ("sources:\n  - type: files", 2, "sources.1.root: it is required"),
        ("sources:\n  - /srv", 2, "keys and values"),
        ("slack:\n  channel: #ops", 2, "starts a comment"),
        ("slack:\n  channel: “ops”", 2, "curly quotes"),
        ("slack:\n\tchannel: ops", 2, "no tabs"),
        ("slack:\n  channel: o\x1bps", 2, "control character"),
        ("http: {}\nhttp: {}", 2, "set twice"),
        ('signatures: "C:\\site"', 1, "single quotes"),
        ("scan:\n  most_megabytes: .inf", 2, "finite"),
        ("http:\n  host: ${NOWHERE_SET}", 2, "NOWHERE_SET is not set"),
        ("http: {host: ${VAULT_VALUE}}", 1, "variable needs quotes"),
        (f"slack:\n  approvers: [{SECRET}]", 2, "not a Slack user"),
        (SSH + "    timezone: ${VAULT_VALUE}", 7, "'${VAULT_VALUE}' is not a time zone"),
        (SSH + f"    key_passphrase: *{SECRET}", 7, "needs quotes"),
        (SSH + f"    key_passphrase: !{SECRET}", 7, "needs quotes"),
        (SSH + "    key_passphrase: 123456", 7, "put it in quotes"),
    ],
)
def test_a_fault_in_conf_yaml_names_its_line_and_cause(text, line, cause):
    message = refusal(config_of, text)
    assert message.startswith(f"conf.yaml, line {line}: ")
    assert cause in message


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f'SLACK_BOT_TOKEN="{SECRET}', "close any quote"),
        (f"set SLACK_BOT_TOKEN={SECRET}", "NAME=value"),
        (f'$env:SLACK_BOT_TOKEN="{SECRET}"', "NAME=value"),
        (f"SLACK_BOT_TOKEN: {SECRET}", "NAME=value"),
        (f"SLACK_BOT_TOKEN=“{SECRET}”", "curly quotes"),
        ('ARIA_DATA_DIR="C:\\new"', "single quotes"),
        ("A\0=\0b\0", "mixes encodings"),
        (f"ARIA_OPERATING_MODE={SECRET}", "ARIA_OPERATING_MODE: it should be"),
    ],
)
def test_a_fault_in_dotenv_names_its_line_and_cause(line, cause):
    message = refusal(environment_of, f"# tokens\n\n{line}\n")
    assert message.startswith(".env, line 3: ")
    assert cause in message


def test_a_set_variable_wins_over_dotenv_unless_it_is_empty():
    os.environ.update(SLACK_BOT_TOKEN="from-shell\r", SLACK_APP_TOKEN="")
    environment = environment_of("SLACK_BOT_TOKEN=a\nexport SLACK_APP_TOKEN = 'b#${c}'\nARIA_DATA_DIR=~/aria\n")
    assert environment.slack_bot_token.get_secret_value() == "from-shell"
    assert environment.slack_app_token.get_secret_value() == "b#${c}"
    assert environment.aria_data_dir == Path.home() / "aria"


def test_every_setting_is_documented():
    docs = Path(__file__).parents[3] / "docs"
    page = "".join(path.read_text(encoding="utf-8") for path in docs.glob("*.md"))
    names = [*map(str.upper, Environment.model_fields)]
    for section, value in Config().model_dump().items():
        is_listed_by_key = isinstance(value, dict) and section != "model"  # That has a page to itself.
        names += [f"{section}.{key}" for key in value] if is_listed_by_key else [section]
    assert [name for name in names if f"`{name}`" not in page] == []


APPROVERS = "slack: {approvers: [U0ONCALL0]}\n"
FIX = f"fixes:\n  rerun: {{type: airflow_clear, targets: 'orders_*', url: 'https://a.example', token: {SECRET}}}\n"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (FIX, "slack.approvers"),
        (APPROVERS + FIX.replace("rerun", "work_note"), "ARIA's own actions"),
        (APPROVERS + FIX.replace("targets: 'orders_*', ", ""), "targets"),
        (APPROVERS + FIX + "policy: {rules: [{action: re-run, then: forbid}]}", "rule 1 is about re-run"),
        (APPROVERS + FIX + "policy: {rules: [{action: rerun, then: auto, parameters: {days: 3}}]}", "value of days"),
        ("policy: {rules: [{action: work_note, then: allow}]}", "'auto', 'approve' or 'forbid'"),
        ("policy: {rules: [{action: work_note, then: forbid, priorty: P1}]}", "priorty"),
        ("policy: {rules: [{action: work_note, then: forbid, target: []}]}", "target"),
    ],
)
def test_a_policy_that_would_not_do_what_it_says_stops_the_start(text, words):
    assert words in refusal(config_of, text)
