"""The plain records that a labelling is made of."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy import sparse

from topiclabel_adapters.base import TopicId


@dataclass(frozen=True)
class Choice:
    """A possible label. Scores compare within one topic, and higher is better."""

    text: str
    score: float


@dataclass(frozen=True)
class Quote:
    """A passage from the user's text number ``document``; ``text[start:end]`` is the phrase."""

    document: int
    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Evidence:
    """Why a topic has its label.

    Attributes
    ----------
    coverage
        The share of the topic's documents that hold the label's words. None without texts.
    quotes
        Passages from the topic's documents.
    runner_up
        The next best label.
    reason
        Why the label is weak, or None if it is not.
    """

    coverage: float | None = None
    quotes: tuple[Quote, ...] = ()
    runner_up: str | None = None
    reason: str | None = None

    @property
    def weak(self) -> bool:
        """Whether a person should look at this label before using it."""
        return self.reason is not None


@dataclass(frozen=True)
class Fingerprint:
    """A sketch of a topic by which it can be found again. An empty one means "go by the id".

    Attributes
    ----------
    words, weights
        Its most telling words, best first, with weights of at most 1.
    digest
        Stays the same for as long as the topic does.
    members, size
        For a cluster, the positions of a sample of its documents, and how many it has.
    pool
        Whether it is a pool of outliers, not a topic.
    """

    words: tuple[str, ...] = ()
    weights: tuple[float, ...] = ()
    digest: int | None = None
    members: tuple[int, ...] = ()
    size: int = 0
    pool: bool = False


@dataclass(frozen=True)
class Entry:
    """One topic's label.

    ``ranked`` holds the method's labels, best first; a person's ``text`` need not be among them.
    ``share`` is the topic's share of the corpus, and ``top_words`` are spelled as in the texts.
    ``source`` says where a label was typed, such as "row 5 of review.csv", for error messages.
    ``replaces`` holds the labels of a person's that were renamed to this one.
    """

    id: TopicId
    text: str
    by_person: bool = False
    ranked: tuple[Choice, ...] = ()
    evidence: Evidence = Evidence()
    share: float | None = None
    top_words: tuple[tuple[str, float], ...] = ()
    fingerprint: Fingerprint = Fingerprint()
    source: str | None = field(default=None, compare=False, repr=False)
    replaces: tuple[str, ...] = field(default=(), compare=False, repr=False)

    @property
    def alternatives(self) -> tuple[str, ...]:
        """The method's other labels, best first."""
        return tuple(choice.text for choice in self.ranked if choice.text != self.text)

    def renamed(self, text: str) -> "Entry":
        """Return this entry with a person's label, less the evidence that was about another."""
        entry = replace(self, text=text, by_person=True)
        if text == self.text:
            return replace(entry, evidence=replace(self.evidence, reason=None))
        if self.by_person and self.text not in self.replaces:
            entry = replace(entry, replaces=(*self.replaces, self.text))
        runner_up = next(iter(entry.alternatives), None)
        return replace(entry, evidence=Evidence(quotes=self.evidence.quotes, runner_up=runner_up))


@dataclass(frozen=True)
class Provenance:
    """How the labels were made. ``settings`` holds JSON's types only."""

    method: str = ""
    settings: Mapping[str, Any] = field(default_factory=dict)
    version: str = ""
    host: str | None = None
    language: str | None = None
    documents: int | None = None


@dataclass(frozen=True)
class Mixtures:
    """θ for each of the user's texts, in their order.

    ``theta`` is texts × topics, with a column for each of ``ids`` and an empty row for a text that
    has no topic. ``index`` is the index of the user's Series, if they gave one.
    """

    theta: sparse.csr_array
    ids: tuple[TopicId, ...]
    index: Any | np.ndarray = None
