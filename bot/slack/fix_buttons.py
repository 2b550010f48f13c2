"""The buttons of a fix, and the form behind Change. All are for approvers."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Any

from slack_bolt.async_app import AsyncAck, AsyncApp

from agents.models import ParameterValue, Report
from agents.models.acting import ARIA, Fix, FixState
from agents.ports import UpstreamError
from agents.redaction.masking import redact
from blocks.common.kit import line, notice
from blocks.slack.fix import CHANGE, ESCALATE, IT_DID_NOT_RUN, IT_RAN, REJECT, RUN, escalation_reply
from blocks.slack.fix_form import CHANGE_FORM, change_modal, submitted_value
from blocks.slack.news import addressed
from bot.actions.proposing import Proposing
from bot.slack.acknowledging import listen_to_buttons, open_view
from bot.slack_client.access import Access
from bot.slack_client.connection import Workspace
from storage.repositories.fixes import Move
from storage.store import Fixes, Runs, Truths

Body = dict[str, Any]
Handler = Callable[[Body, Fix], Awaitable[str | None]]

_TOO_LATE = "Someone else was quicker, so I did nothing. The card shows how the fix stands."


@dataclass(frozen=True)
class FixButtons:
    workspace: Workspace
    access: Access
    fixes: Fixes
    runs: Runs
    truths: Truths
    proposing: Proposing
    escalate_to: Sequence[str]

    def listen(self, app: AsyncApp) -> None:
        handlers: dict[str, tuple[FixState, Handler]] = {
            RUN: ("waiting", self._approve),
            CHANGE: ("waiting", lambda body, fix: open_view(self.workspace.client, body, change_modal(fix))),
            REJECT: ("waiting", self._reject),
            ESCALATE: ("waiting", self._escalate),
            IT_RAN: ("unknown", self._say_it_ran),
            IT_DID_NOT_RUN: ("unknown", self._say_it_did_not_run),
        }

        async def handle(state: FixState, handler: Handler, body: Body, fix_id: str) -> str | None:
            fix = await self._open_to(body["user"]["id"], fix_id, state)
            return fix if isinstance(fix, str) else await handler(body, fix)

        listen_to_buttons(app, self.workspace.client, {key: partial(handle, *each) for key, each in handlers.items()})
        app.view(CHANGE_FORM)(self._on_change)

    async def _open_to(self, user: str, fix_id: str, state: FixState) -> Fix | str:
        """The fix, or why they may not decide on it."""
        if refusal := await self.access.refusal_to_fix(user, self.proposing.authority.mode):
            return refusal
        fix = await self.fixes.get(fix_id)
        if fix is None:
            return "I have no record of that fix, so I did nothing."
        if fix.state == "expired" or (fix.state == "waiting" and fix.expires_at <= datetime.now(UTC)):
            return f"That proposal has expired. `/aria retriage {line(fix.incident_number, 40)}` makes a new one."
        if fix.state == "superseded":
            return "That proposal was replaced, so I did nothing. The card shows the current one."
        if fix.state == "withdrawn":
            return f"That fix was withdrawn, so I did nothing. {line(fix.detail, 300)}"
        if fix.state == "waiting" and (truth := await self.truths.of_run(fix.run_id)) and truth.why_no_fix:
            return f"That fix may not run, so I did nothing. {truth.why_no_fix}"
        if fix.state != state and fix.decided_by not in ("", ARIA):
            return f"<@{fix.decided_by}> has already decided on this fix, so I did nothing."
        return fix if fix.state == state else _TOO_LATE

    async def _approve(self, body: Body, fix: Fix) -> str | None:
        user = body["user"]["id"]
        approval = Move("approved", f"Approved: {fix.summary}.", user)
        return None if await self.fixes.move(fix, approval, decided_by=user, detail="") else _TOO_LATE

    async def _reject(self, body: Body, fix: Fix) -> str | None:
        user = body["user"]["id"]
        said = notice(f"🚫 *Fix rejected* by {line(await self._name(user), 80)}: {line(fix.summary, 400)}.")
        audience = await self.truths.audience(fix.incident_number, user)
        rejection = Move("rejected", f"Rejected: {fix.summary}.", user, addressed(said, audience))
        return None if await self.fixes.move(fix, rejection, decided_by=user) else _TOO_LATE

    async def _escalate(self, body: Body, fix: Fix) -> str | None:
        user = body["user"]["id"]
        if not (others := [member for member in self.escalate_to if member != user]):
            return "There is nobody else to ask. `policy.escalate_to` in conf.yaml names who is asked."
        reply = addressed(escalation_reply(fix, user), others)
        escalation = Move("waiting", f"Escalated: {fix.plan.action.summary}.", user, reply, "escalated")
        return None if await self.fixes.escalate(fix, escalation) else _TOO_LATE

    async def _say_it_ran(self, body: Body, fix: Fix) -> str | None:
        answer = Move("verifying", "Said that the fix ran.", body["user"]["id"], event="confirmed")
        return None if await self.fixes.move(fix, answer, detail="") else _TOO_LATE

    async def _say_it_did_not_run(self, body: Body, fix: Fix) -> str | None:
        answer = Move("not_run", "Said that the fix did not run.", body["user"]["id"])
        return None if await self.fixes.move(fix, answer, detail="A person checked.") else _TOO_LATE

    async def _on_change(self, ack: AsyncAck, body: Body, view: Body) -> None:
        user, fields = body["user"]["id"], view["state"]["values"]
        fix = await self._open_to(user, view["private_metadata"], "waiting")
        run = None if isinstance(fix, str) else await self.runs.get(fix.run_id)
        if isinstance(fix, str) or run is None:
            problem = "This fix is no longer waiting, or you may not change it."
            await ack(response_action="errors", errors=dict.fromkeys(list(fields)[:1], problem))
            return
        offered = fix.plan.offer.parameters
        values = {name: submitted_value(each, fields.get(name, {}).get(name, {})) for name, each in offered.items()}
        chosen = {name: value for name, value in values.items() if value is not None}
        errors = {name: "Choose a value within the bounds." for name in offered if name not in chosen}
        ruling = await self.proposing.authority.on_fix(run.report, fix.plan.model_copy(update={"parameters": chosen}))
        if errors or ruling.outcome == "forbid":
            errors = errors or dict.fromkeys(list(offered)[:1], f"Forbidden. {ruling.reason}")
            await ack(response_action="errors", errors=errors)
            return
        await ack()
        if chosen != fix.plan.parameters:
            await self._change(user, fix, run.report, chosen)

    async def _name(self, user: str) -> str:
        return redact(await self.access.name_of(user, user))

    async def _change(self, user: str, fix: Fix, report: Report, parameters: dict[str, ParameterValue]) -> None:
        try:
            changed = await self.proposing.with_parameters(fix, report, parameters, user, await self._name(user))
            problem = "Nothing is left to fix."
        except UpstreamError as error:
            changed, problem = None, str(error)
        if changed:
            await self.fixes.replace(fix, changed, Move("superseded", "Changed the fix.", user, event="changed"))
        else:
            reply = notice(f"<@{user}> The fix was not changed. {line(problem, 400)}")
            await self.fixes.move(fix, Move("waiting", f"Not changed. {problem}", user, reply, "not_changed"))
