"""The dashboard over a real store, through HTTP and in Chromium."""

from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import aiohttp
import pytest
from aiohttp import web
from playwright.async_api import expect
from pydantic import SecretStr

from agents.models import (
    Advice,
    AgentStep,
    Anomaly,
    Deadline,
    Impact,
    Memory,
    ModelCall,
    ModelReply,
    SourceOutcome,
    SpecialistFinding,
    ToolCall,
)
from agents.models.comparison import Comparison, Difference
from bot.sandbox.serving import serve
from bot.web.dashboard import routes, sign_in
from bot.web.dashboard.charts import error_chart, timeline
from storage.drivers.sqlite import SqliteDatabase
from storage.repositories.proposals import Decision
from storage.repositories.runs import Announcement, Run
from storage.store import Store
from tests.support.browser import browser_page
from tests.support.reports import OPENED, a_citation, a_finding, a_record, a_report, an_incident, some_evidence, steps

TOKEN = "dummy-api-token"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
HOSTILE = """</pre>"'><img src=x onerror=document.title='hit'><script>document.title='hit'</script>{{7*7}}"""
PATIENCE_MS = 30_000


@pytest.fixture
async def store(tmp_path):
    database = await SqliteDatabase.open(tmp_path / "aria.db")
    yield Store(database)
    await database.close()


@asynccontextmanager
async def replica(store, token=TOKEN):
    app = web.Application()
    app.add_routes(routes(store, token and SecretStr(token)))
    async with serve(app) as url:
        yield f"{url}/dashboard"


@pytest.fixture
async def home(store):
    async with replica(store) as url:
        yield url


async def add_run(store, number="INC0010001", note="ARIA triage", **changes):
    run = Run.new(a_report(**{"incident": an_incident(number=number)} | changes), "poll")
    await store.runs.open_first(run, "C1")
    await store.runs.finish(replace(run, status="success"), Announcement({"text": "verdict"}, note))
    return run.run_id


async def fetch(url, headers=BEARER):
    async with aiohttp.request("GET", url, headers=headers) as response:
        return response.status, await response.text()


async def post_token(home, token=TOKEN, then="", headers=None):
    form = {"token": token, "then": then}
    async with aiohttp.request("POST", f"{home}/sign-in", data=form, headers=headers, allow_redirects=False) as reply:
        return reply


async def enter(page, token=TOKEN):
    await page.get_by_label("API token").fill(token)
    await page.get_by_role("button", name="Sign in").click()


async def test_a_runs_page_sets_each_difference_beside_the_good_runs_line_as_text(store, home):
    lines = {"tonight": a_record(text="regions=uk"), "before": a_record(text=f"regions=eu,uk {HOSTILE}")}
    difference = Difference(kind="setting", subject="regions", label="regions", summary="regions lost eu.", **lines)
    comparison = Comparison(job="load", reader="logs", good_runs=4, differences=(difference,), path=("load", "revenue"))
    run_id = await add_run(store, evidence=some_evidence(comparisons=(comparison,)))
    section = (await fetch(f"{home}/runs/{run_id}"))[1].partition('id="comparisons"')[2].partition("</section>")[0]
    parts = ("4 good runs", "load → revenue", "regions lost eu.", "regions=uk", "last good run, 4 Mar", "regions=eu,uk")
    assert sorted(parts, key=section.index) == list(parts)
    assert "<script>" not in section
    assert 'id="comparisons"' not in (await fetch(f"{home}/runs/{await add_run(store, 'INC0010002')}"))[1]


async def test_no_page_shows_anything_without_the_token(store, home):
    run_id = await add_run(store)
    await store.memories.remember(Memory(incident_number="INC0010001"))
    strangers = [{}, {"Accept": "text/html"}, {"Authorization": "Bearer no"}, {"Cookie": f"aria_dashboard={TOKEN}"}]
    for path in ("", "/", f"/runs/{run_id}", "/trends", "/memory"):
        assert (await fetch(home + path))[0] == 200
        for headers in strangers:
            status, text = await fetch(home + path, headers)
            assert (status, "INC0010001" in text) == (401, False)


async def test_the_cookie_hides_the_token_and_works_on_any_replica_that_has_it(store, home):
    cookie = (await post_token(home, headers={"X-Forwarded-Proto": "https"})).cookies["aria_dashboard"]
    assert (cookie["httponly"], cookie["secure"], cookie["samesite"]) == (True, True, "Lax")
    assert TOKEN not in cookie.value
    headers = {"Cookie": f"aria_dashboard={cookie.value}"}
    async with replica(store) as other, replica(store, "a-new-token") as rotated:
        assert [(await fetch(url, headers))[0] for url in (other, rotated)] == [200, 401]
    assert (await fetch(home, {"Cookie": f"aria_dashboard=9{cookie.value}"}))[0] == 401


async def test_a_cookie_expires(home, monkeypatch):
    monkeypatch.setattr(sign_in, "_LASTS_SECONDS", -5)
    cookie = (await post_token(home)).cookies["aria_dashboard"]
    assert (await fetch(home, {"Cookie": f"aria_dashboard={cookie.value}"}))[0] == 401


