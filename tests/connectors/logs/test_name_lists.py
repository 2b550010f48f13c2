from types import SimpleNamespace

from connectors.logs import name_lists
from connectors.logs.name_lists import NameList


async def test_a_long_listing_goes_on_with_the_next_ticket_and_a_later_one_forgets_what_is_gone(monkeypatch):
    clock, names, asked = SimpleNamespace(now=0), ["a", "b", "c"], []
    monkeypatch.setattr(name_lists, "time", SimpleNamespace(monotonic=lambda: clock.now))

    async def page(token):
        clock.now += 4
        asked.append(number := int(token or 0))
        return [(names[number], names[number].upper())], str(number + 1) if names[number + 1 :] else ""

    listed = NameList(page)
    assert (await listed.ids_by_name(), listed.is_whole) == ({"a": ["A"], "b": ["B"]}, False)
    assert (list(await listed.ids_by_name()), listed.is_whole) == (["a", "b", "c"], True)
    await listed.ids_by_name()
    assert asked == [0, 1, 2]
    names[:], clock.now = ["c"], 1000
    assert list(await listed.ids_by_name()) == ["c"]
