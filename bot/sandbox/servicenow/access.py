"""Who is let in, and what the account may see and change."""

import base64
import secrets
import time
from dataclasses import dataclass, field


@dataclass
class Access:
    user: str = "aria"
    password: str = "sandbox-password"
    client_id: str = "aria-client"
    client_secret: str = "sandbox-client-secret"
    allows_basic: bool = True
    is_broadly_scoped: bool = True
    """An OAuth client that is not, and has no auth scope, gets tokens that the Table API turns away."""
    data_policies: dict[str, str] = field(default_factory=dict)
    """By table, why each write is aborted."""
    token_seconds: int = 1800
    forbidden_tables: set[str] = field(default_factory=set)
    read_only_tables: set[str] = field(default_factory=set)
    hidden_fields: set[tuple[str, str]] = field(default_factory=set)
    skipped_fields: set[tuple[str, str]] = field(default_factory=set)
    hidden_records: set[str] = field(default_factory=set)
    _token_expiries: dict[str, float] = field(default_factory=dict)

    def issue_token(self) -> str:
        token = secrets.token_urlsafe()
        self._token_expiries[token] = time.monotonic() + self.token_seconds
        return token

    def revoke_tokens(self) -> None:
        self._token_expiries.clear()

    def admits(self, authorization: str) -> bool:
        scheme, _, credential = authorization.partition(" ")
        if scheme == "Bearer":
            return time.monotonic() < self._token_expiries.get(credential, 0)
        basic = base64.b64encode(f"{self.user}:{self.password}".encode()).decode()
        return self.allows_basic and (scheme, credential) == ("Basic", basic)
