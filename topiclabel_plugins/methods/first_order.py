"""First-order relevance (Mei, Shen and Zhai 2007, sections 3.2.2 to 3.4)."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np

from topiclabel_plugins.candidates.ngrams import Ngrams
from topiclabel_plugins.common.arguments import check_count, check_number
from topiclabel_plugins.methods.base import Ranking, Request
from topiclabel_plugins.methods.cooccurrence import Cooccurrence
from topiclabel_plugins.methods.shortlists import depth_of, shortlists

_SMOOTHING = 0.01


@dataclass(frozen=True, kw_only=True)
class FirstOrder:
    """Ranks a label by its expected pointwise mutual information with the topic's words.

    This is the first-order relevance of Mei, Shen and Zhai (2007). Its own candidates are
    ``Ngrams()``.

    Parameters
    ----------
    mu : float
        Discrimination, μ: how much a label's relevance to the other topics counts against it.
    smoothing : float
        Added to each count of documents that hold both a word and a label. With 0, words that
        never meet the label are left out of the sum.
    mmr_lambda : float
        Coverage, λ: the weight of relevance, against that of being unlike the labels already
        chosen, in picking a topic's further labels. 1 takes the best scores.
    mmr_pool : int
        The further labels are picked from so many of the most relevant candidates.

    Examples
    --------
    >>> from topiclabel_plugins import label_clusters
    >>> texts = ["The space shuttle is up.", "An exchange rate is down."] * 3
    >>> label_clusters(texts, [0, 1] * 3, method=FirstOrder(mu=1)).to_dict()
    {0: 'Space shuttle', 1: 'Exchange rate'}
    """

    mu: float = 0.7
    smoothing: float = _SMOOTHING
    mmr_lambda: float = 0.2
    mmr_pool: int = 10
    name: ClassVar[str] = "first-order"
    distinct: ClassVar[bool] = False

    def __post_init__(self) -> None:
        check_number("mu", self.mu)
        check_number("smoothing", self.smoothing)
        check_number("mmr_lambda", self.mmr_lambda, 0, 1)
        check_count("mmr_pool", self.mmr_pool)

    def rank(self, request: Request) -> Mapping[int, Ranking]:
        """Rank labels for each topic."""
        if not request.scene.has_texts:
            raise ValueError("First-order relevance counts words in documents. Pass the texts.")
        candidates = (request.source or Ngrams()).candidates(request.scene)
        counts, depth = Cooccurrence(request.scene), depth_of(request)
        measure = partial(counts.expected_pmi, smoothing=self.smoothing)
        score = partial(counts.relevance, measure=measure)
        lists = shortlists(request, candidates, score, max(depth, self.mmr_pool), self.mu)
        rankings = {}
        for topic, shortlist in lists.items():
            order = np.arange(len(shortlist.numbers))
            pool = shortlist[order[: self.mmr_pool]]
            if self.mmr_lambda < 1 and 1 < request.count < len(pool.numbers):
                # KL divergence needs smoothing, even where relevance does without.
                divergences = counts.divergences(
                    counts.contexts(candidates, pool.numbers), self.smoothing or _SMOOTHING
                )
                chosen = marginally_relevant(
                    pool.scores, divergences, self.mmr_lambda, request.count
                )
                order = np.argsort(~np.isin(order, chosen), kind="stable")
            rankings[topic] = shortlist[order[:depth]].ranking(candidates)
        return rankings


def marginally_relevant(
    scores: np.ndarray, divergences: np.ndarray, weight: float, count: int
) -> list[int]:
    """Pick labels one by one by λ score(l) − (1 − λ) max −KL(l′ ‖ l), over those picked, l′."""
    chosen = [int(np.argmax(scores))]
    while len(chosen) < count:
        gains = weight * scores + (1 - weight) * divergences[chosen].min(axis=0)
        gains[chosen] = -np.inf
        chosen.append(int(np.argmax(gains)))
    return chosen
