"""From a log entry in its JSON form, as the API and both sinks give it, to a record."""

import json
from collections.abc import Mapping
from datetime import datetime
from typing import Any
from urllib.parse import unquote

from connectors.logs.records import Record, with_level

SEVERE = ("WARNING", "ERROR", "CRITICAL", "ALERT", "EMERGENCY")
# BigQuery spells a label's name with underscores.
_NODE_LABELS = ("compute.googleapis.com/resource_name", "compute_googleapis_com_resource_name")

Entry = Mapping[str, Any]


def record_of(entry: Entry) -> Record:
    labels = entry.get("labels") or {}
    node = next((f"{labels[label]}/" for label in _NODE_LABELS if labels.get(label)), "")
    log = unquote((entry.get("logName") or "").rpartition("/logs/")[2]) or "log"
    time = datetime.fromisoformat(entry["timestamp"])
    return Record(
        time, node + log, with_level(entry.get("severity") or "", _message(entry)), entry.get("insertId") or ""
    )


def _message(entry: Entry) -> str:
    if payload := entry.get("jsonPayload"):
        if not payload.get("message"):
            return _compact(payload)
        parts = (payload.get(name) for name in ("message", "error", "exception", "stack_trace"))
        return "\n".join(part.rstrip() if isinstance(part, str) else _compact(part) for part in parts if part)
    if payload := entry.get("protoPayload") or entry.get("protopayload_auditlog"):
        return _audited(payload) if payload.get("methodName") else _compact(payload)
    text = str(entry.get("textPayload") or "")
    if request := entry.get("httpRequest"):
        # Cloud Run says why beside the request, as when no instance was free.
        return ": ".join(filter(None, [f"{request.get('requestMethod')} answered HTTP {request.get('status')}", text]))
    return text


def _audited(audit: Entry) -> str:
    caller = (audit.get("authenticationInfo") or {}).get("principalEmail")
    call = f"{audit['methodName']} on {audit.get('resourceName')}{f' by {caller}' if caller else ''}"
    # A BigQuery job's status only sums up. The row or column at fault is in its list of errors.
    metadata = audit.get("metadata") or json.loads(audit.get("metadataJson") or "{}")
    errors = metadata.get("jobChange", {}).get("job", {}).get("jobStatus", {}).get("errors", [])
    reasons = dict.fromkeys(filter(None, (each.get("message") for each in (audit.get("status") or {}, *errors))))
    return f"{call} failed: " + "\n  ".join(reasons) if reasons else call


def _compact(value: object) -> str:
    if isinstance(value, dict):
        value = {name: field for name, field in value.items() if field is not None}
    return json.dumps(value, ensure_ascii=False)
