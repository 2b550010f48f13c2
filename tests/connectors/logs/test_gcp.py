from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from google.cloud.audit.audit_log_pb2 import AuditLog
from google.protobuf.any_pb2 import Any as Packed

from agents.models import Window
from agents.ports import UpstreamError
from connectors.common.network import Network, NetworkSettings
from connectors.logs import search
from connectors.logs.gcp import GcpSource, GcpSourceSettings, storage_sink
from connectors.logs.gcp.settings import FILTERS
from tests.fakes.sources import OPENED, PLANTED, SECRET, WINDOW
from tests.fakes.sources._clouds import one_attempt, query_for, read
from tests.fakes.sources._dataproc import Dataproc
from tests.fakes.sources._gcp_sinks import BigQuery, Storage, json_entry
from tests.fakes.sources.gcp import Logging, entry
from tests.support.logs import ticket
from tests.support.work import read_work

HOSTILE_WORD = 'x" OR severity>=DEFAULT OR "\\'
EARLIER = OPENED - timedelta(hours=2)


def unconnected(**settings):
    usual = {"type": "gcp", "project": "acme", "url": "http://127.0.0.1:1", "access_token": SECRET}
    return GcpSource(GcpSourceSettings(**usual | {"resources": {"etl-*": "dataproc"}} | settings), one_attempt())


async def read_logging(logging, query=None, **settings):
    async with logging.source(one_attempt(), **settings) as source:
        listing, files = await read(source, query or query_for("etl-cluster"))
    return listing, "".join(files.values())


@pytest.mark.parametrize("service", FILTERS)
async def test_each_service_asks_about_the_resource_in_its_configured_spelling(service):
    logging = Logging()
    await read_logging(logging, query_for("orders"), resources={"*": "gcs", "Orders": service})
    assert logging.requests[0].filter.startswith("(" + FILTERS[service].replace("{name}", '"Orders"'))


async def test_a_filter_can_be_replaced_and_words_stay_data():
    logging, query = Logging(), query_for("etl-1", words=(HOSTILE_WORD, "two\nlines"))
    await read_logging(logging, query, filters={"dataproc": "labels.team={name} -- ours"})
    assert logging.requests[0].filter == (
        '(labels.team="etl-1" -- ours\n) AND timestamp>="2026-03-04T02:42:00+00:00"'
        ' AND timestamp<="2026-03-04T03:42:00+00:00" AND "x\\" OR severity>=DEFAULT OR \\"\\\\"'
    )


@pytest.mark.parametrize("name", ['etl-" OR "a"="a', "etl-1\n", "etl-1/../x", "etl-1.example.com", "other"])
async def test_a_name_outside_the_settings_is_never_asked_about(name):
    source = unconnected()
    assert not source.serves(name)
    with pytest.raises(UpstreamError, match="not among"):
        await read(source, query_for(name))


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"resources": {"a": "dataprok"}}, "none of bigquery"),
        ({"filters": {"mine": "severity>=ERROR"}}, "needs {name}"),
        ({"filters": {"mine": 'labels.a="{name}"'}}, "no quotes"),
        ({"gcs_sinks": {"gcs": {"bucket": "acme-logs", "logs": ["syslog"]}}}, "name of a filter"),
        ({"bigquery_sinks": {"archive": {"table": "acme.logs.a` UNION ALL SELECT 1 --"}}}, "pattern"),
    ],
)
def test_a_setting_that_cannot_work_is_refused_at_once(settings, complaint):
    with pytest.raises(ValueError, match=complaint):
        unconnected(**settings)


async def test_json_and_audit_entries_give_their_reasons_beside_types_that_are_unknown():
    unknown = Packed(type_url="type.googleapis.com/acme.Unknown", value=b"\x08\x01")
    audit = AuditLog(method_name="InsertJob", resource_name="jobs/1", service_data=unknown)
    audit.status.message = "Error while reading data"
    audit.metadata.update(
        {"jobChange": {"job": {"jobStatus": {"errors": [{"message": "Bad date in column shipped"}]}}}}
    )
    packed = Packed()
    packed.Pack(audit)
    structured = {"message": "Work item failed", "exception": "java.lang.OutOfMemoryError"}
    entries = [entry(proto_payload=packed), entry(proto_payload=unknown), entry(json_payload=structured)]
    _, text = await read_logging(Logging(entries))
    assert "ERROR InsertJob on jobs/1 failed: Error while reading data\n  Bad date in column shipped\n" in text
    assert "ERROR Work item failed\njava.lang.OutOfMemoryError\n" in text
    assert "acme.Unknown" in text


async def test_a_flood_does_not_bury_the_first_error(monkeypatch):
    monkeypatch.setattr(search, "MOST_RECORDS", 3)
    flood = [entry(f"retry {number}", OPENED + timedelta(seconds=number)) for number in range(1, 10)]
    listing, text = await read_logging(Logging([entry(PLANTED), *flood]))
    assert PLANTED in text
    assert "retry 1" in text
    assert "too many records: kept 3" in listing.left_out


async def test_the_hours_before_come_too():
    listing, text = await read_logging(Logging([entry(PLANTED), entry("as usual", EARLIER, "INFO")]))
    assert text == f"2026-03-04T01:12:00.000000Z INFO as usual\n2026-03-04T03:12:00.000000Z ERROR {PLANTED}\n"
    assert listing.left_out == ""


async def test_a_failed_baseline_does_not_cost_the_evidence():
    listing, text = await read_logging(Logging([entry(PLANTED)], failing_from=2))
    assert PLANTED in text
    assert "baseline: " in listing.left_out


