"""The failure that each misbehaviour of a stand-in must be reported as."""

FAILURES = {
    "refused": "refused",
    "rate_limited": "rate_limited",
    "hang": "timeout",
    "garbage": "garbled",
    "wrong_shape": "garbled",
}
