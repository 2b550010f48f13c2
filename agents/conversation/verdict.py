"""Answers from the verdict. A person's word has already replaced one that they rejected."""

import re

from agents.common.host_names import UNNAMED_HOST
from agents.common.wording import counted
from agents.conversation.advice import stakes
from agents.conversation.asked import MOST_SHOWN, Asked, lines, sentences
from agents.conversation.terms import stamp
from agents.models import Answer, ErrorClass, Finding
from agents.models.truth import CLASS_MEANINGS

_CLASS_WORDS: dict[ErrorClass, str] = {
    "oom": "oom|memory|heap", "cpu": "cpu", "disk": "disk|space|storage", "network": "network|dns|firewall",
    "auth": "auth|kerberos|permission|password|credential|cert", "quota": "quota|throttl", "db_lock": "lock|deadlock",
    "service_down": "down|outage", "config": "config|setting", "code": "code|bug", "data": r"data\b|schema",
}  # fmt: skip


def headline(finding: Finding) -> str:
    label = finding.label.rstrip(".") + (f" on {finding.culprit}" if finding.culprit else "")
    if finding.given_by:
        return f"{label}."
    lead = "Cause unknown. " if finding.error_class == "unknown" else ""
    return f"{lead}{label} ({finding.band} confidence {finding.confidence:.2f})."


async def cause(asked: Asked) -> Answer:
    finding = asked.finding
    chain = " → ".join(link.claim.rstrip(".") for link in finding.chain)
    text = sentences(headline(finding), finding.explanation, *finding.dissent, *finding.doubts)
    return Answer(
        text=lines(text, f"How it happened: {chain}." if finding.chain[1:] else ""), citations=finding.citations
    )


async def summary(asked: Asked) -> Answer:
    incident, finding = asked.report.incident, asked.finding
    opened = f"Opened {stamp(incident.opened_at)}, now {incident.state}." if incident.opened_at else ""
    text = lines(
        opened and f"{incident.priority} {incident.number}: {incident.short_description.rstrip('.')}. {opened}",
        sentences(headline(finding), finding.explanation),
        *stakes(asked.report)[:2],
        f"Next: {finding.next_steps[0].text}" if finding.next_steps else "",
    )
    return Answer(text=text, citations=finding.citations[:1])


async def evidence(asked: Asked) -> Answer:
    finding, read = asked.finding, counted(asked.evidence.lines_scanned, "line")
    if finding.citations:
        return Answer(text=f"Of {read}, the verdict rests on this:", citations=finding.citations)
    if not asked.evidence.patterns:
        return Answer(text="The logs held nothing in the window.")
    text = sentences(finding.explanation if finding.given_by else "", f"The most telling of {read}:")
    return Answer(text=text, citations=asked.cite(asked.evidence.patterns))


async def confidence(asked: Asked) -> Answer:
    finding, record = asked.finding, asked.report.advice.track_record
    if finding.given_by:
        return Answer(text=f"I give no confidence, since {finding.given_by} rejected my verdict. {headline(finding)}")
    lead = {"high": "Fairly sure:", "medium": "Probable, but not certain:", "low": "Only a guess:"}[finding.band]
    text = lines(
        sentences("I do not know." if finding.error_class == "unknown" else lead, headline(finding)),
        sentences(*finding.doubts, *finding.dissent),
        f"Runner-up: {finding.rivals[0].label}." if finding.rivals else "Nothing I read points at another cause.",
        finding.to_settle and f"To settle it: {finding.to_settle}",
        record and f"At this confidence I have been right {record[0]} of {record[1]} times here.",
    )
    return Answer(text=text, citations=finding.citations[:1])


async def alternative(asked: Asked) -> Answer:
    finding, wanted = asked.finding, asked.question.lower()
    suspects = [name for name, words in _CLASS_WORDS.items() if re.search(rf"\b(?:{words})", wanted)]
    suspect = next((each for each in suspects if each != finding.error_class), None)
    if finding.given_by or (suspects and not suspect):
        return await cause(asked)
    if rivals := [each for each in finding.rivals if suspect in (None, each.error_class)]:
        signs = "; ".join(each.label for each in rivals)
        return Answer(
            text=f"There is a sign of this too: {signs}. It weighs less than my verdict: {headline(finding)}",
            citations=tuple(filter(None, [*(each.citation for each in rivals), *finding.citations[:1]])),
        )
    what = f"{suspect} ({CLASS_MEANINGS[suspect]})" if suspect else "anything else"
    text = f"Nothing in the lines I read made {what} a leading cause. My verdict: {headline(finding)}"
    return Answer(text=text, citations=finding.citations[:1])


async def next_steps(asked: Asked) -> Answer:
    finding = asked.finding
    if finding.given_by:
        return Answer(text=f"My steps were for a verdict that is rejected. {(await cause(asked)).text}")
    steps = [
        f"{number}. {f'({step.risk} risk) ' * (step.risk in ('medium', 'high'))}{step.text}"
        for number, step in enumerate(finding.next_steps, 1)
    ]
    if not steps:
        return Answer(text=f"I have no step to suggest. {headline(finding)}")
    return Answer(text=lines(*steps, finding.warning and f"⚠️ {finding.warning}"))


