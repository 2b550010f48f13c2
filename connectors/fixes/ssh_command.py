"""Runs the operator's command on a host, and then the one that says whether it helped."""

import re
import warnings
from collections.abc import Mapping
from contextlib import AsyncExitStack, nullcontext
from datetime import UTC, datetime, timedelta

from agents.models import Action, Observation, ParameterValue, Target
from agents.models.base import Value
from agents.ports import UpstreamError
from agents.redaction.masking import redact
from connectors.common.host_globs import admits
from connectors.common.http import before_sending
from connectors.common.network import Network
from connectors.fixes.actions import chosen_values, quoted
from connectors.fixes.command_settings import SshCommandSettings, filled

_MOST_BYTES = 64 << 10
_COULD_NOT_RUN = (126, 127)
"""The shell's statuses for a program that it may not run or cannot find."""
_RECEIPT = re.compile(r"(?P<time>\S+) (?P<report>The command ended with status (?P<status>-?\d+).*)")


class _Call(Value):
    """The command itself stays in conf.yaml, so nothing that was stored is ever run."""

    host: Target
    values: dict[str, ParameterValue]


class SshCommand:
    settings_model = SshCommandSettings

    def __init__(self, settings: SshCommandSettings, network: Network) -> None:
        # asyncssh is slow to import, and warns of the old algorithms that it offers.
        with warnings.catch_warnings(action="ignore"):
            from connectors.logs.ssh.dialer import Dialer

        self._settings = settings
        self._dialer = Dialer(settings, network)

    def applies_to(self, target: Target) -> bool:
        return target.reference is None and admits(self._settings.targets, target.name)

    async def prepare(self, target: Target, parameters: Mapping[str, ParameterValue]) -> Action | None:
        settings, values = self._settings, chosen_values(self._settings, parameters)
        if not self.applies_to(target):
            return None
        # The CMDB's address could be that of any other host in known_hosts.
        address = target.address if target.address != target.name and admits(settings.targets, target.address) else ""
        call = _Call(host=Target(name=target.name, address=address), values=values)
        if settings.verify and settings.verify_first and (await self._execute(settings.verify, call))[0] == 0:
            return None
        place = f"{settings.user}@{address or target.name}, port {settings.port}"
        lines = [f"# As {place}", filled(settings.command, values)]
        if settings.verify:
            lines += ["# Then, to verify", filled(settings.verify, values)]
        return Action(
            subject=target.name,
            summary=f"{settings.description.rstrip('.') or 'Run a command'} on {target.name}",
            request=redact("\n".join(lines)),
            details=call.model_dump(mode="json"),
        )

    async def run(self, action: Action) -> str:
        status, said = await self._execute(self._settings.command, _Call.model_validate(action.details), is_change=True)
        return f"{datetime.now(UTC).isoformat(timespec='seconds')} The command ended with status {status}{said}"

    async def watch(self, action: Action, receipt: str) -> Observation:
        ran = _RECEIPT.fullmatch(receipt)
        report = ran["report"] if ran else "It is not known whether the command ran."
        if not self._settings.verify:
            return Observation(state="cannot_tell", detail=f"{report} This fix has no `verify` command.")
        status, said = await self._execute(self._settings.verify, _Call.model_validate(action.details))
        detail = f"{report} The check ended with status {status}{said}"
        has_failed = ran is not None and ran["status"] != "0"
        # A check that passes after a command that failed is no credit to the command.
        if status in _COULD_NOT_RUN or (status == 0 and has_failed):
            return Observation(state="cannot_tell", detail=detail)
        if status == 0:
            return Observation(state="recovered", detail=detail)
        wait = timedelta(seconds=self._settings.settle_seconds)
        is_early = ran and not has_failed and datetime.now(UTC) < datetime.fromisoformat(ran["time"]) + wait
        return Observation(state="running" if is_early else "still_failing", detail=detail)

    async def check(self) -> str:
        hosts = await self._dialer.check(self._settings.targets, self._sign_in)
        return (
            f"Signed in to {', '.join(hosts)}, and ran nothing."
            if hosts
            else "No target is spelt out, so none was tried."
        )

    async def close(self) -> None:
        """No connection outlives its command."""

    async def _sign_in(self, host: Target) -> None:
        async with self._dialer.connected(host):
            pass

    async def _execute(self, command: str, call: _Call, is_change: bool = False) -> tuple[int, str]:
        """Its status, and its last words as the end of a sentence."""
        from connectors.logs.ssh.commands import run_command

        settings, host = self._settings, call.host
        if not all(admits(settings.targets, name) for name in (host.name, host.address or host.name)):
            raise UpstreamError("rejected", "That host is not among the `targets` of this fix.")
        line = filled(command, chosen_values(settings, call.values))
        what = f"The {'command' if is_change else 'check'} on {host.name}"
        async with AsyncExitStack() as stack:
            with before_sending() if is_change else nullcontext():
                connection = await stack.enter_async_context(self._dialer.connected(host))
            seconds = settings.command_seconds if is_change else settings.timeout_seconds
            try:
                output = await run_command(connection, line, seconds, _MOST_BYTES, keep_end=True)
            except UpstreamError as error:
                raise UpstreamError(error.failure, f"{what} {error}.") from None
        if output.status is None:
            raise UpstreamError("unreachable", f"{what} lost the connection.")
        # A line that lost its start may hold a secret that redaction no longer knows.
        return output.status, quoted(output.text.partition("\n")[2] if output.is_cut else output.text, keep_end=True)
