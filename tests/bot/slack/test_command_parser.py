import re
from datetime import timedelta
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.slack.command_parser import LONGEST_LOOK_BACK, Command, CommandError, Verb, parse_command
from tests.support.fuzzing import fuzzed

NUMBER = "INC0010001"
LINK = f"<https://example.service-now.com/incident.do?sysparm_query=number={NUMBER}|the failed job>"
TWO_HOURS_BACK = Command("retriage", NUMBER, timedelta(hours=2))
WORDS = st.sampled_from(
    [*get_args(Verb), "since", "2h", "9999d", "0m", NUMBER, LINK, "<!channel>", "<", ">", "&#" + "9" * 30, "<" * 2000]
)


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("", Command("help")),
        ("--help", Command("help")),
        (f"why did {NUMBER} fail?", Command("ask", NUMBER, words=f"why did {NUMBER} fail?")),
        (f"{NUMBER} runbook", Command("ask", NUMBER, words=f"{NUMBER} runbook")),
        ("what is ORA-01653", Command("ask", words="what is ORA-01653")),
        ("Status", Command("status")),
        ("inc0010001", Command("triage", NUMBER)),
        (f"TRIAGE\u00a0`{NUMBER}`", Command("triage", NUMBER)),
        (LINK, Command("triage", NUMBER)),
        (f"re-triage {NUMBER}", Command("retriage", NUMBER)),
        (f"retriage {NUMBER} 2h", TWO_HOURS_BACK),
        (f"retriage {LINK} Since 2 hours ago.", TWO_HOURS_BACK),
        (f"retriage {NUMBER} --since=120m", TWO_HOURS_BACK),
    ],
)
def test_what_people_type(text, command):
    assert parse_command(text) == command


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (f"retraige {NUMBER}", "Did you mean `/aria retriage`"),
        ("triage", "I need a ticket"),
        (f"{NUMBER} INC0010002", "one ticket"),
        (f"retriage {NUMBER} since", "how far back"),
        (f"retriage {NUMBER} since 8d", "up to 7 days"),
    ],
)
def test_a_mistake_gets_advice(text, advice):
    with pytest.raises(CommandError, match=advice):
        parse_command(text)


STARTS = st.sampled_from(["", f"retriage {NUMBER} ", "triage https://example.service-now.com/", "retriage <https://"])
DURATIONS = st.from_regex(r"\d{1,400}(\.\d{1,30})? ?(s|m|h|d|w|min|hours|days)", fullmatch=True)
LINK_PARTS = st.sampled_from(
    ["nav_to.do?uri=", "incident.do", "%3F", "%25", "%", "sys_id=", "number=", "&amp;", "[", "]", "|", ":", "0" * 32]
)
TYPED = st.lists(WORDS | LINK_PARTS | DURATIONS | st.just(" ") | st.text(st.characters(), max_size=12), max_size=8)


@fuzzed
@given(STARTS, TYPED, st.sampled_from(["", " "]))
def test_any_text_gives_a_sound_command_or_advice_without_markup(start, words, gap):
    try:
        command = parse_command(start + gap.join(words))
    except CommandError as error:
        advice = str(error)
    else:
        advice = ""
        has_ticket = bool(re.fullmatch(r"[A-Z]+[0-9]+|[0-9a-f]{32}", command.ticket))
        assert command.verb == "ask" or has_ticket != (command.verb in ("help", "status", "pause", "resume", "search"))
        assert command.since is None or timedelta(0) < command.since <= LONGEST_LOOK_BACK
    assert "<" not in advice
