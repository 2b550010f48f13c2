import sys
from types import SimpleNamespace

import pytest
from aiohttp import web

from agents.models import Reference, RunFacts
from agents.ports import UpstreamError
from connectors.logs.yarn import YarnSettings, YarnSource
from tests.fakes.sources import PLANTED, SECRET, WINDOW
from tests.fakes.sources.yarn import APPLICATION, Cluster, connected, container, listening
from tests.support.logs import ticket
from tests.support.work import no_retries, read_work


def failed_line(container_id, host, status=1):
    return f"WARN YarnAllocator: Container from a bad node: {container_id} on host: {host}. Exit status: {status}.\n"


def failing_cluster(address="here", **fields):
    cluster = Cluster(**fields)
    cluster.add_application("FAILED", diagnostics="User class threw exception: Job aborted")
    cluster.add_attempt("worker-1", address, stderr=failed_line(container(2), "worker-2"))
    cluster.add_node("worker-2", address=address)
    cluster.logs[container(2)] = {"stdout": PLANTED, "stderr": "", "launch_container.sh": "export KEY=hunter2"}
    return cluster


def standby(location):
    async def redirect(request):
        return web.Response(status=307, headers={"Location": location + request.path_qs} if location else {})

    app = web.Application()
    app.router.add_get("/{path:.*}", redirect)
    return app


async def read_at(url, **settings):
    async with connected(no_retries(), url=url, **settings) as source:
        return await read_work(source, "yarn_application", APPLICATION)


async def read(cluster, has_log_server=False, **settings):
    async with listening(cluster.application()) as url:
        return await read_at(url, log_server_url=f"{url}/ws/v1/history" if has_log_server else None, **settings)


def source_with(**settings):
    return YarnSource(YarnSettings(type="yarn", url="http://127.0.0.1:1", **settings), no_retries())


async def test_the_masters_log_leads_to_the_failed_executors_and_their_nodes():
    work = await read(failing_cluster(), timezone="Europe/Paris")
    assert [(file.host, file.path) for file in work.files] == [
        (APPLICATION, "diagnostics"),
        ("worker-1", f"master/{container(1)}/stderr"),
        ("worker-2", f"{container(2)}/stdout"),
    ]
    assert "Job aborted" in work.failed
    assert work.failed.endswith(f"Exit status: 1.\n{PLANTED}\n")
    assert (work.leads, work.left_out, work.files[-1].timezone) == (["worker-2", "worker-1"], "", "Europe/Paris")


async def test_the_last_good_run_and_a_rerun_are_known_by_name():
    cluster = Cluster()
    cluster.add_application("FAILED", name="orders_daily_2026-03-04")
    cluster.add_application("SUCCEEDED", -1450, seconds=40, name="orders_daily_2026-03-03")
    cluster.add_application("SUCCEEDED", -2890, seconds=50, name="orders_daily_2026-03-02")
    cluster.add_application("SUCCEEDED", -60, seconds=9, name="refunds")
    facts = {"title": "application orders_daily_2026-03-04", "seconds": 120, "last_good_seconds": 40}
    assert (await read(cluster)).run == RunFacts(**facts)
    cluster.add_application("UNDEFINED", 2, name="orders_daily_2026-03-04")
    assert (await read(cluster)).run == RunFacts(**facts, is_retrying=True)


async def test_an_application_that_succeeded_gives_nothing():
    cluster = Cluster()
    cluster.add_application("SUCCEEDED")
    assert (await read(cluster)).files == []


async def test_a_ticket_names_a_failed_application():
    cluster = Cluster()
    cluster.add_application("FAILED", name="orders_daily.py")
    cluster.add_application("FAILED", -200, name="orders_daily.py")
    cluster.add_application("FAILED", name="refunds")
    cluster.add_application("SUCCEEDED", name="stock")
    async with listening(cluster.application()) as url, connected(no_retries(), url=url) as source:
        found = await source.find(ticket(short_description="Orders daily failed before stock"), WINDOW)
    assert found == [Reference(kind="yarn_application", value=APPLICATION)]


