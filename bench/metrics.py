"""Ranking measures, defined as BEIR reports them, and percentiles."""

import math
from collections.abc import Iterable, Mapping, Sequence


def ndcg(ranking: Sequence[str], grades: Mapping[str, int], depth: int) -> float:
    """`grades` holds the relevant documents, at least one. Gain is the grade itself."""
    found = [grades.get(document, 0) for document in ranking[:depth]]
    ideal = sorted(grades.values(), reverse=True)[:depth]
    return _discounted_gain(found) / _discounted_gain(ideal)


def recall(ranking: Sequence[str], grades: Mapping[str, int], depth: int) -> float:
    return len(grades.keys() & ranking[:depth]) / len(grades)


def percentile(values: Sequence[float], rank: int) -> float:
    """By nearest rank: always one of the values."""
    return sorted(values)[math.ceil(len(values) * rank / 100) - 1]


def _discounted_gain(gains: Iterable[int]) -> float:
    return sum(gain / math.log2(rank + 1) for rank, gain in enumerate(gains, start=1))
