from types import SimpleNamespace

import pytest

from agents.investigator.budget import Limits, ModelBudget, NoAnswerError
from agents.models import ModelReply
from storage.drivers.sqlite import SqliteDatabase
from storage.store import Store


async def unpriced(text, results):
    return ModelReply(model="unheard-of", stop="answered", tokens_in=20_000, tokens_out=2_000)


async def test_a_model_with_no_price_meets_both_money_caps_and_shows_no_cost(tmp_path):
    database, model = await SqliteDatabase.open(tmp_path / "aria.db"), SimpleNamespace(send=unpriced)
    ledger = Store(database).ledger("run")
    try:
        budget = ModelBudget(Limits(most_usd=0.5), ledger)
        await budget.send(model, "investigate", "logs")
        with pytest.raises(NoAnswerError, match=r"\$0.5 a run \(unheard-of has no `price`"):
            await budget.send(model, "investigate", "more")
        with pytest.raises(NoAnswerError, match="a day"):
            await ModelBudget(Limits(most_usd_a_day=0.25), ledger).send(model, "investigate", "logs")
        assert await database.rows("SELECT cost_usd FROM model_calls") == [{"cost_usd": 0}]
    finally:
        await database.close()
