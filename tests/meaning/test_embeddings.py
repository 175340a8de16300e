import models
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topiclabel_plugins import Embeddings, Ngrams, Topics, label_clusters, label_topics
from topiclabel_plugins.labels.records import Choice
from topiclabel_plugins.methods import codebooks, encoders
from topiclabel_plugins.methods.meanings import Meaning

BOOK = ["Astronautics", "Cookery", "Foreign currency", "Sports", "Dentistry"]
CODED = {"money": "Foreign currency", "space": "Astronautics", "sport": "Sports"}


def minilm(texts):
    return encoders.load(encoders.ENGLISH)(texts)


def test_the_defaults_phrases_are_reranked():
    model, texts = models.fit("tomotopy.LDAModel"), models.texts()
    wide = label_topics(model, texts, alternatives=60, distinct=False, write=False)
    labels = label_topics(model, texts, method="embeddings")
    assert model.topic_labels == labels.to_dict()
    assert len(set(labels.values())) == len(labels)
    assert labels.to_dict() != wide.to_dict()
    for topic in labels:
        assert labels[topic] in [choice.text for choice in wide.ranked(topic)]
        scores = [choice.score for choice in labels.ranked(topic)]
        assert scores == sorted(scores, reverse=True)


def test_the_consensus_gives_each_phrases_expected_cosine():
    rng = np.random.default_rng(0)
    phrases, (joined, texts) = (encoders.unit_length(rng.normal(size=(n, 8))) for n in (5, 2))
    scores = rng.normal(size=5)
    choices = [Choice("", score) for score in scores]
    meaning = Meaning(choices, phrases, [], phrases[:0], joined, texts, np.zeros(8), 0.0)
    odds = [
        np.exp(0.7 * s + 4 * p @ (joined + texts)) for s, p in zip(scores, phrases, strict=True)
    ]
    literal = [
        sum(odd / sum(odds) * (phrase @ name) for odd, name in zip(odds, phrases, strict=True))
        for phrase in phrases
    ]
    assert phrases @ meaning.consensus == pytest.approx(literal, abs=1e-6)


def test_a_codebooks_names_need_not_occur(clusters):
    labels = label_clusters(*clusters, method="embeddings", candidates=BOOK)
    assert labels.to_dict() == CODED
    assert not any(labels.explain(topic).weak for topic in labels)


@pytest.mark.parametrize("offset", [0, 3])
def test_a_topic_that_no_name_fits_is_weak_however_alike_the_encoder_finds_all_texts(
    clusters, offset
):
    def encode(texts):
        return np.column_stack([encoders.unit_length(minilm(texts)), np.full(len(texts), offset)])

    book = [name for name in BOOK if name != "Sports"]
    labels = label_clusters(*clusters, method=Embeddings(encode), candidates=book)
    assert [topic for topic in labels if labels.explain(topic).weak] == ["sport"]
    assert labels.explain("sport").reason == codebooks.NO_NAME_FITS
    assert labels["sport"] in book


def test_a_prior_decides_between_near_synonyms(clusters):
    for likely, other in [("Astronautics", "Spaceflight"), ("Spaceflight", "Astronautics")]:
        book = {likely: 1000, other: 1}
        assert label_clusters(*clusters, method="embeddings", candidates=book)["space"] == likely


def test_a_long_codebook_is_ranked_in_blocks(clusters, monkeypatch):
    monkeypatch.setattr(codebooks, "_NAMES_AT_A_TIME", 2)
    assert label_clusters(*clusters, method="embeddings", candidates=BOOK).to_dict() == CODED


def test_names_and_found_phrases_compete():
    model, texts = models.fit("tomotopy.LDAModel"), models.texts()
    mixed = [["Israeli-Palestinian conflict"], Ngrams()]
    labels = label_topics(model, texts, method="embeddings", candidates=mixed, alternatives=10)
    offered = {choice.text for topic in labels for choice in labels.ranked(topic)}
    assert "Israeli-Palestinian conflict" in offered
    assert len(offered) > len(labels)


