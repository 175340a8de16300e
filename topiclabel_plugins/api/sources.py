"""``Topics`` that remember their host, so that labelling them writes back too."""

from dataclasses import replace
from functools import partial
from typing import Any

from scipy import sparse

from topiclabel_adapters import sklearn
from topiclabel_adapters.base import Fitted, Matrix
from topiclabel_adapters.topics import BLOCK_CELLS, Origin, Topics, row_blocks
from topiclabel_plugins.common.arrays import dense
from topiclabel_plugins.corpus.reading import as_bags
from topiclabel_plugins.scenes import mixing
from topiclabel_plugins.scenes.staging import read_model, stage


def from_gensim(model: Any, corpus: Any = None) -> Topics:
    """Return a gensim model's topics.

    Parameters
    ----------
    model
        Any fitted gensim topic model but ``LsiModel``.
    corpus : iterable, optional
        The bags of words that it was trained on, which give ``theta``.
    """
    return _remembering(model, _with_corpus(read_model(model), corpus))


def from_tomotopy(model: Any) -> Topics:
    """Return a tomotopy model's live topics, with ``theta`` for the documents that it keeps."""
    return _remembering(model, read_model(model))


def from_sklearn(model: Any, vectorizer: Any = None, corpus: Any = None) -> Topics:
    """Return a scikit-learn model's topics.

    Parameters
    ----------
    model
        A fitted ``LatentDirichletAllocation``, ``NMF`` or ``MiniBatchNMF``, or a Pipeline with one.
    vectorizer : optional
        What made the model's input, or the word for each column. Not needed for a Pipeline.
    corpus : matrix, optional
        The documents × words matrix that it was trained on, which gives ``theta``.
    """
    return _remembering(
        model, _with_corpus(read_model(sklearn.read_with(model, vectorizer)), corpus)
    )


def from_bertopic(model: Any, texts: Any) -> Topics:
    """Return a BERTopic model's topics: ``phi`` is each topic's word counts in ``texts``.

    ``theta`` has a 1 for each text's own topic. The texts are kept for ``label_topics``.
    """
    texts = list(texts) if hasattr(texts, "__next__") else texts
    scene = stage(read_model(model), texts)
    return _remembering(model, replace(scene.fitted, raw_texts=texts), scene.theta)


def _with_corpus(fitted: Fitted, corpus: Any) -> Fitted:
    if corpus is None:
        return fitted
    return mixing.trained_on(fitted, as_bags(corpus, fitted.vocab, "corpus"))


def _remembering(model: Any, fitted: Fitted, theta: Matrix | None = None) -> Topics:
    if fitted.phi is None:
        raise TypeError(
            "This model's word counts come from its texts. Use from_bertopic(model, texts)."
        )
    if fitted.theta is not None:
        theta = sparse.vstack([sparse.csr_array(block) for block in fitted.theta()], format="csr")
        # θ is read now, so that it still goes with φ if the model is trained further.
        fitted = replace(fitted, theta=partial(row_blocks, theta))
    if theta is not None and theta.shape[0] * theta.shape[1] <= 4 * BLOCK_CELLS:
        theta = dense(theta)
    topics = Topics(fitted.phi, fitted.vocab, theta, fitted.ids)
    topics.origin = Origin(model, fitted)
    return topics
