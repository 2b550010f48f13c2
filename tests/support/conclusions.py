"""Scripted replies that cite whatever ids the request really holds."""

import re

from tests.fakes.anthropic_server import answer, prompt_of


def id_of(request, phrase):
    records = re.findall(r"<record id=(\w+)[^>]*>(.*?)</record>", prompt_of(request), re.DOTALL)
    return next(key for key, text in records if phrase in text)


def concluding(phrase, also_citing=(), **changes):
    """Cites the record that holds the phrase. With no phrase, the id is invented."""

    def reply(request):
        ids = [id_of(request, phrase) if phrase else "0123456789", *also_citing]
        fields = {
            "error_class": "oom",
            "label": "Heap too small",
            "explanation": "One partition did not fit.",
            "culprit": None,
            "chain": [{"claim": "This is where it began.", "record_ids": ids}],
            "rivals": [],
            "to_settle": "",
            "confidence": 0.9,
            "rerun": "will_fail",
            "next_steps": [{"text": "Check the free memory.", "risk": "low", "command": "free -m"}],
        }
        return answer(fields | changes)

    return reply


def reviewing(error_class=None, phrase=None):
    """With no class, the finding holds."""

    def reply(request):
        ids = [id_of(request, phrase)] if phrase else []
        objection = "That line is only a symptom." if error_class else ""
        return answer(
            {"holds": not error_class, "objection": objection, "record_ids": ids, "error_class": error_class or "oom"}
        )

    return reply
