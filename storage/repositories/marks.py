"""A row's `attempted_at` says that a request left for it, and that its outcome is unknown."""

from datetime import datetime

from storage.drivers.database import Query, milliseconds

Mark = datetime | None


def swap_mark(table: str, where: str, key: str, before: Mark, at: Mark, query: Query, **columns: object) -> bool:
    """False if the row no longer fits `where`, or another process has marked it since it was read."""
    columns["attempted_at"] = at and milliseconds(at)
    changes = ", ".join(f"{name} = :{name}" for name in columns)
    sql = f"UPDATE {table} SET {changes} WHERE {where} AND coalesce(attempted_at, 0) = :before RETURNING 1"
    return bool(query(sql, key=key, before=milliseconds(before) if before else 0, **columns))
