"""Turns of phrase that the agents and every output share."""

OWNERS = {
    "job": "the job's author",
    "platform": "the platform team",
    "supplier": "the data's supplier",
    "provider": "the cloud provider",
}


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"
