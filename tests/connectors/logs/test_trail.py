"""One failure, two systems away from its alert."""

from agents.common.windows import WindowRequest
from agents.extractor.extractor import Extractor
from agents.pipeline import Pipeline
from agents.reader.reader import Reader
from blocks.slack.card import card
from bot.wiring.pipeline import InlineWorkers
from connectors.logs.files import FilesSettings, FilesSource
from tests.blocks.checks import shown
from tests.fakes.sources import airflow, yarn
from tests.support.logs import at, ticket
from tests.support.reports import a_truth
from tests.support.work import no_retries


async def test_airflow_is_followed_to_yarn_and_on_to_a_hosts_log(tmp_path):
    scheduler, cluster = airflow.Airflow(), yarn.Cluster()
    task_log = [f"Submitted application {yarn.APPLICATION}", "AirflowException: Cannot execute spark-submit"]
    scheduler.add_task(scheduler.add_run("failed"), "failed", task_log, hostname="scheduler-1")
    cluster.add_application("FAILED", name="etl", diagnostics="Application failed 2 times")
    cluster.add_attempt("worker-1", stderr="ERROR Executor: RECEIVED SIGNAL TERM")
    for host, line in (
        ("worker-1", "kernel: Out of memory: Killed process 4242 (java)"),
        ("worker-2", "No space left on device"),
    ):
        (tmp_path / host).mkdir()
        (tmp_path / host / "messages").write_text(at(-9, line))

    async with (
        airflow.serving(scheduler, no_retries()) as airflow_source,
        yarn.listening(cluster.application()) as url,
        yarn.connected(no_retries(), url=url, user="aria", password=yarn.SECRET) as yarn_source,
    ):
        sources = [airflow_source, yarn_source, FilesSource(FilesSettings(type="files", root=tmp_path))]
        chain = Pipeline(Reader(sources), Extractor(sources, InlineWorkers()))
        report = await chain.triage(chain.begin(ticket(ci="Nightly batch")), WindowRequest())

    assert (report.finding.error_class, report.finding.culprit, report.finding.band) == ("oom", "worker-1", "high")
    task, application, host = report.evidence.trail
    assert ("orders_daily" in task, yarn.APPLICATION in application, host) == (True, True, "worker-1")
    assert "Killed process 4242" in shown(card(a_truth(report)))
    assert "Trail: " in shown(card(a_truth(report)))