def test_words_alone_are_enough_and_an_empty_topic_is_weak():
    topics = Topics([[3, 2, 1], [0, 0, 0]], ["wicket", "bowler", "umpire"])
    labels = label_topics(topics, method="embeddings", candidates=BOOK)
    assert labels[0] == "Sports"
    assert labels.explain(1).weak


def test_another_language_gets_a_multilingual_encoder():
    texts = [
        "Der Stürmer schoss das Tor, und die Mannschaft gewann das Spiel.",
        "Der Trainer lobte die Mannschaft nach dem Spiel für das Tor.",
        "Die Wähler gaben der Partei die Mehrheit in dem Parlament.",
        "Die Regierung verlor die Wahl, und die Partei sucht einen Kanzler.",
    ]
    book = ["Football", "Politics", "Cookery"]
    labels = label_clusters(texts, [0, 0, 1, 1], method="embeddings", candidates=book)
    assert labels.to_dict() == {0: "Football", 1: "Politics"}


@pytest.mark.parametrize("name", ["encode", "embed_documents", "embed", "__call__"])
def test_an_encoder_object_is_used(clusters, name):
    encoder = type("Mine", (), {name: lambda self, texts: iter(minilm(texts).tolist())})()
    labels = label_clusters(*clusters, method=Embeddings(encoder), candidates=BOOK)
    assert labels.to_dict() == CODED
    assert labels.provenance.settings["encoder"] == "Mine"


def test_bertopics_own_encoder_is_used(clusters):
    from bertopic import BERTopic
    from bertopic.backend import BaseEmbedder
    from bertopic.cluster import BaseCluster
    from bertopic.dimensionality import BaseDimensionalityReduction

    seen = []

    class Backend(BaseEmbedder):
        def embed(self, documents, verbose=False):
            seen.extend(documents)
            return minilm(documents)

    texts = clusters[0]
    model = BERTopic(
        embedding_model=Backend(),
        umap_model=BaseDimensionalityReduction(),
        hdbscan_model=BaseCluster(),
    ).fit(texts, y=np.repeat([0, 1, 2], 4))
    labels = label_topics(model, texts, method=Embeddings("own"), candidates=BOOK)
    assert set(labels.values()) == set(CODED.values())
    assert set(BOOK) <= set(seen)
    with pytest.raises(ValueError, match="needs a BERTopic model"):
        label_clusters(*clusters, method=Embeddings("own"))


@pytest.mark.parametrize("quotes", [True, False])
def test_passages_are_withheld_from_the_users_encoder_on_request(clusters, quotes):
    seen = []
    method = Embeddings(lambda texts: seen.extend(texts) or minilm(texts))
    label_clusters(*clusters, method=method, quotes=quotes)
    assert any(text in seen for text in clusters[0]) == quotes


@pytest.mark.parametrize(
    "encode",
    [
        lambda texts: None,
        lambda texts: np.ones(len(texts)),
        lambda texts: np.ones((1, 4)),
        lambda texts: np.full((len(texts), 4), np.nan),
    ],
)
def test_a_faulty_encoder_is_named(clusters, encode):
    with pytest.raises(ValueError, match="one vector of finite numbers"):
        label_clusters(*clusters, method=Embeddings(encode))


def test_what_is_no_encoder_is_refused():
    with pytest.raises(TypeError, match="no text encoder"):
        Embeddings(3)


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.lists(st.text("ab é航.", max_size=20), min_size=2, max_size=6), st.floats(-1, 1))
def test_any_texts_and_even_a_constant_encoder_give_finite_scores(texts, value):
    texts = [f"The rocket flew. {text}" for text in texts]
    method = Embeddings(lambda given: np.full((len(given), 3), value))
    labels = label_clusters(texts, range(len(texts)), method=method)
    assert all(np.isfinite(choice.score) for topic in labels for choice in labels.ranked(topic))
