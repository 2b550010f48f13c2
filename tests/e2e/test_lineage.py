"""OpenLineage events in at the route, and a card out."""

import gzip
import json
from datetime import UTC, datetime

import aiohttp

from bot.sandbox.slack import ON_CALL
from bot.sandbox.stale_dashboard import lineage_settings, open_stale_dashboard, week_until
from bot.sandbox.transcript import as_text
from tests.support.running import WEBHOOK_TOKEN

TOKEN = "dummy-lineage-token"


async def test_a_stale_dashboard_is_traced_with_its_deadline_and_a_ticket_of_the_same_origin_folds(world):
    now, url = datetime.now(UTC), f"http://127.0.0.1:{world.port}"
    world.environment["ARIA_LINEAGE_TOKEN"] = TOKEN
    world.config["lineage"] = lineage_settings(now)
    await world.start()

    async def post(body, token=TOKEN, **headers):
        headers = {"Authorization": f"Bearer {token}", **headers}
        async with aiohttp.request("POST", f"{url}/api/v1/lineage", data=body, headers=headers) as response:
            return response.status, (await response.json())["error"]

    event, zipped = json.dumps(next(week_until(now))).encode(), {"Content-Encoding": "gzip"}
    assert (await post(event, WEBHOOK_TOKEN))[0] == 401
    assert await post(event.replace(b'"runId"', b'"id"')) == (400, "run.runId: Field required.")
    assert (await post(gzip.compress(b" " * (9 << 20)), **zipped))[0] == 413
    assert (await post(event, **zipped))[0] == 400
    assert world.rows("SELECT count(*) FROM lineage_runs") == [(0,)]
    assert await post(gzip.compress(event), **zipped) == (200, None)

    number = await open_stale_dashboard(url, TOKEN, world.servicenow, now)
    await world.slack.command(ON_CALL, number)
    card = as_text(await world.card_with_buttons(number))
    for text in (
        "ingest_payments failed: HTTP request not authorised  (",
        "auth",
        "raw.payments",
        "Affects: revenue_dashboard (Finance BI)",
        "restart by",
    ):
        assert text in card

    other = world.servicenow.add_incident(short_description="marts.order_totals has too few rows", priority="3")
    await world.post_webhook({"number": other["number"]})
    await world.card_showing(number, "+1 related ticket")
