"""The steps that lead from texts to a scikit-learn topic model."""

import copy
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from topiclabel_adapters.base import is_instance


def steps_of(estimator: Any) -> list[Any]:
    """Return the steps of a Pipeline, nested ones included, or else the estimator alone."""
    if is_instance(estimator, "sklearn.pipeline", "Pipeline"):
        return [inner for _, step in estimator.steps for inner in steps_of(step)]
    return [] if estimator is None or isinstance(estimator, str) else [estimator]


def is_topic_model(step: object) -> bool:
    """Say whether a step is one that users fit for its topics."""
    models = ("LatentDirichletAllocation", "NMF", "MiniBatchNMF", "TruncatedSVD")
    return is_instance(step, "sklearn.decomposition", *models)


def is_vectorizer(step: object) -> bool:
    """Say whether a step is a CountVectorizer or a TfidfVectorizer."""
    return is_instance(step, "sklearn.feature_extraction.text", "CountVectorizer")


class Features:
    """A vectorizer with the steps before and after it, cut in two at the word counts.

    Attributes
    ----------
    vocab : list of str
        The words that reach the model: a later step may have selected among the vectorizer's.
    """

    def __init__(self, steps: Sequence[Any]) -> None:
        at = max(i for i, step in enumerate(steps) if is_vectorizer(step))
        # Fitting again replaces a step's attributes, so shallow copies are safe from it.
        steps = [copy.copy(step) for step in steps]
        self._before, self._vectorizer, self._after = steps[:at], steps[at], steps[at + 1 :]
        self._vectorizer.input = "content"  # We are given texts, even if it was given file names.
        if not hasattr(self._vectorizer, "vocabulary_") and self._vectorizer.vocabulary is None:
            raise ValueError("The vectorizer is not fitted. Pass the one that fed this model.")
        names = self._vectorizer.get_feature_names_out()
        self._width = len(names)
        for step in self._after:
            if hasattr(step, "get_feature_names_out"):
                names = step.get_feature_names_out(names)
        self.vocab = [str(name) for name in names]
        columns = [self._vectorizer.vocabulary_.get(name) for name in names]
        if None in columns:
            raise ValueError(
                f"The model was fitted on features such as {self.vocab[columns.index(None)]!r}, "
                "not on words, so its components are not topics. Fit it on the vectorizer's output."
            )
        self._columns = np.array(columns)

    def vectorize(self) -> Callable[[Sequence[Any]], sparse.csr_array] | None:
        """Return the function that counts raw texts, if strings are what the steps take.

        They may have been fed token lists or a table. Then they fail on a string of the model's
        own words, or count its letters.
        """
        sample = self.vocab[:: max(1, len(self.vocab) // 40)]
        try:
            found = self._count([" ".join(sample)]).nnz
            letters = self._count(["".join(sorted(" ".join(sample)))]).nnz
        except Exception:  # These are the user's own functions, and may raise anything.
            return None
        return self._count if found >= len(sample) / 2 and found > letters else None

    def tokenizer(self) -> Callable[[str], Sequence[str]] | None:
        """Return the user's own tokenizer, if there is one and it takes strings."""
        tokenizer = self._vectorizer.tokenizer
        return tokenizer if tokenizer is not None and self.vectorize() else None

    def weigh(self, counts: sparse.csr_array) -> sparse.csr_array:
        """Turn counts of ``vocab`` into what the model was fed.

        A row with fractions is no counts: it is from the user's own matrix, weighted already.
        """
        if not counts.nnz:
            return counts
        layout = counts.data.astype(float), self._columns[counts.indices], counts.indptr.copy()
        values = sparse.csr_matrix(layout, (counts.shape[0], self._width))
        if self._vectorizer.binary:
            values.data[:] = 1
        for step in self._weighting:
            values = step.transform(values)
        rows = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
        ready = np.bincount(rows, counts.data % 1, counts.shape[0])[:, None] > 0
        weighted = sparse.csr_array(values)
        return (weighted * ~ready + counts * ready).tocsr() if ready.any() else weighted

    def _count(self, texts: Sequence[Any]) -> sparse.csr_array:
        from sklearn.feature_extraction.text import CountVectorizer

        texts = list(texts)
        for step in self._before:
            texts = step.transform(texts)
        # The base class's method stops short of a TfidfVectorizer's weighting.
        counts = sparse.csr_array(CountVectorizer.transform(self._vectorizer, texts))
        return counts if len(self._columns) == self._width else counts[:, self._columns]

    @cached_property
    def _weighting(self) -> list[Any]:
        from sklearn.feature_extraction.text import TfidfTransformer, TfidfVectorizer

        vectorizer = self._vectorizer
        if not isinstance(vectorizer, TfidfVectorizer):
            return list(self._after)
        settings = {key: getattr(vectorizer, key) for key in ("norm", "use_idf", "sublinear_tf")}
        tfidf = TfidfTransformer(**settings).fit(sparse.csr_matrix((1, self._width)))
        if vectorizer.use_idf:
            tfidf.idf_ = vectorizer.idf_
        return [tfidf, *self._after]
