"""gensim's topic models.

gensim's own inference draws on the model's random state and takes one document at a time, so θ
comes from our batched version of it, which only reads the model.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse

from topiclabel_adapters.attributes import AttributeStore
from topiclabel_adapters.base import Fitted, Lazy, is_instance
from topiclabel_adapters.factorization import Factors
from topiclabel_adapters.gensim_vocabulary import vocabulary
from topiclabel_adapters.inference import Infer, Variational
from topiclabel_adapters.topics import BLOCK_CELLS, dense_distributions, row_blocks


class GensimAdapter(AttributeStore):
    """LdaModel and its subclasses, Nmf, HdpModel, EnsembleLda and LdaSeqModel."""

    def accepts(self, model: object) -> bool:
        return is_instance(model, "gensim.models", *_READERS)

    def read(self, model: Any) -> Fitted:
        kind = next(kind for kind in _READERS if is_instance(model, "gensim.models", kind))
        return _READERS[kind](model)


def _lda(model: Any, corpus: Any = None) -> Fitted:
    if model.state is None:
        raise ValueError(
            "The model was loaded without its .state file, which holds its topics. Put every file "
            "that model.save() wrote in one folder, and load it again."
        )
    seen = model.state.sstats
    # Converted models have topics but no updates. The random start is close to 1 throughout.
    if not model.num_updates and seen.min() > 0.25 and seen.max() < 2.5:
        raise _untrained(model, " If it is an HdpModel's suggested_lda_model(), pass the HdpModel.")
    mass = seen.sum(axis=0, dtype=float) if model.num_updates else None
    phi = dense_distributions(model.state.get_lambda(), "The model's phi")
    infer = Variational(
        model.expElogbeta,  # Training replaces this array, but changes alpha in place.
        model.alpha.copy(),
        model.iterations,
        model.gamma_threshold,
        floor=float(np.finfo(model.dtype).eps),
    )
    return _fitted(model.id2word, phi, mass, infer, **_kept(corpus, phi, infer))


def _author_topic(model: Any) -> Fitted:
    return _lda(model, model.corpus)


def _ensemble(model: Any) -> Fitted:
    if not len(model.ttda):
        raise _untrained(model)
    if model.classic_model_representation is None:
        raise ValueError(
            "This EnsembleLda found no stable topic. Call model.recluster(eps=...) with a larger "
            "eps, or train more models."
        )
    return _lda(model.classic_model_representation)


def _hdp(model: Any) -> Fitted:
    if not model.m_updatect:
        raise _untrained(model)
    # Its weights start at −eta, so rounding can leave a sum just below 0.
    phi = dense_distributions(np.maximum(model.m_lambda + model.m_eta, 0), "The model's phi")
    alpha, beta = model.hdp_to_lda()
    infer = Variational(beta, alpha, iterations=100, tolerance=1e-4)
    # After update(), model.corpus is only the first of the corpora that it was trained on.
    whole = model.m_num_docs_processed == model.m_D or model.max_chunks or model.max_time
    corpus = model.corpus if whole else None
    return _fitted(model.id2word, phi, None, infer, **_kept(corpus, phi, infer))


def _nmf(model: Any) -> Fitted:
    if model.B is None:
        raise _untrained(model)
    components = model.get_topics(normalize=False)
    phi = dense_distributions(components, "The model's phi")
    infer = Factors(phi, components.sum(axis=1)).least_squares
    return _fitted(model.id2word, phi, np.asarray(model.B.sum(axis=1)).ravel(), infer)


def _lda_seq(model: Any) -> Fitted:
    if not hasattr(model, "gammas"):
        raise _untrained(model)

    def phi_at(period: int) -> np.ndarray:
        logs = np.stack([topic.e_log_prob[:, period] for topic in model.topic_chains])
        return dense_distributions(np.exp(logs), "The model's phi")

    count = len(model.time_slice)
    phi = dense_distributions(sum(map(phi_at, range(count))), "The model's phi")
    theta = dense_distributions(model.gammas, "The model's theta")
    periods = np.repeat(np.arange(count), model.time_slice)[: len(theta)]
    return _fitted(
        model.id2word,
        phi,
        model.sstats.sum(axis=1),
        Variational(phi, model.alphas.copy()),
        theta=lambda: row_blocks(theta),
        periods=(periods, phi_at),
    )


def _lsi(model: Any) -> Fitted:
    raise TypeError(
        "An LsiModel cannot be labelled: its factors have positive and negative weights of "
        "arbitrary sign, so they are not distributions over words. Use LdaModel or Nmf."
    )


def _fitted(id2word: Any, phi: np.ndarray, mass: Any, infer: Infer, **more: Any) -> Fitted:
    vocab = vocabulary(id2word, phi.shape[1], mass)
    return Fitted(tuple(range(len(phi))), vocab, phi, infer=infer, **more)


def _untrained(model: Any, hint: str = "") -> ValueError:
    return ValueError(
        f"This {type(model).__name__} is not trained, so it has no topics. "
        f"Train it on a corpus first.{hint}"
    )


def _kept(corpus: Any, phi: np.ndarray, infer: Infer) -> dict[str, Any]:
    """Return the fields of ``Fitted`` for a corpus that the model holds on to."""
    if corpus is None:
        return {}

    @cache
    def bags() -> sparse.csr_array | None:
        try:
            counts = _count_matrix(corpus, phi.shape[1])
        except OSError:  # It is streamed from a file that has gone. The user's texts will do.
            return None
        return counts if counts.shape[0] else None

    def theta() -> Iterator[np.ndarray]:
        counts, step = bags(), max(1, BLOCK_CELLS // len(phi))
        assert counts is not None
        for start in range(0, counts.shape[0], step):
            yield infer(counts[start : start + step])

    return {"bags": Lazy(bags), "theta": Lazy(lambda: None if bags() is None else theta)}


def _count_matrix(corpus: Iterable[Iterable[tuple[int, float]]], width: int) -> sparse.csr_array:
    starts = [0]

    def numbers() -> Iterator[Iterable[float]]:
        for bag in map(list, corpus):
            starts.append(starts[-1] + len(bag))
            yield chain.from_iterable(bag)

    pairs = np.fromiter(chain.from_iterable(numbers()), float).reshape(-1, 2)
    layout = pairs[:, 1].copy(), pairs[:, 0].astype(np.int32), starts
    return sparse.csr_array(layout, (len(starts) - 1, width))


# Subclasses come before their bases.
_READERS: dict[str, Callable[[Any], Fitted]] = {
    "AuthorTopicModel": _author_topic,
    "LdaModel": _lda,
    "EnsembleLda": _ensemble,
    "HdpModel": _hdp,
    "Nmf": _nmf,
    "LdaSeqModel": _lda_seq,
    "LsiModel": _lsi,
}

ADAPTER = GensimAdapter()
