"""The investigation and its review. A second call, with a fresh context, tries to refute a finding that is in doubt."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from pydantic import BaseModel, Field

from agents.classifier.candidates import Features
from agents.classifier.scorer import gaps_in, limited
from agents.classifier.weights import Feature
from agents.investigator.budget import ModelBudget, NoAnswerError
from agents.investigator.conclusion import Conclusion, ConclusionWithFix, checked, cite, flaws_of, tamed
from agents.investigator.fix_choice import choice_of, describe_offers
from agents.investigator.inquiry import Inquiry
from agents.investigator.log_search import LogSearch
from agents.investigator.log_tools import LOG_TOOLS
from agents.investigator.risk import with_risks_marked
from agents.investigator.support import beside_verdict, proof_of_calm, support_of_root
from agents.investigator.tools import Tool
from agents.models import ErrorClass, Finding, Rival
from agents.models.acting import Offer
from agents.ports import LanguageModel
from agents.prompts import describe_finding, describe_report, tagged
from agents.prompts.citable import citations_of


class Review(BaseModel):
    holds: bool
    objection: str
    record_ids: list[str] = Field(description="The records that prove the cause if it holds, or else your objection.")
    error_class: ErrorClass


@dataclass(frozen=True)
class _Draft:
    finding: Finding
    """With the model's own confidence."""
    culprit: str | None
    """As the model gave it, whether or not a record names it."""
    features: Features
    vouched_for: frozenset[str] = frozenset()

    def having(self, features: Features, **fields: object) -> "_Draft":
        return replace(self, finding=self.finding.model_copy(update=fields), features={**self.features, **features})


@dataclass(frozen=True)
class Investigator:
    model: LanguageModel
    reviewer: LanguageModel
    tools: Sequence[Tool] = LOG_TOOLS
    offers: Mapping[str, Offer] = field(default_factory=dict)

    async def investigate(self, log_search: LogSearch, first: Finding, model_budget: ModelBudget) -> Finding:
        """Raises `NoAnswerError` when the signatures' verdict should stand."""
        shape: type[Conclusion] = ConclusionWithFix if self.offers else Conclusion
        inquiry = Inquiry(self.model, "investigate", shape, self.tools, log_search, model_budget)
        case = [describe_report(log_search.report), *([describe_offers(self.offers)] if self.offers else [])]
        draft = await self._drafted(await inquiry.answer("\n".join(case)), log_search, first)
        is_in_doubt = draft.finding.error_class != first.error_class or _scored(draft, first, log_search).band != "high"
        if is_in_doubt or log_search.report.incident.priority == "P1":
            draft = await self._reviewed(draft, first, inquiry, log_search, model_budget)
        if cap := inquiry.cut_short_by:
            agrees = draft.finding.error_class == first.error_class
            draft = draft.having({Feature.CUT_SHORT if agrees else Feature.CUT_SHORT_ALONE: cap})
        return with_risks_marked(_beside_signatures(_scored(draft, first, log_search), first))

    async def _drafted(self, answer: Conclusion, log_search: LogSearch, first: Finding) -> _Draft:
        pick = answer.fix if isinstance(answer, ConclusionWithFix) else None
        finding = checked(answer, log_search, first).model_copy(update={"fix": choice_of(pick, self.offers)})
        calm = await proof_of_calm(log_search) if answer.error_class == "none" else {}
        return _Draft(finding, answer.culprit and tamed(answer.culprit, 80), {**flaws_of(answer, log_search), **calm})

    async def _reviewed(
        self,
        draft: _Draft,
        first: Finding,
        inquiry: Inquiry[Conclusion],
        log_search: LogSearch,
        model_budget: ModelBudget,
    ) -> _Draft:
        cited = [citation.record for citation in citations_of(draft.finding)]
        case = describe_report(
            log_search.report.model_copy(update={"evidence": log_search.evidence(cited)}), log_search.records
        )
        said = describe_finding(draft.finding.model_copy(update={"culprit": draft.culprit}), log_search.records)
        try:
            review = await model_budget.ask(self.reviewer, "review", f"{case}\n{tagged('finding', said)}", Review)
        except NoAnswerError as error:
            return draft.having({Feature.NOT_REVIEWED: str(error)}, review="failed")
        objection, citations = tamed(review.objection, 300), cite(review.record_ids, log_search)
        ids = [each.record.id for each in citations]
        if review.holds:
            return replace(draft.having({}, review="upheld"), vouched_for=frozenset(ids))
        sent_back = tagged("objection", f"{review.error_class}: {objection} [{', '.join(ids)}]")
        try:
            answer = await inquiry.answer(
                f"A reviewer objects. Weigh the objection, and answer again in full.\n{sent_back}"
            )
            revised = await self._drafted(answer, log_search, first)
        except NoAnswerError:
            revised = draft
        if _has_yielded(draft.finding, revised.finding, review.error_class, ids):
            return replace(revised.having({}, review="revised"), vouched_for=frozenset(ids))
        rival = Rival(
            error_class=review.error_class, label="The reviewer's reading", citation=next(iter(citations), None)
        )
        rivals = revised.finding.rivals
        return revised.having(
            {Feature.REFUTED if citations else Feature.DISPUTED: ""},
            review="disputed",
            dissent=(f"The reviewer disagrees ({review.error_class}): {objection}",),
            rivals=(rival, *rivals) if rival.error_class != revised.finding.error_class else rivals,
        )


def _has_yielded(before: Finding, after: Finding, error_class: ErrorClass, record_ids: Sequence[str]) -> bool:
    """To the reviewer's class or, where that was not at issue, to the reviewer's records for the root cause."""
    old, new = ({citation.record.id for citation in each.chain[0].citations} for each in (before, after))
    return after.error_class == error_class and (before.error_class != error_class or bool((new - old) & {*record_ids}))


def _scored(draft: _Draft, first: Finding, log_search: LogSearch) -> Finding:
    finding = draft.finding
    has_root = finding.error_class not in ("none", "unknown") and Feature.NO_ROOT not in draft.features
    root = dict(support_of_root(finding, first, log_search, draft.vouched_for)) if has_root else {}
    features = {**root, **beside_verdict(finding, first), **draft.features, **gaps_in(log_search.evidence())}
    confidence, doubts = limited(finding.confidence, features)
    return finding.model_copy(update={"confidence": confidence, "doubts": doubts})


def _beside_signatures(finding: Finding, first: Finding) -> Finding:
    if first.error_class in (finding.error_class, "unknown"):
        return finding
    rival = Rival(error_class=first.error_class, label=first.label, citation=next(iter(first.citations), None))
    said = f"The signatures disagree ({first.error_class}, {first.band} confidence): {first.label}."
    rivals = (each for each in finding.rivals if each.error_class != first.error_class)
    return finding.model_copy(update={"dissent": (said, *finding.dissent), "rivals": (rival, *rivals)})
