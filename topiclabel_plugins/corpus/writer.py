"""Building a corpus, batch by batch, in bounded memory."""

import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from typing import Any

import numpy as np

from topiclabel_adapters.base import TokenLists
from topiclabel_plugins.common.arrays import ranges, runs
from topiclabel_plugins.corpus.chunks import ChunkNumbers
from topiclabel_plugins.corpus.record import Corpus, Kind
from topiclabel_plugins.corpus.tokens import (
    END,
    PARAGRAPH,
    SPACE,
    Cutter,
    fold,
    pieces,
    without_markup_spaces,
)

_BATCH = 1 << 20  # Characters, or tokens.
_REMEMBERED_CHARACTERS = 1 << 23
_TOKENS_IN_MEMORY = 1 << 25


class Writer:
    """Turns chunks into tokens. Each distinct chunk is cut into pieces once."""

    def __init__(self, cutter: Cutter) -> None:
        self._cutter = cutter
        self._forms: dict[str, int] = defaultdict(count(3).__next__, {END: 0, " ": 1, SPACE: 2})
        self._pending: list[str] = []
        self._waiting = 0
        self._are_terms = False
        self._blocks: list[np.ndarray] = []
        self._ends: list[np.ndarray] = []
        self._size = 0
        self._spill: Any = None
        self._forget()

    def _forget(self) -> None:
        self._chunks = ChunkNumbers()
        self._characters = 0
        self._tokens = np.zeros(0, np.int32)
        self._edges = np.zeros(1, np.int64)

    def add_text(self, text: str) -> None:
        """Add a raw text."""
        self._add(without_markup_spaces(text))

    def add_terms(self, terms: list[str]) -> None:
        """Add a text that is already cut into terms."""
        self._are_terms |= bool(terms)
        self._add("\n".join(terms).replace(" ", "_").replace(END, ""))

    def add_ids(self, lists: TokenLists, suffix: str) -> None:
        """Add all the texts at once, as word ids. ``suffix`` follows each word."""
        self._are_terms = True
        self._learn([*(word + suffix for word in lists.words), END])
        for start, stop in runs(lists.starts, _BATCH):
            edges = lists.starts[start : stop + 1].astype(np.int64)
            ids = lists.ids[edges[0] : edges[-1]]
            self._write(np.insert(ids.astype(np.int32), edges[1:] - edges[0], len(lists.words)))

    def _add(self, text: str) -> None:
        start = 0
        while (stop := text.find(" ", start + _BATCH)) > 0:
            self._pending.append(text[start:stop])
            self._flush()
            start = stop
        self._pending += (text[start:], END)
        self._waiting += len(text) - start + 2
        if self._waiting >= _BATCH:
            self._flush()

    def _flush(self) -> None:
        numbers, new = self._chunks.read(" ".join(self._pending))
        self._pending, self._waiting = [], 0
        self._learn(new)
        self._write(numbers)
        if self._characters > _REMEMBERED_CHARACTERS:
            self._forget()

    def _learn(self, chunks: list[str]) -> None:
        self._characters += sum(map(len, chunks))
        cut = self._term_pieces(chunks) if self._are_terms else pieces(chunks, self._cutter)
        forms = _numbered(cut, self._forms)
        # Form 1 ends a chunk, and form 2 is a space within one. Neither becomes a token.
        is_space = (forms == 1) | (forms == 2)
        glued = ~np.roll(is_space, 1)
        ends = np.cumsum(~is_space)[forms == 1]
        self._edges = np.concatenate([self._edges, self._edges[-1] + ends])
        self._tokens = np.concatenate([self._tokens, (2 * forms + glued)[~is_space]])

    @staticmethod
    def _term_pieces(terms: Iterable[str]) -> Iterator[str]:
        for term in terms:
            if term.isalnum() or term == END:
                yield term
            else:
                for word in term.replace("_", " ").replace(END, " ").split() or [PARAGRAPH]:
                    yield from (word, SPACE)
            yield " "

    def _write(self, ids: np.ndarray) -> None:
        starts = self._edges.take(ids)
        tokens = self._tokens.take(ranges(starts, self._edges[1:].take(ids) - starts))
        self._ends.append(np.flatnonzero(tokens == 0) + 1 + self._size)
        self._size += len(tokens)
        self._blocks.append(tokens)
        if self._size > _TOKENS_IN_MEMORY:
            self._spill = self._spill or tempfile.TemporaryFile()  # noqa: SIM115
            self._spill.writelines(block.tobytes() for block in self._blocks)
            self._blocks = []

    def finish(self, kind: Kind, index: Any = None) -> Corpus:
        """Return the corpus. The writer is of no use afterwards."""
        self._flush()
        self._forget()
        if self._spill is None:
            tokens = np.concatenate(self._blocks)
        else:
            with self._spill:
                self._spill.flush()
                tokens = np.memmap(self._spill, np.int32, "r")
        forms = list(self._forms)
        self._forms.clear()
        words: dict[str, int] = defaultdict(count().__next__)
        word_of_form = _numbered(map(fold, forms), words)
        starts = np.concatenate([[0], *self._ends])
        return Corpus(tokens, starts, forms, list(words), word_of_form, kind, index)


def _numbered(items: Iterable[str], numbers: Mapping[str, int]) -> np.ndarray:
    return np.fromiter(map(numbers.__getitem__, items), np.int32)
