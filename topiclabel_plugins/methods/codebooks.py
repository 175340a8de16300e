"""Ranking the user's own names by meaning. They need not occur in the texts."""

from collections.abc import Mapping

import numpy as np

from topiclabel_plugins.candidates.record import Candidates
from topiclabel_plugins.common.arrays import best, binary
from topiclabel_plugins.labels.records import Choice
from topiclabel_plugins.methods.base import Ranking
from topiclabel_plugins.methods.encoders import Encode, unit_length, unit_vectors
from topiclabel_plugins.methods.meanings import Meaning

NO_NAME_FITS = "no candidate fits this topic"
_LEAST_FIT, _NEAREST_WORDS = 0.3, 3
_SHARED_WORDS, _PRIOR = 0.1, 0.05
_NAMES_AT_A_TIME = 8192


def rank_names(
    candidates: Candidates, topics: Mapping[int, Meaning], encode: Encode, depth: int
) -> dict[int, Ranking]:
    """Rank the candidates that have names, a block at a time, so that any number fit in memory."""
    if not topics:
        return {}
    origin = next(iter(topics.values())).origin
    scene, numbers = candidates.scene, np.array(sorted(candidates.names), int)
    stems = binary(candidates.units @ scene.profiles.stems)
    sizes = np.array([len(candidates.names[n].split()) for n in numbers.tolist()])
    kept = dict.fromkeys(topics, np.zeros((0, 3)))
    for start in range(0, len(numbers), _NAMES_AT_A_TIME):
        block = numbers[start : start + _NAMES_AT_A_TIME]
        vectors = unit_vectors(encode, [candidates.names[n] for n in block], scene.progress)
        vectors = unit_length(vectors - origin)
        own = stems[block]
        for topic, meaning in topics.items():
            top = np.zeros(own.shape[1], np.float32)
            top[scene.profiles.stems.indices[scene.top_units(topic)[0]]] = 1
            shared = (own @ top / sizes[start : start + len(block)]).clip(max=1)
            fits = fit(meaning, vectors)
            scores = fits + _SHARED_WORDS * shared + _PRIOR * candidates.prior[block]
            rows = np.vstack([kept[topic], np.column_stack([block, scores.round(4), fits])])
            kept[topic] = rows[best(rows[:, 1], depth)]
    return {
        topic: Ranking(
            [Choice(candidates.names[int(number)], score) for number, score, _ in rows.tolist()],
            None if len(rows) and rows[0, 2] >= _LEAST_FIT else NO_NAME_FITS,
        )
        for topic, rows in kept.items()
    }


def fit(meaning: Meaning, names: np.ndarray) -> np.ndarray:
    """Return the mean likeness of names to a topic's phrases, words, texts and nearest words."""
    views = [unit_length(meaning.consensus), meaning.joined]
    views += [meaning.texts] if meaning.texts.any() else []
    nearest = np.sort(meaning.likeness(names, meaning.each_word.T))[:, -_NEAREST_WORDS:]
    every = np.column_stack([meaning.likeness(names, np.array(views).T), nearest.mean(axis=1)])
    return every.mean(axis=1, dtype=float)
