"""CBOW, skip-gram and PMI vectors (Kou, Li and Baldwin 2015, sections 3.3 and 4.3)."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any, ClassVar, Literal

import numpy as np
from scipy import sparse

from topiclabel_adapters.notices import require
from topiclabel_adapters.topics import row_blocks
from topiclabel_plugins.candidates.record import Candidates
from topiclabel_plugins.common.arguments import check_choice, check_count
from topiclabel_plugins.common.arrays import largest, offsets, ratio
from topiclabel_plugins.corpus.word_classes import Tag
from topiclabel_plugins.methods.base import Ranking, Request
from topiclabel_plugins.methods.cooccurrence import Cooccurrence
from topiclabel_plugins.methods.cosines import (
    MaxEntropy,
    check_max_entropy,
    ranked_by_cosine,
    words_of,
)
from topiclabel_plugins.scenes.record import Scene

# gensim silently cuts longer sentences short.
_LONGEST_SENTENCE = 10_000
_SMALL_CORPUS = 100_000


@dataclass(frozen=True, kw_only=True)
class WordVectors:
    """Ranks a label by the cosine of its words' summed vectors with the topic's, weighted by φ.

    This is the method of Kou, Li and Baldwin (2015). Its own candidates are
    ``NounPhrases(per_topic=True)``.

    Parameters
    ----------
    kind : {"skip-gram", "cbow", "pmi"}
        Which vectors to make from the texts. The first two train gensim's Word2Vec. "pmi" is the
        paper's first-order baseline, the cosine of a label's PMI with each word and φ.
    vectors : KeyedVectors or mapping from word to vector, optional
        Use these and train nothing. With a list of names, no texts are needed.
    size, window, seed : int
        For Word2Vec, which runs on one thread so that it repeats.
    top_words : int or None
        How many of a topic's likeliest words make its vector. None takes all.
    max_entropy : float, "auto" or None
        A topic with a higher entropy, in nats, is marked weak. "auto" takes the limit from the
        model's other topics.

    Examples
    --------
    >>> from topiclabel_plugins import Topics, label_topics
    >>> method = WordVectors(vectors={"cat": [1, 0], "pets": [1, 0.2], "finance": [0, 1]})
    >>> label_topics(Topics([[1]], ["cat"]), method=method, candidates=["Finance", "Pets"])[0]
    'Pets'
    """

    kind: Literal["skip-gram", "cbow", "pmi"] = "skip-gram"
    vectors: Any = None
    size: int = 100
    window: int = 5
    seed: int = 1
    top_words: int | None = 10
    max_entropy: MaxEntropy = "auto"
    distinct: ClassVar[bool] = False

    def __post_init__(self) -> None:
        if self.vectors is None:
            check_choice("kind", self.kind, ["skip-gram", "cbow", "pmi"])
        if self.vectors is None and self.kind != "pmi":
            check_count("size", self.size)
            check_count("window", self.window)
            check_count("seed", self.seed, 0)
        else:
            # Settings are recorded and cited, so those that have no effect are cleared.
            unused = "top_words" if self.vectors is None else "kind"
            for name in ("size", "window", "seed", unused):
                object.__setattr__(self, name, None)
        if self.top_words is not None:
            check_count("top_words", self.top_words)
        check_max_entropy(self.max_entropy)
        is_table = isinstance(self.vectors, Mapping) or hasattr(self.vectors, "key_to_index")
        if self.vectors is not None and not is_table:
            raise TypeError(
                f"vectors is a {type(self.vectors).__name__}. Pass gensim's KeyedVectors (for a "
                "Word2Vec model, its .wv; for a file, KeyedVectors.load(path)) or a dict."
            )

    @property
    def name(self) -> str:
        """The name that is recorded with the labels."""
        if self.vectors is not None:
            return "word-vectors"
        return "first-order-cosine" if self.kind == "pmi" else self.kind

    def rank(self, request: Request) -> Mapping[int, Ranking]:
        """Rank labels for each topic."""
        scene = request.scene
        if self.vectors is None and not scene.has_texts:
            raise ValueError(
                "Word vectors are made from documents. Pass the texts, or WordVectors(vectors=...)."
            )
        cosines: Callable[[Candidates], np.ndarray]
        if self.vectors is None and self.kind == "pmi":
            counts = Cooccurrence(scene)
            cosines = partial(counts.relevance, measure=counts.cosines)
        else:
            vectors = self.train(scene) if self.vectors is None else self.vectors
            cosines = partial(_cosines, vectors, self._topic_vectors(scene, vectors))
        return ranked_by_cosine(request, cosines, self.max_entropy)

    def train(self, scene: Scene) -> Any:
        """Return Word2Vec's ``KeyedVectors`` for the lower-case words of a scene's texts."""
        corpus, sentences = scene.corpus, _Sentences(scene)
        if corpus.kind == "bags":
            raise ValueError(
                "Word2Vec needs the order of words, which bags of words have lost. Pass raw "
                "strings or token lists as texts, or WordVectors(vectors=...)."
            )
        counts = corpus.word_counts * sentences.is_word
        frequencies = {corpus.words[w]: int(counts[w]) for w in np.flatnonzero(counts).tolist()}
        if not frequencies:
            return {}
        model = require("gensim.models", "gensim").Word2Vec(
            vector_size=self.size,
            window=self.window,
            sg=int(self.kind == "skip-gram"),
            min_count=5 if counts.sum() > _SMALL_CORPUS and counts.max() >= 5 else 1,
            workers=1,
            seed=self.seed,
        )
        model.build_vocab_from_freq(frequencies)
        model.train(sentences, total_words=int(counts.sum()), epochs=model.epochs)
        return model.wv

    def _topic_vectors(self, scene: Scene, vectors: Any) -> np.ndarray:
        blocks = row_blocks(scene.phi)
        weights = scene.phi
        if self.top_words is not None:
            weights = sparse.vstack([largest(b, self.top_words) for b in blocks], format="csr")
        units = np.flatnonzero(np.asarray(weights.sum(axis=0)))
        written = [scene.corpus.words[w] if w >= 0 else "" for w in scene.word_of_unit[units]]
        table = _look_up(vectors, written, [scene.units[unit] for unit in units.tolist()])
        if not table.any() and self.vectors is not None:
            raise ValueError(
                f"vectors has none of the topics' words, such as {scene.units[:5]}. Pass vectors "
                "for the language of the texts."
            )
        return np.concatenate([sparse.csr_array(b[:, units]) @ table for b in row_blocks(weights)])


class _Sentences:
    """Each text's words, without punctuation. They can be read once for every epoch."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._words = np.array(scene.corpus.words, object)
        self.is_word = scene.analysis.classes != Tag.BREAK

    def __iter__(self) -> Iterator[list[str]]:
        for part in self._scene.corpus.parts():
            kept = self.is_word.take(part.word_ids)
            words, edges = self._words[part.word_ids[kept]], offsets(kept)[part.starts].tolist()
            for start, stop in pairwise(edges):
                for at in range(start, stop, _LONGEST_SENTENCE):
                    yield words[at : min(stop, at + _LONGEST_SENTENCE)].tolist()


def _look_up(vectors: Any, words: Sequence[str], units: Sequence[str]) -> np.ndarray:
    """Return each word's vector, in whatever case it has one, or else its unit's, or zeros."""
    found = {}
    for row, (word, unit) in enumerate(zip(words, units, strict=True)):
        spellings = [form for w in (word, unit) if w for form in (w, w.title(), w.upper())]
        if (key := next((form for form in spellings if form in vectors), None)) is not None:
            found[row] = vectors[key]
    table = np.zeros((len(words), max(map(len, found.values()), default=0)))
    table[list(found)] = np.array(list(found.values())).reshape(len(found), table.shape[1])
    return table


def _cosines(vectors: Any, topics: np.ndarray, candidates: Candidates) -> np.ndarray:
    scene = candidates.scene
    holds, words = words_of(candidates)
    units = [scene.units[unit] if unit >= 0 else "" for unit in scene.tie.positions(words)]
    labels = holds @ _look_up(vectors, words, units)
    if not (labels.any() and topics.any()):
        return np.full((len(labels), len(topics)), np.nan)
    lengths = np.outer(np.linalg.norm(labels, axis=1), np.linalg.norm(topics, axis=1))
    return np.where(lengths > 0, ratio(labels @ topics.T, lengths), np.nan)
