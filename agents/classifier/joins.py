"""Who did it: a second look at the logs, for the lines that share an id with the verdict's."""

import asyncio
import time
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from functools import partial

from agents.classifier.clues import Clue, clues_by_class
from agents.common.focus import Focus
from agents.extractor.extractor import Extractor
from agents.extractor.joining import Question, actors_in, lines_of_actors
from agents.extractor.patterns import PatternTable
from agents.extractor.periods import Periods
from agents.models import Actor, Evidence, Finding, LogQuery, Window
from agents.signatures.catalogue import Catalogue, SiteFiles, load_catalogue
from agents.signatures.reading import read_record
from agents.signatures.schema import Who

_LOOKS_BACK = timedelta(hours=26)
"""Far enough to see last night's sessions end, and so to know that endings are logged."""
_MOST_SECONDS = 8


def clue_to_who(clues: Sequence[Clue], culprit: str | None) -> Clue | None:
    """The server's own record has ids that a client's copy lacks."""
    asking = [clue for clue in clues if clue.match.signature.who and clue.weight >= 0.5 * clues[0].weight]
    return next((clue for clue in asking if clue.record.host == culprit), next(iter(asking), None))


def id_in(clue: Clue, who: Who, catalogue: Catalogue) -> str:
    if who.find == "own":
        kind = catalogue.actors[who.actor]
        return kind.pull(kind.match, clue.record.text)
    return clue.match.signature.pull([who.id], clue.record.text) if who.find == "named" else ""


async def with_actors(
    evidence: Evidence, finding: Finding, focus: Focus, extractor: Extractor, deadline: float
) -> Evidence:
    deadline = min(deadline, time.monotonic() + _MOST_SECONDS)
    questions = await extractor.workers.run(_questions, evidence, finding, focus, extractor.site_files)
    answers = await asyncio.gather(*(_answer(each, evidence, extractor, deadline) for each in questions))
    actors = tuple(actor for answer in answers for actor in answer)
    patterns = {each.id: each for each in (*evidence.patterns, *(actor.record for actor in actors))}
    return evidence.model_copy(update={"actors": actors, "patterns": tuple(patterns.values())})


def _questions(evidence: Evidence, finding: Finding, focus: Focus, site_files: SiteFiles) -> list[Question]:
    catalogue = load_catalogue(site_files)
    records = [(pattern, read_record(pattern.text, catalogue)) for pattern in evidence.patterns]
    ours = (each for each in clues_by_class(records) if each[0].match.signature.error_class == finding.error_class)
    clue = clue_to_who(next(ours, []), finding.culprit)
    if not (clue and clue.record.first_seen):
        return []
    questions, record, at = [], clue.record, clue.record.first_seen.timestamp()
    for who in clue.match.signature.who:
        host = {"log": record.host, "host": finding.culprit or record.host, "anywhere": ""}[who.where]
        place = host, record.path if who.where == "log" else ""
        if (name := id_in(clue, who, catalogue)) or who.find in ("most", "latest"):
            questions.append(Question(record.id, who, catalogue.actors[who.actor], at, place, name, focus.job_names))
    return questions


async def _answer(question: Question, evidence: Evidence, extractor: Extractor, deadline: float) -> tuple[Actor, ...]:
    host, words = question.place[0], (question.id,) if question.id else ()
    window = Window(start=datetime.fromtimestamp(question.at, UTC) - _LOOKS_BACK, end=evidence.window.end)
    periods, task = Periods.of(window, question.at, has_baseline=False), partial(lines_of_actors, question=question)
    holders = (each for each in evidence.outcomes if each.lines and host in ("", each.host, *each.log_hosts))
    targets = dict.fromkeys(each.target for each in holders if each.target)
    looks = (
        extractor.fetch(LogQuery(target=it, window=window, words=words), periods, deadline, task) for it in targets
    )
    table = PatternTable()
    for result in (result for results in await asyncio.gather(*looks) for result in results):
        # A count of a part would be a wrong count.
        if result.outcome.status == "partial" and not question.id:
            return ()
        table.merge(result.table)
    return await extractor.workers.run(actors_in, table, question)
