"""Topics and texts side by side: all that a method sees."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from scipy import sparse

from topiclabel_adapters.base import Fitted, Matrix, TopicId
from topiclabel_plugins.common.arrays import (
    largest,
    leaders,
    normalised,
    ratio,
    row_numbers,
    scramble,
    with_data,
)
from topiclabel_plugins.common.progress import Progress
from topiclabel_plugins.corpus.analysis import Analysis
from topiclabel_plugins.corpus.languages import Language
from topiclabel_plugins.corpus.record import Corpus
from topiclabel_plugins.corpus.spelling import join, spell_word, with_known_capitals
from topiclabel_plugins.corpus.tokens import Cutter, fold, pieces
from topiclabel_plugins.corpus.vocabulary import Tie
from topiclabel_plugins.corpus.word_classes import Tag
from topiclabel_plugins.scenes.profiles import Profiles

TOP_WORDS = 100
_FEWEST_MEMBERS, _SHORT_TEXT = 5, 40
_FROM_TEXTS = ("analysis", "word_units", "counts", "word_of_unit")
_TOKENS_PER_TOPIC, _FEWEST_TOKENS, _MOST_TOKENS = 8_000, 1_000_000, 5_000_000


@dataclass(frozen=True, eq=False)
class Scene:
    """A model's topics with the texts that they are labelled from.

    Topics are addressed by position, and words by their *unit* in ``tie.vocabulary``: the model's
    vocabulary in lower case, with joined terms such as ``new_york`` taken apart.

    Attributes
    ----------
    fitted
        What the host knows, with φ completed if it had none.
    phi
        Topics × units, dense or sparse. Rows sum to 1, or to 0 for an empty topic.
    corpus, language, tie, cutter
        The texts; their language; how their words map to units; and what cut them into words.
    mix
        Gives θ for a scene's texts, keeping so many topics for each. Use ``theta``.
    knows_theta
        Whether ``mix`` only looks θ up, rather than inferring it.
    rows, weights
        For each text, its number among the user's, and how many of those it stands for.
    has_texts
        False if ``corpus`` is only a stand-in, with each topic's top words as one text.
    """

    fitted: Fitted
    phi: Matrix
    corpus: Corpus
    language: Language
    tie: Tie
    cutter: Cutter
    mix: Callable[["Scene", int], sparse.csr_array]
    knows_theta: bool
    rows: np.ndarray
    weights: np.ndarray
    has_texts: bool
    progress: Progress

    @property
    def ids(self) -> tuple[TopicId, ...]:
        """The host's id for each topic."""
        return self.fitted.ids

    @property
    def units(self) -> Sequence[str]:
        """The word for each column of ``phi``, as the model has it: perhaps a stem."""
        return self.tie.vocabulary.units

    @cached_property
    def has_short_texts(self) -> bool:
        """Whether a text's opening is most of it, as with questions, titles and posts."""
        return bool(np.median(np.diff(self.corpus.starts)) < _SHORT_TEXT)

    @cached_property
    def analysis(self) -> Analysis:
        """Word classes and capitals."""
        known = np.diff(self.word_units.indptr) > 0
        return Analysis(
            self.corpus, self.language, known, partial(_topical, self.top, self.word_units)
        )

    @cached_property
    def word_units(self) -> sparse.csr_array:
        """Written words × units."""
        return self.tie.matrix(self.corpus.words)

    @cached_property
    def counts(self) -> sparse.csr_array:
        """Texts × units: how often each text has each."""
        blocks = [part.word_matrix() @ self.word_units for part in self.corpus.parts()]
        return blocks[0] if len(blocks) == 1 else sparse.vstack(blocks, format="csr")

    @cached_property
    def theta(self) -> sparse.csr_array:
        """Texts × topics, with each text's eight main topics. A text with no topic has none."""
        return self.mix(self, 8)

    @cached_property
    def leading(self) -> np.ndarray:
        """Each text's main topic, or -1."""
        return leaders(self.theta)

    @cached_property
    def members(self) -> sparse.csr_array:
        """``theta`` for each topic's own texts: those it leads or, if few, those it is most in."""
        theta, texts = self.theta, row_numbers(self.theta)
        leads = theta.indices == self.leading[texts]
        is_small = np.bincount(theta.indices[leads], minlength=len(self.ids)) < _FEWEST_MEMBERS
        own = with_data(theta, theta.data * leads)
        spare = with_data(theta, theta.data * (is_small[theta.indices] & (theta.data > 0.05)))
        return own.maximum(largest(spare.T.tocsr(), _FEWEST_MEMBERS).T.tocsr())

    def texts_of(self, topic: int) -> tuple[np.ndarray, np.ndarray]:
        """Return a topic's own texts, and its weight in each."""
        own = slice(*self._members_by_topic.indptr[topic : topic + 2])
        return self._members_by_topic.indices[own], self._members_by_topic.data[own]

    @cached_property
    def _members_by_topic(self) -> sparse.csr_array:
        return self.members.T.tocsr()

    @cached_property
    def profiles(self) -> Profiles:
        """The words that tell each topic from the rest."""
        return Profiles(self)

    @cached_property
    def shares(self) -> np.ndarray:
        """Each topic's share of the texts."""
        mass = self.weights @ normalised(self.theta)
        return ratio(mass, mass.sum())

    @cached_property
    def top(self) -> sparse.csr_array:
        """``phi`` with only each topic's ``TOP_WORDS`` likeliest units, from the top down."""
        return largest(self.phi, TOP_WORDS)

    def top_units(self, topic: int, count: int = 10) -> tuple[np.ndarray, np.ndarray]:
        """Return a topic's likeliest units and their probabilities."""
        start, stop = self.top.indptr[topic : topic + 2]
        stop = min(stop, start + count)
        return self.top.indices[start:stop], self.top.data[start:stop]

    def top_words(self, topic: int, count: int = 10) -> list[tuple[str, float]]:
        """Return a topic's likeliest words, as the texts write them, and their probabilities."""
        units, weights = self.top_units(topic, count)
        return [(self.spell(u), w) for u, w in zip(units.tolist(), weights.tolist(), strict=True)]

    @cached_property
    def word_of_unit(self) -> np.ndarray:
        """Each unit's commonest written word, or -1."""
        whole = (np.diff(self.word_units.indptr) == 1) & (self.analysis.classes != Tag.BREAK)
        counts = self.corpus.word_counts * whole
        return leaders(sparse.csr_array(self.word_units.T.multiply(counts[None, :]) * 1.0))

    def spell(self, unit: int) -> str:
        """Return a unit as the texts write it: "monetary" for the stem "monetari"."""
        word, plain = self.word_of_unit[unit], self.units[unit]
        written = self.corpus.words[word] if word >= 0 else ""
        if not written or not (written.isalpha() or written == plain):
            return with_known_capitals(plain, self.language.code)
        if not self.analysis.capitals.are_used:
            return with_known_capitals(written, self.language.code)
        return spell_word(self.analysis, word)

    def spell_term(self, term: str) -> str:
        """Return one of the model's terms, which may join several units, as the texts write it."""
        index = self.tie.vocabulary.index
        units = [index[part] for part in fold(term).replace("_", " ").split() if part in index]
        return join([(self.spell(unit), False) for unit in units]) or term

    def split(self, names: Sequence[str]) -> list[list[str]]:
        """Cut names into lower-case words, as the texts were cut."""
        chunks = [name.replace("_", " ").split() for name in names]
        cut = iter(pieces([chunk for name in chunks for chunk in name], self.cutter))
        return [[fold(piece) for _ in name for piece in iter(cut.__next__, " ")] for name in chunks]

    def with_theta(self, mix: Callable[["Scene", int], sparse.csr_array]) -> "Scene":
        """Return this scene with a θ that is known, keeping what was worked out from the texts."""
        scene = replace(self, mix=mix, knows_theta=True)
        done = vars(self).keys() & {*_FROM_TEXTS, "top"}
        vars(scene).update({name: vars(self)[name] for name in done})
        return scene

    def with_topics(
        self, fitted: Fitted, phi: Matrix, mix: Callable[["Scene", int], sparse.csr_array]
    ) -> "Scene":
        """Return all these texts with other topics over the same units, and their known θ."""
        scene = replace(self, fitted=fitted, phi=phi, mix=mix, knows_theta=True)
        vars(scene).update({name: getattr(self, name) for name in _FROM_TEXTS}, sample=scene)
        return scene

    def take(self, rows: np.ndarray, weights: np.ndarray | None = None) -> "Scene":
        """Return the same topics with some of the texts."""
        weights = self.weights[rows] if weights is None else weights
        corpus, words = self.corpus.take(rows).compact()
        scene = replace(self, corpus=corpus, rows=self.rows[rows], weights=weights)
        vars(scene)["top"] = self.top
        if "word_units" in vars(self):
            vars(scene)["word_units"] = self.word_units[words]
        return scene

    @cached_property
    def sample(self) -> "Scene":
        """This scene or, if it is large, a repeatable sample with equal room for every topic."""
        budget = int(np.clip(_TOKENS_PER_TOPIC * len(self.ids), _FEWEST_TOKENS, _MOST_TOKENS))
        if len(self.corpus.tokens) <= 1.25 * budget:
            return self
        group = (leaders(self.mix(self, 1)) if self.knows_theta else self._likely_topics()) + 1
        sizes = np.diff(self.corpus.starts)
        order = np.lexsort((scramble(self.rows), group))
        totals = np.bincount(group, sizes)
        before = np.cumsum(sizes[order]) - sizes[order] - (np.cumsum(totals) - totals)[group[order]]
        # What small topics leave of their room goes to the large ones.
        ascending = np.sort(totals)
        left = (budget - np.cumsum(ascending) + ascending) / np.arange(len(totals), 0, -1)
        rank = np.arange(len(order)) - np.searchsorted(group[order], group[order])
        rows = np.sort(order[(before < left.max()) | (rank < 20)])
        stands_for = ratio(
            np.bincount(group, self.weights), np.bincount(group[rows], None, len(totals))
        )
        return self.take(rows, stands_for[group[rows]])

    def _likely_topics(self) -> np.ndarray:
        """Guess each text's main topic from top words alone, far faster than inferring θ."""
        votes = self.word_units @ largest(normalised(self.top.T.tocsr()), 2)
        return np.concatenate([leaders(part.word_matrix() @ votes) for part in self.corpus.parts()])


def _topical(top: sparse.csr_array, word_units: sparse.csr_array) -> np.ndarray:
    leading = largest(top, 10)
    is_own = leading.data > 0.5 * top.sum(axis=0)[leading.indices]
    return word_units @ np.bincount(leading.indices[is_own], minlength=top.shape[1]) > 0
