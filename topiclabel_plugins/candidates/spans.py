"""Finding runs of tokens that fit a grammar of word classes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from topiclabel_plugins.common.arrays import chain
from topiclabel_plugins.corpus.word_classes import Tag

Moves = Mapping[tuple[Tag, ...], str]


@dataclass(frozen=True)
class Spans:
    """Runs of tokens. Runs with the same wording have the same hash."""

    starts: np.ndarray
    lengths: np.ndarray
    hashes: np.ndarray

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, chosen: np.ndarray) -> "Spans":
        return Spans(self.starts[chosen], self.lengths[chosen], self.hashes[chosen])

    @staticmethod
    def joined(parts: Iterable["Spans"]) -> "Spans":
        """Put several sets of spans together."""
        every = [Spans(np.zeros(0, int), np.zeros(0, np.int8), np.zeros(0, np.uint64)), *parts]
        return Spans(
            np.concatenate([part.starts for part in every]),
            np.concatenate([part.lengths for part in every]),
            np.concatenate([part.hashes for part in every]),
        )


class Grammar:
    """A finite automaton over word classes.

    ``moves`` gives each state's next state for groups of classes. It begins in the first state, and
    a run fits if it ends in one of ``ends``. A token that leads to one of ``silent`` is no part of
    the wording. No move may take a break, which is what keeps runs within their text.
    """

    def __init__(
        self,
        moves: Mapping[str, Moves],
        ends: Iterable[str],
        silent: Iterable[str] = (),
    ) -> None:
        states = ["", *moves]
        self.table = np.zeros((len(states), len(Tag)), np.int16)
        for state, options in moves.items():
            for tags, target in options.items():
                self.table[states.index(state), list(tags)] = states.index(target)
        self.ends = np.isin(states, list(ends))
        self.silent = np.isin(states, list(silent))


def find_spans(
    tags: np.ndarray,
    words: np.ndarray,
    keys: np.ndarray,
    grammar: Grammar,
    longest: int,
    shortest: int = 1,
) -> Spans:
    """Return every run that fits, nested and overlapping ones too.

    ``tags`` and ``words`` have an entry for each token, and ``keys`` a hash for each word.
    """
    starts = np.flatnonzero(grammar.table[1].take(tags))
    state = grammar.table[1].take(tags[starts])
    hashes = keys.take(words[starts])
    found = []
    for length in range(1, longest + 1):
        if length > 1:
            state = grammar.table.take(state * len(Tag) + tags[starts + (length - 1)])
            alive = np.flatnonzero(state)
            starts, state, hashes = starts[alive], state[alive], hashes[alive]
            longer = chain(hashes, keys.take(words[starts + (length - 1)]))
            hashes = np.where(grammar.silent.take(state), hashes, longer)
        if length >= shortest:
            fits = np.flatnonzero(grammar.ends.take(state))
            found.append(Spans(starts[fits], np.full(len(fits), length, np.int8), hashes[fits]))
    return Spans.joined(found)


def frequent(hashes: np.ndarray, least: int) -> np.ndarray:
    """Return a mask that keeps every hash that occurs ``least`` times, and few that do not.

    Counting in buckets is linear, and spares the sort most of the spans, which occur once.
    """
    bits = int(np.clip(np.log2(len(hashes) + 1) + 1, 4, 24))
    buckets = (hashes >> np.uint64(64 - bits)).astype(np.intp)
    return np.bincount(buckets).take(buckets) >= least
