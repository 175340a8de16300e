"""θ by variational inference, for many documents at once.

The updates are those of Hoffman, Blei and Bach (2010), "Online learning for latent Dirichlet
allocation", which gensim and scikit-learn run one document at a time.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from topiclabel_adapters.base import Matrix
from topiclabel_adapters.stacks import Batch, in_batches, round_up, settle, share_out

Infer = Callable[[sparse.csr_array], np.ndarray]

# After a few updates, most topics hold almost none of a document's words and will not regain any.
# The remaining updates leave them out, unless the topics are too few for that to pay.
_FULL_UPDATES, _LEAST_SHARE, _FEW_TOPICS = 8, 1e-4, 64
_LEAST_PULL = 1e-16  # Keeps products with the weights from being subnormal.


@dataclass(frozen=True, eq=False)
class Variational:
    """A function from documents × words counts to θ. A document with no words gets zeros.

    Attributes
    ----------
    weights
        Topics × words: exp E[log φ], or φ itself. It is not copied, so it must not change.
    alpha
        The prior's weight on each topic.
    iterations, tolerance
        A document stops after this many updates, or when its topics' mean change is this small.
    floor
        Added to each word's probability, as the host does: a word far below it is ignored.
    smoothed
        Whether θ includes the prior, or is only the topics' shares of the document's words.
    """

    weights: Matrix
    alpha: np.ndarray
    iterations: int = 50
    tolerance: float = 1e-3
    floor: float = 1e-25
    smoothed: bool = True

    def __call__(self, counts: sparse.csr_array) -> np.ndarray:
        return in_batches(counts, self.weights, self._solve)

    def _solve(self, batch: Batch) -> np.ndarray:
        alpha = self.alpha.astype(np.float32)
        count = len(alpha)
        full = self.iterations if count <= _FEW_TOPICS else min(self.iterations, _FULL_UPDATES)
        # The state is γ − α: how many of a document's words each topic holds.
        held = np.zeros((len(batch.lengths), count), np.float32)
        unsettled = np.zeros(len(held), bool)
        for group in batch.groups(np.flatnonzero(batch.lengths), count):
            prior = np.tile(alpha, (len(group), 1))
            # γ starts at 1, as in scikit-learn. That is also the mean of gensim's random start.
            held[group], unsettled[group] = self._settle(1 - prior, prior, batch.stack(group), full)

        if full < self.iterations:
            active = held > _LEAST_SHARE
            widths = np.minimum(round_up(np.maximum(active.sum(axis=1), 16), 1), count)
            for width in np.unique(widths[unsettled]):
                for group in batch.groups(np.flatnonzero(unsettled & (widths == width)), width):
                    topics = np.argsort(~active[group], axis=1, kind="stable")[:, :width]
                    cells, stack = (group[:, None], topics), batch.stack(group, topics)
                    held[cells], _ = self._settle(
                        held[cells], alpha[topics], stack, self.iterations - full
                    )
        if self.smoothed:
            held[batch.lengths > 0] += alpha
        return np.maximum(held, 0, out=held)

    def _settle(
        self, start: np.ndarray, prior: np.ndarray, stack: tuple[np.ndarray, ...], iterations: int
    ) -> tuple[np.ndarray, np.ndarray]:
        total, floor = float(self.alpha.sum()), float(self.floor)

        def update(held: np.ndarray, prior: np.ndarray, *stack: np.ndarray) -> np.ndarray:
            pull = exp_digamma(held + prior)
            # This scale matters only against the floor, so exp ψ(x) ≈ x − ½ will do.
            pull /= np.maximum(held.sum(axis=1, keepdims=True) + (total - 0.5), 0.1)
            pull *= pull > _LEAST_PULL
            return share_out(pull, *stack, floor=floor)

        return settle(update, start, (prior, *stack), iterations, self.tolerance * len(self.alpha))


def fold_in(phi: Matrix) -> Infer:
    """Return a function from documents × words counts to θ, for topics known only by φ."""
    return Variational(phi, np.full(phi.shape[0], 0.1), smoothed=False)


def exp_digamma(x: np.ndarray) -> np.ndarray:
    """exp ψ(x) to within 0.04%, several times as fast as through scipy. It is never quite 0."""
    # Two steps of ψ(x) = ψ(x + 1) − 1/x bring x to where exp ψ(y + ½) is close to y + 1/(25y).
    y = x + 1.5
    y += 0.04 / y
    steps = -1 / x
    steps -= 1 / (x + 1)
    y *= np.exp(np.maximum(steps, -60, out=steps), out=steps)
    return y
