"""BERTopic models as users have them."""

import random

import models
import numpy as np
import pytest
from bertopic import BERTopic
from bertopic.backend import BaseEmbedder
from bertopic.vectorizers import ClassTfidfTransformer, OnlineCountVectorizer
from bertopic_models import custom_names, embeddings, fit, reloaded, unfitted
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from topiclabel_adapters.bertopic import ADAPTER
from topiclabel_plugins import from_bertopic, label_topics, read_labels, write_labels

pytestmark = pytest.mark.filterwarnings("error::topiclabel_plugins.LabelWarning")
TEXTS = models.texts()
SAVES = [("pickle", False), ("safetensors", False), ("safetensors", True), ("pytorch", True)]


class Lookup(BaseEmbedder):
    """Gives a story its LSA vector, and any other text the mean of the stories that hold it."""

    def embed(self, documents, verbose=False):
        holders = [[text in story for story in TEXTS] for text in documents]
        return normalize(np.array(holders) @ embeddings())


def first_letters(text):
    return [word[:5] for word in text.split() if word.isalpha()]


def with_vectorizer(**options):
    return unfitted(vectorizer_model=CountVectorizer(**options)).fit(TEXTS, embeddings())


def changed(change, clusters="hdbscan"):
    model = fit(clusters)
    change(model)
    return model


def reassigned(model):
    return model.reduce_outliers(TEXTS, model.topics_, strategy="c-tf-idf")


def merged_models():
    halves = [slice(0, 150), slice(150, 300)]
    parts = [unfitted("k-means", topics=5).fit(TEXTS[h], embeddings()[h]) for h in halves]
    return BERTopic.merge_models(parts, min_similarity=0.9)


def online(whole=True):
    model = unfitted("online", vectorizer_model=OnlineCountVectorizer(stop_words="english"))
    topics = []
    for start in range(0, 300, 100):
        model.partial_fit(TEXTS[start : start + 100], embeddings()[start : start + 100])
        topics += model.topics_
    if whole:
        model.topics_ = topics
    return model


def zero_shot():
    options = {"zeroshot_topic_list": ["Arafat", "Qantas"], "zeroshot_min_similarity": 0.8}
    return unfitted(embedding_model=Lookup(), **options).fit(TEXTS, embeddings())


# Each kind of model, and whether its c-TF-IDF was counted from its present assignments.
KINDS = {
    "outliers": (fit, True),
    "k-means": (lambda: fit("k-means"), True),
    "reduced while fitting": (lambda: fit(nr_topics=5), True),
    "n-grams": (lambda: with_vectorizer(ngram_range=(1, 3), stop_words="english", min_df=2), True),
    "tokenizer": (lambda: with_vectorizer(tokenizer=first_letters, token_pattern=None), True),
    "capitals": (lambda: with_vectorizer(lowercase=False), True),
    "bm25": (
        lambda: unfitted(ctfidf_model=ClassTfidfTransformer(True, True)).fit(TEXTS, embeddings()),
        True,
    ),
    "zero-shot": (zero_shot, True),
    "outliers reduced": (
        lambda: changed(lambda m: m.update_topics(TEXTS, topics=reassigned(m))),
        True,
    ),
    "outliers only reassigned": (
        lambda: changed(lambda m: setattr(m, "topics_", reassigned(m))),
        False,
    ),
    "deleted": (lambda: changed(lambda m: m.delete_topics([2])), False),
    "deleted, k-means": (lambda: changed(lambda m: m.delete_topics([2]), "k-means"), False),
    "merged models": (merged_models, False),
    "online": (online, False),
}


def assert_labels_fit(labels, model, texts=TEXTS):
    """Every label's words are in a text of its own topic, and BERTopic shows it."""
    assert custom_names(model) == labels.to_dict()
    assert len(set(labels.values())) == len(labels)
    for topic in set(model.topics_) - {-1}:
        own = " ".join(t for t, at in zip(texts, model.topics_, strict=True) if at == topic)
        assert all(word in own.lower() for word in labels[topic].lower().split())
    assert labels.get(-1, "Outliers") == "Outliers"


@pytest.mark.parametrize(("make", "exact"), KINDS.values(), ids=KINDS)
def test_every_kind_of_model_is_labelled_and_keeps_its_keywords(make, exact):
    model = make()
    clustering = ADAPTER.read(model).clustering
    assert (clustering.occurs is not None) == exact
    if exact:
        for text, row in list(zip(TEXTS, clustering.assignments, strict=True))[::20]:
            seen = clustering.occurs([*clustering.analyzer(text), "no such word"]).toarray()
            assert seen[row].any()
            assert ((seen[row] > 0) == seen.any(axis=0)).all()
            assert not seen[:, -1].any()

    keywords, topics = repr(model.get_topics()), list(model.topics_)
    labels = label_topics(model, TEXTS)
    assert_labels_fit(labels, model)
    assert (repr(model.get_topics()), model.topics_) == (keywords, topics)
    assert read_labels(model).to_dict() == labels.to_dict()


