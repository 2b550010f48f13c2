"""Every weight that decides a verdict or its confidence."""

from enum import Enum
from typing import NamedTuple

from agents.models import ErrorClass

CEILING = 0.95
MEDIUM_CAP = 0.65
LOW_CAP = 0.45
FLOOR, SLOPE = 0.16, 0.75
"""Confidence is this line of the score, so a score of 0.72 is the least that is high."""
WEAKEST = 0.24
"""A candidate with a lower score is no cause."""
STRONG = 0.65
CREDIBLE = 0.7
"""The share of an effect's score that its cause must have."""
CLOSE = 0.75
"""The share of the best score from which a rival costs confidence."""
CLOSE_RIVAL_COST = 0.1, 0.8
"""At that share, and for each further unit of it."""
SECOND_WITNESS = 0.3
"""The share of the remaining doubt that another kind of evidence, at full strength, removes."""
FURTHER_SIGNATURES = (0.15, 0.08, 0.04)
GUESS = 0.25, 0.12
"""The least score of a guess from likeness, and the most that a clear lead over the next class adds."""

# What a fault of each class goes on to look like, from further away.
LEADS_TO: dict[ErrorClass, tuple[ErrorClass, ...]] = {
    "oom": ("service_down", "network", "cpu", "code"),
    "disk": ("service_down", "network", "code"),
    "cpu": ("service_down", "network"),
    "quota": ("service_down", "network", "code"),
    "service_down": ("network", "code"),
    "network": ("code",),
    "auth": ("service_down", "network", "code"),
    "config": ("service_down", "network", "code"),
    "db_lock": ("network", "code"),
    "data": ("code",),
}


class Weight(NamedTuple):
    meaning: str
    factor: float = 1.0
    """On the score, and so on the ranking."""
    cap: float = CEILING
    cost: float = 0.0
    """These two bear on the confidence alone."""
    doubt: str = ""
    """What on-call is told. `{}` is the feature's detail."""


