"""Every call to a model, with its redacted prompt and reply, and what it cost."""

import uuid
from dataclasses import dataclass

from agents.models import ModelCall, ModelReply
from storage.drivers.database import Repository, now_ms

_DAY_MS = 86_400_000


@dataclass(frozen=True)
class RunLedger(Repository):
    run_id: str

    async def record(self, call: ModelCall) -> None:
        await self._db.rows(
            """INSERT INTO model_calls (id, run_id, purpose, prompt, reply, cost_usd, assumed_usd, duration_ms, made_at)
               VALUES (:id, :run_id, :purpose, :prompt, :reply, :cost, :assumed, :duration_ms, :now)""",
            id=uuid.uuid4().hex,
            run_id=self.run_id,
            purpose=call.purpose,
            prompt=call.prompt,
            reply=call.reply.model_dump_json(),
            cost=call.reply.cost_usd or 0,
            assumed=call.reply.counted_usd if call.reply.cost_usd is None else 0.0,
            duration_ms=call.duration_ms,
            now=now_ms(),
        )

    async def spent_today(self) -> float:
        sql = "SELECT coalesce(sum(cost_usd + assumed_usd), 0) AS spent FROM model_calls WHERE made_at >= :midnight"
        return float((await self._db.rows(sql, midnight=now_ms() // _DAY_MS * _DAY_MS))[0]["spent"])

    async def calls(self) -> list[ModelCall]:
        rows = await self._db.rows("SELECT * FROM model_calls WHERE run_id = :id ORDER BY made_at", id=self.run_id)
        return [ModelCall.model_validate(row | {"reply": ModelReply.model_validate_json(row["reply"])}) for row in rows]
