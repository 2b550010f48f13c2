"""Who is alive, and who leads. Only PostgreSQL has replicas, and only its clock is trusted."""

from storage.drivers.database import Query, Repository, transactional

_NOW = "CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)"


class Heartbeats(Repository):
    @transactional
    def beat(self, query: Query, replica_id: str, limit_seconds: float) -> bool:
        """True if this replica holds the lease, which then lasts as long as its heartbeat."""
        query(f"DELETE FROM replicas WHERE alive_until < {_NOW}")
        [row] = query(
            f"""INSERT INTO replicas (id, alive_until, leads)
                VALUES (:id, {_NOW} + :limit, 1 - (SELECT count(*) FROM replicas WHERE leads = 1 AND id <> :id))
                ON CONFLICT (id) DO UPDATE SET alive_until = excluded.alive_until, leads = excluded.leads
                RETURNING leads""",
            id=replica_id,
            limit=round(limit_seconds * 1000),
        )
        return bool(row["leads"])

    async def alive(self) -> set[str]:
        return {row["id"] for row in await self._db.rows(f"SELECT id FROM replicas WHERE alive_until >= {_NOW}")}

    async def leave(self, replica_id: str) -> None:
        await self._db.rows("DELETE FROM replicas WHERE id = :id", id=replica_id)
