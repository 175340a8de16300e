"""Counting wordings part by part, so that no corpus is too large to count exactly."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import sparse

from topiclabel_plugins.candidates.record import Candidates
from topiclabel_plugins.candidates.spans import Spans
from topiclabel_plugins.common.arrays import best, pairs, ranges
from topiclabel_plugins.corpus.record import PART_SIZE, Corpus
from topiclabel_plugins.scenes.record import Scene

# Takes a part of a corpus, its first position, and a count below which wordings may be left out.
Finder = Callable[[Corpus, int, int], Spans]
Counted = tuple[Spans, np.ndarray]
_AT_ONCE = 3 * PART_SIZE


class Tally:
    """The wordings that a finder gives for a scene's texts.

    Attributes
    ----------
    firsts, counts
        The first occurrence of each wording that occurs ``least`` times, in the corpus's order,
        and how often it occurs.
    """

    def __init__(self, scene: Scene, find: Finder, least: int = 1) -> None:
        self._scene, self._find = scene, find
        self._spans = find(scene.corpus, 0, least) if len(scene.corpus.tokens) <= _AT_ONCE else None
        tallies: list[Counted] = []
        for spans in self._parts():
            tallies.append(_added([(spans, np.ones(len(spans), np.int32))]))
            # Merging only once the new outweigh the old keeps the total work near linear.
            if sum(len(counts) for _, counts in tallies[1:]) > len(tallies[0][1]):
                tallies = [_added(tallies)]
        firsts, counts = tallies[0] if len(tallies) == 1 else _added(tallies)
        order = np.flatnonzero(counts >= least)
        order = order[np.argsort(firsts.starts[order] * 32 + firsts.lengths[order])]
        self.firsts, self.counts = firsts[order], counts[order]

    def words(self) -> sparse.csr_array:
        """Return wordings × written words."""
        return words_at(self._scene.corpus, self.firsts.starts, self.firsts.lengths)

    def top(self, scores: np.ndarray, count: int | None) -> Candidates:
        """Return the wordings with the best finite scores. Ties go to the one that comes first."""
        chosen = HashIndex(self.firsts.hashes[best(scores, count or len(scores))])
        found, numbers = [], []
        for spans in self._parts():
            own = chosen.find(spans.hashes)
            found.append(spans[own >= 0])
            numbers.append(own[own >= 0])
        return Candidates.at(self._scene, Spans.joined(found), np.concatenate(numbers), len(chosen))

    def _parts(self) -> Iterator[Spans]:
        if self._spans is not None:
            yield self._spans
            return
        done = 0
        for part in self._scene.corpus.parts():
            spans = self._find(part, done, 1)
            yield Spans(spans.starts + done, spans.lengths, spans.hashes)
            done += len(part.tokens)


class HashIndex:
    """Finds where well-mixed hashes first occur in an array, in linear time.

    Hashes that collide in one table go on to a smaller one, with other slots.
    """

    def __init__(self, hashes: np.ndarray) -> None:
        self._hashes = hashes
        self._tables: list[tuple[int, np.ndarray]] = []
        self.firsts = np.empty(len(hashes), np.int32)
        left = np.arange(len(hashes), dtype=np.int32)
        while len(left):
            bits = min(len(left).bit_length() + 3, max(17, len(left).bit_length() - 1))
            slots = _slots(hashes, bits, len(self._tables))
            table = np.full(1 << bits, len(self), np.int32)
            np.minimum.at(table, slots, left)
            self._tables.append((bits, table))
            self.firsts[left] = holders = table.take(slots)
            collides = np.flatnonzero(self._hashes.take(holders) != hashes)
            left, hashes = left[collides], hashes[collides]

    def __len__(self) -> int:
        return len(self._hashes)

    def find(self, hashes: np.ndarray) -> np.ndarray:
        """Return each hash's first position, or -1."""
        found, left = np.full(len(hashes), -1, np.int32), np.arange(len(hashes))
        for level, (bits, table) in enumerate(self._tables):
            holders = table.take(_slots(hashes, bits, level))
            same = self._hashes.take(holders, mode="clip") == hashes
            found[left] = np.where(same, holders, -1)
            collides = np.flatnonzero(~same & (holders < len(self)))
            left, hashes = left[collides], hashes[collides]
        return found


def _slots(hashes: np.ndarray, bits: int, level: int) -> np.ndarray:
    factor = np.uint64(pow(0x9E3779B97F4A7C15, level, 1 << 64))
    return ((hashes * factor if level else hashes) >> np.uint64(64 - bits)).view(np.int64)


def words_at(corpus: Corpus, starts: np.ndarray, lengths: np.ndarray) -> sparse.csr_array:
    """Return runs of tokens × written words."""
    words = corpus.word_of_form[corpus.tokens[ranges(starts, lengths)] >> 1]
    rows = np.repeat(np.arange(len(starts)), lengths)
    return pairs(rows, words, (len(starts), len(corpus.words)))


def _added(tallies: list[Counted]) -> Counted:
    every, counts = tallies[0]
    if len(tallies) > 1:
        every = Spans.joined(spans for spans, _ in tallies)
        counts = np.concatenate([counts for _, counts in tallies])
    totals = np.bincount(HashIndex(every.hashes).firsts, counts)
    firsts = np.flatnonzero(totals)
    return every[firsts], totals[firsts].astype(np.int32)
