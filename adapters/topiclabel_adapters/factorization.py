"""θ for non-negative matrix factorisation: each document's weights on fixed components."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from topiclabel_adapters.stacks import Batch, in_batches, scale_rows, settle, share_out
from topiclabel_adapters.topics import row_blocks

_ITERATIONS = 200
_TOLERANCE = 1e-4  # as a share of the document's total weight


@dataclass(frozen=True, eq=False)
class Factors:
    """Components, as φ and each row's sum so that they need no copy, and the weights' penalties.

    Each method takes documents × words values and gives weights scaled to sum to 1, or zeros.
    """

    phi: np.ndarray
    sums: np.ndarray
    l1: float = 0.0
    l2: float = 0.0

    def least_squares(self, values: sparse.csr_array) -> np.ndarray:
        """Minimise the squared error, by coordinate descent."""
        gram = self._gram
        live = np.flatnonzero(self.sums)
        curvature = np.where(self.sums > 0, gram.diagonal(), 1)
        slopes = gram / curvature[:, None]

        def sweep(weights: np.ndarray, targets: np.ndarray) -> np.ndarray:
            weights, targets = weights.T.copy(), np.ascontiguousarray(targets.T)
            for k in live:
                np.maximum(weights[k] + targets[k] - slopes[k] @ weights, 0, out=weights[k])
            return weights.T

        def solve(batch: Batch) -> np.ndarray:
            solved = []
            for products in row_blocks(batch.products(), 1 << 17):
                targets = (products * self.sums - self.l1) / curvature
                start = sweep(np.zeros_like(targets), targets)
                tolerance = _TOLERANCE * start.sum(axis=1)
                solved.append(settle(sweep, start, (targets,), _ITERATIONS, tolerance)[0])
            return scale_rows(np.concatenate(solved))

        return in_batches(values, self.phi, solve)

    def least_divergence(self, values: sparse.csr_array) -> np.ndarray:
        """Minimise the Kullback–Leibler divergence, by multiplicative updates."""
        count = len(self.phi)
        inverse = np.divide(1, self.sums, out=np.zeros(count), where=self.sums > 0)
        l1, l2 = (self.l1 * inverse).astype(np.float32), (self.l2 * inverse**2).astype(np.float32)

        def update(mass: np.ndarray, *stack: np.ndarray) -> np.ndarray:
            mass = share_out(mass, *stack, floor=1e-25) / (1 + l1 + l2 * mass)
            return mass * (mass > 1e-12)

        def solve(batch: Batch) -> np.ndarray:
            mass = np.zeros((len(batch.lengths), count), np.float32)
            for group in batch.groups(np.flatnonzero(batch.lengths), count):
                stack = batch.stack(group)
                totals = stack[1].sum(axis=1)
                start = np.repeat(totals[:, None] / count, count, axis=1)
                mass[group] = settle(update, start, stack, _ITERATIONS, _TOLERANCE * totals)[0]
            return mass * inverse

        return in_batches(values, self.phi, solve)

    @cached_property
    def _gram(self) -> np.ndarray:
        gram = (self.phi @ self.phi.T) * np.outer(self.sums, self.sums)
        return gram + self.l2 * np.eye(len(gram))
