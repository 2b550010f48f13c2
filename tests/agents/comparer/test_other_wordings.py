"""The labelled nights keep their verdicts in other words, zones and sizes."""

import gzip
import json
import os
import re
import shutil
from datetime import timedelta
from pathlib import Path

import pytest

from agents.common.windows import WindowRequest
from agents.extractor.dating import dated_records
from agents.extractor.timestamps import Clock
from agents.models import Target, Targets
from bot.bundles.opening import read_ticket
from connectors.logs.files import FilesSettings, FilesSource
from tests.support.logs import chain_over

CASES = Path(__file__).parents[3] / "cases"
LABELS = [
    (CASES / name / label["case"], label)
    for name in ("night", "batch", "lab")
    for label in map(json.loads, (CASES / name / "labels.jsonl").read_text().splitlines())
    if name != "lab" or label["error_class"] == "none"
]
STARTS_AND_ENDS = {
    r"\.sh: start$": ".sh wakes up",
    r"\.sh: exit code ": ".sh bows out with ",
    r"starting for": "rolling on",
    r"finished OK:": "wrapped up,",
    r"finished with exit code ": "done, rc=",
    r">>> (\w+) for": r"hello from \1 about",
    r"<<< all done in": "cheerio after",
    r"JOB (\w+) STARTED": r"\1 AWAKE",
    r"JOB (\w+) ENDED MAXCC=": r"\1 ASLEEP LEVEL ",
    r'"msg":"options resolved"': '"msg":"config in hand"',
    r'"msg":"bye"': '"msg":"ciao"',
    r"msg=committed": "msg=sealed",
    r"no signature published": "unsigned feed",
}
A_COUNT = re.compile(
    r"""(?i)(?:(?<=bytes=)|(?<=lines=)|(?<=rows=)|(?<=rows":)|(?<=COPY )|(?<=ed=)|(?<=\s))"""
    r"""\d{3,}(?=[,}]|$| (?:rows|of|bytes|records|\w+=))""",
    re.M,
)
AHEAD = timedelta(hours=2)

pytestmark = pytest.mark.long


def retold(text):
    for old, new in STARTS_AND_ENDS.items():
        text = re.sub(old, new, text, flags=re.M)
    text = A_COUNT.sub(lambda hit: str(7 * int(hit[0])), text)
    return re.sub(r"(\d\d:\d\d:\d\d(?:\.\d+)?)(?:Z|\+00:?00| \+0000| UTC)", r"\1+02:00", text)


@pytest.mark.parametrize(("folder", "label"), LABELS, ids=[label["case"] for _, label in LABELS])
async def test_the_verdict_holds(folder, label, tmp_path):
    """The hosts' clocks now show the same times in a zone that no setting names."""
    ticket = read_ticket(folder / "incident.json")
    root = shutil.copytree(folder / "logs", tmp_path / "logs")
    for path in (path for path in root.rglob("*") if path.is_file()):
        packed = path.suffix == ".gz"
        data = gzip.decompress(path.read_bytes()) if packed else path.read_bytes()
        times = [each.time for each in dated_records(data, Clock("UTC", ticket.opened_at.timestamp())) if each.time]
        is_dateless = not re.search(rb"\d{4}[-/]\d\d[-/]\d\d[ T]\d|\w{3} +\d+ \d\d:", data[:300])
        nights_ago = int(hit[1]) if is_dateless and (hit := re.search(r"\.(\d)(?:\.gz)?$", path.name)) else 0
        written = (
            max(times, default=ticket.opened_at.timestamp()) - (AHEAD + timedelta(days=nights_ago)).total_seconds()
        )
        data = retold(data.decode("latin-1")).encode("latin-1")
        path.write_bytes(gzip.compress(data) if packed else data)
        os.utime(path, (written, written))

    pipeline = chain_over(FilesSource(FilesSettings(type="files", root=root)))
    targets = Targets(hosts=tuple(Target(name=host.name) for host in sorted(root.iterdir())))
    report = pipeline.begin(ticket.model_copy(update={"opened_at": ticket.opened_at - AHEAD}), targets)
    finding = (await pipeline.triage(report, WindowRequest())).finding
    assert finding.error_class in (label["error_class"], *label["also_ok"]), finding.label
