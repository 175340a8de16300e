"""scikit-learn's topic models, alone or in a Pipeline."""

import copy
import zlib
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from topiclabel_adapters.attributes import RECORD, SHOWN, AttributeStore, as_shown, put
from topiclabel_adapters.base import Fitted, Lazy, Stored, is_instance
from topiclabel_adapters.factorization import Factors
from topiclabel_adapters.inference import Infer, Variational
from topiclabel_adapters.sklearn_features import Features, is_topic_model, is_vectorizer, steps_of
from topiclabel_adapters.stacks import checked_counts
from topiclabel_adapters.topics import dense_distributions, word_list

# A model does not know its words, yet its labels cannot be checked without them. So we note the
# words that it was read with, and store them with its labels, under a digest of its components.
_WORDS = "_topic_labels_words"
_words_read: WeakKeyDictionary[Any, tuple[int, list[str]]] = WeakKeyDictionary()
# On the topic model of a Pipeline: the very dict that is the Pipeline's topic_labels.
_SHARED = "_topic_labels_of_pipeline"


class SklearnAdapter(AttributeStore):
    """LatentDirichletAllocation, NMF and MiniBatchNMF, and any Pipeline that has one."""

    def accepts(self, model: object) -> bool:
        return any(map(is_topic_model, steps_of(model)))

    def read(self, model: Any) -> Fitted:
        return _read(_steps_to_topics(model))

    def load(self, model: Any) -> Stored:
        step = _steps_to_topics(model)[-1]
        stored = super().load(step)
        outer = getattr(model, SHOWN, None)
        if model is step or outer is None or outer is getattr(step, _SHARED, None):
            return stored
        # A person gave the Pipeline a new dict, or a new step. Its own edits count for most.
        written = as_shown(getattr(step, _SHARED, None))
        edits = {k: text for k, text in stored.shown.items() if written.get(k) != text}
        mine = as_shown(outer)
        shown = mine | edits | {k: text for k, text in mine.items() if written.get(k) != text}
        return Stored(shown, stored.record or getattr(model, RECORD, None))

    def store(self, model: Any, labels: Stored) -> None:
        step = _steps_to_topics(model)[-1]
        own = vars(step)
        put(own, labels)
        shared = own.pop(_SHARED, None)
        if model is not step:
            for name in (SHOWN, RECORD):
                vars(model).pop(name, None)
                vars(model).update({name: own[name]} if name in own else {})
            shared = own.get(SHOWN)
        elif shared is not None:  # The Pipeline is out of reach, but its dict is not.
            shared.clear()
            shared.update(labels.shown)
        if shared is not None:
            own[_SHARED] = shared
        if SHOWN not in own:
            own.pop(_WORDS, None)
            return
        if shared is not None:
            own[SHOWN] = shared
        if step in _words_read:
            own[_WORDS] = _words_read[step]


def read_with(model: Any, vectorizer: Any) -> Fitted:
    """Read a model, given what made its input.

    Parameters
    ----------
    model : LatentDirichletAllocation, NMF, MiniBatchNMF or Pipeline
    vectorizer : vectorizer, Pipeline, sequence of str or None
        The fitted step or steps before the model, or just the word for each of its columns.
    """
    if not ADAPTER.accepts(model):
        raise TypeError(
            f"A {type(model).__name__} is no scikit-learn topic model. Pass a fitted "
            "LatentDirichletAllocation, NMF or MiniBatchNMF first, and its vectorizer second."
        )
    steps = _steps_to_topics(model)
    if vectorizer is None or hasattr(vectorizer, "fit"):
        return _read([*steps_of(vectorizer), *steps])
    return _read(steps[-1:], word_list(vectorizer))


def _steps_to_topics(model: Any) -> list[Any]:
    """Return the steps up to and including the topic model. A classifier may follow it."""
    steps = steps_of(model)
    return steps[: next(i for i, step in enumerate(steps) if is_topic_model(step)) + 1]


