"""The baseline of both papers: a topic's likeliest words."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from topiclabel_plugins.candidates.record import Candidates
from topiclabel_plugins.common.arguments import check_count
from topiclabel_plugins.common.arrays import dense, largest
from topiclabel_plugins.corpus.spelling import sentence_case
from topiclabel_plugins.labels.records import Choice
from topiclabel_plugins.methods.base import Ranking, Request
from topiclabel_plugins.methods.shortlists import depth_of, ranked
from topiclabel_plugins.methods.zero_order import FLOOR, sum_over_words


@dataclass(frozen=True, kw_only=True)
class TopWords:
    """Names a topic by its likeliest words, and gives the next ones as alternatives.

    Given candidates, it ranks them by the log of their words' mean probability.

    Parameters
    ----------
    words : int
        How many words make one label.

    Examples
    --------
    >>> from topiclabel_plugins import label_clusters
    >>> label_clusters(["A tax is a tax, and a cut."], [0], method=TopWords(words=2))[0]
    'Tax, cut'
    """

    words: int = 1
    name: ClassVar[str] = "top-words"
    distinct: ClassVar[bool] = False

    def __post_init__(self) -> None:
        check_count("words", self.words)

    def rank(self, request: Request) -> Mapping[int, Ranking]:
        """Rank labels for each topic."""
        if request.source is not None:
            return ranked(request, request.source.candidates(request.scene), _mean_probability)
        return {topic: self._ranking(request, topic) for topic in request.topics}

    def _ranking(self, request: Request, topic: int) -> Ranking:
        scene, size = request.scene.sample, self.words
        assert scene.fitted.phi is not None
        top = largest(scene.fitted.phi[topic : topic + 1], size * depth_of(request))
        terms = [scene.spell_term(scene.fitted.vocab[term]) for term in top.indices]
        return Ranking(
            [
                Choice(
                    sentence_case(", ".join(terms[i : i + size])),
                    float(top.data[i : i + size].sum()),
                )
                for i in range(0, len(terms), size)
            ]
        )


def _mean_probability(candidates: Candidates) -> np.ndarray:
    sizes = dense(candidates.units.sum(axis=1)).clip(1)
    return np.log((sum_over_words(candidates, np.asarray) / sizes[:, None]).clip(FLOOR))
