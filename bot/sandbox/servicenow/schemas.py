"""The tables that every sandbox starts with."""

from bot.sandbox.servicenow.tables import Schema

STATES = {"1": "New", "2": "In Progress", "3": "On Hold", "6": "Resolved", "7": "Closed", "8": "Canceled"}
INACTIVE_STATES = ("7", "8")
"""A resolved incident stays active until it is closed."""
PRIORITIES = {"1": "1 - Critical", "2": "2 - High", "3": "3 - Moderate", "4": "4 - Low", "5": "5 - Planning"}
CHANGE_STATES = {
    "-5": "New", "-4": "Assess", "-3": "Authorize", "-2": "Scheduled", "-1": "Implement", "0": "Review",
    "3": "Closed", "4": "Canceled",
}  # fmt: skip
INACTIVE_CHANGE_STATES = ("3", "4")
CRITICALITIES = {
    "1": "1 - most critical",
    "2": "2 - somewhat critical",
    "3": "3 - less critical",
    "4": "4 - not critical",
}

NUMBER_PREFIXES = {"incident": "INC", "problem": "PRB"}
_TASK = (
    "number", "short_description", "description", "active", "impact", "urgency", "correlation_id",
    "correlation_display",
)  # fmt: skip

SCHEMAS = {
    "incident": Schema(
        plain=(*_TASK, "close_code", "close_notes"),
        times=("opened_at", "resolved_at", "closed_at"),
        journals=("work_notes", "comments"),
        references={
            "cmdb_ci": "cmdb_ci",
            "business_service": "cmdb_ci",
            "service_offering": "cmdb_ci",
            "assignment_group": "sys_user_group",
            "assigned_to": "sys_user",
            "caller_id": "sys_user",
        },
        choices={"state": STATES, "priority": PRIORITIES},
        display="number",
    ),
    "problem": Schema(
        plain=_TASK,
        times=("opened_at",),
        journals=("work_notes",),
        references={"cmdb_ci": "cmdb_ci", "assignment_group": "sys_user_group", "first_reported_by_task": "incident"},
        choices={"state": {"101": "New", "102": "Assess", "106": "Resolved", "107": "Closed"}, "priority": PRIORITIES},
        display="number",
    ),
    "cmdb_ci": Schema(
        plain=("name", "fqdn", "ip_address"),
        references={"support_group": "sys_user_group", "owned_by": "sys_user"},
        choices={"sys_class_name": {"cmdb_ci_linux_server": "Linux Server", "cmdb_ci_cluster": "Cluster"}},
    ),
    # It extends cmdb_ci: a service has the same sys_id in both.
    "cmdb_ci_service": Schema(plain=("name", "busines_criticality")),
    "cmdb_rel_ci": Schema(references={"parent": "cmdb_ci", "child": "cmdb_ci", "type": "cmdb_rel_type"}),
    "svc_ci_assoc": Schema(references={"service_id": "cmdb_ci", "ci_id": "cmdb_ci"}),
    "cmdb_rel_type": Schema(plain=("name",)),
    "change_request": Schema(
        plain=("number", "short_description", "active", "sys_class_name"),
        times=("start_date", "end_date", "work_start", "work_end"),
        references={"cmdb_ci": "cmdb_ci"},
        choices={"state": CHANGE_STATES},
        display="number",
    ),
    "task_ci": Schema(references={"task": "change_request", "ci_item": "cmdb_ci"}),
    "kb_knowledge": Schema(
        plain=("number", "short_description", "text", "workflow_state", "valid_to"),
        references={"kb_knowledge_base": "kb_knowledge_base"},
        display="number",
    ),
    "kb_knowledge_base": Schema(plain=("title",), display="title"),
    "sys_user": Schema(plain=("name", "email")),
    "sys_user_group": Schema(plain=("name",)),
}