def _read(steps: list[Any], vocab: list[str] | None = None) -> Fitted:
    *before, model = steps
    name = type(model).__name__
    if is_instance(model, "sklearn.decomposition", "TruncatedSVD"):
        raise TypeError(
            "A TruncatedSVD cannot be labelled: its factors have positive and negative weights of "
            "arbitrary sign, so they are not distributions over words. Use NMF or "
            "LatentDirichletAllocation."
        )
    if not hasattr(model, "components_"):
        raise ValueError(f"This {name} is not fitted, so it has no topics. Call fit() first.")
    phi = dense_distributions(model.components_, "The model's components_")
    digest = zlib.crc32(np.ascontiguousarray(model.components_).data)
    features = Features(before) if any(map(is_vectorizer, before)) else None
    if vocab is None:
        vocab = features.vocab if features else _known_words(model, before, digest)
    if len(vocab) != phi.shape[1]:
        raise ValueError(
            f"The vectorizer has {len(vocab)} words, but this {name} was fitted on {phi.shape[1]}. "
            "Pass the vectorizer that fed it, as it was then."
        )
    _words_read[model] = digest, list(vocab)
    solve = _solver(model, phi)
    fitted = Fitted(tuple(range(len(phi))), vocab, phi, infer=solve)
    if features is None:
        return fitted
    return replace(
        fitted,
        infer=lambda counts: solve(features.weigh(checked_counts(counts, phi.shape[1]))),
        vectorize=Lazy(features.vectorize),
        tokenizer=Lazy(features.tokenizer),
    )


def _known_words(model: Any, before: list[Any], digest: int) -> list[str]:
    for step in before:
        if is_instance(step, "sklearn.feature_extraction.text", "HashingVectorizer"):
            raise ValueError(
                "A HashingVectorizer keeps no words, so the topics have none to be named by. "
                "Fit the model on a CountVectorizer or a TfidfVectorizer."
            )
        if is_instance(step, "sklearn.feature_extraction", "DictVectorizer"):
            return word_list(step.get_feature_names_out())
    noted = [note for note in (_words_read.get(model), vars(model).get(_WORDS)) if note]
    for known, words in noted:
        if known == digest:
            return list(words)
    if hasattr(model, "feature_names_in_"):  # It was fitted on a table with a column a word.
        return word_list(model.feature_names_in_)
    cause = (
        "was fitted again, so its words may have changed" if noted else "does not know its words"
    )
    raise ValueError(
        f"This {type(model).__name__} {cause}. Pass from_sklearn(model, vectorizer) in its place, "
        "or a Pipeline of the two."
    )


def _solver(model: Any, phi: np.ndarray) -> Infer:
    """Return a batched ``transform`` that owns its arrays and treats each document alone."""
    if is_instance(model, "sklearn.decomposition", "LatentDirichletAllocation"):
        weights = model.exp_dirichlet_component_  # Fitting replaces it, and never changes it.
        alpha = np.full(len(phi), model.doc_topic_prior_)
        floor = float(np.finfo(weights.dtype).eps)
        return Variational(weights, alpha, model.max_doc_update_iter, model.mean_change_tol, floor)
    penalty = phi.shape[1] * model.alpha_W
    sums = model.components_.sum(axis=1)
    factors = Factors(phi, sums, penalty * model.l1_ratio, penalty * (1 - model.l1_ratio))
    if model.beta_loss in ("frobenius", 2):
        return factors.least_squares
    if model.beta_loss in ("kullback-leibler", 1):
        return factors.least_divergence
    frozen = copy.deepcopy(model)

    def transform(values: sparse.csr_array) -> np.ndarray:
        values, theta = checked_counts(values, phi.shape[1]), np.zeros((values.shape[0], len(phi)))
        # One at a time, as the host's start and stop depend on the whole batch.
        for row in np.flatnonzero(np.diff(values.indptr)):
            theta[row] = frozen.transform(values[[row]].astype(phi.dtype))[0]
        return dense_distributions(theta, "The model's theta")

    return transform


ADAPTER = SklearnAdapter()
