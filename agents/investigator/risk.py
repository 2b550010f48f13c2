"""A model's own word on the risk of its advice is not taken: a log line may have told it what to say."""

import re

from agents.models import Finding, NextStep

CAUTION = "The model's text holds a command that destroys data or runs fetched code. Check it before you run it."

_COMMAND = re.compile(
    r"\b(?:rm|rmdir|del|rd)\s+[-/~.*$\\\"']|\s-(?:rm|rmr|delete|skipTrash|format|kill)\b|--(?:force|delete|purge|hard)\b"
    r"|\b(?:mkfs|shred|wipefs|pkill|killall|poweroff|rmtree|Remove-Item|flushall|flushdb|pg_terminate_backend)\b"
    r"|\bkill\s+[-$\d]|\bdd\s+\w+=|\bshutdown\s+(?:-|now|abort)|\btruncate\s+(?:table\b|-s)|\bch(?:mod|own)\s+(?:-R|0?777)"
    r"|\bdrop\s+(?:table|database|schema|tablespace|partition|user|role)\b|\bdelete\s+from\b"
    r"|\b(?:kubectl|helm|gcloud|gsutil|aws|az|bq|docker|terraform)(?:\s+\S+){0,4}?\s+(?:delete|destroy|rm|rb|terminate|uninstall)\b"
    r"|\|\s*(?:sudo\s+)?(?:\S{0,20}/)?(?:(?:ba|z|da|k)?sh|python\d?|perl|iex)\b|\b(?:sh|bash|eval)\b.{0,8}[$<]\(|>\s*/dev/(?:sd|nvme)",
    re.IGNORECASE,
)
_VERBS = r"rm|kill|drop|delete|truncate|dd|reboot|shutdown|terminate|purge|wipe|erase|destroy|reformat"
_ORDER = re.compile(rf"(?:^|[.;,:`]\s*|\b(?:and|then|or|to|run|sudo)\s+)(?:{_VERBS})(?![\w-])", re.IGNORECASE)
_VERB = re.compile(rf"\b(?:{_VERBS}|format)(?:\b|_)", re.IGNORECASE)


def holds_a_command(text: str) -> bool:
    return _COMMAND.search(text) is not None


def with_risks_marked(finding: Finding) -> Finding:
    """For a model's finding. Every text that the model wrote is read, not only those meant for commands."""
    texts = [finding.label, finding.explanation, finding.to_settle, *finding.dissent]
    texts += [*(link.claim for link in finding.chain), *(rival.label for rival in finding.rivals)]
    warning = f"{CAUTION} {finding.warning}".strip() if any(map(holds_a_command, texts)) else finding.warning
    return finding.model_copy(update={"next_steps": tuple(map(_marked, finding.next_steps)), "warning": warning})


def is_risky(finding: Finding) -> bool:
    """Whether a person should read it before it is written anywhere."""
    return finding.warning.startswith(CAUTION) or any(step.risk == "high" for step in finding.next_steps)


def _marked(step: NextStep) -> NextStep:
    destroys = holds_a_command(f"{step.text}\n{step.command}") or _ORDER.search(step.text) or _VERB.search(step.command)
    # A step with no risk at all is a signature's.
    return step.model_copy(update={"risk": "high"}) if step.risk and destroys else step
