"""The investigation and its review. A second call, with a fresh context, tries to refute a finding that is in doubt."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pydantic import BaseModel

from agents.classifier.scorer import gaps_in, limited
from agents.classifier.weights import MEDIUM_CAP
from agents.investigator.budget import ModelBudget, NoAnswerError
from agents.investigator.conclusion import GUESS_CAP, Conclusion, ConclusionWithFix, checked, cite, tamed
from agents.investigator.fix_choice import choice_of, describe_offers
from agents.investigator.inquiry import Inquiry
from agents.investigator.log_search import LogSearch
from agents.investigator.log_tools import LOG_TOOLS
from agents.investigator.risk import with_risks_marked
from agents.investigator.tools import Tool
from agents.models import ErrorClass, Finding, Rival
from agents.models.acting import Offer
from agents.ports import LanguageModel
from agents.prompts import describe_finding, describe_report, tagged

_WITHOUT_SIGNATURES_CAP = 0.8


class Review(BaseModel):
    holds: bool
    objection: str
    record_ids: list[str]
    error_class: ErrorClass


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
        finding = self._checked(await inquiry.answer("\n".join(case)), log_search, first)
        is_in_doubt = finding.error_class != first.error_class or _allowing_for_gaps(finding, log_search).band != "high"
        if is_in_doubt or log_search.report.incident.priority == "P1":
            finding = await self._reviewed(finding, first, inquiry, log_search, model_budget)
        if inquiry.cut_short_by:
            finding = _doubted(
                finding,
                MEDIUM_CAP if finding.error_class != first.error_class else 1,
                f"The model had to conclude early, at {inquiry.cut_short_by}.",
            )
        return with_risks_marked(_allowing_for_gaps(_beside_signatures(finding, first), log_search))

    def _checked(self, answer: Conclusion, log_search: LogSearch, first: Finding) -> Finding:
        pick = answer.fix if isinstance(answer, ConclusionWithFix) else None
        return checked(answer, log_search, first).model_copy(update={"fix": choice_of(pick, self.offers)})

    async def _reviewed(
        self,
        finding: Finding,
        first: Finding,
        inquiry: Inquiry[Conclusion],
        log_search: LogSearch,
        model_budget: ModelBudget,
    ) -> Finding:
        cited = [citation.record for link in finding.chain for citation in link.citations]
        case = log_search.report.model_copy(update={"evidence": log_search.evidence(cited)})
        try:
            review = await model_budget.ask(
                self.reviewer,
                "review",
                f"{describe_report(case)}\n{tagged('finding', describe_finding(finding, log_search.records))}",
                Review,
            )
        except NoAnswerError as error:
            return _doubted(finding, 1, f"It was not reviewed. {error}").model_copy(update={"review": "failed"})
        if review.holds:
            return finding.model_copy(update={"review": "upheld"})
        objection, citations = tamed(review.objection, 300), cite(review.record_ids, log_search)
        sent_back = f"{review.error_class}: {objection} [{', '.join(each.record.id for each in citations)}]"
        try:
            prompt = (
                f"A reviewer objects. Weigh the objection, and answer again in full.\n{tagged('objection', sent_back)}"
            )
            revised = self._checked(await inquiry.answer(prompt), log_search, first)
        except NoAnswerError:
            revised = finding
        if revised.error_class == review.error_class != finding.error_class:
            return revised.model_copy(update={"review": "revised"})
        rival = Rival(
            error_class=review.error_class, label="The reviewer's reading", citation=next(iter(citations), None)
        )
        update = {
            "review": "disputed",
            "confidence": min(revised.confidence, MEDIUM_CAP if not citations else GUESS_CAP + 0.1),
            "dissent": (f"The reviewer disagrees ({review.error_class}): {objection}",),
            "rivals": (rival, *revised.rivals) if rival.error_class != revised.error_class else revised.rivals,
        }
        return revised.model_copy(update=update)


def _beside_signatures(finding: Finding, first: Finding) -> Finding:
    """The model alone reaches high confidence only after a review, and never against a verdict that holds water."""
    if finding.error_class == first.error_class:
        return finding
    is_contradiction = first.error_class != "unknown" and first.band != "low"
    is_confirmed = finding.review in ("upheld", "revised") and not is_contradiction
    update: dict[str, object] = {
        "confidence": min(finding.confidence, _WITHOUT_SIGNATURES_CAP if is_confirmed else MEDIUM_CAP)
    }
    if first.error_class != "unknown":
        rival = Rival(error_class=first.error_class, label=first.label, citation=next(iter(first.citations), None))
        said = f"The signatures disagree ({first.error_class}, {first.band} confidence): {first.label}."
        update |= {"dissent": (said, *finding.dissent), "rivals": (rival, *finding.rivals)}
    return finding.model_copy(update=update)


def _doubted(finding: Finding, cap: float, doubt: str) -> Finding:
    return finding.model_copy(update={"confidence": min(finding.confidence, cap), "doubts": (*finding.doubts, doubt)})


def _allowing_for_gaps(finding: Finding, log_search: LogSearch) -> Finding:
    confidence, doubts = limited(finding.confidence, gaps_in(log_search.evidence()))
    return finding.model_copy(update={"confidence": confidence, "doubts": (*finding.doubts, *doubts)})
