"""States with hostile text in every field."""

from hypothesis import HealthCheck, settings

from agents.models import (
    AgentStep,
    Anomaly,
    Comparison,
    Difference,
    Link,
    NextStep,
    Rival,
    SourceOutcome,
    SpecialistFinding,
)
from tests.blocks.states import CALL
from tests.support.reports import a_citation, an_incident, an_outcome, some_evidence

TRICKS = [
    *("<!channel>", "<@U123>", "<!subteam^S1>", "<https://evil.example|ticket>", "@here", "@\x00everyone"),
    *("https://evil.example", "https:/\x00/evil.example", "www.evil.example", "://"),
    *("```", "``\x00`", "`", "*", "_", "&", "&amp;", "<", '"', "\\", "\n", "\t", " ", "\x00", "\u202e", "🔥", "x"),
    *("[code]", "[/code]", "javascript:"),
]


repeatable = settings(max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck))


def spoiled(state, text, many):
    """The same state, with `text()` in every field that outside text can reach, and `many` of each list."""

    def citation():
        return a_citation(text(), text=text(), host=text(), path=text(), hosts=(text(), text()))

    report, cited = state.report, citation()
    facts = {name: text() for name in ("short_description", "description", "ci", "assignment_group", "caller")}
    changes = {
        "incident": an_incident(**facts),
        "steps": tuple(AgentStep(agent=step.agent, state=step.state, detail=text()) for step in report.steps),
        "model_calls": (CALL.model_copy(update={"reply": CALL.reply.model_copy(update={"model": text()})}),),
    }
    if report.evidence:
        outcomes = [
            an_outcome(f"{status}{number}{host}", status, detail)
            for status, host, detail in [(each, text(), text()) for each in ("read", "empty", "partial", "failed")]
            for number in range(many)
        ]
        anomaly = Anomaly(kind="cpu", entity=text(), strength=0.8, summary=text(), follows=text())
        specialist = SpecialistFinding(specialist="resource", examined=text(), anomalies=(anomaly,) * many)
        words = {name: text() for name in ("subject", "label", "summary")}
        difference = Difference(kind="setting", tonight=cited.record, before=citation().record, **words)
        words = {name: text() for name in ("job", "reader", "host", "compared", "gap")}
        comparison = Comparison(good_runs=2, differences=(difference,) * many, path=(text(),) * many, **words)
        changes["evidence"] = some_evidence(
            comparisons=(comparison,) * min(many, 3),
            patterns=(citation().record,) * many,
            outcomes=outcomes,
            specialists=(specialist,) * min(many, 3),
            signal_outcomes=(SourceOutcome(source=text(), host="metrics", status="read", lines=9),) * many,
        )
    if report.finding:
        words = {name: text() for name in ("label", "explanation", "culprit", "warning", "to_settle")}
        lists = {
            "citations": (citation(), *(cited,) * many)[:many],
            "values": ((text(), text()),) * many,
            "next_steps": (NextStep(text=text(), risk="medium", command=text()),) * many,
            "chain": (Link(claim=text(), citations=(citation(),)),) * many,
            "dissent": (text(),) * many,
            "rivals": (Rival(error_class="disk", label=text(), citation=citation()),) * many,
            "doubts": (text(),) * many,
        }
        changes["finding"] = report.finding.model_copy(update={**words, **lists, "symptom": citation()})
    proposal = state.proposal and state.proposal.model_copy(update={"problem": text()})
    return report.model_copy(update=changes), proposal
