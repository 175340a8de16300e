"""Small array operations that numpy and scipy lack."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
from scipy import sparse

from topiclabel_adapters.base import Matrix
from topiclabel_adapters.topics import row_blocks

T = TypeVar("T")
R = TypeVar("R")


def offsets(lengths: Iterable[int] | np.ndarray) -> np.ndarray:
    """Return where each run starts, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(np.asarray(lengths), dtype=np.int64)])


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Return ``range(start, start + length)`` for each pair, joined."""
    edges = offsets(lengths)
    return np.arange(edges[-1]) + np.repeat(starts - edges[:-1], lengths)


def runs(edges: np.ndarray, size: int) -> Iterator[tuple[int, int]]:
    """Split items, given their ``offsets``, into runs that weigh about ``size`` each."""
    start, count = 0, len(edges) - 1
    while start < count:
        stop = max(start + 1, int(np.searchsorted(edges, edges[start] + size, "right")) - 1)
        yield start, stop
        start = stop


def scramble(numbers: np.ndarray) -> np.ndarray:
    """Hash integers to 64 well-mixed bits (SplitMix64's output function)."""
    bits = (numbers.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


def chain(prefix: np.ndarray, key: np.ndarray) -> np.ndarray:
    """Extend hashes of sequences by one scrambled key each. The empty sequence hashes to 0."""
    return prefix * np.uint64(0x2545F4914F6CDD1D) + key


def look_up(table: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Return the position of each value in an unsorted table, or -1."""
    if not len(table):
        return np.full(len(values), -1)
    order = np.argsort(table, kind="stable")
    found = order[np.searchsorted(table[order], values).clip(max=len(table) - 1)]
    return np.where(table[found] == values, found, -1)


def pairs(
    rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int], values: np.ndarray | None = None
) -> sparse.csr_array:
    """Count (row, column) pairs, or add up their values."""
    data = np.ones(len(rows), np.float32) if values is None else values
    index = (np.asarray(rows, np.int32), np.asarray(columns, np.int32))
    return sparse.csr_array((data, index), shape=shape)


def with_data(matrix: sparse.csr_array, data: np.ndarray) -> sparse.csr_array:
    """Return the same pattern with other values."""
    return sparse.csr_array((data, matrix.indices.copy(), matrix.indptr.copy()), matrix.shape)


def binary(matrix: sparse.csr_array) -> sparse.csr_array:
    """Return 1 wherever a matrix has a positive value."""
    return with_data(matrix, (matrix.data > 0).astype(np.float32))


def row_numbers(matrix: sparse.csr_array) -> np.ndarray:
    """Return the row of each stored value."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def row_of(matrix: sparse.csr_array, row: int) -> np.ndarray:
    """Return one row as a numpy array, without the overhead of scipy's indexing."""
    values, own = np.zeros(matrix.shape[1], matrix.dtype), slice(*matrix.indptr[row : row + 2])
    values[matrix.indices[own]] = matrix.data[own]
    return values


def dense(matrix: Matrix) -> np.ndarray:
    """Return a matrix as a numpy array."""
    return np.asarray(matrix) if isinstance(matrix, np.ndarray) else matrix.toarray()


def ratio(top: np.ndarray | float, bottom: np.ndarray) -> np.ndarray:
    """Divide, giving 0 where the divisor is 0."""
    return np.where(bottom != 0, top / np.where(bottom != 0, bottom, 1), 0)


def normalised(matrix: sparse.csr_array, power: int = 1) -> sparse.csr_array:
    """Scale each non-empty row to sum to 1 or, with ``power=2``, to length 1."""
    rows = row_numbers(matrix)
    norms = np.bincount(rows, np.abs(matrix.data) ** power, matrix.shape[0]) ** (1 / power)
    return with_data(matrix, (matrix.data * ratio(1, norms)[rows]).astype(matrix.dtype))


def best(scores: np.ndarray, count: int) -> np.ndarray:
    """Return the positions of the highest finite scores. Ties go to the earlier position."""
    floor = np.partition(scores, -count)[-count] if 0 < count < len(scores) else -np.inf
    above = np.flatnonzero((scores >= floor) & (scores > -np.inf))
    return above[np.argsort(-scores[above], kind="stable")[:count]]


def largest(matrix: Matrix, count: int) -> sparse.csr_array:
    """Keep each row's ``count`` largest positive values, stored from the largest down."""
    if isinstance(matrix, np.ndarray):
        # Block by block, since the working arrays are as large as their input.
        if len(blocks := list(row_blocks(matrix))) > 1:
            return sparse.vstack([largest(block, count) for block in blocks], format="csr")
        floor = np.full((len(matrix), 1), np.finfo(np.float32).tiny, matrix.dtype)
        # The maxima of groups of columns give a floor far sooner than all the values would.
        group = max(1, matrix.shape[1] // (4 * count))
        peaks = (
            np.maximum.reduceat(matrix, np.arange(0, matrix.shape[1], group), axis=1)
            if group > 8
            else matrix
        )
        if count < peaks.shape[1]:
            floor = np.maximum(floor, np.partition(peaks, -count, axis=1)[:, [-count]])
        rows, columns = np.divmod(np.flatnonzero(matrix >= floor), matrix.shape[1])
        edges = offsets(np.bincount(rows, minlength=len(matrix)))
        matrix = sparse.csr_array((matrix[rows, columns], columns, edges), matrix.shape)
    rows = row_numbers(matrix)
    matrix = matrix if matrix.has_sorted_indices else matrix.sorted_indices()
    # Positive floats order as their bits do, so one stable sort does for row, value and column.
    bits = matrix.data.clip(0).astype(np.float32).view(np.int32)
    order = np.argsort((rows.astype(np.int64) << 32) - bits, kind="stable")
    order = order[(np.arange(len(rows)) - matrix.indptr[rows] < count) & (matrix.data[order] > 0)]
    edges = offsets(np.bincount(rows[order], minlength=matrix.shape[0])).astype(np.int32)
    return sparse.csr_array(
        (matrix.data[order], matrix.indices[order].astype(np.int32), edges), matrix.shape
    )


def leaders(matrix: sparse.csr_array) -> np.ndarray:
    """Return the column of each row's largest value (the first of equals), or -1 if it is empty."""
    filled = np.flatnonzero(np.diff(matrix.indptr))
    result = np.full(matrix.shape[0], -1)
    if len(filled):
        starts = matrix.indptr[filled]
        peaks = np.repeat(np.maximum.reduceat(matrix.data, starts), np.diff(matrix.indptr)[filled])
        columns = np.where(matrix.data == peaks, matrix.indices, matrix.shape[1])
        result[filled] = np.minimum.reduceat(columns, starts)
    return result


def in_threads(work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Map in order on several threads."""
    with ThreadPoolExecutor(_threads()) as pool:
        # On an interrupt, closing this iterator cancels the work that has not started.
        yield from pool.map(work, items)


def side_by_side(first: Callable[[], T], second: Callable[[], R]) -> tuple[T, R]:
    """Do two pieces of work, the second on a thread of its own if that is allowed."""
    if _threads() == 1:
        return first(), second()
    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(second)
        return first(), other.result()


def _threads() -> int:
    """As many as the user allows their numerical libraries."""
    from threadpoolctl import threadpool_info

    return min(8, *(pool["num_threads"] for pool in threadpool_info()), os.cpu_count() or 1)
