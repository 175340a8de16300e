"""No text is ever paired with another's θ."""

import bertopic_models
import models
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from topiclabel_plugins import LabelWarning, Topics, from_tomotopy, label_clusters, label_topics
from topiclabel_plugins.corpus.alignment import align


@pytest.fixture(scope="module")
def model():
    return models.fit("tomotopy.LDAModel")


@pytest.fixture(scope="module")
def leading(model):
    return np.array([np.argmax(doc.get_topic_dist()) for doc in model.docs])


@pytest.mark.parametrize("size", [300, 120])
def test_sorted_and_filtered_frames_are_realigned(model, leading, texts, size):
    frame = pd.DataFrame({"text": texts, "expected": leading}).sample(size, random_state=0)
    documents = label_topics(model, frame["text"], write=False).documents()
    assert documents.index.equals(frame.index)
    # The stories hold a few exact copies, whose θ differs only by sampling noise.
    unique = ~frame["text"].isin(pd.Series(texts)[pd.Series(texts).duplicated()])
    assert (documents["topic"] == frame["expected"])[unique].all()


def test_texts_that_the_host_dropped_shift_nothing(model, leading, texts):
    padded = [None, *texts[:100], "", "the of and", float("nan"), *texts[100:]]
    topics = label_topics(model, padded, write=False).documents()["topic"]
    assert list(np.flatnonzero(topics.isna())) == [0, 101, 102, 103]
    assert topics.dropna().tolist() == leading.tolist()


def test_extra_texts_get_no_topic(model, leading, texts):
    extra = [
        f"Police said the fire in Sydney was {word}" for word in ("big", "new", "near", "over")
    ]
    with pytest.warns(LabelWarning, match="4 of the texts"):
        topics = label_topics(model, [*extra, *texts], write=False).documents()["topic"]
    assert topics[:4].isna().all()
    assert topics[4:].tolist() == leading.tolist()


def test_other_texts_of_the_same_number_are_refused(model, texts):
    words = " ".join(texts).split()
    with pytest.raises(ValueError, match="not the texts that the model was fitted on"):
        label_topics(model, [" ".join(words[i::300]) for i in range(300)])
    assert not getattr(model, "topic_labels", None)


@pytest.mark.parametrize("change", ["shuffle", "shift"])
def test_a_hand_made_theta_is_checked_against_the_texts(model, texts, change):
    own = from_tomotopy(model)
    topics = Topics(own.phi, own.vocab, own.theta)
    assert len(label_topics(topics, texts)) == model.k
    moved = (
        np.random.default_rng(0).permutation(texts)
        if change == "shuffle"
        else [*texts[:150], *texts[151:], texts[150]]
    )
    with pytest.raises(ValueError, match="not in the model's order"):
        label_topics(topics, list(moved))
    with pytest.raises(ValueError, match="299 texts"):
        label_topics(topics, texts[1:])


def test_series_with_different_indexes_are_refused(texts):
    with pytest.raises(ValueError, match="different indexes"):
        label_clusters(pd.Series(texts)[::-1], pd.Series(np.arange(300) % 3))


def test_a_short_text_that_was_cut_differently_is_placed_by_its_neighbours():
    documents = np.eye(60, 70) + np.eye(60, 70, 1)
    texts = documents.copy()
    texts[20, 21], texts[20, 40], texts[20, 50], texts[20, 55] = 0, 1, 1, 1
    found = align(sparse.csr_array(texts[:50]), sparse.csr_array(documents))
    assert found.tolist() == list(range(50))


@given(st.integers(0, 10_000), st.floats(0, 0.15), st.integers(10, 60))
def test_noisy_subsets_in_any_order_find_their_own_documents(seed, noise, size):
    draw = np.random.default_rng(seed)
    documents = draw.random((60, 500)) < 0.06
    order = draw.permutation(60)[:size]
    texts = documents[order] & (draw.random((size, 500)) >= noise)
    assert (
        align(sparse.csr_array(texts * 1.0), sparse.csr_array(documents * 1.0)).tolist()
        == order.tolist()
    )


def test_shuffled_texts_are_refused_by_a_bertopic_model_of_cleaned_ones():
    from gensim.parsing.preprocessing import preprocess_string

    texts, model = models.texts(), bertopic_models.fit("k-means")
    model.update_topics([" ".join(preprocess_string(text)) for text in texts])
    assert label_topics(model, texts).documents().topic.tolist() == list(model.topics_)
    for wrong in (texts[::-1], [text.split() for text in texts[::-1]]):
        with pytest.raises(ValueError, match="not in the model's order"):
            label_topics(model, wrong)


@pytest.mark.parametrize("keeps_weights", [True, False])
@pytest.mark.parametrize("clusters", [2, 5, 20])
def test_the_right_texts_of_meaningless_clusters_are_not_refused(texts, clusters, keeps_weights):
    from bertopic import BERTopic
    from bertopic.backend import BaseEmbedder
    from bertopic.cluster import BaseCluster
    from bertopic.dimensionality import BaseDimensionalityReduction

    drawn = np.random.default_rng(clusters).integers(clusters, size=300)
    model = BERTopic(
        embedding_model=BaseEmbedder(),
        umap_model=BaseDimensionalityReduction(),
        hdbscan_model=BaseCluster(),
    )
    model.fit(list(texts), np.zeros((300, 2)), y=drawn)
    model.c_tf_idf_ = model.c_tf_idf_ if keeps_weights else None
    assert label_topics(model, texts).documents()["topic"].tolist() == model.topics_
