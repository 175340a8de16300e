"""Finding earlier topics among the present ones, by content."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy import sparse

from topiclabel_adapters.base import TopicId
from topiclabel_plugins.labels.fingerprints import is_empty
from topiclabel_plugins.labels.records import Fingerprint

# Similarities of words: enough to be related, and enough to be the same topic.
_RELATED = 0.3
_SAME = 0.45
# A match is clear when the next best has at most this much of its similarity.
_RIVAL = 0.85
# A part of a split or merger has at least this much of the main part's. Less is a mere likeness.
_PARTNER = 0.6
# Shares of a cluster's documents: enough to be a part of it, and enough to be the cluster.
_PART = 0.25
_MOST = 0.6
_STEM_LETTERS = 5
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
    alike = similarity(old, new)
    shares = _shares(old, present)
    column_of = {topic: column for column, topic in enumerate(ids)}
    twins = np.array([column_of.get(earlier[place][0], -1) for place in places])
    if shares is not None and (present.same_documents or _borne_out(shares, alike)):
        linked, clear, dominant = _by_documents(shares, old, new)
        best = shares.argmax(axis=1)
    else:
        unchanged = np.flatnonzero([exact[place] for place in places])
        # An unchanged topic is accounted for: it neither gained nor lost anything.
        alike[unchanged] = 0
        alike[:, twins[unchanged]] = 0
        linked, clear, dominant = _by_words(alike)
        best = alike.argmax(axis=1)
        if same_model:
            rows = np.arange(len(old))
            stayed = (best == twins) & (alike.argmax(axis=0)[best] == rows) & linked[rows, best]
            clear, dominant = clear | stayed, dominant | stayed
    for row, place in enumerate(places):
        if not exact[place]:
            successors = tuple(ids[column] for column in np.flatnonzero(linked[row]))
            home = (ids[best[row]],) if clear[row] else ()
            matches[place] = Match(successors, home, bool(clear[row] and dominant[row]))
    return matches


def similarity(old: Sequence[Fingerprint], new: Sequence[Fingerprint]) -> np.ndarray:
    """Return the cosine between the words of each old and each new topic, from 0 to 1."""
    column: dict[str, int] = {}
    cells = [
        (row, column.setdefault(stem, len(column)), weight)
        for row, sketch in enumerate([*old, *new])
        for word, weight in zip(sketch.words, sketch.weights, strict=True)
        for stem in _stems(word)
    ]
    if not cells:
        return np.zeros((len(old), len(new)))
    rows, columns, weights = zip(*cells, strict=True)
    shape = (len(old) + len(new), len(column))
    vectors = sparse.csr_array((weights, (rows, columns)), shape=shape, dtype=float)
    lengths = np.sqrt(np.maximum(vectors.sum(axis=1), 1e-300))
    vectors = sparse.csr_array(vectors.sqrt().multiply(1 / lengths[:, None]))
    return (vectors[: len(old)] @ vectors[len(old) :].T).toarray()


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
    if is_empty(old) or old == new:
        return True
    # The same positions can be other documents, unless the host's keywords vouch for them.
    return old.digest == new.digest and old.members == new.members


def _by_words(alike: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    rows = np.arange(len(alike))
    best = alike.argmax(axis=1)
    top = alike[rows, best]
    of_old, of_new = top[:, None], alike.max(axis=0)
    linked = (alike == of_old) | (alike == of_new)
    linked &= alike >= np.maximum(_RELATED, _PARTNER * np.maximum(of_old, of_new))
    clear = linked[rows, best] & (top >= _SAME) & (_second(alike, 1) <= _RIVAL * top)
    dominant = (top == of_new[best]) & (_second(alike, 0)[best] <= _RIVAL * top)
    return linked, clear, dominant


def _second(values: np.ndarray, axis: int) -> np.ndarray:
    if values.shape[axis] < 2:
        return np.zeros(values.shape[1 - axis])
    return np.partition(values, -2, axis=axis).take(-2, axis=axis)


def _shares(old: Sequence[Fingerprint], present: Present) -> np.ndarray | None:
    """Return the share of each old cluster's documents that each present one holds."""
    assignments = present.assignments
    last = max((max(sketch.members) for sketch in old if sketch.members), default=None)
    if assignments is None or last is None or last >= len(assignments):
        return None
    real = np.array([not sketch.pool for sketch in present.topics.values()])
    shares = np.zeros((len(old), len(real)))
    for row, sketch in enumerate(old):
        homes = assignments[list(sketch.members)]
        np.add.at(shares[row], homes[homes >= 0], 1 / max(1, len(homes)))
    return shares[:, real]


def _borne_out(shares: np.ndarray, alike: np.ndarray) -> bool:
    """Say whether documents lead where words do, as they will not if the texts were reordered."""
    kept = shares.sum(axis=1)
    by_documents, by_words = (shares * alike).sum(), (kept * alike.max(axis=1)).sum()
    return bool(by_documents > max(0.7 * by_words, 0.1 * kept.sum()))


def _by_documents(
    shares: np.ndarray, old: Sequence[Fingerprint], new: Sequence[Fingerprint]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    rows = np.arange(len(shares))
    best = shares.argmax(axis=1)
    top = shares[rows, best]
    flows = shares * np.array([sketch.size for sketch in old])[:, None]
    sizes = np.array([max(1, sketch.size) for sketch in new])
    linked = (shares >= _PART) | (flows / sizes >= _MOST)
    # Outliers come and go between fits, so only documents that are in a topic both times count.
    clear = (top >= _PART) & (top >= _MOST * shares.sum(axis=1))
    dominant = flows[rows, best] >= _MOST * flows.sum(axis=0)[best]
    return linked, clear, dominant
