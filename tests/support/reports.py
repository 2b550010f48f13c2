"""Small builders of reports. Each gives a likely value, changed by its keyword arguments."""

from datetime import UTC, datetime, timedelta

from agents.models import (
    Action,
    AgentStep,
    Citation,
    Evidence,
    Finding,
    Incident,
    LogPattern,
    NextStep,
    Parameter,
    Proposal,
    Reference,
    Report,
    SourceOutcome,
    Target,
    Window,
)
from agents.models.acting import Fix, Offer, Plan
from agents.models.truth import Judgement, Truth

OPENED = datetime(2026, 3, 4, 3, 12, tzinfo=UTC)
HEAP_LINE = "java.lang.OutOfMemoryError: Java heap space"
APPROVER = "U0ONCALL0"


def an_incident(**changes):
    usual = {
        "number": "INC0010001",
        "short_description": "orders_daily failed",
        "priority": "P2",
        "ci": "cdp-prod-01",
        "assignment_group": "Data Platform OPS",
        "opened_at": OPENED,
        "url": "https://tickets.example.com/incident.do?sys_id=1&view=ops",
    }
    return Incident(**usual | changes)


def a_record(**changes):
    usual = {
        "id": "r1",
        "text": f"ERROR Executor: Exception in task 3.0 in stage 14.0\n{HEAP_LINE}",
        "host": "cdp-worker-03",
        "path": "container_000004/stderr",
        "first_seen": OPENED - timedelta(seconds=139),
        "count": 12,
        "novelty": "new",
    }
    return LogPattern(**usual | changes)


def a_citation(quote=HEAP_LINE, **changes):
    return Citation(record=a_record(**changes), quote=quote)


def a_finding(**changes):
    usual = {
        "error_class": "oom",
        "label": "Java heap exhausted",
        "explanation": "The JVM needed more heap than it was given.",
        "confidence": 0.91,
        "culprit": "cdp-worker-03",
        "citations": (a_citation(),),
        "rerun": "will_fail",
        "next_steps": (NextStep(text="Raise spark.executor.memory."), NextStep(text="Rerun load_orders only.")),
    }
    return Finding(**usual | changes)


def an_outcome(host="cdp-worker-03", status="read", detail=""):
    return SourceOutcome(source="ssh", host=host, status=status, detail=detail, lines=1200 if status == "read" else 0)


def some_evidence(**changes):
    usual = {
        "patterns": (a_record(),),
        "outcomes": (an_outcome("cdp-edge-01"), an_outcome()),
        "window": Window(start=OPENED - timedelta(minutes=30), end=OPENED + timedelta(minutes=30)),
    }
    return Evidence(**usual | changes)


def steps(detail="", **states):
    """`detail` goes to the steps that failed."""
    built = []
    for agent, state in states.items():
        found = "cdp-edge-01, cdp-worker-03" if (agent, state) == ("reader", "done") else ""
        built.append(
            AgentStep(agent=agent, state=state, duration_ms=400, detail=detail if state == "failed" else found)
        )
    return tuple(built)


def a_report(**changes):
    usual = {
        "incident": an_incident(),
        "steps": steps(reader="done", extractor="done", classifier="done"),
        "evidence": some_evidence(),
        "finding": a_finding(),
        "final": True,
    }
    return Report(**usual | changes)


def a_truth(report=None, proposal=None, fix=None, **changes):
    report = report or a_report()
    notes, fixes = ((proposal, report.finding),) if proposal else (), (fix,) if fix else ()
    return Truth(
        **{"run_id": "run1", "found": report, "ticket": report.incident, "notes": notes, "fixes": fixes} | changes
    )


def a_judgement(finding=None, is_right=False, correction=None):
    by = {"judged_by": APPROVER, "judged_by_name": "On-call", "judged_at": OPENED + timedelta(minutes=3)}
    return Judgement(run_id="run1", finding=finding or a_finding(), is_right=is_right, correction=correction, **by)


def a_proposal(state="waiting", **changes):
    usual = {"id": "p1", "run_id": "run1", "incident_number": "INC0010001", "note": "ARIA triage", "state": state}
    if state not in ("waiting", "superseded"):
        usual |= {"decided_by": APPROVER, "decided_by_name": "On-call", "decided_at": OPENED + timedelta(minutes=3)}
    return Proposal(**usual | changes)


DOWNSTREAM = Parameter(type="boolean", default=True)
RUN_OF_ORDERS = Target.of(Reference(kind="dag", value="orders_daily"))


def an_offer(**changes):
    usual = {"name": "rerun", "targets": ("orders_*",), "safe_to_rerun": True, "parameters": {"downstream": DOWNSTREAM}}
    return Offer(**usual | changes)


def a_fix(state="waiting", offer=None, action=None, **changes):
    offer = offer or an_offer()
    action = action or Action(subject="orders_daily", summary="Clear load_orders", request="POST /clearTaskInstances")
    usual = {
        "id": "f1",
        "run_id": "run1",
        "incident_number": "INC0010001",
        "plan": Plan(offer=offer, target=RUN_OF_ORDERS, parameters=offer.defaults, action=action),
        "state": state,
        "reason": "No policy rule lets this fix run unattended.",
        "expires_at": datetime.now(UTC) + timedelta(hours=1),
        "decided_by": "" if state in ("waiting", "forbidden", "expired", "superseded") else APPROVER,
    }
    return Fix(**usual | changes)
