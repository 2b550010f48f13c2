"""What each kind of evidence offers to the scorer."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal

from agents.classifier.weights import Feature
from agents.models import Citation, ErrorClass, Finding, Rival

Features = Mapping[Feature, str]
"""Each with the detail that its doubt names."""


@dataclass(frozen=True)
class Candidate:
    kind: Literal["signature", "anomaly", "difference", "absence"]
    finding: Finding
    """What would be said if it won, but for the confidence."""
    strength: float
    features: Features = field(default_factory=dict)
    began: datetime | None = None
    is_hearsay: bool = False
    """All of it is what clients said about the far end of a connection."""
    is_of_no_host: bool = False
    """It shows on several, or would have on any. So it is not the job's host, though a trace may place it."""
    says_only_where: bool = False
    """Its class is a guess, so it agrees with whatever says why in the same place."""
    tells_more: bool = False
    """Its explanation is worth adding to that of a signature that agrees."""
    cause: Citation | None = None
    """What another log recorded that accounts for it."""
    who: str = ""
    """What the joins say of who is behind it."""
    reaches: frozenset[str] | None = None
    """The only places where its effects could show, if that is known."""
    follows: str = ""
    witnesses: tuple["Candidate", ...] = ()
    """The candidates of other kinds that agree, and were merged into it."""

    @property
    def error_class(self) -> ErrorClass:
        return self.finding.error_class

    @property
    def score(self) -> float:
        return self.strength * math.prod(feature.value.factor for feature in self.features)

    @property
    def places(self) -> list[str]:
        culprit = self.finding.culprit
        return [culprit] if culprit else [citation.record.host for citation in self.finding.citations]

    @property
    def rival(self) -> Rival:
        finding = self.finding
        label = f"{finding.label} on {finding.culprit}" if self.kind == "anomaly" else finding.label
        return Rival(error_class=finding.error_class, label=label, citation=next(iter(finding.citations), None))

    def having(self, feature: Feature, detail: str = "") -> "Candidate":
        return replace(self, features={**self.features, feature: detail})

    def citing(self, more: Iterable[Citation], keep: int = 3) -> "Candidate":
        """Three at most, and no line twice."""
        cited = list(self.finding.citations[:keep])
        for citation in more:
            text = citation.record.text
            if not any(text in each.record.text or each.record.text in text for each in cited):
                cited.append(citation)
        return self.saying(citations=tuple(cited[:3]))

    def saying(self, **fields: Any) -> "Candidate":
        return replace(self, finding=self.finding.model_copy(update=fields))
