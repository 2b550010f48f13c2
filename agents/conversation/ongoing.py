"""Whether it is still happening, from a new look at what was logged since. Silence alone never counts as fixed."""

import re
from datetime import UTC, datetime, timedelta

from agents.common.wording import counted
from agents.comparer.wording import duration
from agents.conversation.asked import Asked, lines, sentences
from agents.conversation.searches import MOST_HOSTS_SEARCHED, quoting
from agents.conversation.terms import stamp
from agents.conversation.verdict import headline
from agents.models import Answer, Citation, Evidence, Finding, Window
from agents.signatures.alarm import alarm_of
from agents.signatures.catalogue import SiteFiles, load_catalogue
from agents.signatures.reading import read_record

_FURTHEST_BACK = timedelta(hours=24)
_LATELY = timedelta(minutes=15)
_STRONG = 0.7
_PLAIN_WORD = re.compile(r"(?<![\w./\[-])[A-Za-z]{3,}(?![\w/-])|\w+(?:Error|Exception)\b|\b[A-Z]{3,5}-\d{4,5}")


async def ongoing(asked: Asked) -> Answer:
    finding, now = asked.finding, datetime.now(UTC)
    if not (asked.report.incident.opened_at and asked.log_search.targets_read):
        return Answer(text="I have no live log to look at again. Paste a newer one, and I will read it.")
    cited = [each.record.last_seen for each in (*finding.citations, finding.symptom) if each]
    ends = [each.ended for each in asked.evidence.comparisons if each.is_named]
    last = max(filter(None, [*cited, *ends]), default=asked.log_search.anchor)
    since = max(min(last + timedelta(seconds=1), now), now - _FURTHEST_BACK)
    window = Window(start=since, end=now)
    later = await asked.look_again(window)
    evidence = later.evidence or Evidence()
    gaps = [f"I could not read {each.host}. {each.detail}" for each in evidence.unreached]
    if not any(each.status != "failed" for each in evidence.outcomes):
        return Answer(text=sentences("I cannot tell.", *gaps, *(step.detail for step in later.failed_steps)))
    answer = (
        await _recurrence(asked, window, now)
        or _later_run(finding, evidence, since)
        or _later_lines(finding, later.finding, evidence, since)
    )
    footnote = sentences(f"I looked again just now, at what was logged since {stamp(since)}.", *gaps)
    return answer.model_copy(update={"footnote": footnote})


async def _recurrence(asked: Asked, window: Window, now: datetime) -> Answer | None:
    """By its words, since ranking may drop a line that has become usual."""
    proof = next(iter(asked.finding.citations), None)
    extractor = asked.extractor
    if not (proof and (words := await extractor.workers.run(telling_words, proof.quote, extractor.site_files))):
        return None
    look = await asked.log_search.search(asked.log_search.targets_read[:MOST_HOSTS_SEARCHED], words, window)
    timed = [
        (each.last_seen, each)
        for each in look.records
        if each.last_seen and window.start and each.last_seen >= window.start
    ]
    if not timed:
        return None
    last, record = max(timed, key=lambda each: each[0])
    times, ago = (
        counted(sum(each.count for _, each in timed), "more time"),
        duration(max(1, (now - last).total_seconds())),
    )
    lead = "It is still happening." if now - last <= _LATELY else "It came back."
    text = f"{lead} The error was logged {times}, the last {stamp(last)}, {ago} ago."
    return Answer(text=text, citations=(quoting(record, words[0]),))


def telling_words(quote: str, site_files: SiteFiles) -> list[str]:
    """What a signature knew it by, or else its longest words. None for a routine line, which comes with every run."""
    cause = read_record(quote, load_catalogue(site_files)).cause
    if cause and not cause.signature.fallback and not re.search(r"\d{3}|REDACTED", cause.text):
        return [cause.text.strip()]
    words = dict.fromkeys(_PLAIN_WORD.findall(quote)) if alarm_of(quote) else {}
    return sorted(words, key=len, reverse=True)[:4]


def _later_run(first: Finding, evidence: Evidence, since: datetime) -> Answer | None:
    runs = [each for each in evidence.comparisons if each.is_named and each.started and each.started >= since]
    for run in runs[:1]:
        ran = f"{run.job} ran again {stamp(run.started or since)}"
        proof = (Citation(record=run.last_record, quote=run.last_record.text[:260]),) if run.last_record else ()
        if run.ending == "unfinished":
            return Answer(text=f"Too early to say. {ran}, and has not ended.", citations=proof)
        if off := [
            f"• {each.summary}" for each in run.differences if each.strength >= _STRONG and each.kind != "ran_twice"
        ]:
            return Answer(text=lines(f"It does not look fixed. {ran}, and was not like its good runs:", *off[:3]))
        if run.ending == "succeeded" and _is_silent(first) and not (run.reader == "logs" and run.good_runs):
            return Answer(text=f"{ran}, and ended well. I cannot tell whether its output is right.", citations=proof)
        if run.ending == "failed":
            return Answer(text=f"It is not fixed. {ran}, and failed.", citations=proof)
        if run.ending == "succeeded":
            return Answer(text=f"It looks fixed. {ran}, and ended well.", citations=proof)
    return None


def _later_lines(first: Finding, later: Finding | None, evidence: Evidence, since: datetime) -> Answer:
    news = [each for each in later.citations if (each.record.last_seen or since) > since] if later else []
    if later and news and later.error_class not in ("none", "unknown") and not first.given_by:
        return Answer(text=f"There is trouble still: {headline(later)}", citations=tuple(news[:2]))
    if not evidence.lines_scanned:
        return Answer(text="I cannot tell. Nothing has been logged since, so nothing shows that it has run again.")
    read = counted(evidence.lines_scanned, "new line")
    errors = [each for each in evidence.patterns if each.level in ("ERROR", "FATAL") and not each.recovered]
    if errors:
        return Answer(
            text=f"In {read}, there are errors still:", citations=tuple(quoting(each, "") for each in errors[:2])
        )
    if _is_silent(first):
        return Answer(text=f"I cannot tell. I see no error in {read}, but I know of none that this fault logs.")
    if evidence.job_ending == "succeeded":
        return Answer(text=f"I see no error in {read}, and they show a job that ended well.")
    return Answer(text=f"I see no error in {read}. They show no good run either, so I cannot call it fixed.")


def _is_silent(finding: Finding) -> bool:
    """It came with no error, so the lack of one proves nothing."""
    return not any(alarm_of(each.quote) for each in finding.citations)