async def rerun(asked: Asked) -> Answer:
    finding = asked.finding
    if finding.given_by:
        said = f"I cannot tell, since {finding.given_by} rejected the verdict that my advice was for."
        return Answer(text=sentences(said, headline(finding) if finding.confidence else ""))
    outlook = {
        "will_fail": "a plain rerun will do the same.",
        "may_help": "a rerun may help.",
        "not_needed": "no rerun is needed.",
        "harmful": "a rerun would do harm.",
        "unknown": "I cannot tell whether a rerun will help.",
    }[finding.rerun]
    is_hedged = finding.rerun != "unknown" and finding.band != "high"
    runs = [each for each in asked.evidence.comparisons if each.is_named]
    is_retrying = any(each.run and each.run.is_retrying for each in asked.evidence.outcomes)
    text = lines(
        sentences(f"If I am right, {outlook}" if is_hedged else outlook[0].upper() + outlook[1:], headline(finding)),
        f"First: {finding.next_steps[0].text}"
        if finding.next_steps and finding.rerun not in ("may_help", "not_needed")
        else "",
        "⚠️ A retry was already running when I looked." if is_retrying else "",
        *(f"⚠️ {each.job} had not ended, and may still be running." for each in runs if each.ending == "unfinished"),
        finding.warning and f"⚠️ {finding.warning}",
        ""
        if finding.rerun in ("not_needed", "harmful")
        else "Logs do not show whether the job is safe to repeat, so check what this run wrote.",
    )
    return Answer(text=text)


async def host(asked: Asked) -> Answer:
    finding = asked.finding
    if finding.given_by:
        return Answer(text=f"{finding.given_by} rejected my verdict, so I blame no host. {headline(finding)}")
    logged = dict.fromkeys(name for each in finding.citations for name in (each.record.host, *each.record.hosts))
    others = [name for name in logged if name not in (finding.culprit, UNNAMED_HOST)]
    text = sentences(
        f"{finding.culprit} is at fault: {finding.label.rstrip('.')}." if finding.culprit else "I blame no one host.",
        f"The evidence is {'also ' * (finding.culprit in logged)}in the logs of {', '.join(others[:8])}."
        * bool(others),
    )
    return Answer(text=text, citations=finding.citations[:1])


async def onset(asked: Asked) -> Answer:
    opened = asked.report.incident.opened_at
    failed = [each for each in asked.evidence.comparisons if each.is_named and each.ending == "failed"]
    ticket = sentences(
        *(f"{each.job} failed {stamp(each.ended)}." for each in failed[:1] if each.ended),
        f"The ticket opened {stamp(opened)}." if opened else "",
    )
    timed = [(time, each) for each in asked.finding.citations if (time := each.record.since or each.record.first_seen)]
    if not timed:
        return Answer(text=sentences("I have no line with a time that shows the cause.", ticket))
    began, citation = min(timed, key=lambda each: each[0])
    record, failure = citation.record, asked.finding.symptom
    text = sentences(
        f"It has been logged since at least {stamp(began)}." if record.since else f"It first shows {stamp(began)}.",
        f"It came {counted(record.count, 'time')}, the last {stamp(record.last_seen)}."
        if record.count > 1 and record.last_seen
        else "",
        "The same line was logged in earlier hours too." if record.novelty == "usual" and not record.since else "",
        f"The failure that followed shows {stamp(time)}." if failure and (time := failure.record.first_seen) else "",
        ticket,
    )
    return Answer(text=text, citations=(citation,))


async def timeline(asked: Asked) -> Answer:
    records = {each.id: each for each in (*(one.record for one in asked.finding.citations), *asked.evidence.patterns)}
    stamped = [each for each in records.values() if each.first_seen and each.id in asked.log_search.records]
    ordered = sorted(stamped[:MOST_SHOWN], key=lambda record: record.first_seen or asked.log_search.anchor)
    text = "The most telling records, in the order they first appeared:" if ordered else "These logs carry no times."
    return Answer(text=text, citations=asked.cite(ordered))


async def sources(asked: Asked) -> Answer:
    window = asked.evidence.window
    read = [
        f"{each.host} ({each.source}): {each.status}, {counted(each.lines, 'line')}. {each.detail}".strip()
        for each in asked.evidence.outcomes
    ]
    span = f"From {stamp(window.start)} to {stamp(window.end)}:" if window.start and window.end else ""
    return Answer(text=lines(span, *read) if read else "The ticket named no host that I can read.")


async def differences(asked: Asked) -> Answer:
    comparisons = asked.evidence.comparisons
    told = []
    for run in ([each for each in comparisons if each.is_named] or comparisons)[:3]:
        if not run.good_runs:
            told.append(sentences(f"I found no earlier good run of {run.job} to compare with.", run.gap))
            continue
        last = f", the last of which ended {stamp(run.last_good)}" if run.last_good else ""
        what = f"{run.job}, {run.compared}," if run.compared else run.job
        told.append(sentences(f"I compared {what} with {counted(run.good_runs, 'good run')}{last}.", run.gap))
        strongest = sorted(run.differences, key=lambda each: -each.strength)[:MOST_SHOWN]
        told += [f"• {each.summary}" for each in run.differences if each in strongest] or ["Nothing differs."]
    if told:
        return Answer(text=lines(*told))
    new = [each for each in asked.evidence.patterns if each.novelty == "new"]
    text = "I found no earlier good run to compare with."
    return Answer(text=text + " These lines are new, against the hours before:" * bool(new), citations=asked.cite(new))
