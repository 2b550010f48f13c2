from pydantic import Field, JsonValue, SecretStr

from connectors.common.http import BaseUrl
from connectors.common.settings import Section


class JiraSettings(Section):
    url: BaseUrl
    project: str = Field(pattern=r"^[A-Z][A-Z0-9_]{1,49}$")
    issue_type: str = Field(default="Task", min_length=1)
    user: str | None = None
    """On Cloud, the e-mail address that owns the API token. Without it, the token is a personal access token."""
    token: SecretStr
    fields: dict[str, JsonValue] = Field(default_factory=dict)
    """What else the project requires, as its API takes it."""


class FollowUpSettings(Section):
    jira: JiraSettings | None = None
    servicenow_problem: bool = False
    problem_fields: dict[str, str] = Field(default_factory=dict)
    incident_fields: dict[str, str] = Field(default_factory=dict)
    """For an incident that is opened from an alert."""
