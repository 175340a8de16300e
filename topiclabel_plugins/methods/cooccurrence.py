"""Pointwise mutual information between labels and words, from the texts that they share."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial

import numpy as np
from scipy import sparse

from topiclabel_adapters.base import Matrix
from topiclabel_plugins.candidates.record import Candidates
from topiclabel_plugins.common.arrays import (
    binary,
    dense,
    in_threads,
    offsets,
    ratio,
    row_numbers,
    runs,
    with_data,
)
from topiclabel_plugins.scenes.record import Scene

_BAND_CELLS = 1 << 24
_BLOCK_CELLS = 1 << 19


class Cooccurrence:
    """Counts of texts: c(w) hold a word, c(l) a label, and c(w, l) both, out of D.

    A label is a row of ``documents``, labels × texts, with 1 where a text holds it. Sums go over
    the words that the texts have.
    """

    def __init__(self, scene: Scene) -> None:
        self._phi = scene.phi
        self._held = binary(scene.counts)
        self._word_counts = np.bincount(self._held.indices, minlength=self._held.shape[1])
        self._words = np.count_nonzero(self._word_counts)
        self._total = int(np.count_nonzero(np.diff(self._held.indptr)))
        self._surprise = np.log(ratio(self._total, self._word_counts).clip(1)).astype(np.float32)

    def expected_pmi(self, documents: sparse.csr_array, smoothing: float) -> np.ndarray:
        """Return Σ p(w|θ) log(D (c(w, l) + s) / (c(w) c(l))) as labels × topics.

        Since log(c + s) = log s + log1p(c / s), only the pairs that do occur need to be visited.
        With s = 0, the others are left out.
        """
        if not smoothing:
            return self._pmi_sums(documents)[0]
        logs = np.log1p(np.arange(np.diff(documents.indptr).max(initial=1) + 1) / smoothing)
        mass = self._phi @ (self._word_counts > 0).astype(np.float32)
        scores = np.outer(np.log(smoothing / np.diff(documents.indptr).clip(1)), mass)
        scores += self._phi @ self._surprise
        values = logs.astype(np.float32)

        def add(run: slice, together: sparse.csr_array, words: np.ndarray, phi: Matrix) -> None:
            together.data = values.take(together.data)
            scores[run] += dense(together @ phi)

        self._visit(documents, add)
        return scores

    def cosines(self, documents: sparse.csr_array) -> np.ndarray:
        """Return the cosine of each label's vector of PMIs with each topic's φ."""
        sums, squares = self._pmi_sums(documents)
        phi = self._phi
        own = np.einsum("kw,kw->k", phi, phi) if isinstance(phi, np.ndarray) else (phi**2).sum(1)
        return ratio(sums, np.sqrt(np.outer(squares, own)))

    def divergences(self, documents: sparse.csr_array, smoothing: float) -> np.ndarray:
        """Return KL(row ‖ column) between a few labels, where p(w|l) is in proportion to c + s."""
        counts = (documents @ self._held).astype(float)
        gains = with_data(counts, np.log1p(counts.data / smoothing))
        totals = counts.sum(axis=1) + smoothing * self._words
        # Σ p(w|row) log p(w|column), less log s, which cancels.
        cross = (counts @ gains.T.toarray(order="C") + smoothing * gains.sum(axis=1)) / totals[
            :, None
        ]
        cross -= np.log(totals)
        return np.diag(cross)[:, None] - cross

    def relevance(
        self, candidates: Candidates, measure: Callable[[sparse.csr_array], np.ndarray]
    ) -> np.ndarray:
        """Apply a measure to candidates. One that never occurs gets the mean of its words'."""
        scores = measure(candidates.documents)
        unseen = np.flatnonzero(candidates.counts == 0)
        if len(unseen):
            units = candidates.units[unseen]
            used = np.unique(units.indices)
            used = used[self._word_counts[used] > 0]
            units = units[:, used]
            sizes = dense(units.sum(axis=1))[:, None]
            sums = units @ measure(self._holders[used])
            scores[unseen] = np.where(sizes > 0, ratio(sums, sizes), np.nan)
        return scores

    def contexts(self, candidates: Candidates, chosen: np.ndarray) -> sparse.csr_array:
        """Return the texts of some candidates: for one that never occurs, those of its words."""
        documents, unseen = candidates.documents[chosen], candidates.counts[chosen] == 0
        if not unseen.any():
            return documents
        units = sparse.csr_array(candidates.units[chosen].multiply(unseen[:, None]))
        return documents + binary(units @ self._holders)

    @cached_property
    def _holders(self) -> sparse.csr_array:
        return self._held.T.tocsr()

    def _pmi_sums(self, documents: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
        """Return Σ p(w|θ) PMI and Σ PMI², over the words that meet each label."""
        sums = np.zeros((documents.shape[0], self._phi.shape[0]))
        squares, sizes = np.zeros(len(sums)), np.diff(documents.indptr)

        def add(run: slice, together: sparse.csr_array, words: np.ndarray, phi: Matrix) -> None:
            rows = row_numbers(together)
            pmi = np.log(together.data / sizes[run][rows]) + self._surprise[words][together.indices]
            sums[run] += dense(with_data(together, pmi.astype(np.float32)) @ phi)
            squares[run] += np.bincount(rows, pmi**2, together.shape[0])

        self._visit(documents, add)
        return sums, squares

    def _visit(
        self,
        documents: sparse.csr_array,
        add: Callable[[slice, sparse.csr_array, np.ndarray, Matrix], None],
    ) -> None:
        """Call ``add`` with c(w, l) for each run of labels and band of words, and the band's φ."""
        documents = documents.astype(np.int32)

        def count(band: np.ndarray, held: Matrix, phi: Matrix, run: tuple[int, int]) -> None:
            add(slice(*run), documents[run[0] : run[1]] @ held, band, phi)

        for band, phi in self._bands():
            held = self._held[:, band].astype(np.int32)
            work = offsets((documents @ np.diff(held.indptr).astype(np.int64)).clip(1, len(band)))
            size = min(_BLOCK_CELLS, int(work[-1]) * _BLOCK_CELLS // phi.shape[1] // len(work) + 1)
            list(in_threads(partial(count, band, held, phi), runs(work, size)))

    def _bands(self) -> Iterator[tuple[np.ndarray, Matrix]]:
        """Yield runs of words with their part of φ, transposed, so that φ is never copied whole."""
        words = np.flatnonzero(self._word_counts)
        if not isinstance(self._phi, np.ndarray):
            yield from [(words, self._phi[:, words].T.tocsr())] if len(words) else []
            return
        step = max(1, _BAND_CELLS // len(self._phi))
        for start in range(0, len(words), step):
            band = words[start : start + step]
            yield band, np.ascontiguousarray(self._phi.take(band, axis=1).T, np.float32)
