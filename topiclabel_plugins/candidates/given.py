"""Candidates that the user lists: a codebook or an ontology."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain as flatten
from typing import Any

import numpy as np

from topiclabel_plugins.candidates.record import Candidates, Source
from topiclabel_plugins.candidates.spans import Spans
from topiclabel_plugins.candidates.tally import HashIndex
from topiclabel_plugins.common.arrays import chain, offsets, pairs, scramble
from topiclabel_plugins.common.limits import check_limit
from topiclabel_plugins.corpus.reading import is_missing
from topiclabel_plugins.scenes.record import Scene

_LONGEST = 12


@dataclass(frozen=True)
class Given:
    """Names, each with a prior. They need not occur in the texts."""

    priors: Mapping[str, float]

    def __repr__(self) -> str:
        return f"a list of {len(self.priors):,} names"

    def candidates(self, scene: Scene) -> Candidates:
        """Return one candidate for each name, in order."""
        priors = np.array(list(self.priors.values()), float)
        return replace(locate(scene, list(self.priors)), prior=np.log(priors / priors.max()))


@dataclass(frozen=True)
class Several:
    """Candidates from several sources."""

    sources: Sequence[Source]

    def __repr__(self) -> str:
        return " and ".join(map(repr, self.sources))

    def candidates(self, scene: Scene) -> Candidates:
        """Return each source's candidates in turn."""
        return Candidates.joined([source.candidates(scene) for source in self.sources])


def as_source(candidates: Any) -> Source:
    """Check the ``candidates`` argument, and return it as a source."""
    if isinstance(candidates, Source) and not isinstance(candidates, type):
        return candidates
    if isinstance(candidates, str | bytes | type) or not hasattr(candidates, "__iter__"):
        raise TypeError(
            f"candidates={candidates!r} is not allowed. Pass Ngrams(), NounPhrases(), a list of "
            "names, a dict of name to prior, or a list of these."
        )
    if hasattr(candidates, "columns"):
        raise TypeError("candidates is a table. Pass its column of names.")
    is_numeric_series = hasattr(candidates, "iloc") and candidates.dtype.kind in "fiu"
    if isinstance(candidates, Mapping) or is_numeric_series:
        return _given(dict(candidates.items()))
    items = sorted(candidates) if isinstance(candidates, set | frozenset) else list(candidates)
    items = [item for item in items if not is_missing(item)]  # Blank cells in a column of names.
    names = [item for item in items if isinstance(item, str)]
    sources = [as_source(item) for item in items if not isinstance(item, str)]
    if names or not sources:
        sources.insert(0, _given(dict.fromkeys(names, 1.0)))
    return sources[0] if len(sources) == 1 else Several(sources)


def is_codebook(source: Source | None) -> bool:
    """Say whether a source has only names that the user listed."""
    if isinstance(source, Several):
        return all(map(is_codebook, source.sources))
    return isinstance(source, Given)


def _given(priors: Mapping[Any, Any]) -> Given:
    check_limit("candidate names", len(priors))
    for name, prior in priors.items():
        is_number = isinstance(prior, int | float | np.number)
        if not (isinstance(name, str) and is_number and 0 < prior < np.inf):
            raise ValueError(
                f"candidates has {name!r}: {prior!r}. "
                "Give each name a prior above 0, or pass a list."
            )
    named = {" ".join(name.split()): float(prior) for name, prior in priors.items() if name.strip()}
    if not named:
        raise ValueError("candidates has no names. Pass at least one, or leave it out.")
    return Given(named)


def locate(scene: Scene, names: Sequence[str]) -> Candidates:
    """Find where names occur in the texts, whatever their case, and as the model merges words."""
    split, corpus = scene.split(names), scene.corpus
    index: dict[str, int] = {}
    ids = np.array([index.setdefault(word, len(index)) for word in flatten(*split)], int)
    sizes = np.array([len(words) for words in split], int)
    firsts, words = offsets(sizes)[:-1], list(index)
    name_words = pairs(np.repeat(np.arange(len(names)), sizes), ids, (len(names), len(words)))
    word_units = scene.tie.matrix(words)

    # A word is matched by its unit, so that the model's own stems and lemmas count as one word.
    text_keys = _keys(corpus.words, scene.word_units, np.arange(len(corpus.words)))
    keys = _keys(words, word_units, np.array([corpus.word_index.get(w, -1) for w in words], int))

    # Names form a tree of prefixes, which is walked from every token at once.
    levels, hashes = [], np.zeros(len(names), np.uint64)
    for length in range(1, min(_LONGEST, sizes.max(initial=0)) + 1):
        rows = np.flatnonzero(sizes >= length)
        hashes[rows] = chain(hashes[rows], keys[ids[firsts[rows] + length - 1]])
        rows = rows[np.argsort(sizes[rows] > length, kind="stable")]
        prefixes = HashIndex(hashes[rows])
        goes_on = np.bincount(prefixes.firsts, sizes[rows] > length) > 0
        levels.append((prefixes, np.where(sizes[rows] == length, rows, -1), goes_on))

    found, numbers, done = [], [np.zeros(0, int)], 0
    of_word = levels[0][0].find(text_keys) if levels else np.full(len(text_keys), -1)
    for part in corpus.parts():
        starts = np.flatnonzero((of_word >= 0).take(part.word_ids))
        words_there = part.word_ids.take(starts)
        seen, places = text_keys.take(words_there), of_word.take(words_there)
        for length, (prefixes, whole, goes_on) in enumerate(levels, 1):
            if length > 1:
                last = part.word_ids.take(starts + (length - 1), mode="clip")
                seen = chain(seen, text_keys.take(last))
                places = prefixes.find(seen)
            number = np.append(whole, -1).take(places)
            hit = np.flatnonzero(number >= 0)
            found.append(Spans(starts[hit] + done, np.full(len(hit), length, np.int8), seen[hit]))
            numbers.append(number[hit])
            alive = np.flatnonzero(np.append(goes_on, False).take(places))
            starts, seen = starts[alive], seen[alive]
        done += len(part.tokens)
    located = Candidates.at(scene, Spans.joined(found), np.concatenate(numbers), len(names))
    # Names that differ only in case or inflection have the occurrences of the first of them.
    twins = HashIndex(hashes + (sizes > _LONGEST).astype(np.uint64)).firsts
    if (twins != np.arange(len(names))).any():
        located = located.take(twins)
    return replace(located, units=name_words @ word_units, names=dict(enumerate(names)))


def _keys(words: Sequence[str], word_units: Any, ids: np.ndarray) -> np.ndarray:
    # "Back-translation" is not "translation", though that may be its only unit.
    single = (np.diff(word_units.indptr) == 1) & np.fromiter(map(str.isalpha, words), bool)
    units = np.pad(word_units.indices, (0, 1))[word_units.indptr[:-1]].astype(np.int64)
    return scramble(np.where(single, 2 * units, 2 * ids + 3))
