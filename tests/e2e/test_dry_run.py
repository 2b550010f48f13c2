import pytest

from agents.ports import UpstreamError
from bot.cli.dry_run import ReadOnlyLogin
from connectors.servicenow.table_api import TableApi
from tests.support.alerts import post_alert
from tests.support.api import API_TOKEN, call, run, until_healthy
from tests.support.running import WEBHOOK_TOKEN


async def test_its_servicenow_client_cannot_write(world):
    ticket, servicenow = world.servicenow.add_incident(short_description="failed"), world.servicenow
    login = ReadOnlyLogin(url=world.environment["SERVICENOW_URL"], user=servicenow.user, password=servicenow.password)
    with pytest.raises(UpstreamError, match="dry run"):
        await TableApi(login).patch("incident", ticket["sys_id"], {"work_notes": "A note."})
    assert not servicenow.work_notes(ticket["number"])


async def test_with_nothing_set_it_prints_the_samples_cards_and_serves_only_health(world):
    world.environment, world.config["sources"] = {"ARIA_DRY_RUN": "true"}, []
    await world.launch()
    await world.until(lambda: "this work note" in world.output or world.process.returncode is not None)
    assert "sample incidents" in world.output
    assert "ARIA would post" in world.output
    await until_healthy(world)
    assert (await call(world, "runs"))[0] == 404
    world.process.terminate()
    assert await world.process.wait() == 0


async def test_with_sources_and_no_servicenow_an_alert_is_triaged_from_those_sources(world):
    world.environment = {"ARIA_DRY_RUN": "true", "ARIA_WEBHOOK_TOKEN": WEBHOOK_TOKEN}
    world.write_log("edge-07", "ERROR java.io.IOException: No space left on device: /srv/ours")
    await world.launch()
    await until_healthy(world)
    await post_alert(f"http://127.0.0.1:{world.port}", "alert", {"title": "Export failed", "hosts": ["edge-07"]})
    await world.until(lambda: "/srv/ours" in world.output)
    assert "sample incidents" not in world.output
    world.process.terminate()
    await world.process.wait()


async def test_it_reads_servicenow_and_touches_nothing_real(world):
    world.environment |= {"ARIA_DRY_RUN": "1", "ARIA_API_TOKEN": API_TOKEN}
    number = world.open_ticket()
    await world.launch()
    await until_healthy(world)
    await run(world, "pipeline", number)
    await world.until(lambda: "this work note" in world.output)
    assert "OutOfMemoryError" in world.output
    assert not world.slack.calls
    assert not world.servicenow.work_notes(number)
    assert not (world.folder / "data").exists()
    world.process.terminate()
    await world.process.wait()
