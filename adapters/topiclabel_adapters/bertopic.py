"""BERTopic, which sorts documents into clusters and keeps neither φ nor the texts."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from topiclabel_adapters import bertopic_shield, bertopic_storage
from topiclabel_adapters.base import Clustering, Fitted, is_instance
from topiclabel_adapters.bertopic_storage import OUTLIERS, keywords_of, topic_ids

_NOT_ASCII_WORD = re.compile(r"[^A-Za-z0-9 ]+")


class BERTopicAdapter:
    """Reads a BERTopic model, and keeps its labels as custom labels."""

    load = staticmethod(bertopic_storage.load)
    store = staticmethod(bertopic_storage.store)
    watch = staticmethod(bertopic_shield.watch)

    def accepts(self, model: object) -> bool:
        return is_instance(model, "bertopic", "BERTopic")

    def read(self, model: Any) -> Fitted:
        ids = topic_ids(model)
        assignments = np.searchsorted(ids, np.asarray(model.topics_, dtype=np.int64))
        vectorizer = model.vectorizer_model
        vocabulary = getattr(vectorizer, "vocabulary_", None)
        in_step = _rows_follow_ids(model, ids)
        exact = in_step and _counted_from_assignments(model, ids, assignments)
        keywords = [keywords_of(model, topic) for topic in ids]
        only_last_batch = sum(model.topic_sizes_.values()) > len(assignments)
        clustering = Clustering(
            assignments,
            keywords=[[word for word, _ in pairs] for pairs in keywords],
            occurs=partial(_columns, model.c_tf_idf_, vocabulary) if exact else None,
            analyzer=_analyzer(model),
            stop_words=stop_words(vectorizer),
            terms=partial(list, vocabulary) if vocabulary else None,
            weights=(
                partial(_term_weights, model.c_tf_idf_, vocabulary)
                if in_step
                else partial(_keyword_weights, keywords)
            ),
            assign=partial(_assign, model, ids) if only_last_batch else None,
        )
        return Fitted(
            ids,
            clustering=clustering,
            fixed_labels={OUTLIERS: "Outliers"} if OUTLIERS in ids else {},
            encoder=encoder(model),
            tokenizer=getattr(vectorizer, "tokenizer", None),
        )


def stop_words(vectorizer: Any) -> frozenset[str]:
    """Return the words that the user told a vectorizer to leave out."""
    words = vectorizer.get_stop_words() if hasattr(vectorizer, "get_stop_words") else None
    return frozenset(words or ())


def encoder(model: Any) -> Callable[[Sequence[str]], np.ndarray] | None:
    """Return the model's own text encoder, if it has one."""
    backend: Any = model.embedding_model
    # A model loaded without its encoder gets the base class, which returns None for every text.
    if not hasattr(backend, "embed_documents") or type(backend).__name__ == "BaseEmbedder":
        return None

    def encode(texts: Sequence[str]) -> np.ndarray:
        vectors = backend.embed_documents(list(texts), verbose=False)
        return vectors.toarray() if sparse.issparse(vectors) else np.asarray(vectors)

    return encode


def _rows_follow_ids(model: Any, ids: Sequence[int]) -> bool:
    """Say whether row i of ``c_tf_idf_`` belongs to ``ids[i]``.

    ``delete_topics`` drops the wrong rows. It can be told by its traces: it also drops rows of the
    idf matrix, and gives a newly made outlier topic one blank keyword.
    """
    width = len(getattr(model.vectorizer_model, "vocabulary_", ()))
    idf = getattr(model.ctfidf_model, "_idf_diag", None)
    return (
        model.c_tf_idf_ is not None
        and model.c_tf_idf_.shape == (len(ids), width)
        and (idf is None or idf.shape == (width, width))
        and (OUTLIERS not in ids or bool(keywords_of(model, OUTLIERS)))
    )


def _counted_from_assignments(model: Any, ids: Sequence[int], assignments: np.ndarray) -> bool:
    """Say whether the present analyzer and ``topics_`` are those that ``c_tf_idf_`` came from."""
    vectorizer = model.vectorizer_model
    sizes = dict(zip(ids, np.bincount(assignments, minlength=len(ids)).tolist(), strict=True))
    return (
        Counter(sizes) == Counter(model.topic_sizes_)
        # An online vectorizer forgets words, and only sees each batch once.
        and not hasattr(vectorizer, "update_bow")
        # One rebuilt from a light save was never fitted, and has lost its tokenizer and cleaning.
        and hasattr(vectorizer, "fixed_vocabulary_")
    )


def _assign(model: Any, ids: Sequence[int], texts: Sequence[str]) -> np.ndarray:
    if encoder(model) is None:
        raise ValueError(
            f"After partial_fit, BERTopic knows the topics of its last {len(model.topics_):,} "
            "texts only, and this model has no embedding model to find the rest. Set "
            "model.topics_ = model.transform(texts, embeddings)[0], and call again."
        )
    return np.searchsorted(ids, model.transform(list(texts))[0])


def _columns(weights: Any, vocabulary: Any, words: Sequence[str]) -> sparse.csr_array:
    columns = np.array([vocabulary.get(word, -1) for word in words], dtype=np.int64)
    known = np.flatnonzero(columns >= 0)
    found = sparse.csr_array(weights)[:, columns[known]]
    return sparse.csr_array(
        (np.abs(found.data), known[found.indices], found.indptr),
        shape=(weights.shape[0], len(words)),
    )


def _analyzer(model: Any) -> Callable[[str], Sequence[str]] | None:
    if not hasattr(model.vectorizer_model, "build_analyzer"):
        return None
    analyze, ascii_only = model.vectorizer_model.build_analyzer(), model.language == "english"

    def terms(text: str) -> Sequence[str]:
        text = text.replace("\n", " ").replace("\t", " ")
        return list(analyze(_NOT_ASCII_WORD.sub("", text) if ascii_only else text))

    return terms


def _term_weights(weights: Any, vocabulary: Any) -> tuple[sparse.csr_array, Any]:
    terms = np.empty(len(vocabulary), dtype=object)
    terms[np.fromiter(vocabulary.values(), np.int64, len(terms))] = list(vocabulary)
    return sparse.csr_array(weights), terms


def _keyword_weights(
    keywords: Sequence[Sequence[tuple[str, float]]],
) -> tuple[sparse.csr_array, Sequence[str]]:
    column: dict[str, int] = {}
    rows = [row for row, pairs in enumerate(keywords) for _ in pairs]
    columns = [column.setdefault(word, len(column)) for pairs in keywords for word, _ in pairs]
    weights = [weight for pairs in keywords for _, weight in pairs]
    shape = (len(keywords), len(column))
    return sparse.csr_array((weights, (rows, columns)), shape=shape, dtype=float), list(column)


ADAPTER = BERTopicAdapter()
