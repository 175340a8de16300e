"""The protocol that every method follows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol, runtime_checkable

import numpy as np

from topiclabel_plugins.candidates.record import Candidates, Source
from topiclabel_plugins.common.arrays import best
from topiclabel_plugins.labels.records import Choice
from topiclabel_plugins.scenes.record import Scene


@dataclass(frozen=True)
class Request:
    """What a method is asked for.

    Attributes
    ----------
    scene
        The topics and the texts.
    topics
        The positions of the topics to label. The others are there to be told apart from.
    source
        The user's candidates, or None for the method's own.
    count
        How many labels for each topic the user will see. Give some more if that is cheap, so that
        there is a choice when two topics want the same one.
    standing
        The labels that other topics already have, by position.
    quotes
        Whether passages of the texts may leave the process.
    distinct
        Whether no two topics may share a label. The selection that follows sees to that anyway.
    """

    scene: Scene
    topics: Sequence[int]
    source: Source | None = None
    count: int = 3
    standing: Mapping[int, str] = field(default_factory=dict)
    quotes: bool = True
    distinct: bool = True

    @property
    def depth(self) -> int:
        """A fair number of labels to rank for each topic."""
        return 2 * self.count + 6


@dataclass(frozen=True)
class Ranking:
    """One topic's labels, best first, and the reason if the method doubts them.

    A topic with no labels gets its top word, marked weak.
    """

    choices: Sequence[Choice] = ()
    reason: str | None = None

    @classmethod
    def of(cls, candidates: Candidates, scores: np.ndarray, count: int) -> "Ranking":
        """Rank candidates by a score for each; -inf rules one out."""
        chosen = best(scores, count).tolist()
        return cls([Choice(candidates.text(c), float(scores[c])) for c in chosen])


@runtime_checkable
class Method(Protocol):
    """A way to rank labels. A dataclass's fields are recorded as its settings."""

    @property
    def name(self) -> str:
        """The name that is recorded with the labels."""

    @property
    def distinct(self) -> bool:
        """Whether, by default, no two topics share a label and near-copies are left out."""

    def rank(self, request: Request) -> Mapping[int, Ranking]:
        """Rank labels for each of ``request.topics``."""
