"""θ by variational inference, for many documents at once.

The updates are those of Hoffman, Blei and Bach (2010), "Online learning for latent Dirichlet
allocation", which gensim and scikit-learn run one document at a time.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from topiclabel_adapters.base import Matrix
from topiclabel_adapters.topics import distributions

Infer = Callable[[sparse.csr_array], np.ndarray]


@dataclass(frozen=True)
class Variational:
    weights: Matrix
    alpha: np.ndarray
    iterations: int = 50
    tolerance: float = 1e-3
    floor: float = 1e-30

    def __call__(self, counts: sparse.csr_array) -> np.ndarray:
        counts = sparse.csr_array(counts)
        theta = np.zeros((counts.shape[0], len(self.alpha)), np.float32)
        for row in np.flatnonzero(np.diff(counts.indptr)):
            span = slice(*counts.indptr[row : row + 2])
            table = self.weights[:, counts.indices[span]]
            table = table.toarray() if sparse.issparse(table) else table
            gamma = np.ones(len(self.alpha))
            for _ in range(self.iterations):
                pull = np.exp(special.psi(gamma) - special.psi(gamma.sum()))
                last = gamma
                gamma = self.alpha + pull * (
                    table @ (counts.data[span] / (pull @ table + self.floor))
                )
                if np.abs(gamma - last).mean() < self.tolerance:
                    break
            theta[row] = gamma
        return np.asarray(distributions(theta, "theta"))


def fold_in(phi: Matrix) -> Infer:
    """Return a function from documents × words counts to θ, for topics known only by φ."""
    return Variational(phi, np.full(phi.shape[0], 0.1))
