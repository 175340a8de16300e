"""Finding earlier topics among the present ones, by content."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from topiclabel_adapters.base import TopicId
from topiclabel_plugins.labels.fingerprints import is_empty
from topiclabel_plugins.labels.records import Fingerprint

# Similarities of words: worth keeping, enough to be related, and enough to be the same topic.
_SLIGHT = 0.1
_RELATED = 0.3
_SAME = 0.45
# A match is clear when the next best has at most this much of its similarity.
_RIVAL = 0.85
# A part of a split or merger has at least this much of the main part's. Less is a mere likeness.
_PARTNER = 0.6
# Shares of a cluster's documents: enough to be a part of it, and enough to be the cluster.
_PART = 0.25
_MOST = 0.6
# Positions are believed if the words agree at least this well with them as with their own best.
_AGREEMENT = 0.7
_STEM_LETTERS = 5
_BLOCK = 256
_WORD_BREAKS = re.compile(r"[\s_]+")


@dataclass(frozen=True)
class Present:
    """The topics of a model as it is now.

    ``assignments`` is a clustering's. ``same_documents`` promises that they are for the documents
    that the earlier topics had; otherwise the words must bear that out.
    """

    topics: Mapping[TopicId, Fingerprint]
    assignments: np.ndarray | None = None
    same_documents: bool = False

    @cached_property
    def ids(self) -> dict[TopicId, TopicId]:
        """Gives each id as the host has it, for anything that equals it."""
        return {topic: topic for topic in self.topics}


@dataclass(frozen=True)
class Match:
    """What became of one earlier topic.

    Attributes
    ----------
    successors
        The present topics that took all or part of it.
    home
        The one that took most of it, if that is clear. It is a tuple of that id, or is empty.
    dominant
        Whether its home is mostly this topic, not a merger in which it is one part.
    exact
        Whether it has not changed at all.
    """

    successors: tuple[TopicId, ...] = ()
    home: tuple[TopicId, ...] = ()
    dominant: bool = False
    exact: bool = False


class _Fate(NamedTuple):
    """A ``Match`` in terms of columns."""

    successors: list[int]
    home: Sequence[int] = ()
    dominant: bool = False


def match(
    earlier: Sequence[tuple[TopicId, Fingerprint]], present: Present, *, same_model: bool = False
) -> list[Match]:
    """Say what became of each earlier topic. One with an empty fingerprint goes by its id.

    More training moves topics but keeps their ids. So within the ``same_model``, a topic's best
    match needs less to be believed if it has the same id.
    """
    exact = [_is_unchanged(topic, sketch, present.topics) for topic, sketch in earlier]
    matches = [
        Match((topic,), (topic,), True, exact=True) if same else Match()
        for (topic, _), same in zip(earlier, exact, strict=True)
    ]
    if all(exact):
        return matches

    pools = tuple(topic for topic, sketch in present.topics.items() if sketch.pool)[:1]
    ids = [topic for topic, sketch in present.topics.items() if not sketch.pool]
    places = [i for i, (_, old) in enumerate(earlier) if not old.pool and not is_empty(old)]
    for place, (_, sketch) in enumerate(earlier):
        if sketch.pool:
            matches[place] = Match(pools, pools, True, exact=exact[place])
    if not ids or not places:
        return matches

    old = [earlier[place][1] for place in places]
    new = [present.topics[topic] for topic in ids]
    column_of = {topic: column for column, topic in enumerate(ids)}
    twins = np.array([column_of.get(earlier[place][0], -1) for place in places])
    alike = similarity(old, new)
    shares = _shares(old, present)
    if shares is not None and (present.same_documents or _borne_out(shares, alike)):
        fates = _by_documents(shares, old, new)
        if not present.same_documents:
            # Some texts may have changed places, though most have not.
            for row, fate in enumerate(_by_words(alike)):
                if fate.dominant and not shares[row, fate.home[0]]:
                    fates[row] = fate
    else:
        # An unchanged topic is accounted for: it neither gained nor lost anything.
        unchanged = np.flatnonzero([exact[place] for place in places])
        pairs = alike.tocoo()
        pairs.data[np.isin(pairs.row, unchanged) | np.isin(pairs.col, twins[unchanged])] = 0
        fates = _by_words(pairs.tocsr(), twins if same_model else None)
    for place, fate in zip(places, _with_pairs_decided(fates), strict=True):
        if not exact[place]:
            successors, home = ([ids[c] for c in some] for some in (fate.successors, fate.home))
            matches[place] = Match(tuple(successors), tuple(home), bool(fate.dominant))
    return matches


def similarity(old: Sequence[Fingerprint], new: Sequence[Fingerprint]) -> sparse.csr_array:
    """Return the cosine between the words of each old and each new topic, or 0 if it is slight."""
    column: dict[str, int] = {}
    cells = [
        (row, column.setdefault(stem, len(column)), weight)
        for row, sketch in enumerate([*old, *new])
        for word, weight in zip(sketch.words, sketch.weights, strict=True)
        for stem in _stems(word)
    ]
    if not cells:
        return sparse.csr_array((len(old), len(new)))
    rows, columns, weights = zip(*cells, strict=True)
    shape = (len(old) + len(new), len(column))
    vectors = sparse.csr_array((weights, (rows, columns)), shape=shape, dtype=float)
    lengths = np.sqrt(np.maximum(vectors.sum(axis=1), 1e-300))
    vectors = sparse.csr_array(vectors.sqrt().multiply(1 / lengths[:, None]))
    others, blocks = vectors[len(old) :].T.tocsr(), []
    for start in range(0, len(old), _BLOCK):
        block = vectors[start : min(start + _BLOCK, len(old))] @ others
        block.data[block.data < _SLIGHT] = 0
        block.eliminate_zeros()
        blocks.append(block.copy())  # A copy holds no room for the cells that were dropped.
    return sparse.csr_array(sparse.vstack(blocks))


@lru_cache(maxsize=1 << 16)
def _stems(term: str) -> tuple[str, ...]:
    """Cut words down to what their written, lemmatised and stemmed forms have in common."""
    letters = unicodedata.normalize("NFKD", term.casefold())
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    words = (word for word in _WORD_BREAKS.split(plain) if word)
    return tuple(
        (word[:3] + word[3:].rstrip("seyi"))[:_STEM_LETTERS] if word.isalpha() else word
        for word in words
    )


def _is_unchanged(topic: TopicId, old: Fingerprint, topics: Mapping[TopicId, Fingerprint]) -> bool:
    if topic not in topics:
        return False
    new = topics[topic]
    return is_empty(old) or (old.digest, old.members) == (new.digest, new.members)


def _by_words(alike: sparse.csr_array, twins: np.ndarray | None = None) -> list[_Fate]:
    """``twins`` has the column with each old topic's own id, if that counts in its favour."""
    of_old, of_new = _two_largest(alike), _two_largest(alike.T.tocsr())
    fates = []
    for row, (columns, values) in enumerate(_rows(alike)):
        top, second = of_old[row]
        heads = of_new[columns, 0]
        linked = (values == top) | (values == heads)
        linked &= values >= np.maximum(_RELATED, _PARTNER * np.maximum(top, heads))
        fate = _Fate(columns[linked].tolist())
        for column in columns[linked & (values == top)].tolist():
            head, rival = of_new[column]
            if twins is not None and twins[row] == column and top == head:
                fate = _Fate(fate.successors, [column], True)
            elif top >= _SAME and second <= _RIVAL * top:
                fate = _Fate(fate.successors, [column], top == head and rival <= _RIVAL * top)
        fates.append(fate)
    return fates


