import pytest

from connectors.servicenow.references import ticket_reference

SITE = "https://example.service-now.com"
ID = "9d385017c611228701d22104cc95c371"
OTHER = "f" * 32


@pytest.mark.parametrize(
    "text",
    [
        "inc0010001",
        " `INC0010001`, ",
        "*Inc0010001*?",
        "(INC0010001).",
        f"{SITE}/incident.do?sysparm_query=number=inc0010001",
        f"{SITE}/nav_to.do?uri=incident.do%3Fsysparm_query%3Dnumber%253DINC0010001",
        f"{SITE}/task.do?sys_id=INC0010001",
    ],
)
def test_a_number(text):
    assert ticket_reference(text) == "INC0010001"


@pytest.mark.parametrize(
    "text",
    [
        ID.upper(),
        f"{SITE}/incident.do?sys_id={ID}&sysparm_view=ess.",
        f"{SITE}/nav_to.do?uri=%2Fincident.do%3Fsys_id%3D{ID}%26sysparm_record_list%3Dnumber%253DINC0000009",
        f"{SITE}/now/nav/ui/classic/params/target/incident.do%253Fsys_id%253D{ID}",
        f"{SITE}/incident.do?sysparm_record_list=active%3Dtrue%5Enumber%3DINC0000009&sys_id={ID}",
        f"{SITE}/now/sow/record/incident/{ID}/sub/record/sys_user/{OTHER}",
        f"<{SITE}/sp?id=ticket&amp;table=incident&amp;sys_id={ID}|the ticket>",
        f"`<{SITE}/esc?sys_id={ID}&amp;id=ticket>`",
    ],
)
def test_a_sys_id(text):
    assert ticket_reference(text) == ID


@pytest.mark.parametrize(
    "text",
    [
        "",
        "help",
        "INC",
        "0010001",
        "INC0010001 INC0010002",
        "INC0010001^ORactive=true",
        "INC" + "\N{FULLWIDTH DIGIT ONE}" * 7,
        f"{ID}0",
        "<@U0123456>",
        f"{SITE}/incident.do?sys_id=-1",
        f"{SITE}/sys_user.do?sys_id={ID}",
        f"https://example.com/commit/{ID}",
    ],
)
def test_anything_else(text):
    assert ticket_reference(text) is None
