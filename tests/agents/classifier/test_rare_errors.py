"""What is said of an error that no signature knows."""

from tests.support.logs import at, triage


async def finding_for(*records):
    return (await triage("".join(at(-1, record) for record in records))).finding


async def test_a_family_gives_the_class_and_the_error_gives_the_headline():
    finding = await finding_for("ERROR backup stopped\nRMAN-03009: failure of backup\nORA-15046: not a valid ASM name")
    assert (finding.error_class, finding.band) == ("disk", "medium")
    assert finding.label == "ORA-15046: not a valid ASM name"


async def test_a_guess_is_low_says_so_and_advises_no_rerun():
    finding = await finding_for("ERROR Vault: the principal may not read this secret, ask an admin for the role")
    assert (finding.error_class, finding.band, finding.rerun) == ("auth", "low", "unknown")
    assert finding.label.startswith("the principal may not")
    assert "guess" in finding.doubts[0]


async def test_a_guess_never_competes_with_a_signature():
    finding = await finding_for("ERROR Vault: the principal may not read this secret", "ERROR deadlock detected")
    assert (finding.error_class, finding.band, finding.rivals) == ("db_lock", "high", ())


async def test_a_fault_with_several_readings_is_not_high_on_one_record():
    finding = await finding_for("ERROR FileNotFoundError: [Errno 2] No such file or directory: '/in/orders.csv'")
    assert (finding.error_class, finding.band) == ("data", "medium")
    assert finding.doubts
