"""Candidates by n-gram tests (Mei, Shen and Zhai 2007, section 3.1)."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from topiclabel_plugins.candidates.record import Candidates
from topiclabel_plugins.candidates.spans import Spans, frequent
from topiclabel_plugins.candidates.tally import Tally
from topiclabel_plugins.common.arguments import check_choice, check_count
from topiclabel_plugins.common.arrays import chain, scramble
from topiclabel_plugins.corpus.record import Corpus
from topiclabel_plugins.corpus.word_classes import Tag
from topiclabel_plugins.scenes.record import Scene


@dataclass(frozen=True, kw_only=True)
class Ngrams:
    """The n-grams that a statistical test ranks highest.

    An n-gram is a run of content words, at least one of which the model has. It crosses no
    punctuation, and may hold one "of" or "'s".

    Parameters
    ----------
    test : {"t", "chi2", "pmi"}
        Student's t, Pearson's χ², or pointwise mutual information.
    top : int
        How many to keep.
    words : (int, int)
        The fewest and the most words, not counting that one: "Court of Appeals" has two.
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
        is_pair = np.shape(self.words) == (2,) and np.asarray(self.words).dtype.kind in "iu"
        if not is_pair or not 1 <= self.words[0] <= self.words[1] <= 8:
            raise ValueError(
                f"words={self.words!r} is not allowed. Pass a pair from 1 to 8: (2, 3)."
            )

    def candidates(self, scene: Scene) -> Candidates:
        """Return the best n-grams, best first. Texts without word order give the model's terms."""
        corpus, classes = scene.corpus, scene.analysis.classes
        is_content, is_link = classes >= Tag.ADVERB, np.isin(classes, (Tag.LINK, Tag.GENITIVE))
        is_known = is_content & (np.diff(scene.word_units.indptr) > 0)
        # Here NOUN stands for any content word.
        roles = np.select([is_content, is_link], [Tag.NOUN, Tag.LINK], Tag.BREAK).astype(np.int8)
        # In bags, only joined terms such as new_york have several words, and they may be few.
        wanted = (1, self.words[1]) if corpus.kind == "bags" else self.words
        fewest = self.min_count if scene.has_texts else 1
        for sizes, least in ((wanted, fewest), (wanted, 1), ((1, 1), 1)):
            usable = np.where(corpus.word_counts >= least, roles, np.int8(Tag.BREAK))
            tally = Tally(scene, partial(_ngrams, usable, sizes), least)
            words = tally.words()
            has_known = words @ is_known.astype(np.float32) > 0
            if has_known.any():
                break
        total = max(1, corpus.word_counts[classes != Tag.BREAK].sum())
        shares = (corpus.word_counts / total).clip(1e-300, 1 - 1e-9)
        chance = np.exp(words @ (np.log(shares) * is_content))
        absent = np.exp(words @ (np.log1p(-shares) * is_content))
        scores = association(self.test, tally.counts, chance, absent, total)
        # A single word has nothing to be associated with, so it ranks by its count, as in t.
        scores = np.where(tally.firsts.lengths == 1, np.sqrt(tally.counts), scores)
        return tally.top(np.where(has_known, scores, -np.inf), self.top)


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


def _ngrams(roles: np.ndarray, sizes: tuple[int, int], part: Corpus, _: int, least: int) -> Spans:
    """Grow n-grams a word at a time, and only from those that occur ``least`` times."""
    (fewest, most), words = sizes, part.word_ids
    keys, role = scramble(np.arange(len(roles))), roles.take(words)
    starts = np.flatnonzero(role == Tag.NOUN)
    hashes, links = keys.take(words.take(starts)), np.zeros(len(starts), np.int8)
    found = [Spans(starts, np.ones(len(starts), np.int8), hashes)] if fewest == 1 else []
    for length in range(2, most + 2):
        # Each text ends with a break, so no run goes past the end.
        last = role.take(starts + (length - 1))
        links = links + (last == Tag.LINK)
        alive = np.flatnonzero((last != Tag.BREAK) & (links <= 1) & (length - links <= most))
        hashes = chain(hashes[alive], keys.take(words.take(starts[alive] + (length - 1))))
        if least > 1:
            recurs = np.flatnonzero(frequent(hashes, least))
            alive, hashes = alive[recurs], hashes[recurs]
        starts, links = starts[alive], links[alive]
        fits = np.flatnonzero((last[alive] == Tag.NOUN) & (length - links >= fewest))
        found.append(Spans(starts[fits], np.full(len(fits), length, np.int8), hashes[fits]))
    return Spans.joined(found)
