"""First-order relevance (Mei, Shen and Zhai 2007, sections 3.2.2 to 3.4)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy import sparse

from topiclabel_plugins.arguments import check_number
from topiclabel_plugins.arrays import binary, dense, in_threads, offsets, ratio, row_numbers, runs
from topiclabel_plugins.candidates.ngrams import Ngrams
from topiclabel_plugins.candidates.record import Candidates
from topiclabel_plugins.methods.base import Ranking, Request


@dataclass(frozen=True, kw_only=True)
class FirstOrder:
    """Ranks a label by its expected pointwise mutual information with the topic's words.

    Parameters
    ----------
    mu : float
        Discrimination: how much a label's relevance to the other topics counts against it.
    smoothing : float
        Added to each count of documents that hold both a word and a label. With 0, words that
        never meet the label are left out of the sum.
    """

    mu: float = 0.7
    smoothing: float = 0.01
    name: ClassVar[str] = "first-order"
    distinct: ClassVar[bool] = False

    def __post_init__(self) -> None:
        check_number("mu", self.mu)
        check_number("smoothing", self.smoothing)

    def rank(self, request: Request) -> Mapping[int, Ranking]:
        """Rank labels for each topic."""
        if not request.scene.has_texts:
            raise ValueError("First-order relevance counts words in documents. Pass the texts.")
        candidates = (request.source or Ngrams()).candidates(request.scene)
        scores = discriminated(expected_pmi(candidates, self.smoothing), self.mu)
        return {
            topic: Ranking.of(
                candidates,
                np.where(candidates.open_to(topic), scores[topic] + candidates.prior, -np.inf),
                request.count,
            )
            for topic in request.topics
        }


def discriminated(scores: np.ndarray, mu: float) -> np.ndarray:
    """Subtract μ times each label's mean score for the other topics."""
    weight = mu / max(1, len(scores) - 1)
    return (1 + weight) * scores - weight * scores.sum(axis=0)


def expected_pmi(candidates: Candidates, smoothing: float) -> np.ndarray:
    """Return Σ p(w|θ) PMI(w, l) as topics × candidates, over the words that the texts have.

    PMI(w, l) = log(D (c(w, l) + s) / (c(w) c(l))), where c counts documents. Since
    log(c + s) = log s + log1p(c / s), only the pairs that do occur need to be visited.
    """
    scene = candidates.scene
    held, documents = binary(scene.counts), candidates.documents
    total = np.count_nonzero(np.diff(held.indptr))
    word_counts = np.bincount(held.indices, minlength=held.shape[1])
    surprise = np.log(ratio(total, word_counts).clip(1)).astype(np.float32)
    label_logs = np.log(np.diff(documents.indptr).clip(1)).astype(np.float32)
    phi = (
        scene.phi.T.tocsr()
        if sparse.issparse(scene.phi)
        else np.ascontiguousarray(scene.phi.T, np.float32)
    )

    def score(run: tuple[int, int]) -> np.ndarray:
        together = documents[run[0] : run[1]] @ held
        if smoothing:
            together.data = np.log1p(together.data / np.float32(smoothing))
        else:
            logs = label_logs[run[0] + row_numbers(together)]
            together.data = np.log(together.data) + surprise[together.indices] - logs
        return dense(together @ phi)

    work = offsets((documents @ np.diff(held.indptr)).astype(np.int64).clip(max=held.shape[1]))
    blocks = [np.zeros((0, len(scene.ids))), *in_threads(score, runs(work, 1 << 19))]
    scores = np.concatenate(blocks).T
    if smoothing:
        mass = scene.phi @ (word_counts > 0).astype(np.float32)
        scores += (scene.phi @ surprise)[:, None] + np.outer(mass, np.log(smoothing) - label_logs)
    return scores