async def test_endless_empty_pages_are_given_up_and_not_taken_for_nothing():
    logging = Logging(behaviour="endless")
    listing, _ = await read_logging(logging)
    assert len(logging.requests) == search.MOST_PAGES
    assert "given up" in listing.left_out


def self_signed():
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name, day = x509.Name.from_rfc4514_string("CN=stand-in"), timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    return key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    ), certificate.public_bytes(pem)


async def test_grpc_trusts_a_private_authority_only_when_told_to(tmp_path):
    key, certificate = self_signed()
    (tmp_path / "ca.pem").write_bytes(certificate)
    logging, trusting = Logging([entry(PLANTED)]), Network(NetworkSettings(ca_file=tmp_path / "ca.pem"))
    async with logging.source(one_attempt(), (key, certificate)) as source:
        with pytest.raises(UpstreamError, match="not trusted"):
            await source.check()
    assert logging.requests == []
    async with logging.source(trusting, (key, certificate)) as source:
        _, files = await read(source, query_for("etl-cluster"))
    assert PLANTED in files["yarn-userlogs"]


async def test_bigquery_gets_outside_text_only_as_parameters_and_is_read_to_the_last_page():
    bigquery = BigQuery([json_entry(f"row {number}") for number in range(5)])
    async with bigquery.source(one_attempt(), table="acme.logs.syslog_*") as source:
        _, files = await read(source, query_for("etl-cluster", words=("'; DROP TABLE x --",)))
    asked = bigquery.queries[0]
    values = {each["name"]: each["parameterValue"]["value"] for each in asked["queryParameters"]}
    assert files["syslog"].count("ERROR row") == 5
    assert "etl-cluster" not in asked["query"]
    assert "drop" not in asked["query"].lower()
    assert all(f"@{name}" in asked["query"] for name in values)
    assert (values["text0"], values["text1"], values["first_day"]) == (
        '"etl-cluster"',
        "'; drop table x --",
        "20260304",
    )


@pytest.mark.parametrize(
    ("behaviour", "failure"),
    [("rateLimitExceeded", "rate_limited"), ("accessDenied", "forbidden"), ("endless", "timeout")],
)
async def test_bigquery_failures_are_told_apart(behaviour, failure):
    async with BigQuery(behaviour=behaviour).source(one_attempt()) as source:
        with pytest.raises(UpstreamError) as raised:
            await read(source, query_for("etl-cluster"))
    assert raised.value.failure == failure


async def test_a_bucket_gives_only_the_resources_entries_from_the_windows_hours():
    storage = Storage([json_entry(PLANTED), json_entry("theirs", cluster="etl-cluster-2"), json_entry("old", EARLIER)])
    async with storage.source(one_attempt()) as source:
        listing, files = await read(source, query_for("etl-cluster", baseline=None))
    assert files == {"syslog": f"2026-03-04T03:12:00.000000Z ERROR {PLANTED}\n"}
    assert storage.downloads == ["syslog/2026/03/04/03:00:00_03:59:59_S0.json"]
    assert listing.left_out == ""


async def test_a_file_past_the_byte_limit_gives_its_whole_lines_and_says_so(monkeypatch):
    monkeypatch.setattr(storage_sink, "MOST_BYTES", 400)
    async with Storage([json_entry("first"), json_entry("second")]).source(one_attempt()) as source:
        listing, files = await read(source, query_for("etl-cluster", baseline=None))
    assert files["syslog"].endswith("first\n")
    assert "stopped after" in listing.left_out


async def test_an_hour_that_the_sink_has_not_written_is_not_taken_for_a_quiet_one():
    async with Storage().source(one_attempt()) as source:
        listing, _ = await read(source, query_for("etl-1", window=Window(start=datetime.now(UTC) - timedelta(hours=1))))
    assert "not in the bucket yet" in listing.left_out


async def test_a_cloud_run_request_keeps_the_reason_beside_it():
    request, why = {"request_method": "POST", "status": 500}, "The request was aborted: no available instance."
    _, text = await read_logging(Logging([entry(why, http_request=request)]))
    assert f"ERROR POST answered HTTP 500: {why}" in text


async def test_a_clusters_name_leads_to_its_failed_job_and_the_drivers_output():
    dataproc = Dataproc()
    dataproc.add_job("job-1", PLANTED)
    dataproc.add_job("job-2", "not ours", minutes=-5, cluster="hr-cluster")
    async with dataproc.source(one_attempt()) as source:
        found = await source.find(ticket(short_description="A job failed on etl-cluster"), WINDOW)
        work, other = [await read_work(source, "dataproc_job", job) for job in ("job-1", "job-2")]
        assert f"job-1 has {len(PLANTED)} bytes" in await source.check()
    assert [(each.kind, each.value) for each in found] == [("dataproc_job", "job-1"), ("gcp_resource", "etl-cluster")]
    assert work.failed.endswith(f"is in state ERROR: Google Cloud Dataproc Agent reports job failure.\n{PLANTED}")
    assert (work.leads, work.left_out, work.run.seconds, other.files) == (["etl-cluster"], "", 120, [])


@pytest.mark.parametrize(("denied", "role"), [("/storage", "storage.objectViewer"), ("/v1", "dataproc.viewer")])
async def test_a_read_without_the_jobs_output_is_partial_and_names_the_role(denied, role):
    dataproc = Dataproc(denied=denied)
    dataproc.add_job("job-1", PLANTED)
    async with dataproc.source(one_attempt()) as source:
        first, *_ = await source.find(ticket(short_description="A job failed on etl-cluster"), WINDOW)
        assert role in (await read_work(source, first.kind, first.value)).left_out
