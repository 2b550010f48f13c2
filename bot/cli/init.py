"""`aria init`."""

from bot.common.errors import SetupError
from bot.settings.config_file import DEFAULT_PATH
from bot.settings.environment import load_environment

STARTING_CONFIG = """\
# ARIA's settings. docs/settings.md lists them all.
# Tokens go in the environment or in .env: SLACK_BOT_TOKEN, SLACK_APP_TOKEN, SERVICENOW_URL,
# SERVICENOW_USER, SERVICENOW_PASSWORD and, for a model, ANTHROPIC_API_KEY.

slack:
  channel: "#aria-alerts"  # invite the bot there
  # approvers: [U024BE7LH]  # user or user-group ids; unset, the channel's full members

# Whose tickets ARIA may touch. Set at least one, to a list of groups or to all.
servicenow:
  # assignment_groups: [Data Platform OPS]  # triaged unasked
  # on_request: [DBA]  # triaged only when asked

runtime:
  operating_mode: hitm  # writes a work note only after approval; inform never writes

# Where the logs are. docs/sources.md lists every type.
# Write a secret as a reference: "${NAME}", "${file:PATH}" or "${vault:PATH#KEY}".
sources:
  # - type: files
  #   root: /srv/logs  # holds a folder for each host
  # - type: ssh
  #   hosts: ["cdp-*"]
  #   user: aria
  #   key: ~/.ssh/aria
  #   paths: ["/var/log/hadoop-*/*"]
  # - type: airflow
  #   url: https://airflow.example.com
  #   token: "${AIRFLOW_TOKEN}"
"""


def write_starting_config() -> None:
    path = load_environment().aria_config_path or DEFAULT_PATH
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(STARTING_CONFIG)
    except FileExistsError:
        raise SetupError(f"{path} already exists, and is left as it is.") from None
    except OSError as error:
        raise SetupError(f"Cannot write {path}: {error.strerror}.") from None
    print(f"Wrote {path}. Add your sources there, set the tokens that it names, then run `aria doctor`.")