def _by_documents(
    shares: sparse.csr_array, old: Sequence[Fingerprint], new: Sequence[Fingerprint]
) -> list[_Fate]:
    inflow = shares.T @ np.array([sketch.size for sketch in old])
    sizes = np.array([sketch.size for sketch in new])
    fates = []
    for sketch, (columns, values) in zip(old, _rows(shares), strict=True):
        flows = values * sketch.size
        fate = _Fate(columns[(values >= _PART) | (flows >= _MOST * sizes[columns])].tolist())
        # Outliers come and go between fits, so only documents with a topic both times count.
        for most in np.flatnonzero(values >= max(_PART, _MOST * values.sum())):
            column = int(columns[most])
            fate = _Fate(fate.successors, [column], flows[most] >= _MOST * inflow[column])
        fates.append(fate)
    return fates


def _with_pairs_decided(fates: Sequence[_Fate]) -> Iterator[_Fate]:
    """Two topics that are linked to each other alone are either a match or no relation."""
    sources = Counter(column for fate in fates for column in fate.successors)
    for fate in fates:
        if len(fate.successors) == 1 and sources[fate.successors[0]] == 1:
            yield _Fate(fate.successors, fate.home, True) if fate.home else _Fate([])
        else:
            yield fate


def _shares(old: Sequence[Fingerprint], present: Present) -> sparse.csr_array | None:
    """Return the share of each old cluster's documents that each present one holds."""
    members = np.array([member for sketch in old for member in sketch.members], dtype=np.int64)
    assignments = present.assignments
    if assignments is None or not len(members) or members.max() >= len(assignments):
        return None
    counts = np.array([len(sketch.members) for sketch in old])
    homes = assignments[members]
    rows = np.repeat(np.arange(len(old)), counts)[homes >= 0]
    shape = (len(old), len(present.topics))
    shares = sparse.csr_array((1 / counts[rows], (rows, homes[homes >= 0])), shape=shape)
    return shares[:, np.flatnonzero([not sketch.pool for sketch in present.topics.values()])]


def _borne_out(shares: sparse.csr_array, alike: sparse.csr_array) -> bool:
    """Say whether documents lead where words do, as they will not if the texts were reordered."""
    kept = shares.sum(axis=1)
    by_documents, by_words = shares.multiply(alike).sum(), kept @ _two_largest(alike)[:, 0]
    return bool(by_documents > max(_AGREEMENT * by_words, _SLIGHT * kept.sum()))


def _rows(matrix: sparse.csr_array) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    matrix = matrix.sorted_indices()
    for start, stop in pairwise(matrix.indptr):
        yield matrix.indices[start:stop], matrix.data[start:stop]


def _two_largest(matrix: sparse.csr_array) -> np.ndarray:
    return np.array([np.sort(np.pad(values, (0, 2)))[:-3:-1] for _, values in _rows(matrix)])
