"""What the default method measures about each topic's likeliest phrases."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from topiclabel_plugins.candidates.record import Candidates
from topiclabel_plugins.candidates.usage import Usage, usage_of
from topiclabel_plugins.common.arrays import best, binary, pairs, ratio, row_numbers, row_of
from topiclabel_plugins.scenes.profiles import Profiles

SIGNALS = (
    "weakest_word",
    "text_fit",
    "in_openings",
    "rarity",
    "single_word",
    "bare_request",
    "letters",
    "name",
    "abstract",
    "nesting",
)
_SHORTLIST, _OPENING, _FLOOR = 40, 20, 0.02


@dataclass(frozen=True)
class Shortlist:
    """One topic's likeliest candidates.

    Attributes
    ----------
    numbers
        The candidates.
    signals
        Candidates × ``SIGNALS``.
    overlap
        Candidates × candidates: the cosine of their sets of stems.
    flawed
        Whether each is a fragment or filler, to be used only if nothing else is left.
    """

    topic: int
    numbers: np.ndarray
    signals: np.ndarray
    overlap: np.ndarray
    flawed: np.ndarray

    @property
    def text_fit(self) -> np.ndarray:
        """How much of the topic's texts' profile each candidate's words make up."""
        return np.exp(self.signals[:, SIGNALS.index("text_fit")])


def shortlists(
    candidates: Candidates, topics: Sequence[int], *, only_held: bool
) -> tuple[Candidates, list[Shortlist]]:
    """Return the candidates that some topic shortlists, and each topic's list of them.

    With ``only_held``, a topic considers only candidates that occur in its own texts.
    """
    scene = candidates.scene
    members = binary(scene.members)
    chosen = list(_likeliest(candidates, topics, members, only_held))
    kept = np.unique(np.concatenate([np.zeros(0, int), *chosen]))
    candidates = candidates.take(kept)
    usage, stems = usage_of(candidates), _padded(binary(candidates.units @ scene.profiles.stems))

    texts = candidates.texts_of_occurrences
    # A title or first sentence says what a text is about, but only if more follows.
    has_body = np.diff(scene.corpus.starts) > 2 * _OPENING
    opens = (candidates.starts - scene.corpus.starts[texts] < _OPENING) & has_body[texts]
    openings = binary(pairs(candidates.owners[opens], texts[opens], candidates.documents.shape))
    in_openings, sizes = (openings @ members).T.tocsr(), members.sum(axis=0)
    lists = []
    for topic, numbers in zip(topics, chosen, strict=True):
        numbers = np.searchsorted(kept, numbers)
        early = ratio(row_of(in_openings, topic)[numbers], sizes[topic])
        signals = _signals(scene.profiles, topic, stems[numbers], early, usage[numbers])
        flawed = usage.is_fragment[numbers] | usage.is_filler[numbers]
        flawed |= usage.is_plain[numbers] & (signals[:, SIGNALS.index("text_fit")] < np.log(0.6))
        lists.append(Shortlist(topic, numbers, signals, _overlap(stems[numbers]), flawed))
    return candidates, lists


def _likeliest(
    candidates: Candidates, topics: Sequence[int], members: sparse.csr_array, only_held: bool
) -> Iterator[np.ndarray]:
    """Shortlist by what is cheap: the words' weight, and how the phrase keeps to the topic."""
    profiles = candidates.scene.profiles
    stems = _padded(binary(candidates.units @ profiles.stems))
    sizes, spread = (stems >= 0).sum(axis=1).clip(1), np.diff(candidates.documents.indptr) + 1
    held = (candidates.documents @ members).T.tocsr()
    held.sort_indices()
    for topic in topics:
        own = slice(held.indptr[topic], held.indptr[topic + 1])
        pool, counts = held.indices[own], held.data[own]
        if not only_held:
            pool = np.flatnonzero(candidates.open_to(topic))
            counts = row_of(held, topic)[pool] + 0.1
        weights = _weights(profiles.by_phi, topic) + _weights(profiles.by_texts, topic)
        fit = weights[stems[pool]].sum(axis=1) + _FLOOR / 2
        scores = np.log(fit) + 0.3 * np.log(counts * counts / spread[pool] / sizes[pool])
        yield pool[best(scores + candidates.prior[pool], _SHORTLIST)]


def _signals(
    profiles: Profiles, topic: int, stems: np.ndarray, early: np.ndarray, usage: Usage
) -> np.ndarray:
    by_phi = _weights(profiles.by_phi, topic)[stems]
    columns = {
        "weakest_word": np.log(np.where(stems >= 0, by_phi, by_phi[:, :1]).min(axis=1) + _FLOOR),
        "text_fit": np.log(_weights(profiles.by_texts, topic)[stems].sum(axis=1) + _FLOOR),
        "in_openings": np.sqrt(early),
        "rarity": 1 / usage.texts.clip(1),
        "single_word": usage.words == 1,
        "bare_request": (usage.words == 1) & profiles.scene.has_short_texts,
        "letters": np.log(usage.letters.clip(1, 20)),
        "name": usage.name_share,
        "abstract": usage.is_abstract,
        "nesting": usage.nesting,
    }
    return np.column_stack([columns[name] for name in SIGNALS])


def _weights(profile: sparse.csr_array, topic: int) -> np.ndarray:
    """A topic's weight for each stem, and then a 0, which the padding -1 picks."""
    return np.append(row_of(profile, topic), np.float32(0))


def _padded(sets: sparse.csr_array) -> np.ndarray:
    """Return each row's columns, padded with -1."""
    rows = row_numbers(sets)
    table = np.full((sets.shape[0], np.diff(sets.indptr).max(initial=1)), -1, np.int32)
    table[rows, np.arange(len(rows)) - sets.indptr[rows]] = sets.indices
    return table


def _overlap(stems: np.ndarray) -> np.ndarray:
    distinct, columns = np.unique(stems, return_inverse=True)
    sets = np.zeros((len(stems), len(distinct)), np.float32)
    sets[np.arange(len(stems))[:, None], columns.reshape(stems.shape)] = stems >= 0
    sets /= np.sqrt(sets.sum(axis=1, keepdims=True)).clip(1)
    return np.einsum("ik,jk->ij", sets, sets)
