"""Counting wordings part by part, so that no corpus is too large to count exactly."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import sparse

from topiclabel_plugins.arrays import best, look_up, pairs, ranges
from topiclabel_plugins.candidates.record import Candidates
from topiclabel_plugins.candidates.spans import Spans, maybe_in
from topiclabel_plugins.corpus.record import PART_SIZE, Corpus
from topiclabel_plugins.scene import Scene


class Tally:
    """The wordings that ``find`` gives for each part of a corpus and the part's first position.

    Attributes
    ----------
    firsts, counts
        The first occurrence of each wording that occurs ``least`` times, in the corpus's order,
        and how often it occurs.
    """

    def __init__(self, scene: Scene, find: Callable[[Corpus, int], Spans], least: int = 1) -> None:
        self._scene, self._find = scene, find
        self._kept: list[Spans] | None = None
        if len(scene.corpus.tokens) <= 4 * PART_SIZE:
            self._kept = list(self._parts())
        tallies = [(Spans.joined([]), np.zeros(0, np.int32))]
        for spans in self._parts():
            tallies.append(_added([(spans, np.ones(len(spans), np.int32))]))
            # Merging only once the new outweigh the old keeps the total work near linear.
            if sum(len(counts) for _, counts in tallies[1:]) > max(PART_SIZE, len(tallies[0][1])):
                tallies = [_added(tallies)]
        filled = [tally for tally in tallies if len(tally[1])]
        firsts, counts = filled[0] if len(filled) == 1 else _added(tallies)
        order = np.flatnonzero(counts >= least)
        order = order[np.argsort(firsts.starts[order] * 32 + firsts.lengths[order])]
        self.firsts, self.counts = firsts[order], counts[order]

    def words(self) -> sparse.csr_array:
        """Return wordings × written words."""
        return words_at(self._scene.corpus, self.firsts.starts, self.firsts.lengths)

    def top(self, scores: np.ndarray, count: int | None) -> Candidates:
        """Return the wordings with the best finite scores. Ties go to the one that comes first."""
        chosen = self.firsts.hashes[best(scores, count or len(scores))]
        spans = Spans.joined(part[maybe_in(part.hashes, chosen)] for part in self._parts())
        return Candidates.at(self._scene, spans, look_up(chosen, spans.hashes), len(chosen))

    def _parts(self) -> Iterator[Spans]:
        if self._kept is not None:
            yield from self._kept
            return
        done = 0
        for part in self._scene.corpus.parts():
            spans = self._find(part, done)
            yield Spans(spans.starts + done, spans.lengths, spans.hashes)
            done += len(part.tokens)


def words_at(corpus: Corpus, starts: np.ndarray, lengths: np.ndarray) -> sparse.csr_array:
    """Return runs of tokens × written words."""
    words = corpus.word_of_form[corpus.tokens[ranges(starts, lengths)] >> 1]
    return pairs(
        np.repeat(np.arange(len(starts)), lengths), words, (len(starts), len(corpus.words))
    )


def _added(tallies: list[tuple[Spans, np.ndarray]]) -> tuple[Spans, np.ndarray]:
    every = Spans.joined(spans for spans, _ in tallies)
    counts = np.concatenate([counts for _, counts in tallies])
    if not len(every):
        return every, counts
    order = np.argsort(every.hashes)
    ordered = every.hashes[order]
    edges = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1]))
    return every[np.minimum.reduceat(order, edges)], np.add.reduceat(counts[order], edges)