@pytest.mark.parametrize("kind", ["outliers", "n-grams", "deleted", "merged models", "online"])
@pytest.mark.parametrize("spoil", ["shuffled", "sorted", "filtered", "shifted"])
def test_texts_out_of_step_are_never_mislabelled(kind, spoil):
    model = KINDS[kind][0]()
    texts = {
        "shuffled": random.Random(0).sample(TEXTS, 300),
        "sorted": sorted(TEXTS),
        "filtered": TEXTS[:100] + TEXTS[110:],
        "shifted": TEXTS[1:] + TEXTS[:1],
    }[spoil]
    if not KINDS[kind][1]:
        with pytest.raises(ValueError, match="texts"):
            label_topics(model, texts)
        assert model.custom_labels_ is None
        return
    # Where the model knows which words each topic had, every text finds its own again.
    own = dict(zip(TEXTS, model.topics_, strict=True))
    labels = label_topics(model, texts)
    assert labels.documents().topic.tolist() == [own[text] for text in texts]
    assert_labels_fit(labels, model)


def test_the_last_batch_of_an_online_model_is_enough():
    model = online(whole=False)
    assert_labels_fit(label_topics(model, TEXTS[200:]), model, TEXTS[200:])


def test_an_online_model_assigns_the_texts_of_earlier_batches():
    model = online(whole=False)
    with pytest.raises(ValueError, match=r"partial_fit.*model\.topics_"):
        label_topics(model, TEXTS)
    expected = model.transform(TEXTS, embeddings())[0]
    model.embedding_model = Lookup()
    assert ADAPTER.read(model).clustering.assign(TEXTS[:50]).tolist() == list(expected[:50])

    model.topics_ = expected  # As the error advises.
    assert_labels_fit(label_topics(model, TEXTS), model)


@pytest.mark.parametrize(("kind", "ctfidf"), SAVES)
def test_labels_and_their_owners_survive_every_save(tmp_path, kind, ctfidf):
    model = fit()
    labels = label_topics(model, TEXTS)
    write_labels(model, {1: "Written"})
    model.set_topic_labels({2: "Set"})
    loaded = reloaded(model, tmp_path, kind, save_ctfidf=ctfidf)
    expected = {**labels, 1: "Written", 2: "Set"}
    read = read_labels(loaded)
    assert read.to_dict() == custom_names(loaded) == expected
    assert [entry.id for entry in read.entries if entry.by_person] == [1, 2]
    assert read.changes is None
    again = label_topics(loaded, TEXTS)
    assert (again[1], again[2]) == ("Written", "Set")
    assert_labels_fit(label_topics(loaded, TEXTS, overwrite=True), loaded)


def test_merge_models_keeps_the_first_models_labels():
    halves = [slice(0, 150), slice(150, 300)]
    first, second = (unfitted("k-means", topics=5).fit(TEXTS[h], embeddings()[h]) for h in halves)
    write_labels(first, {1: "Mine"})
    label_topics(second, TEXTS[150:])
    labels = label_topics(BERTopic.merge_models([first, second], min_similarity=0.9), TEXTS)
    assert len(labels) > 5
    assert {entry.id: entry.text for entry in labels.entries if entry.by_person} == {1: "Mine"}


def test_bertopics_own_tables_and_plots_show_the_labels():
    model = fit()
    labels = label_topics(from_bertopic(model, TEXTS), TEXTS)
    assert list(model.get_document_info(TEXTS).CustomName) == [labels[t] for t in model.topics_]
    assert model.get_topic(1, full=True)["Main"] == model.get_topic(1)
    figures = [
        model.visualize_barchart(custom_labels=True),
        model.visualize_heatmap(custom_labels=True),
        model.visualize_hierarchy(custom_labels=True),
        model.visualize_documents(
            TEXTS, reduced_embeddings=embeddings()[:, :2], custom_labels=True
        ),
    ]
    for figure in figures:
        assert labels[1] in repr(figure.to_dict())


def test_an_unfitted_model_is_refused():
    with pytest.raises(ValueError, match=r"not fitted.*model\.fit"):
        label_topics(unfitted(), TEXTS)


def test_the_encoder_is_the_models_own_or_none(tmp_path):
    assert ADAPTER.read(zero_shot()).encoder(TEXTS[:2]).shape == (2, 15)
    assert ADAPTER.read(fit()).encoder is None
    assert ADAPTER.read(reloaded(fit(), tmp_path)).encoder is None
