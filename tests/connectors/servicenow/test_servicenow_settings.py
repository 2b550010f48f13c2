import subprocess
import sys

import pytest
from pydantic import ValidationError

from connectors.servicenow.settings import ServiceNowLogin, ServiceNowSettings

URL = "https://example.service-now.com"


@pytest.fixture
def login(monkeypatch):
    def login(**changes):
        for name, value in ({"URL": URL, "USER": "aria", "PASSWORD": "hunter2"} | changes).items():
            monkeypatch.setenv(f"SERVICENOW_{name}", value)
        return ServiceNowLogin()

    return login


@pytest.mark.parametrize(
    ("given", "url"),
    [
        ("example.service-now.com", URL),
        (f" {URL}/ ", URL),
        ("HTTPS://Example.service-now.com/now/nav/ui?x=1", URL),
        ("http://127.0.0.1:8080/", "http://127.0.0.1:8080"),
        ("http://[::1]:8080", "http://[::1]:8080"),
    ],
)
def test_the_url_is_cut_to_its_origin(login, given, url):
    assert login(URL=given).url == url


@pytest.mark.parametrize(
    ("changes", "start"),
    [
        ({"URL": ""}, "Set SERVICENOW_URL"),
        ({"URL": "http://example.com"}, "SERVICENOW_URL must start with https"),
        ({"URL": "http://127.0.0.1.example.com"}, "SERVICENOW_URL must start with https"),
        ({"URL": "https://aria:hunter2@example.com"}, "SERVICENOW_URL must hold no credentials"),
        ({"URL": "aria:hunter2"}, "SERVICENOW_URL is not"),
        ({"URL": "ftp://example.com"}, "SERVICENOW_URL is not"),
        ({"URL": "https://a..b"}, "SERVICENOW_URL is not"),
        ({"USER": ""}, "Set SERVICENOW_USER,"),
        ({"PASSWORD": ""}, "Set SERVICENOW_PASSWORD,"),
        ({"CLIENT_ID": "id"}, "Set SERVICENOW_CLIENT_SECRET,"),
        ({"USER": "", "PASSWORD": ""}, "Set SERVICENOW_USER and SERVICENOW_PASSWORD, or"),
    ],
)
def test_a_bad_login_names_the_variable_and_no_secret(login, changes, start):
    with pytest.raises(ValidationError) as raised:
        login(**changes)
    [problem] = raised.value.errors()
    assert problem["msg"].startswith(start)
    assert "hunter2" not in str(raised.value)


def test_oauth_wins_when_both_pairs_are_set(login):
    assert not login().uses_oauth
    assert login(CLIENT_ID="id", CLIENT_SECRET="hunter2").uses_oauth
    assert "hunter2" not in repr(login())


@pytest.mark.parametrize(("given", "groups"), [(None, None), ("all", "all"), (["DBA ", "a, b"], ("DBA", "a, b"))])
def test_groups_are_all_some_or_none(given, groups):
    assert ServiceNowSettings(assignment_groups=given).assignment_groups == groups


@pytest.mark.parametrize(
    "section",
    [{"assignment_groups": "DBA"}, {"assignment_groups": []}, {"assignment_groups": ["a^b"]}, {"poll_seconds": 0}],
)
def test_a_bad_section_gives_one_error_at_its_key(section):
    with pytest.raises(ValidationError) as raised:
        ServiceNowSettings(**section)
    assert [problem["loc"] for problem in raised.value.errors()] == [tuple(section)]


def test_settings_and_references_load_without_an_http_client():
    script = "import sys, connectors.servicenow.settings, connectors.servicenow.references; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"pysnow", "requests"} & set(loaded)
