"""Letter trigram vectors (Kou, Li and Baldwin 2015, equations 6 to 10)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy import sparse

from topiclabel_plugins.candidates.record import Candidates
from topiclabel_plugins.common.arrays import binary, dense, largest, normalised, pairs
from topiclabel_plugins.corpus.tokens import fold
from topiclabel_plugins.methods.base import Ranking, Request
from topiclabel_plugins.methods.cosines import (
    MaxEntropy,
    check_max_entropy,
    ranked_by_cosine,
    words_of,
)


@dataclass(frozen=True, kw_only=True)
class LetterTrigrams:
    """Ranks a label by the cosine of its letter trigrams with those of the topic's top ten words.

    This is the method of Kou, Li and Baldwin (2015). Its own candidates are
    ``NounPhrases(per_topic=True)``. Given a list of names, it needs no texts.

    Parameters
    ----------
    max_entropy : float, "auto" or None
        A topic with a higher entropy, in nats, is marked weak. "auto" takes the limit from the
        model's other topics.

    Examples
    --------
    >>> from topiclabel_plugins import Topics, label_topics
    >>> topics = Topics([[3, 2, 1]], ["economic", "economy", "growth"])
    >>> label_topics(topics, method=LetterTrigrams(), candidates=["Ecology", "Economics"])[0]
    'Economics'
    """

    max_entropy: MaxEntropy = "auto"
    name: ClassVar[str] = "letter-trigrams"
    distinct: ClassVar[bool] = False

    def __post_init__(self) -> None:
        check_max_entropy(self.max_entropy)

    def rank(self, request: Request) -> Mapping[int, Ranking]:
        """Rank labels for each topic."""
        scene = request.scene
        top = largest(scene.top, 10)
        units = np.unique(top.indices)
        top_words = [fold(scene.spell(unit)) for unit in units.tolist()]

        def cosines(block: Candidates) -> np.ndarray:
            holds, words = words_of(block)
            counts = trigram_counts([*top_words, *words])
            topics = normalised(top[:, units] @ binary(counts[: len(units)]), 2)
            return dense(normalised(holds @ counts[len(units) :], 2) @ topics.T)

        return ranked_by_cosine(request, cosines, self.max_entropy)


def trigram_counts(words: Sequence[str]) -> sparse.csr_array:
    """Return words × trigrams. A space marks both ends of a word."""
    index: dict[str, int] = {}
    padded = [f" {word} " for word in words]
    columns = [
        index.setdefault(w[i : i + 3], len(index)) for w in padded for i in range(len(w) - 2)
    ]
    rows = np.repeat(np.arange(len(words)), np.array([len(word) for word in words], int))
    return pairs(rows, np.array(columns), (len(words), len(index)))
