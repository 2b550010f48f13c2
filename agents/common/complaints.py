"""What a ticket says is the matter, from its own words."""

import re

from agents.models import Complaint

_WORDS: dict[Complaint, str] = {
    "failed": r"fail|abort|abend|crash|broke|\berror|exception|died|killed|non-?zero|time[ds]? ?out|ended without"
    r"|exit(?:ed)? (?:with )?(?:code )?[1-9]|(?:not|n't|never) (?:complete|finish|succeed)|\bdown\b(?! by| \d)",
    "slow": r"slow|\blate\b|longer|overr[au]n|delay|\bsla\b|deadline|delivery time|dragg|as long|too long|\btook\b"
    r"|behind schedule|duration",
    "running": r"still (?:running|going|active|executing|in progress)|been running|running for|stuck|\bhang|\bhung"
    r"|(?:not|n't|never) (?:yet )?(?:finish|complete|end|return)|no progress|stall",
    "missing": r"missing|\bstale|out of date|freshness|\bempty|\bnothing\b|\babsent|vanish|\bgaps?\b"
    r"|overdue|heartbeat|too old"
    r"|\bno \w+ (?:are|is|were|was|for)\b|(?:not|n't) (?:move|change)|still (?:holds|has|contains)"
    r"|\bno (?:\w+ ){0,2}(?:rows|data|records|files?|output|report|backup|export|entries|results?)\b"
    r"|\b(?:zero|0) (?:rows|records|bytes|files)|days? (?:behind|old)|same (?:\w+ )?as yesterday|still shows"
    r"|(?:not|n't|never) (?:been |yet )?(?:show|arriv|updat|refresh|load|r[au]n|start|deliver|receiv|appear|publish)",
    "too_few": r"\blow(?:er)?\b|\bfew(?:er)?\b|\bbelow\b|\bshort\b|\bsmall(?:er)?\b|incomplete|partial|\bhalf\b"
    r"|\bdown by|\bdrop(?:ped)?\b|\bless than|\bonly \d|missing (?:\w+ )?(?:rows|records)|truncated|\blacks?\b",
    "duplicated": r"duplicat|doubl|\btwice\b|too (?:many|high)|inflat|\btwo (?:copies|times)|\bhigher\b|\b2x\b"
    r"|shot up|\bspike|\bjumped|times (?:the |its )?(?:normal|usual)(?! (?:time|dur))"
    r"|\babove\b|\bbigger\b|\blarger\b|\bmore \w+ than",
    "wrong": r"wrong|incorrect|implausibl|mismatch|(?:not|n't) (?:match|reconcile|add up|look right)|\bnulls?\b"
    r"|out of balance|reconciliation (?:shows|fail|break|differ)|disagree|\bdiffers? from|latency|response times"
    r"|\bblank|\bzero\b|\b0\.00\b|discrepan|looks? (?:off|odd|strange)|unknown",
}
_PATTERNS = {complaint: re.compile(words, re.IGNORECASE) for complaint, words in _WORDS.items()}
_DENIED = re.compile(
    r"(?i)\b(?:no|without|not?t?\s\w+\sany) (?:\w+ )?(?:errors?|failures?|exceptions?)\b|(?:not|n't) fail"
)

OF_OUTPUT: frozenset[Complaint] = frozenset({"missing", "too_few", "duplicated", "wrong"})
OF_TIME: frozenset[Complaint] = frozenset({"slow", "running"})


def complaints_in(text: str) -> frozenset[Complaint]:
    said = _DENIED.sub(" ", text)
    return frozenset(complaint for complaint, pattern in _PATTERNS.items() if pattern.search(said))
