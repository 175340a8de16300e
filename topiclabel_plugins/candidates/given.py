"""Candidates that the user lists: a codebook or an ontology."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain as flatten
from typing import Any

import numpy as np

from topiclabel_plugins.arrays import chain, look_up, offsets, pairs, scramble
from topiclabel_plugins.candidates.record import Candidates, Source
from topiclabel_plugins.candidates.spans import Spans, maybe_in
from topiclabel_plugins.limits import check_limit
from topiclabel_plugins.scene import Scene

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
    if isinstance(candidates, str) or not hasattr(candidates, "__iter__"):
        raise TypeError(
            f"candidates={candidates!r} is not allowed. Pass Ngrams(), NounPhrases(), a list of "
            "names, a dict of name to prior, or a list of these."
        )
    if isinstance(candidates, Mapping):
        return _given(candidates)
    items = sorted(candidates) if isinstance(candidates, set | frozenset) else list(candidates)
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
                f"candidates has {name!r}: {prior!r}. Give each name a prior above 0, or pass a list."
            )
    named = {" ".join(name.split()): float(prior) for name, prior in priors.items() if name.strip()}
    if not named:
        raise ValueError("candidates has no names. Pass at least one, or leave it out.")
    return Given(named)


def locate(scene: Scene, names: Sequence[str]) -> Candidates:
    """Find where names occur in the texts, whatever their case and inflection."""
    split, corpus = scene.split(names), scene.corpus
    index: dict[str, int] = {}
    ids = np.array([index.setdefault(word, len(index)) for word in flatten(*split)], int)
    sizes = np.array([len(words) for words in split], int)
    firsts, words = offsets(sizes)[:-1], list(index)
    name_words = pairs(np.repeat(np.arange(len(names)), sizes), ids, (len(names), len(words)))
    word_units = scene.tie.matrix(words)

    # A word is matched by its unit, so that the model's own stems and lemmas count as one word.
    text_keys = _keys(scene.word_units, np.arange(len(corpus.words)))
    keys = _keys(word_units, np.array([corpus.word_index.get(word, -1) for word in words], int))
    simple = np.array([word.isalpha() for word in words], bool)
    for word in np.flatnonzero(~simple).tolist():
        if (same := corpus.word_index.get(words[word])) is not None:
            keys[word] = text_keys[same]

    levels, hashes = [], np.zeros(len(names), np.uint64)
    for length in range(1, min(_LONGEST, sizes.max(initial=0)) + 1):
        rows = np.flatnonzero(sizes >= length)
        hashes[rows] = chain(hashes[rows], keys[ids[firsts[rows] + length - 1]])
        levels.append((hashes[sizes > length], hashes[sizes == length]))

    found, done = [], 0
    opens = np.isin(text_keys, keys[ids[firsts[sizes > 0]]])
    for part in corpus.parts():
        starts = np.flatnonzero(opens.take(part.word_ids))
        seen = np.zeros(len(starts), np.uint64)
        for length, (prefixes, whole) in enumerate(levels, 1):
            seen = chain(
                seen, text_keys.take(part.word_ids.take(starts + (length - 1), mode="clip"))
            )
            hit = np.flatnonzero(maybe_in(seen, whole))
            found.append(Spans(starts[hit] + done, np.full(len(hit), length, np.int8), seen[hit]))
            goes_on = maybe_in(seen, prefixes)
            starts, seen = starts[goes_on], seen[goes_on]
        done += len(part.tokens)
    spans = Spans.joined(found)
    distinct, of_name = np.unique(hashes, return_inverse=True)
    located = Candidates.at(scene, spans, look_up(distinct, spans.hashes), len(distinct))
    return replace(
        located.take(of_name), units=name_words @ word_units, names=dict(enumerate(names))
    )


def _keys(word_units: Any, words: np.ndarray) -> np.ndarray:
    single = np.diff(word_units.indptr) == 1
    units = np.append(word_units.indices, 0)[word_units.indptr[:-1]].astype(np.int64)
    return scramble(np.where(single, 2 * units, 2 * words + 3))
