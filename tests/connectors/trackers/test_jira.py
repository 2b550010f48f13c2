import pytest
from aiohttp import web

from agents.models.filing import Document, Part
from agents.ports import UpstreamError
from bot.sandbox.serving import serve
from connectors.common.network import NetworkSettings
from connectors.trackers.jira import Jira, check_jira
from connectors.trackers.settings import JiraSettings
from tests.fakes.jira_server import SITE, TOKEN, JiraServer
from tests.support.reports import an_incident


@pytest.mark.parametrize("is_cloud", [True, False])
async def test_the_check_passes_without_writing(is_cloud):
    server = JiraServer(is_cloud)
    async with serve(server.app) as url:
        assert "may create a Task in OPS" in await check_jira(JiraSettings(**server.settings(url)), NetworkSettings())
    assert set(server.methods) == {"GET"}


@pytest.mark.parametrize(
    ("changes", "lacking", "named"),
    [
        ({"token": "other"}, "", "refused ARIA's credentials"),
        ({"project": "NOPE"}, "", "follow_up.jira.project"),
        ({"issue_type": "Postmortem"}, "", "follow_up.jira.issue_type to one of Task"),
        ({}, "CREATE_ISSUES", "lacks Create Issues in OPS"),
        ({}, "BROWSE_PROJECTS", "lacks Browse Projects in OPS"),
    ],
)
async def test_the_check_names_what_to_mend(changes, lacking, named):
    server = JiraServer()
    server.permissions.discard(lacking)
    async with serve(server.app) as url:
        with pytest.raises(UpstreamError, match=named) as raised:
            await check_jira(JiraSettings(**server.settings(url, **changes)), NetworkSettings())
    assert TOKEN not in str(raised.value)


async def test_text_is_never_markup_and_the_sites_fields_go_along():
    server = JiraServer()
    server.required = {"components"}
    lines = (r"[~admin] \[a|http://example.com] !x.png! {html}", "-Xmx2g on cdp-worker_03\nh1. *loud*")
    document = Document(
        title="two\nlines " + "x" * 300, parts=(Part(heading="Cause", lines=lines),), about=an_incident()
    )
    async with serve(server.app) as url:
        settings = JiraSettings(**server.settings(url, fields={"components": [{"name": "Data"}]}))
        jira = Jira(settings, NetworkSettings())
        filed = await jira.create(document, "abc123")
        await jira.close()

    assert filed.url == f"{url}/browse/OPS-1"
    assert server.issues["OPS-1"]["description"].splitlines() == [
        "h2. Cause",
        r"* \[\~admin\] &#92;\[a\|http://example.com\] \!x.png\! \{html\}",
        r"* \-Xmx2g on cdp-worker_03 h1. \*loud*",
        "",
        "ARIA ref abc123",
    ]


async def filed_with(settings, lines=("It ran out of memory.",)):
    jira = Jira(JiraSettings(**settings), NetworkSettings())
    try:
        document = Document(title="Postmortem", parts=(Part(heading="Cause", lines=lines),), about=an_incident())
        return await jira.create(document, "abc123")
    finally:
        await jira.close()


@pytest.mark.parametrize("is_cloud", [True, False])
async def test_the_check_names_a_required_field_that_is_not_set(is_cloud):
    server = JiraServer(is_cloud)
    server.required = {"components"}
    async with serve(server.app) as url:
        with pytest.raises(UpstreamError, match=r"requires components \(Components\); "):
            await check_jira(JiraSettings(**server.settings(url)), NetworkSettings())
        await check_jira(JiraSettings(**server.settings(url, fields={"components": []})), NetworkSettings())


async def test_an_expired_token_is_not_taken_for_a_wrong_project():
    server = JiraServer()
    async with serve(server.app) as url:
        with pytest.raises(UpstreamError, match="refused ARIA's credentials"):
            await filed_with(server.settings(url, token="expired"))


async def test_through_the_gateway_for_scoped_tokens_links_lead_to_the_site():
    server, gateway = JiraServer(), web.Application()
    gateway.add_subapp("/ex/jira/cloud-id", server.app)
    async with serve(gateway) as url:
        assert (await filed_with(server.settings(f"{url}/ex/jira/cloud-id"))).url == f"{SITE}/browse/OPS-1"


async def test_a_description_past_jiras_limit_is_cut_and_keeps_its_marker():
    server = JiraServer()
    async with serve(server.app) as url:
        await filed_with(server.settings(url), ("[x]" * 100,) * 100)
    assert server.issues["OPS-1"]["description"].endswith("\\]\n(cut short)\n\nARIA ref abc123")
