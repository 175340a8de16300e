"""Running an iterative update on many documents at once, each as if it were alone.

Documents of about one length are stacked, so that an update is a few array operations on data that
fits in the cache. How a document is padded, and when it stops, depend on that document alone. No
step takes long, so Ctrl-C is prompt.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy import sparse

from topiclabel_adapters.base import Matrix

_TABLE_CELLS = 1 << 24  # words × topics, or documents × topics, held at one time
_STACK_CELLS = 1 << 20  # documents × words × topics in a stack
# Smaller weights count as zero: their products would be subnormal, which is many times slower.
_LEAST_WEIGHT = 1e-21


class Batch:
    """Some documents, with a words × topics table of the weights of the words in them."""

    def __init__(self, counts: sparse.csr_array, weights: Matrix) -> None:
        self.counts = counts
        self.lengths = np.diff(counts.indptr)
        used = np.zeros(counts.shape[1], bool)
        used[counts.indices] = True
        self._table_rows = (np.cumsum(used) - 1)[counts.indices]
        columns = weights[:, np.flatnonzero(used)]
        dense = columns if isinstance(columns, np.ndarray) else columns.toarray()
        self._table = np.ascontiguousarray(dense.T, np.float32)
        self._table *= self._table > _LEAST_WEIGHT

    def products(self) -> np.ndarray:
        """Return counts × weights: a row for each document and a column for each topic."""
        layout = self.counts.data.astype(np.float32), self._table_rows, self.counts.indptr
        return sparse.csr_array(layout, (len(self.lengths), len(self._table))) @ self._table

    def groups(self, rows: np.ndarray, width: int) -> Iterator[np.ndarray]:
        """Split documents into stacks, given the number of topics that each will hold."""
        padded = round_up(self.lengths[rows], 4)
        for length in np.unique(padded):
            group = rows[padded == length]
            size = max(1, _STACK_CELLS // ((int(length) + 8) * width))
            yield from np.array_split(group, -(-len(group) // size))

    def stack(
        self, group: np.ndarray, topics: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return a group's weights (documents × words × topics) and counts (documents × words).

        ``topics`` names each document's own topics, if they are not all wanted.
        """
        lengths = self.lengths[group]
        offsets = np.arange(round_up(lengths[:1], 4)[0])
        real = offsets < lengths[:, None]
        at = self.counts.indptr[group, None] + offsets * real
        amounts = (self.counts.data[at] * real).astype(np.float32)
        words = self._table_rows[at]
        if topics is None:
            return self._table[words], amounts
        cells = (words * self._table.shape[1])[:, :, None] + topics[:, None, :]
        return self._table.take(cells), amounts


def in_batches(counts: Any, weights: Matrix, solve: Callable[[Batch], np.ndarray]) -> np.ndarray:
    """Return θ for all documents, given a function that weighs the topics of a batch."""
    topics, words = weights.shape
    counts = checked_counts(counts, words)
    theta = np.empty((counts.shape[0], topics), np.float32)
    limit = max(1, _TABLE_CELLS // topics)
    # A batch's table has a row for each distinct word, so a small vocabulary needs no limit.
    entries = limit if words > limit else _TABLE_CELLS // 4
    start = 0
    while start < len(theta):
        fits = int(np.searchsorted(counts.indptr, int(counts.indptr[start]) + entries, "right")) - 1
        stop = min(max(fits, start + 1), start + max(1, limit // 4))
        theta[start:stop] = solve(Batch(counts[start:stop], weights))
        start = stop
    return scale_rows(theta)


def settle(
    update: Callable[..., np.ndarray],
    state: np.ndarray,
    data: tuple[np.ndarray, ...],
    iterations: int,
    tolerance: float | np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Repeat ``state = update(state, *data)`` until each row's total change is within tolerance.

    Every array has a row for each document. Returns the result, and which rows have not settled.
    """
    result, unsettled = state.copy(), np.ones(len(state), bool)
    rows, tolerances = np.arange(len(state)), np.broadcast_to(tolerance, len(state))
    going = unsettled.copy()
    for _ in range(iterations):
        last, state = state, update(state, *data)
        done = going & (np.abs(state - last).sum(axis=1) <= tolerances)
        if not done.any():
            continue
        result[rows[done]], unsettled[rows[done]] = state[done], False
        going &= ~done
        if not going.any():
            break
        if np.count_nonzero(going) < 0.6 * len(going):  # Dropping rows copies the data.
            data = tuple(array[going] for array in data)
            state, rows, tolerances = state[going], rows[going], tolerances[going]
            going = going[going]
    result[rows[going]] = state[going]
    return result, unsettled


def share_out(
    pull: np.ndarray, table: np.ndarray, amounts: np.ndarray, *, floor: float
) -> np.ndarray:
    """Divide each word's count among the topics in proportion to pull × weight, and add up."""
    probability = (table @ pull[:, :, None])[:, :, 0]
    probability += floor
    return pull * ((amounts / probability)[:, None, :] @ table)[:, 0, :]


def round_up(sizes: np.ndarray, steps: int) -> np.ndarray:
    """Round up to a multiple of 4, with so many possible values from one power of 2 to the next."""
    step = np.maximum((1 << np.frexp(sizes)[1].astype(np.int64)) // (2 * steps), 4)
    return -(-sizes // step) * step


def checked_counts(counts: Any, words: int) -> sparse.csr_array:
    """Return documents × words counts in one form, whatever their order or stored zeros."""
    counts = sparse.csr_array(counts)
    if counts.shape[1] != words:
        raise ValueError(
            f"The documents have {counts.shape[1]} columns, but the model has {words} words. "
            "Pass the counts that this model was fitted on."
        )
    if not (counts.has_canonical_format and counts.data.all()):
        counts = counts.copy()
        counts.sum_duplicates()
        counts.eliminate_zeros()
    if not np.isfinite(counts.data).all() or counts.data.min(initial=0) < 0:
        raise ValueError("The documents have negative, NaN or infinite counts. Pass word counts.")
    return counts


def scale_rows(theta: np.ndarray) -> np.ndarray:
    """Scale each non-empty row, in place, to sum to 1."""
    sums = theta.sum(axis=1, keepdims=True)
    return np.divide(theta, sums, out=theta, where=sums > 0)
