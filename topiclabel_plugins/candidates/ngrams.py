"""Candidates by n-gram tests (Mei, Shen and Zhai 2007, section 3.1)."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from topiclabel_plugins.arguments import check_choice, check_count
from topiclabel_plugins.arrays import best, look_up, ranges, scramble
from topiclabel_plugins.candidates.record import Candidates
from topiclabel_plugins.candidates.spans import Grammar, Spans, find_spans, maybe_in
from topiclabel_plugins.corpus.boilerplate import boilerplate
from topiclabel_plugins.corpus.word_classes import Tag
from topiclabel_plugins.scene import Scene

_INNER = (Tag.FUNCTION,)
_NGRAM = Grammar(
    {
        "start": {(Tag.NOUN,): "word"},
        "word": {(Tag.NOUN,): "word", _INNER: "inner"},
        "inner": {(Tag.NOUN,): "word", _INNER: "inner"},
    },
    ends=["word"],
)


@dataclass(frozen=True, kw_only=True)
class Ngrams:
    """The n-grams that a statistical test ranks highest.

    An n-gram starts and ends on content words that the model has, and crosses no punctuation.

    Parameters
    ----------
    test : {"t", "chi2", "pmi"}
        Student's t, Pearson's χ², or pointwise mutual information.
    top : int
        How many to keep.
    words : (int, int)
        The fewest and the most words, not counting function words inside, as in "Court of Appeals".
    min_count : int
        Rarer n-grams are left out, unless that leaves none.

    Examples
    --------
    >>> Ngrams(test="pmi", words=(2, 3), min_count=10)
    Ngrams(test='pmi', top=1000, words=(2, 3), min_count=10)
    """

    test: Literal["t", "chi2", "pmi"] = "t"
    top: int = 1000
    words: tuple[int, int] = (2, 2)
    min_count: int = 3

    def __post_init__(self) -> None:
        check_choice("test", self.test, ["t", "chi2", "pmi"])
        check_count("top", self.top)
        check_count("min_count", self.min_count)
        if np.shape(self.words) != (2,) or not 1 <= self.words[0] <= self.words[1] <= 8:
            raise ValueError(
                f"words={self.words!r} is not allowed. Pass a pair from 1 to 8: (2, 3)."
            )

    def candidates(self, scene: Scene) -> Candidates:
        """Return the best n-grams, best first. Texts without word order give single words."""
        corpus, classes = scene.corpus, scene.analysis.classes
        is_content = (classes >= Tag.ADVERB) & (np.diff(scene.word_units.indptr) > 0)
        is_link = np.isin(classes, (Tag.LINK, Tag.GENITIVE))
        roles = np.select([is_content, is_link], [Tag.NOUN, Tag.FUNCTION], Tag.BREAK).astype(
            np.int8
        )
        for words, least in ((self.words, self.min_count), (self.words, 1), ((1, 1), 1)):
            usable = np.where(corpus.word_counts >= least, roles, np.int8(Tag.BREAK))
            parts = _Parts(scene, usable, words)
            hashes, counts, starts, lengths = parts.counted()
            if (counts >= least).any():
                break
        kept = np.flatnonzero(counts >= least)
        tokens = corpus.tokens[ranges(starts[kept], lengths[kept])]
        member, owner = (
            corpus.word_of_form[tokens >> 1],
            np.repeat(np.arange(len(kept)), lengths[kept]),
        )
        total = corpus.word_counts[classes != Tag.BREAK].sum()
        logs = np.log(corpus.word_counts[member] / total)
        chance = np.exp(np.bincount(owner, logs, len(kept)))
        absent = np.exp(np.bincount(owner, np.log1p(-np.exp(logs).clip(max=1 - 1e-9)), len(kept)))
        scores = association(self.test, counts[kept], chance, absent, total)
        # A single word has nothing to be associated with, so it ranks by its count, as in t.
        scores = np.where(lengths[kept] == 1, np.sqrt(counts[kept]), scores)
        order = np.argsort(starts[kept] * 16 + lengths[kept])
        chosen = hashes[kept[order[best(scores[order], self.top)]]]
        spans = Spans.joined(part[maybe_in(part.hashes, chosen)] for part in parts)
        return Candidates.at(scene, spans, look_up(chosen, spans.hashes), len(chosen))


def association(
    test: str, counts: np.ndarray, chance: np.ndarray, absent: np.ndarray, total: int
) -> np.ndarray:
    """Score n-grams, given the products of their words' probabilities and of their complements.

    For a bigram, ``"chi2"`` is the statistic of the 2 × 2 table, signed so that words which avoid
    each other rank last.
    """
    expected = total * chance
    if test == "t":
        return (counts - expected) / np.sqrt(counts)
    if test == "chi2":
        return np.sign(counts - expected) * (counts - expected) ** 2 / (expected * absent)
    return np.log(counts / expected)


class _Parts:
    """The n-grams of a corpus, part by part, so that their counts can be added up."""

    def __init__(self, scene: Scene, roles: np.ndarray, words: tuple[int, int]) -> None:
        self._corpus, self._roles, self._words = scene.corpus, roles, words
        self._only: Spans | None = None

    def __iter__(self) -> Iterator[Spans]:
        if self._only is not None:
            yield self._only
            return
        fewest, most = self._words
        keys, done = scramble(np.arange(len(self._roles))), 0
        for part in self._corpus.parts():
            roles = self._roles.take(part.word_ids)
            roles[boilerplate(part, self._roles == Tag.NOUN)] = Tag.BREAK
            spans = find_spans(roles, part.word_ids, keys, _NGRAM, most + 1, fewest)
            before = np.concatenate([[0], np.cumsum(roles == Tag.NOUN, dtype=np.int32)])
            size = before[spans.starts + spans.lengths] - before[spans.starts]
            spans = spans[(size >= fewest) & (size <= most)]
            spans = Spans(spans.starts + done, spans.lengths, spans.hashes)
            self._only = spans if part is self._corpus else None
            done += len(part.tokens)
            yield spans

    def counted(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Return each n-gram's hash and count, and the start and length of its first occurrence."""
        known, counts = Spans.joined([]), np.zeros(0)
        for spans in self:
            every = Spans.joined([known, spans])
            order = np.argsort(every.hashes)
            ordered = every.hashes[order]
            edges = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1])[: len(order)])
            if len(edges):
                counts = np.add.reduceat(np.append(counts, np.ones(len(spans)))[order], edges)
                known = every[np.minimum.reduceat(order, edges)]
        return known.hashes, counts, known.starts, known.lengths
