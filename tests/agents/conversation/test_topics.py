import random
from typing import get_args

from agents.conversation.plain import OFFERS
from agents.conversation.topics import AMONG_PEOPLE, Matcher, Topic, examples, understand


def test_every_topic_has_examples_and_every_button_asks_its_own():
    assert {topic for _, topic in examples()} == set(get_args(Topic))
    assert {understand(label).topic: label for label in OFFERS.values()} == OFFERS
    assert {understand(f"{label} it").topic: label for label in OFFERS.values()} == OFFERS


def test_examples_that_were_left_out_are_understood():
    shuffled = examples()
    random.Random(0).shuffle(shuffled)
    matcher = Matcher(shuffled[400:])
    understood = [(matcher.understand(text), topic) for text, topic in shuffled[:400]]
    asked = [each.topic == topic and each.is_for_aria for each, topic in understood if topic not in AMONG_PEOPLE]
    talk = [each.is_for_aria for each, topic in understood if topic in AMONG_PEOPLE]
    assert sum(asked) / len(asked) > 0.8
    assert sum(talk) / len(talk) < 0.3


def test_a_slip_of_the_finger_seldom_changes_the_topic():
    chance, kept = random.Random(0), []
    for text, topic in chance.sample([each for each in examples() if each[1] in OFFERS], 150):
        word = max(text.split(), key=len)
        at = chance.randrange(len(word) - 1)
        slip = chance.choice([word[at + 1] + word[at], word[at], word[at] * 2 + word[at + 1], word[at] + "x"])
        kept.append(understand(text.replace(word, word[:at] + slip + word[at + 2 :])).topic == topic)
    assert sum(kept) / len(kept) > 0.9