@pytest.mark.parametrize("then", ["https://example.com/", "//example.com", "/dashboard\r\nX: y", "/dashboard/../x"])
async def test_signing_in_leads_only_to_the_dashboard(home, then):
    assert (await post_token(home, then=then)).headers["Location"] == "/dashboard"


async def test_bad_addresses_get_a_reason(home):
    expected = {
        "?page=0": (400, "number from 1"),
        f"?page={'9' * 30}": (400, "number from 1"),
        "?from=yesterday": (400, "should be a date"),
        "?band=%3Cb%3E": (400, "high, medium, low"),
        "?incident=%00%ff'&from=0001-01-01&to=9999-12-31": (200, "No run matches"),
        "/trends?days=100000": (400, "7, 30, 90"),
        "/runs/unknown": (404, "no such run"),
        "/runs/not.an.id/": (404, "no such page"),
    }
    for path, (status, reason) in expected.items():
        got, text = await fetch(home + path, BEARER | {"Accept": "text/html"})
        assert (got, reason in text) == (status, True), path


async def test_a_browser_gets_a_page_at_every_address_of_the_dashboard(store, home):
    async with replica(store, None) as off:
        for path in ("/", "/dashboard/", "/dashboard/sign-in", "/dashboard/sign-out", "/dashboard/typo"):
            for url, expected in ((home, (401, "<h1>Sign in")), (off, (404, "The dashboard is off"))):
                status, text = await fetch(url.removesuffix("/dashboard") + path, {"Accept": "text/html"})
                assert (status, text[:9], expected[1] in text) == (expected[0], "<!doctype", True), path
    assert "<html" not in (await fetch(f"{home}/typo"))[1]


async def test_a_part_of_a_number_filters_and_a_whole_number_finds_only_its_own_runs(store, home):
    numbers = ("INC0012", "INC00123", "INC0045")
    for number in numbers:
        await add_run(store, number)
    for typed, expected in {
        "12": numbers[:2],
        "inc004": numbers[2:],
        "INC0012": numbers[:1],
        "%25": (),
        "_": (),
    }.items():
        _, page = await fetch(f"{home}?incident={typed}")
        assert tuple(number for number in numbers if f">{number}</a>" in page) == expected, typed


async def test_the_list_filters_pages_and_follows_new_runs(store, home):
    for number in range(52):
        await add_run(store, f"INC{number:07}")
    await add_run(store, "INC0000099", finding=a_finding(error_class="disk"))
    async with browser_page(f"{home}?error_class=oom") as page:
        await enter(page, "wrong")
        await expect(page.get_by_role("alert")).to_have_text("That is not the token.")
        await enter(page)
        rows = page.locator("tbody tr")
        await expect(rows).to_have_count(50)
        await page.get_by_role("link", name="Older").click()
        await expect(rows).to_have_count(2)

        await page.get_by_label("Class").select_option("disk")
        await page.get_by_role("button", name="Filter").click()
        await expect(rows).to_contain_text(["INC0000099"])
        await add_run(store, "INC0000100", finding=a_finding(error_class="disk"))
        await expect(rows).to_contain_text(["INC0000100", "INC0000099"], timeout=PATIENCE_MS)

        await page.get_by_role("button", name="Sign out").click()
        await expect(page.get_by_label("API token")).to_be_visible()


async def test_a_run_shows_its_calls_and_then_its_decision_which_reaches_the_trends(store, home):
    run_id = await add_run(store)
    reply = ModelReply(model="m1", stop="answered", text="The heap.", tokens_in=1200, tokens_out=80, cost_usd=0.0125)
    await store.ledger(run_id).record(ModelCall(purpose="investigate", prompt="Why?", reply=reply, duration_ms=900))
    await store.proposals.decide(await add_run(store, "INC0010002"), Decision("rejected", "U2", "Teammate"))
    async with browser_page(f"{home}/runs/{run_id}") as page:
        await enter(page)
        await expect(page.locator("#verdict")).to_contain_text("Java heap exhausted")
        await expect(page.locator("#timeline b")).to_have_text(["reader", "extractor", "classifier"])
        await page.locator("#call-1 summary").click()
        await expect(page.locator("#call-1")).to_contain_text("1,200 in, 80 out · $0.0125")

        await store.proposals.decide(run_id, Decision("approved", "U1", "On-call", "Edited"))
        await expect(page.locator("#decision")).to_contain_text("Edited and approved by On-call", timeout=PATIENCE_MS)
        assert await page.locator("#call-1 pre:visible").all_text_contents() == ["Why?", "The heap."]
        await expect(page.locator("#call-1 summary")).to_be_focused()

        await page.get_by_role("link", name="Trends").click()
        await expect(page.locator("#approvals")).to_contain_text("1 of 2 approved, 1 after an edit")
        await expect(page.locator("#spend")).to_contain_text("$0.0125 on 1 call")


