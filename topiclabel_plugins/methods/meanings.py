"""What topics and phrases mean, as vectors, and what is measured between them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from topiclabel_plugins.common.arrays import best, row_of
from topiclabel_plugins.common.progress import Progress
from topiclabel_plugins.corpus.tokens import without_tags
from topiclabel_plugins.labels.records import Choice
from topiclabel_plugins.methods.encoders import Encode, unit_length, unit_vectors
from topiclabel_plugins.scenes.record import Scene

SIGNALS = ("consensus", "texts", "default")
_WORDS, _TEXTS, _OPENING = 10, 10, 24
# How much the default's score, and nearness to the topic, count towards a phrase's vote.
_TRUST, _NEARNESS = 0.7, 4.0
# Encoders put all texts to one side, where vague words lie near to everything. Vectors are moved
# most of the way back, by the centre of some words that have nothing in common.
_CENTRING = 0.7
_UNRELATED = (
    "spoon ladder pillow Tuesday purple envelope whisper seventeen corridor candle sock hinge"
)


@dataclass(frozen=True)
class Meaning:
    """One topic in the encoder's space. Every vector has length 1, or 0 where there is nothing.

    Attributes
    ----------
    choices, phrases
        The default method's labels, and a vector for each.
    words, each_word, joined
        Its most telling words, a vector for each, and one for them all as a single text.
    texts
        The centre of the openings of some of its texts.
    origin
        What was taken from each of the encoder's vectors.
    floor
        The cosine that this topic has with anything at all.
    """

    choices: Sequence[Choice]
    phrases: np.ndarray
    words: Sequence[str]
    each_word: np.ndarray
    joined: np.ndarray
    texts: np.ndarray
    origin: np.ndarray
    floor: float

    def likeness(self, vectors: np.ndarray, other: np.ndarray) -> np.ndarray:
        """Return cosines on a scale from 0, for unrelated, to 1, whatever the encoder."""
        return (vectors @ other - self.floor) / (1 - self.floor)

    @property
    def consensus(self) -> np.ndarray:
        """The mean of the phrases, each weighted by its chance of being the topic's name.

        A label's product with this is its expected cosine with that name, which favours the broad
        phrase that many narrow ones have in common.
        """
        if not self.choices:
            return self.joined
        votes = _TRUST * np.array([choice.score for choice in self.choices])
        votes += _NEARNESS * self.likeness(self.phrases, self.joined + self.texts)
        odds = np.exp(votes - votes.max())
        return (odds / odds.sum()).astype(np.float32) @ self.phrases


def meanings(
    scene: Scene,
    shortlists: Mapping[int, Sequence[Choice]],
    encode: Encode,
    *,
    texts: bool,
    for_names: bool,
) -> dict[int, Meaning]:
    """Encode each topic that has words: on request with its texts, and all that names need."""
    words = {t: own for t in shortlists if (own := _telling_words(scene, t))}
    if not words:
        return {}
    parts: list[list[str]] = []
    for topic, own in words.items():
        phrases = [choice.text for choice in shortlists[topic]]
        openings = _openings(scene, topic) if texts else []
        parts += [phrases, own if for_names else [], [", ".join(own)], openings]
    unrelated = unit_vectors(encode, _UNRELATED.split(), Progress())
    # The default's English phrases are seldom vague, and among them the broader is the better.
    origin = _CENTRING * (for_names or scene.language.code != "en") * unrelated.mean(axis=0)
    unrelated = unit_length(unrelated - origin)
    vectors = unit_length(unit_vectors(encode, list(chain(*parts)), scene.progress) - origin)
    found = iter(np.split(vectors, np.cumsum([len(part) for part in parts])))
    result = {}
    for topic, own in words.items():
        labels, single, (joined,), opened = next(found), next(found), next(found), next(found)
        centre, floor = unit_length(opened.sum(axis=0)), min(0.99, (unrelated @ joined).mean())
        result[topic] = Meaning(
            shortlists[topic], labels, own, single, joined, centre, origin, float(floor)
        )
    return result


def _telling_words(scene: Scene, topic: int) -> list[str]:
    """Return the topic's likeliest words, without those that every topic has."""
    units, _ = scene.top_units(topic, 3 * _WORDS)
    stems = scene.profiles.stems.indices[units]
    weights = row_of(scene.profiles.by_phi, topic)[stems]
    return [scene.spell(unit) for unit in units[best(weights, _WORDS)].tolist()]


def _openings(scene: Scene, topic: int) -> list[str]:
    """Return how some texts begin, from the most typical to the fairly typical."""
    corpus, (texts, weights) = scene.corpus, scene.texts_of(topic)
    places = np.linspace(0, 0.7 * len(texts), min(_TEXTS, len(texts))).astype(int)
    chosen = texts[best(weights, len(texts))[np.unique(places)]]
    starts, stops = corpus.starts[chosen], corpus.starts[chosen + 1]
    spans = zip(starts.tolist(), np.minimum(stops, starts + _OPENING).tolist(), strict=True)
    return [without_tags(corpus.written(start, stop))[:400].strip() for start, stop in spans]


def signals(meaning: Meaning) -> np.ndarray:
    """Return phrases × ``SIGNALS``."""
    scores = np.array([choice.score for choice in meaning.choices])
    columns = {
        "consensus": meaning.likeness(meaning.phrases, meaning.consensus),
        "texts": meaning.likeness(meaning.phrases, meaning.texts) * meaning.texts.any(),
        "default": scores - scores.max(),
    }
    return np.column_stack([columns[name] for name in SIGNALS])