class Feature(Enum):
    # Among the candidates.
    CONSEQUENCE = Weight("another candidate explains it", factor=0.6)
    FIRST_FAULT = Weight("the other strong candidates began after it", factor=1.08)
    BESIDE_PROOF = Weight("an anomaly that cannot account for a clear line is likely a coincidence", factor=0.7)
    BESIDE_MEASURES = Weight("a guess from wording, while metrics or traces point elsewhere", factor=0.7)
    CLOSE_RIVAL = Weight("another candidate scores nearly as well", doubt="The evidence also points to: {}.")
    STRONG_RIVAL = Weight("and that one is strong itself", cap=MEDIUM_CAP)

    # Of a signature's match.
    SYMPTOM = Weight("a symptom", cap=0.55, doubt="This is only a symptom, and the class is what it usually means.")
    BY_WORDING = Weight(
        "a general rule", cap=MEDIUM_CAP, doubt="No signature knows this message, so the class comes from its wording."
    )
    GUESS = Weight("likeness alone", cap=LOW_CAP, doubt="The class is a guess from the words of this error.")
    ARGUABLE = Weight("a fault with several readings", doubt="This error can have causes of other kinds too.")
    HINT = Weight("a weak signature", cap=MEDIUM_CAP, doubt="This line is often a side effect of something else.")
    USUAL = Weight("it was there before", doubt="The same line was logged before this incident too.")
    RECOVERED = Weight("the job got past it", doubt="The job succeeded afterwards.")
    DISTANT = Weight(
        "far from the ticket and from the job's run",
        cap=MEDIUM_CAP,
        doubt="This was logged well outside the usual window, so it may belong to another incident.",
    )
    FAILED_START = Weight("it kept a stopped server from starting", factor=1.15)
    STAYED_DOWN = Weight("the stop would have passed, but for the failed start", factor=0.4)
    HOLDER_FOUND = Weight("a weak sign of waiting, and someone does hold what is waited for", factor=1.6)
    NO_THING = Weight(
        "it cannot name its thing", cap=MEDIUM_CAP, doubt="The lines do not say which file, table, user or setting."
    )
    NO_HOLDER = Weight("it cannot say who", cap=MEDIUM_CAP, doubt="The logs do not prove who is using it up.")
    NO_HOST = Weight("it cannot name its host", cap=MEDIUM_CAP, doubt="The lines do not say which host is at fault.")

    # Of an anomaly in metrics or traces.
    DOWNSTREAM = Weight("it follows another service's anomaly", factor=0.5)
    ONE_MEASUREMENT = Weight(
        "nothing else agrees", doubt="It rests on one kind of measurement, and no log line names the cause."
    )

    # Of a difference from the good runs.
    UNACCOUNTED = Weight(
        "it would not cause what the ticket complains of",
        factor=0.4,
        doubt="This may not be what the ticket complains of.",
    )
    NO_COMPLAINT = Weight("no symptom was recognised in the ticket", factor=0.9)
    EFFECT = Weight(
        "it shows the harm", factor=0.6, cap=MEDIUM_CAP, doubt="This shows what went differently, and not why."
    )
    UNTRACED = Weight(
        "its class is only the likeliest", cap=MEDIUM_CAP, doubt="The logs show what differed, and not why."
    )
    CIRCUMSTANTIAL = Weight(
        "a change at the right time",
        cap=MEDIUM_CAP,
        doubt="The change came at the right time, but may be a coincidence.",
    )
    UNNAMED_JOB = Weight(
        "nothing ties the job to the ticket",
        factor=0.55,
        cap=MEDIUM_CAP,
        doubt="The ticket does not name {}, so this may be another matter.",
    )
    ONE_GOOD_RUN = Weight(
        "little to compare with", cap=MEDIUM_CAP, doubt="There was only one good run to compare with."
    )

    # Of "no fault found".
    STUMBLED = Weight("the job met a real error", cap=MEDIUM_CAP)
    NOT_COMPARED = Weight(
        "the ticket is about output or time",
        cap=0.55,
        doubt="There was no earlier good run to compare its output and its timing with.",
    )
    OF_VALUES = Weight(
        "the ticket says that values are wrong", cap=MEDIUM_CAP, doubt="Wrong values may leave no trace in a log."
    )
    DIFFERS = Weight("something did change", cap=MEDIUM_CAP, doubt="One thing did differ: {}")

    # Of a model's finding. It starts from the model's own confidence.
    NO_ROOT = Weight("no proof", cap=LOW_CAP, doubt="The model cited no real record for the root cause itself.")
    INVENTED = Weight("false ids", cost=0.15, doubt="Dropped {} of the model's citations, which named no record.")
    USUAL_LINE = Weight(
        "routine", cap=LOW_CAP, doubt="Lines like those cited for the cause were logged before this incident too."
    )
    STEADY_LINE = Weight(
        "a pulse", cap=LOW_CAP, doubt="The lines cited for the cause repeat steadily, and show no new error."
    )
    QUIET_LINE = Weight(
        "only the model sees anything in it",
        cap=LOW_CAP,
        doubt="ARIA knows no error or change in the lines cited for the cause, and no review gave them as proof.",
    )
    UNREVIEWED_CHANGE = Weight(
        "a change may be a coincidence",
        cap=MEDIUM_CAP,
        doubt="The lines cited for the cause show a change, and no review confirmed that it did the harm.",
    )
    MODEL_ALONE = Weight("neither code nor a review agrees", cap=MEDIUM_CAP)
    MODEL_UPHELD = Weight("a review agrees, and code has no sure verdict", cap=0.8)
    CONTRADICTS = Weight("code is sure of another class", cap=MEDIUM_CAP)
    DISPUTED = Weight("the reviewer still objects", cap=MEDIUM_CAP)
    REFUTED = Weight("and has records to show for it", cap=0.55)
    NOT_REVIEWED = Weight("the review failed", doubt="It was not reviewed. {}")
    CUT_SHORT = Weight("it met a cap", doubt="The model had to conclude early, at {}.")
    CUT_SHORT_ALONE = Weight("and code does not agree", cap=MEDIUM_CAP, doubt="The model had to conclude early, at {}.")

    # Of any verdict.
    NO_CLASS = Weight("it names no cause", cap=LOW_CAP)
    UNREACHED = Weight("a host was not read", cost=0.1, doubt="Could not read {}.")
    PARTLY_READ = Weight("the cause may be in the rest", cap=MEDIUM_CAP, doubt="Only a part was read: {}.")
    PRECEDENT = Weight(
        "a person corrected a like verdict",
        cap=0.6,
        doubt="This follows what a person decided on {}, whose evidence was much the same.",
    )
