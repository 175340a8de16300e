"""The corpus: every text as a run of token ids."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
from scipy import sparse

from topiclabel_plugins.common.arrays import best, offsets, ranges, runs
from topiclabel_plugins.corpus.tokens import END, PARAGRAPH

Kind = Literal["text", "tokens", "bags"]
PART_SIZE = 1 << 21


@dataclass(frozen=True, eq=False)
class Corpus:
    """Texts as integer arrays.

    A *form* is a piece of text exactly as written, and a *word* is a form without its case. A token
    is twice its form's id, plus 1 if no space came before it. Each text ends with the token 0.

    Attributes
    ----------
    tokens, starts
        Text ``d`` is ``tokens[starts[d]:starts[d + 1]]``.
    forms, words, word_of_form
        The tables that give tokens their meaning.
    kind
        Raw text; tokens, which have an order but may lack words; or bags, in which a break stands
        between any two terms.
    index
        The index of the user's Series.
    was_stemmed
        Whether the tokens came as stems, so that a word which no lexicon has may still be one.
    """

    tokens: np.ndarray
    starts: np.ndarray
    forms: Sequence[str]
    words: Sequence[str]
    word_of_form: np.ndarray
    kind: Kind
    index: Any = None
    was_stemmed: bool = False

    def __len__(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def word_index(self) -> dict[str, int]:
        """Each word's id."""
        return dict(zip(self.words, range(len(self.words)), strict=True))

    def word_mask(self, words: Iterable[str]) -> np.ndarray:
        """Return, for each of the corpus's words, whether it is one of these."""
        mask = np.zeros(len(self.words), bool)
        mask[[self.word_index[word] for word in words if word in self.word_index]] = True
        return mask

    @cached_property
    def word_ids(self) -> np.ndarray:
        """The word of each token."""
        return np.repeat(self.word_of_form, 2).take(self.tokens)

    @cached_property
    def document_ids(self) -> np.ndarray:
        """The text of each token."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.starts))

    @cached_property
    def word_counts(self) -> np.ndarray:
        """How often each word occurs."""
        counts = np.zeros(2 * len(self.forms), np.int64)
        for part in self.parts():
            counts += np.bincount(part.tokens, minlength=len(counts))
        by_form = counts[::2] + counts[1::2]
        return np.bincount(self.word_of_form, by_form, len(self.words)).astype(np.int64)

    @cached_property
    def typical_counts(self) -> np.ndarray:
        """``word_counts``, capped so that no word repeated without end speaks for the corpus."""
        fifth = np.sort(self.word_counts[best(self.word_counts, 5)])[0]
        return self.word_counts.clip(max=3 * max(1, fifth))

    def word_matrix(self) -> sparse.csr_array:
        """Return texts × words, with one stored 1 for each token; a product adds them up."""
        ones = np.ones(len(self.tokens), np.float32)
        arrays = (ones, self.word_ids, self.starts.astype(np.int32))
        return sparse.csr_array(arrays, shape=(len(self), len(self.words)))

    def parts(self) -> Iterator["Corpus"]:
        """Yield runs of texts that are small enough for arrays as long as their tokens."""
        if len(self.tokens) <= PART_SIZE:
            yield self
            return
        for start, stop in runs(self.starts, PART_SIZE):
            edges = self.starts[start : stop + 1]
            tokens = np.asarray(self.tokens[edges[0] : edges[-1]])
            yield replace(self, tokens=tokens, starts=edges - edges[0])

    def take(self, rows: np.ndarray) -> "Corpus":
        """Return some of the texts."""
        lengths = np.diff(self.starts)[rows]
        tokens = np.asarray(self.tokens[ranges(self.starts[rows], lengths)])
        return replace(self, tokens=tokens, starts=offsets(lengths))

    def compact(self) -> tuple["Corpus", np.ndarray]:
        """Return the same texts, with only their own forms and words; and those words' old ids."""
        used = np.bincount(self.tokens >> 1, minlength=len(self.forms)) > 0
        used[0] = True
        words, word_of_form = np.unique(self.word_of_form[used], return_inverse=True)
        renumbered = (np.cumsum(used, dtype=np.int32) - 1)[self.tokens >> 1]
        return replace(
            self,
            tokens=2 * renumbered + (self.tokens & 1),
            forms=[self.forms[form] for form in np.flatnonzero(used).tolist()],
            words=[self.words[word] for word in words.tolist()],
            word_of_form=word_of_form.astype(np.int32),
        ), words

    def written(self, start: int, stop: int) -> str:
        """Return a run of tokens as it was written, with a space first if it had one."""
        forms = self.forms
        tokens = self.tokens[start:stop].tolist()
        text = "".join([forms[t >> 1] if t & 1 else " " + forms[t >> 1] for t in tokens])
        return text.replace(f" {END}", "").replace(f" {PARAGRAPH}", "")

    def text(self, document: int) -> str:
        """Return one text, with plain spaces for all white space."""
        return self.written(self.starts[document], self.starts[document + 1]).strip()