async def test_only_sick_nodes_that_had_a_part_in_the_run_are_reported():
    cluster = failing_cluster()
    cluster.add_node("worker-2", "UNHEALTHY", "1/1 local-dirs are bad: /data/1")
    cluster.add_node("worker-3", "LOST", heard=-9)
    cluster.add_node("worker-4", "LOST", heard=-9000)
    cluster.add_node("worker-5", "UNHEALTHY", "always is")
    work = await read(cluster)
    assert "Node worker-2:8041 reported UNHEALTHY with details: 1/1 local-dirs are bad" in work.failed
    assert [file.host for file in work.files if file.path == "node report"] == ["worker-2", "worker-3"]
    assert work.leads == ["worker-2", "worker-3", "worker-1"]


async def test_every_sick_node_counts_for_an_application_that_got_no_container():
    cluster = Cluster(attempts=[{"id": 1, "containerId": "", "nodeId": "", "nodeHttpAddress": ""}])
    cluster.add_application("UNDEFINED")
    cluster.add_node("worker-5", "UNHEALTHY", "log-dirs are bad")
    assert "log-dirs are bad" in (await read(cluster)).failed


async def test_aggregated_logs_come_from_the_log_server_and_without_one_the_gap_says_so():
    assert PLANTED in (await read(failing_cluster(is_aggregated=True), has_log_server=True)).failed
    work = await read(failing_cluster(is_aggregated=True))
    assert "Job aborted" in work.failed
    assert "set `log_server_url`" in work.left_out


async def test_the_end_of_a_long_log_is_kept():
    cluster = failing_cluster()
    cluster.logs[container(2)] = {"stderr": "the start\n" + "routine\n" * 300_000 + PLANTED}
    work = await read(cluster)
    assert PLANTED in work.failed
    assert "the start" not in work.failed
    assert work.left_out == f"read only the last 2 MB of {container(2)}/stderr"


async def test_a_list_of_runs_that_cannot_be_read_costs_no_evidence():
    work = await read(failing_cluster(is_forbidden=lambda request: request.path.endswith("/apps")))
    assert PLANTED in work.failed
    assert work.left_out.startswith("could not read the job's other runs")


async def test_a_jobs_log_cannot_send_aria_to_another_host_or_application():
    cluster, foreign = failing_cluster(), container(3).replace("_0001_", "_0099_")
    lines = [(foreign, "worker-2"), (container(4), "stranger"), (container(2), "worker-2", 0)]
    cluster.logs[container(1)]["stderr"] = "".join(failed_line(*line) for line in lines)
    work = await read(cluster, hosts=["*"])
    assert {request.match_info.get("id") for request in cluster.requests} == {None, APPLICATION, container(1)}
    assert (work.leads, work.left_out) == (["worker-1"], f"YARN does not list the node of {container(4)}")


@pytest.mark.parametrize("hosts", [[], ["127.0.0.1"]])
async def test_a_node_is_asked_only_if_hosts_allows_it_and_never_gets_the_password(hosts):
    node = failing_cluster()
    async with listening(node.application()) as node_url:
        manager = failing_cluster(node_url.removeprefix("http://"))
        work = await read(manager, hosts=hosts, user="aria", password=SECRET)
    assert (PLANTED in work.failed, bool(node.requests)) == (bool(hosts), bool(hosts))
    assert ("not among this source's `hosts`" in work.left_out) is not bool(hosts)
    assert all("Authorization" in request.headers for request in manager.requests)
    assert not any("Authorization" in request.headers for request in node.requests)


@pytest.mark.parametrize("hosts", [[], ["127.0.0.1"]])
async def test_a_nodes_redirect_is_followed_only_if_hosts_allows_it(hosts):
    history = failing_cluster(is_aggregated=True)
    async with listening(history.application()) as url:
        work = await read(failing_cluster(is_aggregated=True, nodes_redirect_to=url), hosts=hosts, user="aria")
    assert PLANTED in work.failed if hosts else history.requests == []
    assert all(request.query["user.name"] == "aria" for request in history.requests)


@pytest.mark.parametrize("other", ["redirects", "knows no active one", "is broken"])
async def test_the_active_resource_manager_is_found(other):
    async with listening(failing_cluster().application()) as active:
        first = standby(active if other == "redirects" else "") if other != "is broken" else web.Application()
        async with listening(first) as url:
            assert PLANTED in (await read_at([url, active])).failed


