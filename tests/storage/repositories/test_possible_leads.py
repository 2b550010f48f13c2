from datetime import timedelta

from agents.advisers.folding import Profile
from agents.models import Incident, Report
from storage.migrations.profile_marks import PROFILE_MARKS
from storage.repositories.runs import Run


async def test_placing_reads_only_the_cards_that_a_held_ticket_could_fold_under(store):
    async def arrive(number, culprit, is_held=False):
        await store.runs.open_first(Run.new(Report(incident=Incident(number=number)), "poll"), "C1", lambda *_: is_held)
        if culprit:
            await store.board.set_profile(number, Profile(cause="oom", culprit=culprit).model_dump_json())

    await arrive("before-the-upgrade", "db-03")
    await store.database.rows("DELETE FROM profile_marks")
    await store.database.rows(PROFILE_MARKS[1])
    await arrive("alike", "db-01.example.com")
    await arrive("unrelated", "db-02")
    await arrive("undiagnosed", None)
    await arrive("held", "db-01", is_held=True)

    offered = []
    await store.board.place_held(lambda _, cards: offered.extend(cards) or [], timedelta(minutes=15))
    assert sorted(card.number for card in offered) == ["alike", "before-the-upgrade", "undiagnosed"]
