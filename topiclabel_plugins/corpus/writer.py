"""Building a corpus, batch by batch, in bounded memory."""

import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import count, islice
from typing import Any

import numpy as np

from topiclabel_adapters.base import TokenLists
from topiclabel_plugins.arrays import offsets, ranges, runs
from topiclabel_plugins.corpus.record import Corpus, Kind
from topiclabel_plugins.corpus.tokens import (
    END,
    PARAGRAPH,
    Cutter,
    fold,
    pieces,
    without_markup_spaces,
)

_BATCH = 1 << 18
_REMEMBERED_CHARACTERS = 1 << 23
_TOKENS_IN_MEMORY = 1 << 25


class Writer:
    """Turns chunks into tokens. Each distinct chunk is cut into pieces once."""

    def __init__(self, cutter: Cutter) -> None:
        self._cutter = cutter
        self._forms: dict[str, int] = defaultdict(count(2).__next__, {END: 0, " ": 1})
        self._pending: list[int] = []
        self._are_terms = False
        self._blocks: list[np.ndarray] = []
        self._ends: list[np.ndarray] = []
        self._size = 0
        self._spill: Any = None
        self._forget()

    def _forget(self) -> None:
        self._chunks: dict[str, int] = defaultdict(count().__next__)
        self._characters = 0
        self._tokens = np.zeros(0, np.int32)
        self._edges = np.zeros(1, np.int64)

    def add_text(self, text: str) -> None:
        chunks = without_markup_spaces(text).split(None, _BATCH)
        while len(chunks) > _BATCH:
            rest = chunks.pop()
            self._pending += map(self._chunks.__getitem__, chunks)
            self._flush()
            chunks = rest.split(None, _BATCH)
        self._end(chunks)

    def add_terms(self, terms: list[str]) -> None:
        self._are_terms |= bool(terms)
        self._end([term.replace(END, "") for term in terms] if END in terms else terms)

    def add_ids(self, lists: TokenLists, suffix: str) -> None:
        self._are_terms = True
        self._learn([*(word + suffix for word in lists.words), END])
        for start, stop in runs(lists.starts, 4 * _BATCH):
            edges = lists.starts[start : stop + 1].astype(np.int64)
            ids = lists.ids[edges[0] : edges[-1]]
            self._write(np.insert(ids.astype(np.int32), edges[1:] - edges[0], len(lists.words)))

    def _end(self, chunks: list[str]) -> None:
        # Looking chunks up while they are still in the processor's cache halves the time.
        chunks.append(END)
        self._pending += map(self._chunks.__getitem__, chunks)
        if len(self._pending) >= _BATCH:
            self._flush()

    def _flush(self) -> None:
        new = len(self._chunks) - (len(self._edges) - 1)
        self._learn(list(islice(reversed(self._chunks), max(0, new)))[::-1])
        self._write(np.fromiter(self._pending, np.int32, len(self._pending)))
        self._pending = []
        if self._characters > _REMEMBERED_CHARACTERS:
            self._forget()

    def _learn(self, chunks: list[str]) -> None:
        self._characters += sum(map(len, chunks))
        cut = self._term_pieces(chunks) if self._are_terms else pieces(chunks, self._cutter)
        forms = _numbered(cut, self._forms)
        is_space = forms == 1
        glued = ~np.roll(is_space, 1)
        sizes = np.diff(np.flatnonzero(is_space), prepend=-1) - 1
        self._edges = np.concatenate([self._edges, self._edges[-1] + np.cumsum(sizes)])
        self._tokens = np.concatenate([self._tokens, (2 * forms + glued)[~is_space]])
        # A term of several words has spaces within it, which the pieces have lost.
        if self._are_terms and (marked := self._forms.get("_")) is not None:
            self._space_out(marked)

    def _space_out(self, joiner: int) -> None:
        joins = self._tokens >> 1 == joiner
        self._tokens[np.roll(joins, 1)] &= ~1
        self._edges = offsets(~joins)[self._edges]
        self._tokens = self._tokens[~joins]

    @staticmethod
    def _term_pieces(terms: Iterable[str]) -> Iterator[str]:
        for term in terms:
            if term.isalnum() or term == END:
                yield term
            else:
                for word in term.replace("_", " ").replace(END, " ").split() or [PARAGRAPH]:
                    yield from (word, "_")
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
