"""From scores to each topic's best candidates: the steps that the papers' methods share."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from topiclabel_plugins.candidates.record import Candidates
from topiclabel_plugins.common.arrays import best
from topiclabel_plugins.labels.records import Choice
from topiclabel_plugins.methods.base import Ranking, Request

_CELLS = 1 << 23


@dataclass(frozen=True)
class Shortlist:
    """The numbers of a topic's best candidates, best first, and their scores."""

    numbers: np.ndarray
    scores: np.ndarray

    def __getitem__(self, chosen: np.ndarray) -> "Shortlist":
        return Shortlist(self.numbers[chosen], self.scores[chosen])

    def ranking(self, candidates: Candidates) -> Ranking:
        """Spell the candidates out."""
        scored = zip(self.numbers.tolist(), self.scores.tolist(), strict=True)
        return Ranking([Choice(candidates.text(number), score) for number, score in scored])


def depth_of(request: Request) -> int:
    """Return how many labels to rank. Spare ones are needed only where topics compete for them."""
    return request.depth if request.distinct else request.count


def shortlists(
    request: Request,
    candidates: Candidates,
    score: Callable[[Candidates], np.ndarray],
    depth: int,
    mu: float = 0,
) -> dict[int, Shortlist]:
    """Score candidates a block at a time, and keep the best for each topic.

    ``score`` returns candidates × topics, with NaN for a candidate that it knows nothing of. The
    prior is added after discrimination. Ties go to the earlier candidate.
    """
    scene = candidates.scene
    is_real = np.diff(scene.top.indptr) > 0
    lists = dict.fromkeys(request.topics, Shortlist(np.zeros(0, int), np.zeros(0)))
    step = max(1, _CELLS // len(scene.ids))
    for start in range(0, len(candidates), step):
        numbers = np.arange(start, min(start + step, len(candidates)))
        block = candidates if len(numbers) == len(candidates) else candidates.take(numbers)
        scores = score(block)
        if mu:
            weight = mu / max(1, is_real.sum() - 1)
            totals = np.einsum("lk,k->l", scores, is_real.astype(float))
            scores *= 1 + weight
            scores -= weight * totals[:, None]
        # Rounding lets scores that differ only by the order of a sum tie.
        scores = np.add(scores.T, block.prior, order="C")
        np.round(scores, 6, out=scores)
        scores[np.isnan(scores)] = -np.inf
        for topic, earlier in lists.items():
            own = scores[topic]
            if block.allowed is not None:
                own[~block.open_to(topic)] = -np.inf
            top = best(own, depth)
            both = Shortlist(
                np.append(earlier.numbers, start + top), np.append(earlier.scores, own[top])
            )
            lists[topic] = both[best(both.scores, depth)]
        scene.progress.advance("Scoring candidates", len(numbers), len(candidates))
    return lists


def ranked(
    request: Request, candidates: Candidates, score: Callable[[Candidates], np.ndarray]
) -> dict[int, Ranking]:
    """Rank candidates by their score alone."""
    lists = shortlists(request, candidates, score, depth_of(request))
    return {topic: shortlist.ranking(candidates) for topic, shortlist in lists.items()}
