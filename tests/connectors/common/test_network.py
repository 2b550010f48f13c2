"""Back-off and the circuit breaker, on a clock that the test moves."""

import asyncio
import logging
from types import SimpleNamespace

import pytest

from agents.ports import UpstreamError
from connectors.common.network import Network, NetworkSettings

DOWN = UpstreamError("unreachable", "Splunk is down.")


class Server:
    """Gives its answers in turn, and then the last one for ever."""

    def __init__(self, *answers):
        self.answers, self.asked = answers, 0

    async def __call__(self):
        answer = self.answers[min(self.asked, len(self.answers) - 1)]
        self.asked += 1
        if isinstance(answer, Exception):
            raise answer
        return answer


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock, really_sleep = SimpleNamespace(now=1000.0, pauses=[]), asyncio.sleep

    async def sleep(seconds):
        clock.pauses.append(seconds)
        await really_sleep(0)

    monkeypatch.setattr(asyncio, "sleep", sleep)
    monkeypatch.setattr("connectors.common.network.time", SimpleNamespace(monotonic=lambda: clock.now))
    return clock


def limited(seconds):
    return UpstreamError("rate_limited", "Splunk is limiting ARIA's rate.", seconds)


def without_retries():
    return Network(NetworkSettings(attempts=1))


async def failure_of(network, request, times=1):
    for _ in range(times):
        with pytest.raises(UpstreamError) as raised:
            await network.call("splunk", request)
    return raised.value


async def test_an_outage_is_retried_with_pauses_that_grow_to_a_cap(clock):
    server = Server(*[DOWN] * 6, "records")
    assert await Network(NetworkSettings(attempts=7)).call("splunk", server) == "records"
    assert len(clock.pauses) == 6
    assert 0 < clock.pauses[0] < clock.pauses[-1] == max(clock.pauses) == 2


@pytest.mark.parametrize(
    ("failure", "requests"),
    [("unreachable", 3), ("rate_limited", 3), ("timeout", 1), ("garbled", 1), ("refused", 1), ("rejected", 1)],
)
async def test_only_what_a_retry_can_mend_is_retried(failure, requests):
    server = Server(UpstreamError(failure, "It failed."))
    assert (await failure_of(Network(), server)).failure == failure
    assert server.asked == requests


async def test_a_retry_goes_to_the_log_and_not_to_standard_output(capsys, caplog):
    with caplog.at_level(logging.INFO, "aria"):
        await Network().call("splunk", Server(DOWN, "records"))
    assert [record.fields["reason"] for record in caplog.records] == ["Splunk is down."]
    assert capsys.readouterr().out == ""


async def test_a_short_retry_after_is_waited_out(clock):
    assert await Network().call("splunk", Server(limited(2.5), "records")) == "records"
    assert clock.pauses == [2.5]


async def test_a_long_retry_after_fails_calls_until_it_has_passed(clock):
    network, server = Network(), Server(limited(120), "records")
    await failure_of(network, server)
    clock.now += 100
    assert str(await failure_of(network, server)).endswith("rate. ARIA will ask again in 20 s.")
    assert (server.asked, clock.pauses) == (1, [])
    clock.now += 20
    assert await network.call("splunk", server) == "records"


async def test_no_retry_after_silences_a_source_for_more_than_an_hour(clock):
    network, server = Network(), Server(limited(float("inf")), "records")
    await failure_of(network, server)
    clock.now += 3600
    assert await network.call("splunk", server) == "records"


async def test_three_failures_open_the_breaker_of_that_server_alone():
    network, server = without_retries(), Server(DOWN)
    assert "ask again in 30 s" in str(await failure_of(network, server, times=5))
    assert server.asked == 3
    assert await network.call("airflow", Server("records")) == "records"


async def test_after_the_pause_a_failure_reopens_the_breaker_and_a_success_closes_it(clock):
    network, server = without_retries(), Server(*[DOWN] * 4, "records", DOWN)
    await failure_of(network, server, times=3)
    clock.now += 30
    await failure_of(network, server, times=2)
    assert server.asked == 4
    clock.now += 30
    assert await network.call("splunk", server) == "records"
    await failure_of(network, server, times=3)
    assert server.asked == 8


async def test_a_refusal_shows_that_the_server_is_up():
    network, server = without_retries(), Server(DOWN, DOWN, UpstreamError("rejected", "No such run."), DOWN, "records")
    await failure_of(network, server, times=4)
    assert await network.call("splunk", server) == "records"


@pytest.mark.parametrize("late_answer", ["records", DOWN])
async def test_a_request_already_under_way_does_not_cancel_a_retry_after(late_answer):
    network, started, may_answer = without_retries(), asyncio.Event(), asyncio.Event()

    async def slow():
        started.set()
        await may_answer.wait()
        return await Server(late_answer)()

    under_way = asyncio.create_task(network.call("splunk", slow))
    await started.wait()
    await failure_of(network, Server(limited(120)))
    may_answer.set()
    await asyncio.gather(under_way, return_exceptions=True)
    assert (await failure_of(network, Server("records"))).retry_after == 120


async def test_signing_in_within_a_request_does_not_multiply_the_retries():
    network, token_route = Network(), Server(DOWN)
    error = await failure_of(network, lambda: network.call("splunk", token_route))
    assert (token_route.asked, str(error)) == (3, str(DOWN))
