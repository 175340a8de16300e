"""Any source with any method and any host; clusters; another collection."""

import functools
import math

import models
import numpy as np
import pandas as pd
import pytest
from literal import FORMS

from topiclabel_plugins import (
    Ngrams,
    NounPhrases,
    Topics,
    WordVectors,
    label_clusters,
    label_slices,
    label_topics,
)

METHODS = [
    *("key-phrases", "zero-order", "first-order", "first-order-cosine"),
    *("letter-trigrams", "top-words", WordVectors(kind="cbow", size=8)),
]
NAMES = ["Bush fires", "Middle East", "Test cricket", "Airline workers", "War in Afghanistan"]
SOURCES = [None, Ngrams(test="pmi"), NounPhrases(), NounPhrases(per_topic=True), NAMES]
SOURCES.append([NAMES, NounPhrases(per_topic=True), Ngrams(top=20)])
STORIES = ["It was the space shuttle.", "It is an exchange rate."] * 3


@functools.cache
def news():
    model = models.fit()
    return model.get_topics(), model.id2word, models.texts()[:60]


def check(labels, texts=None):
    for topic in labels.keys() - {-1}:
        assert labels.ranked(topic)[0].text == labels[topic]
        assert all(math.isfinite(choice.score) for choice in labels.ranked(topic))
        assert texts is None or labels[topic] in texts


@pytest.mark.parametrize("source", SOURCES, ids=range(len(SOURCES)))
@pytest.mark.parametrize("method", METHODS, ids=range(len(METHODS)))
def test_every_source_with_every_method_dense_or_sparse(method, source):
    phi, vocab, texts = news()
    theta = label_topics(Topics(phi, vocab), texts, method="top-words").documents(theta=True)
    theta = theta.iloc[:, 3:].to_numpy(float)
    dense, sparse = (
        label_topics(Topics(form(phi), vocab, theta), texts, method=method, candidates=source)
        for form in FORMS
    )
    check(dense, NAMES if source is NAMES else None)
    assert dense == sparse


def bertopic():
    import bertopic_models

    return bertopic_models.fit()


@pytest.mark.parametrize("host", ["gensim.Nmf", "tomotopy.HDPModel", "sklearn.NMF", "bertopic"])
def test_every_method_with_every_host(host):
    model = bertopic() if host == "bertopic" else models.fit(host)
    for method in METHODS[1:]:
        labels = label_topics(model, models.texts(), method=method, write=False)
        check(labels)
        assert len(set(labels.values())) > 2
    slices = label_slices(model, models.texts(), np.arange(300) // 150)
    assert list(slices[0]) == list(slices[1]) == list(labels)


@pytest.mark.parametrize("method", METHODS, ids=range(len(METHODS)))
def test_twin_and_empty_topics(method):
    topics = Topics([[2, 1, 0], [2, 1, 0], [0, 0, 0]], ["space", "shuttle", "rate"])
    labels = label_topics(topics, STORIES, method=method, distinct=True)
    assert len(set(labels.values())) == 3 and labels.explain(2).weak


@pytest.mark.parametrize("method", METHODS, ids=range(len(METHODS)))
@pytest.mark.parametrize("text", ["bank", "the of", "Bank. " * 50, "银行 利率"])
def test_texts_with_hardly_a_candidate(method, text):
    check(label_topics(Topics([[1, 1, 1]], ["bank", "the", "银行"]), [text, None], method=method))


@pytest.mark.parametrize("ids", [(0, 1), ("b", "a"), ((1, "x"), 2.5), (np.int64(7), np.int64(3))])
@pytest.mark.parametrize("method", [None, "first-order", "zero-order", "letter-trigrams"])
def test_clusters_under_any_ids(ids, method):
    labels = label_clusters(iter(STORIES), iter(ids * 3), method=method)
    assert labels.to_dict() == dict(zip(ids, ["Space shuttle", "Exchange rate"], strict=True))


def test_a_clusters_phi_is_its_word_counts():
    labels = label_clusters(["The tax is a tax.", "A tax on wine.", "A dog."], [0, 0, 1])
    assert dict(labels.entries[0].top_words) == {"tax": 0.75, "wine": 0.25}


def test_outliers_and_missing_clusters():
    labels = label_clusters([*STORIES, "A cat.", "A dog."], pd.Series([0, 1] * 3 + [-1, None]))
    assert labels.to_dict() == {-1: "Outliers", 0: "Space shuttle", 1: "Exchange rate"}
    with pytest.raises(ValueError, match="6 texts"):
        label_clusters(STORIES, [0, 1])


@pytest.mark.parametrize("method", [None, "first-order", "letter-trigrams"])
def test_labels_come_from_the_context_and_evidence_from_the_texts(method):
    vocab = ["tree", "index", "decision", "bank", "rate"]
    topics = Topics([[3, 2, 2, 0, 0], [0, 0, 0, 1, 1]], vocab)
    texts = ["It is a tree index.", "It is a bank rate."] * 3
    context = ["We grew a decision tree.", "We saw a bank rate."] * 3
    assert label_topics(topics, texts, method=method)[0] == "Tree index"
    labels = label_topics(topics, texts, method=method, context=iter(context))
    assert labels[0] == "Decision tree"
    assert {quote.text for quote in labels.explain(0).quotes} <= {texts[0]}
    with pytest.raises(ValueError, match="context and the model share no words"):
        label_topics(topics, texts, method=method, context=["A zebra."])