async def test_a_run_shows_the_specialists_and_their_sources_only_if_it_had_any(store, home):
    busy = Anomaly(kind="cpu", entity="web", strength=0.8, summary="CPU rose to 98%.", onset=OPENED)
    evidence = some_evidence(
        specialists=(SpecialistFinding(specialist="resource", examined="6 metrics", anomalies=(busy,)),),
        signal_outcomes=(
            SourceOutcome(source="prometheus", host="metrics", status="read", lines=6),
            SourceOutcome(source="jaeger", host="traces", status="failed", detail="Timed out."),
        ),
    )
    _, page = await fetch(f"{home}/runs/{await add_run(store, evidence=evidence)}")
    for part in (
        "CPU rose to 98%.",
        "strength 0.80, from 03:12:00 UTC",
        "prometheus · 6 series",
        "jaeger · Timed out.",
    ):
        assert part in page
    _, page = await fetch(f"{home}/runs/{await add_run(store, 'INC0010002')}")
    assert 'id="specialists"' not in page


async def test_a_run_shows_its_deadline(store, home):
    deadline = Deadline(name="revenue", due=OPENED + timedelta(hours=3), timezone="UTC", restart_by=OPENED)
    _, page = await fetch(f"{home}/runs/{await add_run(store, advice=Advice(impact=Impact(deadlines=(deadline,))))}")
    assert f"restart by {OPENED:%H:%M}" in page


async def test_hostile_text_stays_text_and_fits_a_phone(store, home):
    long = HOSTILE + "x" * 400
    run_id = await add_run(
        store,
        note=long,
        incident=an_incident(short_description=long, ci=long, url="javascript:document.title='hit'"),
        steps=steps(long, reader="failed"),
        evidence=some_evidence(patterns=(a_record(id="r2", text=long, host=long, path=long),)),
        finding=a_finding(label=long, culprit=long, values=((long, long),), citations=(a_citation(text=long),)),
    )
    await store.proposals.decide(run_id, Decision("approved", "U1", long))
    tool = ToolCall(id="1", name=long, arguments={"words": long})
    reply = ModelReply(model=long, stop="tools", text=long, tool_calls=(tool,))
    await store.ledger(run_id).record(ModelCall(purpose="investigate", prompt=long, reply=reply, duration_ms=1))
    await store.memories.remember(Memory(incident_number="INC1", title=long, fix=long, url="javascript:1"))
    async with browser_page(width=320) as page:
        await page.set_extra_http_headers(BEARER)
        complaints = []
        page.on("console", lambda message: complaints.append(message.text))
        await page.goto(f"{home}/trends")
        await page.locator("summary").click()
        assert await page.evaluate("document.documentElement.scrollWidth") == 320
        assert (await page.locator("header").bounding_box())["height"] < 60
        for path in ("", f"/memory?q={HOSTILE}", f"/runs/{run_id}"):
            response = await page.goto(home + path)
            assert "default-src 'none'" in response.headers["content-security-policy"]
            assert HOSTILE[:60] in await page.locator("main").text_content()
            assert await page.locator("main :is(img, script, [href^=javascript])").count() == 0
            assert await page.evaluate("document.documentElement.scrollWidth") == 320
        assert await page.locator("#evidence pre").all_text_contents() == [long, long]
        assert complaints == []


async def test_memory_is_listed_and_searched(store, home):
    await store.memories.remember(Memory(incident_number="INC1", fix="Renewed the keytab"))
    await store.memories.remember(Memory(incident_number="INC2", fix="Cleared the disk"))
    everything, found = [(await fetch(f"{home}/memory{query}"))[1] for query in ("", "?q=KEYTAB")]
    assert [("INC1" in text, "INC2" in text) for text in (everything, found)] == [(True, True), (True, False)]


async def test_a_run_that_has_only_begun_has_a_page(store, home):
    run = Run.new(a_report(finding=None, evidence=None, final=False, steps=steps(reader="running")), "poll")
    await store.runs.open_first(run, "C1")
    assert "There is none yet." in (await fetch(f"{home}/runs/{run.run_id}"))[1]
    assert "No verdict yet" in (await fetch(home))[1]


def test_the_error_chart_keeps_every_count_and_leaves_out_records_with_no_time():
    spread = a_record(id="r2", count=300, first_seen=OPENED - timedelta(minutes=20), last_seen=OPENED)
    untimed = a_record(id="r3", first_seen=None)
    chart = error_chart(a_report(evidence=some_evidence(patterns=(a_record(), spread, untimed))))
    assert (sum(chart.records), sum(chart.cited)) == pytest.approx((312, 12))
    assert error_chart(a_report(evidence=some_evidence(patterns=(untimed,)))) is None


def test_agents_that_ran_side_by_side_overlap_on_the_timeline():
    def step(after, took):
        return AgentStep(agent="any", state="done", started_at=OPENED + timedelta(seconds=after), duration_ms=took)

    lanes = timeline([step(0, 1000), step(1, 3000), step(1, 1000)], datetime.now(UTC))
    assert [(lane.left, lane.width) for lane in lanes] == [(0, 25), (25, 75), (25, 25)]