@pytest.mark.parametrize("form", ["http://{}", "http://aria@{}", "ftp://{}", "//{}"])
async def test_a_standbys_redirect_to_an_address_that_is_not_allowed_is_not_followed(form):
    elsewhere, hosts = failing_cluster(), [] if form == "http://{}" else ["127.0.0.1"]
    async with (
        listening(elsewhere.application()) as other,
        listening(standby(form.format(other.removeprefix("http://")))) as url,
    ):
        with pytest.raises(UpstreamError) as raised:
            await read_at(url, hosts=hosts)
    assert (raised.value.failure, elsewhere.requests) == ("rejected", [])


async def test_each_request_carries_its_own_kerberos_token_for_its_host(monkeypatch):
    asked = []

    def client(credential, hostname, service, protocol):
        asked.append((credential, f"{service}/{hostname}"))
        return SimpleNamespace(step=lambda: b"ticket")

    monkeypatch.setattr("connectors.logs.yarn.kerberos.find_spec", lambda name: True)
    monkeypatch.setitem(sys.modules, "spnego", SimpleNamespace(client=client))
    cluster = failing_cluster()
    await read(cluster, kerberos=True, principal="aria@EXAMPLE.COM")
    assert asked == [("aria@EXAMPLE.COM", "HTTP/127.0.0.1")] * len(cluster.requests)
    assert {request.headers["Authorization"] for request in cluster.requests} == {"Negotiate dGlja2V0"}


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"kerberos": True}, r'pip install "\.\[kerberos\]"'),
        ({"keytab": "aria.keytab"}, "need `kerberos: true`"),
        ({"password": SECRET}, "needs `user`"),
    ],
)
def test_settings_that_cannot_work_are_refused_at_start(monkeypatch, settings, advice):
    monkeypatch.setattr("connectors.logs.yarn.kerberos.find_spec", lambda name: None)
    with pytest.raises(ValueError, match=advice):
        source_with(**settings)


@pytest.mark.parametrize("hostile", ["", "..", f"{APPLICATION}/state", f"{APPLICATION}?a=b", f"{APPLICATION}\n"])
async def test_hostile_ids_are_not_followed(hostile):
    source = source_with()
    assert not source.follows(Reference(kind="yarn_application", value=hostile))
    with pytest.raises(UpstreamError, match="not a YARN application id"):
        await read_work(source, "yarn_application", hostile)


@pytest.mark.parametrize(("failed_dags", "is_read"), [(1, True), (0, False)])
async def test_a_tez_session_that_ended_well_is_read_if_one_of_its_dags_failed(failed_dags, is_read):
    cluster = Cluster()
    stats = f"Session stats:submittedDAGs=2, successfulDAGs=1, failedDAGs={failed_dags}, killedDAGs=0\n"
    cluster.add_application("SUCCEEDED", name="HIVE-c6500b16", diagnostics=stats)
    cluster.add_attempt("worker-1", syslog_dag_1772590000000_0001_2=PLANTED)
    assert (PLANTED in (await read(cluster)).failed) is is_read


async def test_the_masters_logs_of_good_runs_are_the_baseline_and_lost_ones_are_no_gap():
    cluster = failing_cluster()
    for days in (1, 2, 3, 4):
        good = cluster.add_application("SUCCEEDED", -1440 * days)
        cluster.add_attempt(f"worker-{days + 4}", application=good, stderr=f"{days} days ago")
    del cluster.logs[container(1, application=cluster.applications[2]["id"])]
    work = await read(cluster)
    assert (work.baseline, work.left_out) == ("1 days ago\n3 days ago\n", "")
    assert {(file.host, file.is_failed_run) for file in work.files if file.is_baseline} == {("worker-1", False)}


async def test_logs_that_are_closed_to_the_account_name_the_acl_in_the_gap_and_in_the_check():
    cluster = failing_cluster(is_forbidden=lambda request: "/containers/" in request.path)
    assert "spark.ui.view.acls" in (await read(cluster)).left_out
    async with listening(cluster.application()) as url, connected(no_retries(), url=url) as source:
        assert "spark.ui.view.acls" in await source.check()
