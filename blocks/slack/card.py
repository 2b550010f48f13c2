"""The incident's one channel message: verdict above process, in as little height as will do."""

from agents.models import Citation, Finding, Incident, Report
from agents.models.acting import Acknowledgement
from agents.models.board import CardState
from agents.models.truth import Truth
from blocks.common import differences, phrases
from blocks.common.kit import (
    Block,
    Message,
    button,
    code,
    context,
    fenced,
    fitted,
    for_bold,
    joined,
    line,
    local_time,
    section,
    shortened,
)
from blocks.slack.advice import advice_lines
from blocks.slack.decisions import earlier_word, note_blocks, rejected_verdict
from blocks.slack.fix import fix_blocks
from blocks.slack.suspects import suspects_line
from blocks.slack.ticket import MOST_NAMED, mention, ticket_blocks

APPROVE, EDIT, REJECT, EVIDENCE = "aria_approve", "aria_edit", "aria_reject", "aria_evidence"
CORRECT, RELATED, NOTE_RELATED = "aria_correct", "aria_related", "aria_note_related"

_STEP_MARKS = {"waiting": "▫️", "running": "⏳", "done": "✅", "failed": "❌"}


def card(
    truth: Truth,
    card_state: CardState | None = None,
    has_buttons: bool = True,
    acknowledgement: Acknowledgement | None = None,
    is_note_shown: bool = True,
) -> Message:
    """Nobody may approve a text that has not been shown, so a note's buttons wait for the reply that holds it."""
    report, note = truth.report, truth.note
    first = ticket_blocks(truth.ticket, card_state, has_buttons)
    optional: list[Block] = []
    last: list[Block] = []
    if truth.rejection:
        first += rejected_verdict(truth.rejection)
        optional = advice_lines(report.advice)
    elif report.finding:
        verdict, optional, last = diagnosis(report, report.finding)
        first += verdict
    elif report.final:
        retry = f"When that is mended, run {code(f'/aria retriage {truth.ticket.number}')}."
        lines = ["*No diagnosis* (confidence: none). This one needs a person.", *_failures(report)[:3], retry]
        last = [section("\n".join(lines)), _checklist(report)]
    else:
        last = [_checklist(report)]
    optional = [*earlier_word(truth), *optional]
    if acknowledgement and acknowledgement.summary:
        last.append(context(line(acknowledgement.summary, 300)))
    if not (note and note.state == "waiting") or (has_buttons and is_note_shown):
        last += note_blocks(truth)
        if has_buttons and (buttons := [*_verdict_buttons(truth), *_related_buttons(truth, card_state)]):
            last.append({"type": "actions", "elements": buttons})
    if (fix := truth.fix) and not (fix.state == "waiting" and truth.why_no_fix):
        last += fix_blocks(fix, report.finding, has_buttons)
    on_call = f" {mention(card_state.on_call)}" if card_state and card_state.on_call else ""
    return {"text": _fallback(truth.ticket, report) + on_call, "blocks": fitted(first, optional, last)}


def diagnosis(report: Report, finding: Finding) -> tuple[list[Block], list[Block], list[Block]]:
    """The verdict, the context that may be left out for room, and how it was reached."""
    way = phrases.trail(report.evidence) if report.evidence else []
    optional = [context(line(each, 700)) for each in differences.lines(report)]
    optional += [context(joined(*(line(part, 350) for part in way)))] if way else []
    optional += suspects_line(finding)
    optional += advice_lines(report.advice)
    optional += [context(f"⚠️ {line(each, 200)}") for each in phrases.failures(report, of_advice=True)]
    return _verdict(finding, report), optional, _footer(report) if report.final else [_checklist(report)]


def source_of(citation: Citation) -> str:
    record = citation.record
    when = phrases.when(record, lambda time: local_time(time, "seconds"))
    return f"{code(record.host)}  {code(phrases.short_path(record.path))}  {when}"


def _verdict(finding: Finding, report: Report) -> list[Block]:
    """The claim with its proof right under it, then what to do."""
    lead = "⏳ _Provisional._ " if not report.final else ""
    if report.supplied:
        lead += "_Supplied by an API caller._ " if "finding" in report.supplied else "_From an API caller's input._ "
    record = "; right {} of {} times here".format(*report.advice.track_record) if report.advice.track_record else ""
    culprit = f" on {code(finding.culprit)}" if finding.culprit else ""
    said = {word.strip("(),.;:") for word in f"{finding.label[:140]} {finding.explanation[:600]}".split()}
    unsaid = [(name, value) for name, value in finding.values if not said.issuperset(value.split(" → "))]
    lines = [
        f"{lead}*{for_bold(phrases.heading(finding), 160)}*{culprit}  ({phrases.confidence(finding)}{record})",
        line(phrases.explanation(finding), 700),
        "  ".join(f"{line(name, 20)} {code(value, 70)}" for name, value in unsaid[:4]),
    ]
    lines += [f"⚖️ {line(dissent, 260)}" for dissent in finding.dissent[:2]]
    if finding.doubts and (finding.band != "high" or finding.answered_by == "model"):
        lines.append(f"_{line(' '.join(finding.doubts), 300)}_")
    proofs = _proofs(finding, report)
    blocks = [section("\n".join(filter(None, [*lines, proofs[0][0] if proofs else ""])))]
    for place, (quote, source) in enumerate(proofs):
        blocks += [section(quote), context(source)] if place else [context(source)]
    if advice := _advice(finding):
        blocks.append(section("\n".join(advice)))
    return blocks


