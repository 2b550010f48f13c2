"""Learns from examples which label a set of features is most like: a linear model with a margin, in plain Python."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import Generic, TypeVar

Label = TypeVar("Label", bound=str)

_PASSES = 4
_LARGEST_STEP = 1.0


class Likeness(Generic[Label]):
    def __init__(self, examples: Sequence[tuple[Collection[str], Label]]) -> None:
        counts = Counter(feature for features, _ in examples for feature in features)
        self._rarity = {feature: math.log(1 + len(examples) / count) ** 0.5 for feature, count in counts.items()}
        self._unseen = math.log(1 + len(examples)) ** 0.5
        self._labels = list(dict.fromkeys(label for _, label in examples))
        self._weights: defaultdict[str, dict[Label, float]] = defaultdict(dict)
        vectors, order = [(self._vector(features), label) for features, label in examples], random.Random(0)
        for done in range(_PASSES):
            order.shuffle(vectors)
            for vector, label in vectors:
                self._learn(vector, label, _LARGEST_STEP / (1 + done))

    def scores(self, features: Collection[str]) -> dict[Label, float]:
        """A typical example scores about 1 above the next label, and unknown features lower every score."""
        return self._scores(self._vector(features))

    def _vector(self, features: Collection[str]) -> list[tuple[str, float]]:
        length = math.hypot(*(self._rarity.get(feature, self._unseen / 2) for feature in features))
        return [(feature, self._rarity[feature] / length) for feature in sorted(features) if feature in self._rarity]

    def _scores(self, vector: list[tuple[str, float]]) -> dict[Label, float]:
        scores = dict.fromkeys(self._labels, 0.0)
        for feature, value in vector:
            for label, weight in self._weights[feature].items():
                scores[label] += weight * value
        return scores

    def _learn(self, vector: list[tuple[str, float]], label: Label, largest_step: float) -> None:
        scores = self._scores(vector)
        own = scores.pop(label)
        rival = max(scores, key=scores.__getitem__)
        if (step := min(largest_step, (1 - own + scores[rival]) / 2)) > 0:
            for feature, value in vector:
                weights = self._weights[feature]
                weights[label] = weights.get(label, 0) + step * value
                weights[rival] = weights.get(rival, 0) - step * value
