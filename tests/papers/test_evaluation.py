import os
import subprocess
import sys
from itertools import product

import models
import numpy as np
import pandas as pd
import pytest
from literal import FORMS, NOUNS, World, cosine
from scipy.stats import entropy

from topiclabel_adapters.base import Clustering, Fitted
from topiclabel_plugins import FirstOrder, Topics, evaluation, label_topics
from topiclabel_plugins.evaluation.lin import wordnet

TOPICS = Topics([[2, 1, 0, 0], [0, 0, 2, 1]], ["space", "shuttle", "bank", "rate"])
TEXTS = ["It is the space shuttle."] * 3 + ["It is the bank rate."] * 3
TITLES = ["A rocket launch", "The rocket engine", "On a launch", None, "The loan", "A cheap loan"]


@pytest.fixture
def net():
    try:
        return wordnet()
    except LookupError:
        if os.environ.get("CI") == "true":
            raise
        pytest.skip("WordNet is missing: run .ci/wordnet FOLDER and set NLTK_DATA=FOLDER")


def test_lin_on_real_wordnet(net):
    assert evaluation.lin_score("dog", "cat") == pytest.approx(0.8768, abs=1e-4)
    assert evaluation.lin_score("Exchange rates", "rate, exchanged") == 1
    assert evaluation.lin_score("car", "automobile") == 1
    assert evaluation.lin_score("qwzx", "dog") == evaluation.lin_score("", "dog") == 0
    assert evaluation.lin_score("qwzx dog", "dogs") == pytest.approx(2 / 3)


def test_lin_is_equation_12(net):
    from nltk.stem import PorterStemmer

    (words, content), stem = net, PorterStemmer(PorterStemmer.ORIGINAL_ALGORITHM).stem

    def lin(one, other):
        senses = product(words.synsets(one), words.synsets(other))
        found = [a.lin_similarity(b, content) for a, b in senses if a.pos() == b.pos() in "nv"]
        return 1 if stem(one) == stem(other) else max(found, default=0)

    labels = ["ice and snow hit", "heavy snow and winds", "storm closed", "weather service"]
    for label, gold in product(map(str.split, labels), repeat=2):
        total = sum(max(lin(w, v) for v in label) for w in gold)
        total += sum(max(lin(w, v) for w in gold) for v in label)
        found = evaluation.lin_score(" ".join(label), " ".join(gold))
        assert found == pytest.approx(total / (len(label) + len(gold)))


