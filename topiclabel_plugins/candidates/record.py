"""Possible labels, with where they occur."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Protocol, runtime_checkable

import numpy as np
from scipy import sparse

from topiclabel_plugins.candidates.spans import Spans
from topiclabel_plugins.common.arrays import binary, offsets, pairs, ranges, row_of
from topiclabel_plugins.corpus.spelling import sentence_case, spell_phrase
from topiclabel_plugins.scenes.record import Scene


@dataclass(frozen=True, eq=False)
class Candidates:
    """Possible labels, numbered from 0.

    Attributes
    ----------
    scene
        Where they were found.
    starts, lengths, edges
        Candidate ``c`` occurs at the token positions ``starts[edges[c]:edges[c + 1]]``.
    units
        Candidates × units: the model's words in each.
    prior
        The log prior of each, which methods add to its score.
    names
        The text of those that a user gave, which is shown unchanged.
    allowed
        Topics × candidates, non-zero where a topic may take one. None allows all.
    """

    scene: Scene
    starts: np.ndarray
    lengths: np.ndarray
    edges: np.ndarray
    units: sparse.csr_array
    prior: np.ndarray
    names: Mapping[int, str] = field(default_factory=dict)
    allowed: sparse.csr_array | None = None
    _spellings: dict[int, str] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def at(cls, scene: Scene, spans: Spans, numbers: np.ndarray, count: int) -> "Candidates":
        """Make ``count`` candidates from spans, given the candidate of each span, or -1."""
        kept = np.flatnonzero(numbers >= 0)
        # Sorting by candidate is a transposition, which takes linear time.
        edges = np.arange(len(kept) + 1, dtype=np.int32)
        rows = sparse.csr_array((kept, numbers[kept].astype(np.int32), edges), (len(kept), count))
        columns = rows.tocsc()
        starts, lengths = spans.starts[columns.data], spans.lengths[columns.data]
        found = np.flatnonzero(np.diff(columns.indptr))
        first = columns.indptr[found]
        tokens = scene.corpus.tokens[ranges(starts[first], lengths[first])]
        shape = (count, len(scene.corpus.words))
        words = pairs(
            np.repeat(found, lengths[first]), scene.corpus.word_of_form[tokens >> 1], shape
        )
        return cls(
            scene, starts, lengths, columns.indptr, words @ scene.word_units, np.zeros(count)
        )

    @classmethod
    def grouped(cls, scene: Scene, spans: Spans, least: int = 1) -> "Candidates":
        """Make a candidate of each wording that occurs at least so often."""
        _, wording, counts = np.unique(spans.hashes, return_inverse=True, return_counts=True)
        numbers = np.where(counts >= least, np.cumsum(counts >= least) - 1, -1)
        return cls.at(scene, spans, numbers[wording], int((counts >= least).sum()))

    def __len__(self) -> int:
        return len(self.edges) - 1

    @cached_property
    def counts(self) -> np.ndarray:
        """How often each occurs."""
        return np.diff(self.edges)

    @cached_property
    def owners(self) -> np.ndarray:
        """The candidate of each occurrence."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.counts)

    @cached_property
    def texts_of_occurrences(self) -> np.ndarray:
        """The text of each occurrence."""
        corpus = self.scene.corpus
        if len(self.starts) > len(corpus.tokens) // 50:
            return corpus.document_ids.take(self.starts)
        return np.searchsorted(corpus.starts, self.starts, "right") - 1

    @cached_property
    def documents(self) -> sparse.csr_array:
        """Candidates × texts: 1 where a text holds a candidate."""
        shape = (len(self), len(self.scene.corpus))
        return binary(pairs(self.owners, self.texts_of_occurrences, shape))

    def texts_of(self, number: int) -> np.ndarray:
        """Return the texts that hold a candidate."""
        return self.documents.indices[slice(*self.documents.indptr[number : number + 2])]

    def phrase(self, number: int) -> str:
        """Return a candidate as it would stand within a sentence."""
        if number in self.names:
            return self.names[number]
        if number not in self._spellings:
            own = slice(self.edges[number], self.edges[number + 1])
            spans = self.starts[own], self.lengths[own]
            self._spellings[number] = spell_phrase(self.scene.analysis, *spans)
        return self._spellings[number]

    def text(self, number: int) -> str:
        """Return a candidate as a label."""
        return self.names[number] if number in self.names else sentence_case(self.phrase(number))

    def open_to(self, topic: int) -> np.ndarray:
        """Return a mask of the candidates that a topic may take."""
        if self.allowed is None:
            return np.ones(len(self), bool)
        return row_of(self.allowed, topic) != 0

    def take(self, chosen: np.ndarray) -> "Candidates":
        """Return some of the candidates, numbered afresh."""
        at = ranges(self.edges[chosen], self.counts[chosen])
        renumbered = enumerate(chosen.tolist()) if self.names else ()
        return replace(
            self,
            starts=self.starts[at],
            lengths=self.lengths[at],
            edges=offsets(self.counts[chosen]),
            units=self.units[chosen],
            prior=self.prior[chosen],
            names={new: self.names[old] for new, old in renumbered if old in self.names},
            allowed=None if self.allowed is None else self.allowed[:, chosen],
        )

    @staticmethod
    def joined(parts: Sequence["Candidates"]) -> "Candidates":
        """Put candidates from one scene together."""
        firsts = offsets([len(part) for part in parts]).tolist()
        allowed = None
        if any(part.allowed is not None for part in parts):
            topics = len(parts[0].scene.ids)
            blocks = [
                sparse.csr_array(np.ones((topics, len(p)), np.int8))
                if p.allowed is None
                else p.allowed
                for p in parts
            ]
            allowed = sparse.hstack(blocks, format="csr")
        return Candidates(
            parts[0].scene,
            np.concatenate([part.starts for part in parts]),
            np.concatenate([part.lengths for part in parts]),
            offsets(np.concatenate([part.counts for part in parts])),
            sparse.vstack([part.units for part in parts], format="csr"),
            np.concatenate([part.prior for part in parts]),
            {
                f + n: name
                for f, p in zip(firsts, parts, strict=False)
                for n, name in p.names.items()
            },
            allowed,
        )


@runtime_checkable
class Source(Protocol):
    """A way to find candidates."""

    def candidates(self, scene: Scene) -> Candidates:
        """Return the candidates in a scene."""
