"""Which messages in a card's thread are for ARIA."""

import pytest

from bot.slack.addressing import question_for_aria

ARIA = "U0ARIA"


@pytest.mark.parametrize(
    "text",
    [
        "why not the network?",
        "why?",
        "what happened at 03:09",
        "which executor died first?",
        "ok, so what’s the root cause?",
        "is it safe to rerun?",
        "could this be DNS? :thinking_face:",
        "any errors on cdp-worker-03?",
        "how sure are you?",
        "which logs did you read?",
        "did we deploy last night?",
        "timeline",
        "evidence please",
        "logs for edge-01",
        "search OutOfMemoryError",
        "can you show me the stack trace",
        "check cdp-worker-07 too",
    ],
)
def test_a_question_about_the_incident_needs_no_mention(text):
    assert question_for_aria(text, ARIA) == text


@pytest.mark.parametrize(
    "text",
    [
        "",
        "on it",
        "???",
        "seriously?",
        "any update?",
        "is the rerun done?",
        "should we roll back?",
        "mind if I restart cdp-worker-03?",
        "who is on call for the database?",
        "anyone else seeing this?",
        "can you restart it?",
        "what do you think?",
        "when is the standup?",
        "netops, is the firewall change live?",
        "the disk was full last week too, right?",
        "<@U0OTHER> why did it fail?",
        "<!here> what happened?",
        "<!subteam^S0DBA|@dba> is the disk full?",
        "logs for edge-01 look fine to me",
        "search is down too",
        "grep shows nothing",
        "show stopper for the release",
        "what is odd is that it ran yesterday",
        "which is why we moved it",
        "aria is right about the heap",
        "ARIA's verdict looks right",
        "&gt; why did it fail?\nno idea yet",
        "```SELECT 1 FROM logs WHERE host = ?```",
        "<https://grafana.example.com/d/cpu?>",
    ],
)
def test_people_talking_to_each_other_are_left_alone(text):
    assert question_for_aria(text, ARIA) is None


@pytest.mark.parametrize(
    ("text", "question"),
    [
        (f"<@{ARIA}> can you tell the team?", "can you tell the team?"),
        (f"<@{ARIA}|aria>: a &lt; b", "a < b"),
        (f"<@{ARIA}>", "help"),
        ("Hey ARIA, any update", "any update"),
        ("aria: rerun or not", "rerun or not"),
        ("aria timeline", "timeline"),
        ("logs for <http://db1.example.com|db1.example.com>", "logs for db1.example.com"),
        (
            "aria: see <https://af.example/runs/r1?a=1&amp;b=2|af.example/runs/…>",
            "see https://af.example/runs/r1?a=1&b=2",
        ),
        ("aria: see <https://af.example/runs/r1|this run>", "see this run https://af.example/runs/r1"),
        ("aria: ask <mailto:dba@example.com|dba@example.com>", "ask dba@example.com"),
    ],
)
def test_the_question_is_freed_of_the_name_and_of_slacks_markup(text, question):
    assert question_for_aria(text, ARIA) == question