def test_missing_wordnet_says_how_to_get_it():
    script = (
        "import nltk; nltk.data.path.clear(); "
        "from topiclabel_plugins.evaluation import lin_score; lin_score('a', 'b')"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "python -m nltk.downloader wordnet wordnet_ic" in done.stderr


def test_gold_is_the_title_chunk_with_the_most_frequent_words():
    assert evaluation.gold_labels(TOPICS, TEXTS, [*TITLES[:5], "A cheap bank loan"]) == {
        0: "Rocket launch",
        1: "Cheap bank loan",
    }
    assert list(evaluation.gold_labels(TOPICS, TEXTS, ["A shuttle"] + [None] * 5)) == [0]
    with pytest.raises(ValueError, match="5 titles for 6 texts"):
        evaluation.gold_labels(TOPICS, TEXTS, TITLES[1:])
    with pytest.raises(ValueError, match="different indexes"):
        evaluation.gold_labels(TOPICS, pd.Series(TEXTS), pd.Series(TITLES)[::-1])


def test_titles_need_share_no_word_with_the_model():
    assert evaluation.gold_labels(TOPICS, TEXTS, TITLES) == {0: "Rocket launch", 1: "Cheap loan"}


@pytest.mark.parametrize(("ours", "theirs"), list(product(FORMS, FORMS)))
def test_alignment_by_cosine_across_vocabularies(ours, theirs):
    one, other = World.random(1, topics=12).phi, World.random(2, topics=2).phi
    vocab, gold = [*NOUNS[:1:-1], "emu", "yak"], {0: "First", 1: "Second"}
    expected = {}
    for topic, row in enumerate(one):
        own = dict(zip(NOUNS, row, strict=True))
        near = [cosine(own, dict(zip(vocab, titled, strict=True))) for titled in other]
        if max(near) > 0.3:
            expected[topic] = gold[np.argmax(near)]
    assert 0 < len(expected) < 12
    found = evaluation.aligned_gold_labels(
        Topics(ours(one), NOUNS), Topics(theirs(other), vocab), gold
    )
    assert found == expected


@pytest.mark.parametrize("form", FORMS)
def test_entropy(form):
    phi = World.random(0).phi * (np.arange(12) > 0)
    topics = Topics(form(phi), NOUNS, topic_ids="abc")
    expected = dict(zip("abc", entropy(phi, axis=1), strict=True))
    assert evaluation.topic_entropy(topics) == pytest.approx(expected)
    limit = sorted(expected.values())[1] + 1e-6
    assert evaluation.meaningless_topics(topics, max_entropy=limit) == [
        max("abc", key=expected.get)
    ]


def test_the_default_filter_finds_unused_topics_and_spares_real_ones():
    assert evaluation.meaningless_topics(models.fit("tomotopy.LDAModel")) == []
    phi = np.vstack([np.eye(12)[:2], np.ones((2, 12))])
    assert evaluation.meaningless_topics(Topics(phi, NOUNS)) == [2, 3]


def test_compare_scores_each_method_against_gold(net):
    methods = {"top": "top-words", "mei": FirstOrder(mu=1)}
    table = evaluation.compare(TOPICS, iter(TEXTS), methods, gold={0: "Space shuttle"})
    assert table.loc["mei", "lin"] == 1 and table.topics.tolist() == [1, 1]
    assert table.loc["top", "lin"] == evaluation.lin_score("Space", "Space shuttle") < 1
    titled = evaluation.compare(TOPICS, TEXTS, methods, titles=TITLES)
    assert titled.attrs["gold"] == evaluation.gold_labels(TOPICS, TEXTS, TITLES)


def test_compare_without_gold_leaves_the_model_alone():
    model = models.fit()
    table = evaluation.compare(model, models.texts())
    assert not hasattr(model, "topic_labels") and "lin" not in table
    assert table.loc["top-words", "words"] == 1
    for name, labels in table.attrs["labels"].items():
        assert labels == label_topics(model, models.texts(), method=name, write=False)
    with pytest.raises(ValueError, match="Two methods"):
        evaluation.compare(model, models.texts(), ["first-order", FirstOrder(mu=0)])


def test_stability_tells_a_sure_label_from_a_toss_up():
    topics = Topics(
        [[2, 1, 1, 0, 0], [0, 0, 0, 1, 1]], ["space", "shuttle", "station", "bank", "rate"]
    )
    texts = ["A space shuttle.", "A space station.", "A bank rate."] * 20
    table = evaluation.stability(topics, iter(texts), method="first-order", rounds=30)
    assert table.loc[1, ["label", "stability", "rival_share"]].tolist() == ["Bank rate", 1, 0]
    assert 0.2 < table.stability[0] < 0.9 and table.in_top_3[0] == 1
    assert {table.label[0], table.rival[0]} == {"Space shuttle", "Space station"}
    assert table.stability[0] + table.rival_share[0] == pytest.approx(1)
    assert table.equals(evaluation.stability(topics, texts, method="first-order", rounds=30))


def test_stability_counts_a_clusters_words_afresh():
    clusters = Fitted((0,), clustering=Clustering(np.zeros(20, int)))
    table = evaluation.stability(
        clusters, ["It is the cat.", "It is the dog."] * 10, method="top-words"
    )
    assert 0.2 < table.stability[0] < 0.9


def test_all_the_texts_give_the_same_labels():
    table = evaluation.stability(models.fit(), models.texts(), rounds=1, share=1)
    assert (table.stability == 1).all()
