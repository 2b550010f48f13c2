"""The health and status routes, in states that a running bot cannot be put in quickly."""

from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest
from aiohttp.test_utils import TestClient, TestServer
from pydantic import SecretStr

from agents.extractor.extractor import Extractor
from agents.models import AgentStep, Incident, Report
from agents.pipeline import Pipeline
from agents.ports import UpstreamError
from agents.reader.reader import Reader
from bot.health.status import STALLED_AFTER_SECONDS, Health
from bot.intake.poller import Poller
from bot.web.api.backend import Backend
from bot.web.server import api_app
from bot.wiring.pipeline import InlineWorkers
from connectors.servicenow.settings import ServiceNowSettings
from storage.repositories.runs import Run

CHAIN = Pipeline(Reader([]), Extractor([SimpleNamespace(name="files")], InlineWorkers()))


async def ask(path, body=None, store=None, tickets=None, health=None):
    app = api_app(Backend(store, CHAIN, tickets, None, health), SecretStr("dummy"))
    async with TestClient(TestServer(app), headers={"Authorization": "Bearer dummy"}) as client:
        response = await client.request("POST" if body else "GET", f"/api/v1/{path}", json=body)
        return response.status, await response.json()


@pytest.mark.parametrize(
    ("state", "expected"),
    [
        (set(), (200, "ok")),
        ({"deaf"}, (503, "unhealthy")),
        ({"overdue"}, (503, "unhealthy")),
        ({"overdue", "follower"}, (200, "ok")),
        ({"overdue", "outage"}, (200, "degraded")),
        ({"overdue", "full"}, (200, "degraded")),
    ],
)
async def test_only_arias_own_faults_make_it_unhealthy(state, expected):
    tickets = AsyncMock(**{"now.side_effect": UpstreamError("unreachable", "ServiceNow is down.")})
    poller = Poller(tickets, None, AsyncMock(**{"get.return_value": None}), ServiceNowSettings(assignment_groups="all"))
    if "overdue" in state:
        poller.due_at -= STALLED_AFTER_SECONDS + 1
    if "outage" in state:
        await poller.poll()
    roles = {"is_leader": lambda: "follower" not in state, "is_listening": AsyncMock(return_value="deaf" not in state)}
    outbox, storage = SimpleNamespace(problem=""), SimpleNamespace(problem="Full." if "full" in state else "")
    status, reply = await ask("health", health=Health(*[None] * 6, CHAIN, outbox, poller, storage, "hitm", **roles))
    assert (status, reply["status"]) == expected


@pytest.mark.parametrize(("failure", "code"), [("refused", 502), ("timeout", 503)])
async def test_an_upstreams_failure_sets_the_code(failure, code):
    tickets = AsyncMock(**{"get.side_effect": UpstreamError(failure, "ServiceNow failed.")})
    status, reply = await ask("agent1/run", {"incident_number": "inc0010001"}, tickets=tickets)
    assert (status, reply["incident_number"], reply["error"]) == (code, "INC0010001", "ServiceNow failed.")


async def test_a_live_run_names_the_agent_at_work():
    steps = (AgentStep(agent="reader", state="done"), AgentStep(agent="extractor", state="running"))
    run = Run.new(Report(incident=Incident(number="INC0010001"), steps=steps), "poll")
    status, reply = await ask(f"runs/{run.run_id}/status", store=AsyncMock(**{"runs.get.return_value": run}))
    assert (status, reply["status"], reply["current_agent"]) == (200, "running", "agent2")
