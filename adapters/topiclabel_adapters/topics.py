"""The common form of a topic model."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from topiclabel_adapters.base import Fitted, Matrix, TopicId

BLOCK_CELLS = 1 << 22


@dataclass(frozen=True)
class Origin:
    """The model that some topics were read from, and what it knew then."""

    model: Any
    fitted: Fitted


class Topics:
    """Topics as plain arrays, for a model from any library.

    Parameters
    ----------
    phi : array or sparse array of shape (topics, words)
        Each topic's word weights. Rows are scaled to sum to 1.
    vocab : sequence of str
        The word for each column of ``phi``.
    theta : array or sparse array of shape (documents, topics), optional
        Each document's topic weights, in the order of the texts. Inferred from ``phi`` if absent.
    topic_ids : sequence, optional
        An id for each row of ``phi``. By default 0, 1, 2 and so on.

    Examples
    --------
    >>> Topics([[3, 1, 0], [0, 1, 1]], ["tax", "cut", "hair"]).phi[0]
    array([0.75, 0.25, 0.  ])
    """

    def __init__(
        self,
        phi: Any,
        vocab: Iterable[str],
        theta: Any = None,
        topic_ids: Iterable[TopicId] | None = None,
    ) -> None:
        self.phi = distributions(phi, "phi")
        self.vocab = word_list(vocab)
        self.theta = None if theta is None else distributions(theta, "theta")
        count, width = self.phi.shape
        ids = range(count) if topic_ids is None else topic_ids
        self.topic_ids = tuple(i.item() if isinstance(i, np.generic) else i for i in ids)
        self.origin: Origin | None = None

        if width != len(self.vocab):
            cure = "Pass phi.T." if count == len(self.vocab) else "Pass one word for each column."
            raise ValueError(
                f"phi must be topics × words, but its shape is {self.phi.shape} and vocab has "
                f"{len(self.vocab)} words. {cure}"
            )
        if not count or not width:
            raise ValueError(f"phi is empty: its shape is {self.phi.shape}. Fit the model first.")
        if self.theta is not None and self.theta.shape[1] != count:
            cure = "Pass theta.T." if self.theta.shape[0] == count else "Pass this model's theta."
            raise ValueError(
                f"theta must be documents × topics, but its shape is {self.theta.shape} and phi "
                f"has {count} topics. {cure}"
            )
        if len(self.topic_ids) != count or len(set(self.topic_ids)) != count:
            raise ValueError(
                f"topic_ids has {len(self.topic_ids)} ids, {len(set(self.topic_ids))} of them "
                f"different, for {count} topics. Give each row of phi an id of its own."
            )

    def __repr__(self) -> str:
        return f"<Topics: {len(self.topic_ids)} topics over {len(self.vocab)} words>"

    def fitted(self) -> Fitted:
        """Return these topics in the form that adapters give."""
        if self.origin is not None:
            return self.origin.fitted
        theta = None if self.theta is None else self._theta_blocks
        return Fitted(self.topic_ids, self.vocab, self.phi, theta=theta)

    def _theta_blocks(self) -> Iterator[Matrix]:
        assert self.theta is not None
        yield from row_blocks(self.theta)


def row_blocks(matrix: Matrix, cells: int = BLOCK_CELLS) -> Iterator[Matrix]:
    """Yield runs of rows that are small enough to hold as dense arrays."""
    step = max(1, cells // max(1, matrix.shape[1]))
    for start in range(0, matrix.shape[0], step):
        yield matrix[start : start + step]


def distributions(weights: Any, name: str) -> Matrix:
    """Check a two-dimensional array of weights, and scale each non-empty row to sum to 1."""
    try:
        matrix = sparse.csr_array(weights) if sparse.issparse(weights) else np.asarray(weights)
        if matrix.dtype not in (np.float32, np.float64):
            matrix = matrix.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{name} is not a table of numbers ({error}). Pass rows of equal length."
        ) from error
    if matrix.ndim != 2:
        raise ValueError(
            f"{name} must have two dimensions, but its shape is {matrix.shape}. "
            "Pass a list of rows."
        )
    sums = np.asarray(matrix.sum(axis=1, dtype=np.float64)).ravel()
    if not np.isfinite(sums).all():
        raise ValueError(
            f"{name} has NaN or infinite values in row {np.argmin(np.isfinite(sums))}. "
            "The fit has probably diverged: fit the model again."
        )
    values = matrix.data if sparse.issparse(matrix) else matrix
    if np.min(values, initial=0) < 0:
        raise ValueError(
            f"{name} has negative values, so it is no set of distributions. "
            f"If it holds log probabilities, pass np.exp({name})."
        )
    scale = np.divide(1, sums, out=np.zeros_like(sums), where=sums > 0).astype(matrix.dtype)
    if not isinstance(matrix, np.ndarray):
        return sparse.csr_array(matrix.multiply(scale[:, None]))
    return matrix * scale[:, None]


def dense_distributions(weights: Any, name: str) -> np.ndarray:
    """``distributions``, for weights that are known to be dense."""
    return np.asarray(distributions(weights, name))


def word_list(vocab: Any) -> list[str]:
    """Return the words of a vocabulary, given in order or as a mapping to or from their ids."""
    if isinstance(vocab, str):
        raise TypeError("vocab is one string. Pass a list with a word for each column of phi.")
    if hasattr(vocab, "items") and not hasattr(vocab, "iloc"):
        # Either direction is common: gensim maps ids to words, scikit-learn words to ids.
        pairs = [(v, k) if isinstance(k, str) else (k, v) for k, v in vocab.items()]
        vocab = [word for _, word in sorted(pairs)]
    return [str(word) for word in vocab]
