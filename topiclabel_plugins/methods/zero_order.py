"""Zero-order relevance (Mei, Shen and Zhai 2007, section 3.2.1)."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from topiclabel_plugins.candidates.ngrams import Ngrams
from topiclabel_plugins.candidates.record import Candidates
from topiclabel_plugins.common.arguments import check_choice, check_number
from topiclabel_plugins.common.arrays import dense
from topiclabel_plugins.methods.base import Ranking, Request
from topiclabel_plugins.methods.shortlists import depth_of, shortlists

# Stands in for a probability of 0, which clusters and factorizations give to most words.
FLOOR = 1e-12


@dataclass(frozen=True, kw_only=True)
class ZeroOrder:
    """Ranks a label by Σ log p(u|θ) / p(u) over its words.

    This is the zero-order relevance of Mei, Shen and Zhai (2007). Its own candidates are
    ``Ngrams()``.

    Parameters
    ----------
    normalization : {"uniform", "background"}
        Whether p(u) is the same for all words, or a word's share of the texts.
    mu : float
        Discrimination, as in ``FirstOrder``. The paper has it only there.

    Examples
    --------
    >>> from topiclabel_plugins import Topics, label_topics
    >>> topics = Topics([[5, 4, 1]], ["space", "shuttle", "race"])
    >>> names = ["Space race", "Space shuttle"]
    >>> label_topics(topics, method=ZeroOrder(), candidates=names)[0]
    'Space shuttle'
    """

    normalization: Literal["uniform", "background"] = "uniform"
    mu: float = 0.0
    name: ClassVar[str] = "zero-order"
    distinct: ClassVar[bool] = False

    def __post_init__(self) -> None:
        check_choice("normalization", self.normalization, ["uniform", "background"])
        check_number("mu", self.mu)

    def rank(self, request: Request) -> Mapping[int, Ranking]:
        """Rank labels for each topic."""
        scene = request.scene
        counts = np.ones(len(scene.units))
        if self.normalization == "background":
            if not scene.has_texts:
                raise ValueError("The background is counted in documents. Pass the texts.")
            counts = dense(scene.counts.astype(float).sum(axis=0))
        background = np.log(counts.clip(1) / max(1, counts.sum()))

        def score(block: Candidates) -> np.ndarray:
            logs = sum_over_words(block, lambda phi: np.log(phi.clip(FLOOR)))
            return logs - (block.units @ background)[:, None]

        candidates = (request.source or Ngrams()).candidates(scene)
        lists = shortlists(request, candidates, score, depth_of(request), self.mu)
        return {topic: shortlist.ranking(candidates) for topic, shortlist in lists.items()}


def sum_over_words(
    candidates: Candidates, transform: Callable[[np.ndarray], np.ndarray]
) -> np.ndarray:
    """Add up a function of φ over each candidate's words. One with none of the model's gets NaN."""
    used = np.unique(candidates.units.indices)
    phi = dense(candidates.scene.phi[:, used]).T.astype(float, order="C")
    sums = candidates.units[:, used] @ transform(phi)
    sums[np.diff(candidates.units.indptr) == 0] = np.nan
    return sums