def _proofs(finding: Finding, report: Report) -> list[tuple[str, str]]:
    """Each quote with its source. A line that differs from the last good run's has that one beneath it."""
    contrast = differences.contrast(report)
    quoted = [each for each in finding.citations[:1] if not contrast or each != contrast.tonight]
    proofs = [(fenced(each.quote, 500), source_of(each)) for each in quoted]
    if contrast:
        before = shortened(differences.first_line(contrast.before), 300)
        pair = fenced(f"{shortened(contrast.tonight.quote, 300)}\n{before}", 700)
        proofs.append(
            (pair, joined(source_of(contrast.tonight), f"beneath it, the {differences.good_run(contrast.before)}"))
        )
    return proofs


def _advice(finding: Finding) -> list[str]:
    steps = [line(phrases.step(step), 280) for step in finding.next_steps[:3]]
    if len(steps) == 1:
        lines = [f"*Next:* {steps[0]}"]
    else:
        lines = ["*Next*"] if steps else []
        lines += [f"{number}. {step}" for number, step in enumerate(steps, 1)]
    if finding.warning:
        lines.append(f"⚠️ {line(finding.warning, 300)}")
    return lines


def _checklist(report: Report) -> Block:
    steps = []
    for step in (step for step in report.steps if not step.is_advice or not report.final):
        name = line(phrases.AGENT_NAMES.get(step.agent, step.agent), 40)
        is_news = step.detail and step.state != "failed" and not report.finding
        detail = f": {line(step.detail, 160)}" if is_news else ""
        steps.append(f"{_STEP_MARKS[step.state]} {name}{detail}")
    return context("    ".join(steps) or "⏳ Starting")


def _failures(report: Report) -> list[str]:
    return [f"⚠️ {line(problem, 350)}" for problem in phrases.failures(report)]


def _footer(report: Report) -> list[Block]:
    """What went wrong gets lines of its own, so that it is not lost among what went well."""
    gaps = phrases.gaps(report.evidence) if report.evidence else []
    reached = phrases.reached(report.evidence) if report.evidence else []
    problems = [*(f"⚠️ {line(gap, 750)}" for gap in gaps), *_failures(report)]
    took = f"{report.duration_ms / 1000:.1f} s"
    summary = joined(*(line(part, 360) for part in reached), took, line(phrases.answered_by(report), 120))
    return [context(text) for text in (*problems, summary)]


def _verdict_buttons(truth: Truth) -> list[Block]:
    if not (truth.found.final and truth.found.finding) or truth.found.supplied:
        return []
    evidence = button("Evidence", EVIDENCE, truth.run_id)
    if truth.rejection:
        label, style = ("Change the cause", None) if truth.correction else ("Give the cause", "primary")
        return [button(label, CORRECT, truth.run_id, style), evidence]
    if (note := truth.note) and note.state == "waiting":
        approve = button("Approve work note", APPROVE, note.id, "primary")
        return [approve, button("Edit", EDIT, note.id), button("Reject", REJECT, note.id), evidence]
    return [button("Correct the cause", CORRECT, truth.run_id), evidence]


def _related_buttons(truth: Truth, card_state: CardState | None) -> list[Block]:
    if not (card_state and (related := card_state.related)):
        return []
    buttons, note = [], truth.note
    waiting = [entry.ticket.number for entry in related if entry.note_state == "waiting"]
    if waiting and note and note.state in ("approved", "written") and not truth.overrules(note):
        # One click writes only to tickets that the card names. For more, it opens their list.
        named = waiting if len(related) <= MOST_NAMED else []
        buttons.append(button(f"Add the note to {len(waiting)} related", NOTE_RELATED, " ".join([note.id, *named])))
    return [*buttons, button("Related tickets", RELATED, card_state.entry.ticket.number)]


def _fallback(incident: Incident, report: Report) -> str:
    if report.finding:
        state = ("" if report.final else "Provisional. ") + phrases.verdict(report.finding)
    else:
        state = "No diagnosis (confidence: none)" if report.final else "Looking into it"
    ticket = f"{incident.priority} {line(incident.number, 40)} {line(incident.short_description, 120)}"
    return f"{ticket}. {line(state, phrases.VERDICT_ROOM)}"
