import os
import subprocess
import sys
from collections import Counter

import models
import numpy as np
import pytest
from gensim.models import KeyedVectors, Word2Vec
from literal import FORMS, NOUNS, World, cosine

from topiclabel_plugins import LetterTrigrams, Topics, WordVectors, label_topics
from topiclabel_plugins.scenes.staging import stage

NAMES = ["bank rate", "court of zebra", "tank tank army", "rocket"]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("top_words", [10, None])
def test_word_vectors_are_added_up(form, top_words):
    world, vectors = World.random(0), KeyedVectors(7)
    vectors.add_vectors([*NOUNS, "Zebra"], np.random.default_rng(0).normal(size=(13, 7)))
    found = world.scores(WordVectors(vectors=vectors, top_words=top_words), NAMES, form)
    for topic in range(3):
        own = sum(world.p(w, topic) * vectors[w] for w in world.top_ten(topic) if top_words)
        own = own if top_words else world.phi[topic] @ vectors[NOUNS]
        for name in NAMES:
            label = sum(vectors[w] for w in name.replace("of z", "Z").split())
            expected = cosine(dict(enumerate(label)), dict(enumerate(own)))
            assert found[topic][name] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("kind", ["cbow", "skip-gram"])
def test_training_is_word2vec_with_the_papers_settings(kind):
    world = World.random(0, texts=300)
    ours = WordVectors(kind=kind).train(stage(Topics(world.phi, NOUNS).fitted(), world.texts))
    host = Word2Vec(vector_size=100, window=5, sg=kind != "cbow", min_count=1, workers=1, seed=1)
    host.build_vocab_from_freq(Counter(word for text in world.texts for word in text))
    host.train(world.texts, total_words=sum(map(len, world.texts)), epochs=5)
    assert ours[NOUNS[:-1]] == pytest.approx(host.wv[NOUNS[:-1]], abs=1e-6)
    assert world.scores(kind, NAMES) == world.scores(WordVectors(vectors=ours), NAMES)


def test_training_repeats_in_another_process():
    script = (
        "import literal; "
        "print(literal.World.random(0).scores('skip-gram', ['bank rate', 'army', 'court']))"
    )
    paths = os.pathsep.join(sys.path)
    other = subprocess.run(
        [sys.executable, "-c", script],
        env={**os.environ, "PYTHONHASHSEED": "7", "PYTHONPATH": paths, "OMP_NUM_THREADS": "2"},
        capture_output=True,
        text=True,
        check=True,
    )
    here = World.random(0).scores("skip-gram", ["bank rate", "army", "court"])
    assert other.stdout.strip() == str(here)


def test_vectors_serve_a_stemmed_model_by_word_or_by_stem():
    topics = Topics([[2, 1]], ["economi", "polici"])
    texts, names = ["The economy has policies."], ["Policies", "Economy"]
    for keys in (["economy", "policies"], ["economi", "polici"]):
        method = WordVectors(vectors=dict(zip(keys, np.eye(2), strict=True)))
        assert label_topics(topics, texts, method=method, candidates=names)[0] == "Economy"


def test_unusable_vectors_and_texts():
    topics = Topics([[1]], ["bank"])
    with pytest.raises(TypeError, match=r"\.wv"):
        WordVectors(vectors=Word2Vec())
    with pytest.raises(ValueError, match="none of the topics' words"):
        label_topics(topics, ["A bank."], method=WordVectors(vectors={"emu": [1]}))
    with pytest.raises(ValueError, match="order of words"):
        label_topics(topics, [[(0, 1)]], method="cbow")


@pytest.mark.parametrize("form", FORMS)
def test_the_cosine_form_of_first_order(form):
    world = World.random(0)
    names = list(world.bigrams())
    found = world.scores("first-order-cosine", names, form)
    for name in names:
        expected = cosine(world.pmi(name, 0), dict(zip(NOUNS, world.phi[1], strict=True)))
        assert found[1][name] == pytest.approx(expected, abs=1e-5)


def trigrams(phrase):
    return [f"#{word}#"[i : i + 3] for word in phrase.split() for i in range(len(word))]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("seed", range(3))
def test_letter_trigrams(form, seed):
    assert len(trigrams("stock market")) == 11  # As many as the paper lists.
    world = World.random(seed)
    found = world.scores("letter-trigrams", NAMES, form)
    for topic in range(3):
        own = Counter()
        for word in world.top_ten(topic):
            own.update(dict.fromkeys(trigrams(word), world.p(word, topic)))
        own = {trigram: weight / own.total() for trigram, weight in own.items()}
        for name in NAMES:
            label = {t: n / len(trigrams(name)) for t, n in Counter(trigrams(name)).items()}
            assert found[topic][name] == pytest.approx(cosine(label, own), abs=1e-5)


@pytest.mark.parametrize("method", ["cbow", "skip-gram", "letter-trigrams", "first-order-cosine"])
def test_a_topic_without_a_chunk_gets_its_top_word_marked_weak(method):
    topics = Topics([[2, 1, 0, 0], [0, 0, 1, 2]], ["bank", "rate", "court", "judge"])
    labels = label_topics(topics, ["It is the bank rate.", "A judge is in court."], method=method)
    assert labels.to_dict() == {0: "Bank rate", 1: "Judge"}
    assert "no chunk" in labels.explain(1).reason and not labels.explain(0).weak


def test_the_entropy_filter_marks_a_flat_topic():
    model = models.fit()
    phi = np.vstack([model.get_topics(), np.ones(model.num_terms)])
    topics = Topics(phi, model.id2word)

    def marked(**options):
        labels = label_topics(topics, method=LetterTrigrams(**options), candidates=["Fire"])
        return [topic for topic in labels if "entropy" in str(labels.explain(topic).reason)]

    assert marked() == [6]
    assert marked(max_entropy=None) == []
    assert marked(max_entropy=1.4) == list(range(7))
    with pytest.raises(ValueError, match="max_entropy"):
        LetterTrigrams(max_entropy="high")


def test_only_settings_that_were_used_are_recorded():
    method = WordVectors(vectors={"bank": [1]})
    made = label_topics(Topics([[1]], ["bank"]), method=method, candidates=["Bank"]).provenance
    assert made.method == "word-vectors"
    assert made.settings["kind"] is made.settings["size"] is None
