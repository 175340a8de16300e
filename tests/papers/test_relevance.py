import math
import tracemalloc
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from literal import FORMS, NOUNS, World, discriminated
from scipy import sparse

from topiclabel_plugins import FirstOrder, Ngrams, Topics, TopWords, ZeroOrder, label_topics
from topiclabel_plugins.methods import cooccurrence, shortlists

quick = settings(derandomize=True, deadline=None, max_examples=8, database=None)
seeds, forms = st.integers(0, 10_000), st.sampled_from(FORMS)


def check_first_order(world, form, smoothing=0.01, mu=0.7):
    names = [*list(world.bigrams())[:25], "rate bank wheat tank of rate"]
    names += [world.texts[0][0], f"guitar {world.texts[0][0]}"]
    found = world.scores(FirstOrder(smoothing=smoothing, mu=mu), names, form)
    for name in names:
        plain = [world.expected_pmi(name, topic, smoothing) for topic in range(3)]
        for topic in range(3):
            assert found[topic][name] == pytest.approx(discriminated(plain, topic, mu), abs=1e-4)


@pytest.mark.parametrize("smoothing", [0, 0.01, 1])
@quick
@given(seeds, forms, st.sampled_from([0, 0.7, 1]))
def test_first_order_is_expected_pmi(smoothing, seed, form, mu):
    check_first_order(World.random(seed), form, smoothing, mu)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("smoothing", [0, 0.01])
@pytest.mark.parametrize("band", [1 << 24, 130, 9])
def test_blocks_and_bands_change_no_score(monkeypatch, form, smoothing, band):
    monkeypatch.setattr(cooccurrence, "_BAND_CELLS", band)
    monkeypatch.setattr(cooccurrence, "_BLOCK_CELLS", 20)
    monkeypatch.setattr(shortlists, "_CELLS", 30)
    check_first_order(World.random(1), form, smoothing)


def test_counts_past_one_byte():
    world = World.random(2, texts=900)
    word = max(NOUNS, key=lambda word: len(world.holders(word)))
    assert len(world.holders(word)) > 256
    found = world.scores(FirstOrder(mu=0), [word])
    assert found[0][word] == pytest.approx(world.expected_pmi(word, 0, 0.01), abs=1e-4)


@pytest.mark.parametrize("pool", [10, 500])
@pytest.mark.parametrize("seed", range(3))
def test_further_labels_are_picked_by_mmr(seed, pool):
    world = World.random(seed, texts=90)
    names = [name for name, count in world.bigrams().most_common(20)]
    method = FirstOrder(mmr_pool=pool)
    labels = label_topics(Topics(world.phi, NOUNS), world.texts, method=method, candidates=names)
    for topic, scores in enumerate(world.scores(FirstOrder(mmr_lambda=1), names)):
        chosen, *left = list(scores)[:pool]
        chosen = [chosen]
        for _ in range(2):
            likeness = {n: max(-world.divergence(c, n, 0.01) for c in chosen) for n in left}
            gains = {name: 0.2 * scores[name] - 0.8 * likeness[name] for name in left}
            chosen.append(max(left, key=gains.get))
            left.remove(chosen[-1])
        assert [c.text for c in labels.ranked(topic)] == sorted(chosen, key=lambda n: -scores[n])


@pytest.mark.parametrize("method", ["first-order", "zero-order"])
def test_a_prior_adds_its_log(method):
    world = World.random(0)
    flat = world.scores(method, ["bank rate", "space rocket"])[0]
    biased = world.scores(method, {"bank rate": 1, "space rocket": 4})[0]
    assert biased["bank rate"] - flat["bank rate"] == pytest.approx(math.log(1 / 4), abs=1e-5)
    assert biased["space rocket"] == flat["space rocket"]


@pytest.mark.parametrize("method", ["first-order", "zero-order", "top-words"])
def test_a_name_with_no_known_word_is_never_chosen(method):
    world = World.random(0)
    assert list(world.scores(method, ["zebra", "bank"])[0]) == ["bank"]
    labels = label_topics(Topics(world.phi, NOUNS), world.texts, method=method, candidates=["emu"])
    assert labels[0].lower() == world.top_ten(0)[0] and labels.explain(0).weak


@pytest.mark.parametrize("normalization", ["uniform", "background"])
@quick
@given(seeds, forms, st.sampled_from([0, 0.7]))
def test_zero_order_is_a_log_ratio(normalization, seed, form, mu):
    world = World.random(seed)
    counts = Counter(word for text in world.texts for word in text)
    p = {w: 1 / 12 if normalization == "uniform" else n / counts.total() for w, n in counts.items()}
    names = [name.replace(" ", " of ") for name in world.bigrams()]
    found = world.scores(ZeroOrder(normalization=normalization, mu=mu), names, form)
    for name in names:
        words = name.split(" of ")
        plain = [sum(math.log(world.p(w, topic) / p[w]) for w in words) for topic in range(3)]
        assert found[1][name] == pytest.approx(discriminated(plain, 1, mu), abs=1e-4)


def test_zero_probabilities_rank_last_and_stay_finite():
    topics = Topics([[1, 1, 0]], ["space", "rocket", "bank"])
    ranked = label_topics(topics, method="zero-order", candidates=["Space bank", "Rocket"]).ranked(
        0
    )
    assert [c.text for c in ranked] == ["Rocket", "Space bank"] and np.isfinite(ranked[1].score)


@pytest.mark.parametrize("form", FORMS)
def test_top_words(form):
    world = World.random(0)
    top = world.top_ten(2)
    scores = world.scores("top-words", None, form)[2]
    assert list(scores)[:10] == top
    assert scores[top[0]] == pytest.approx(world.p(top[0], 2))
    assert next(iter(world.scores(TopWords(words=3), None, form)[2])) == ", ".join(top[:3])
    mean = (world.p("bank", 2) + world.p("rate", 2)) / 2
    found = world.scores("top-words", ["bank rate"], form)[2]["bank rate"]
    assert found == pytest.approx(math.log(mean), abs=1e-5)


@pytest.mark.parametrize(
    "method", ["first-order", "first-order-cosine", "cbow", ZeroOrder(normalization="background")]
)
def test_methods_that_count_ask_for_texts(method):
    with pytest.raises(ValueError, match="Pass the texts"):
        label_topics(Topics([[1]], ["bank"]), method=method, candidates=["Bank"])


@pytest.mark.parametrize(
    ("make", "options"),
    [
        (FirstOrder, {"mu": -1}),
        (FirstOrder, {"mmr_lambda": 2}),
        (FirstOrder, {"smoothing": "laplace"}),
        (ZeroOrder, {"normalization": "none"}),
        (TopWords, {"words": 0}),
        (Ngrams, {"words": 2}),
        (Ngrams, {"words": (1.5, 2)}),
        (Ngrams, {"test": "z"}),
    ],
)
def test_bad_settings(make, options):
    with pytest.raises(ValueError, match=f"{next(iter(options))}=.* is not allowed"):
        make(**options)


def test_no_array_of_all_topics_by_all_names(monkeypatch):
    monkeypatch.setattr(shortlists, "_CELLS", 1 << 18)
    random = np.random.default_rng(0)
    vocab = [a + b + c for a in NOUNS for b in NOUNS for c in NOUNS]
    texts = random.choice(vocab, (300, 20)).tolist()
    names = [" ".join(pair) for pair in random.choice(vocab, (10_000, 2))]
    topics = Topics(sparse.csr_array(random.random((400, len(vocab))) > 0.98), vocab)
    tracemalloc.start()
    label_topics(topics, texts, method=FirstOrder(mmr_lambda=1), candidates=names, only=[0])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 400 * len(names) * 8


def test_numpy_settings_are_recorded_as_numbers():
    method = TopWords(words=np.int64(2))
    labels = label_topics(Topics([[1]], ["bank"]), ["A bank."], method=method)
    assert labels.provenance.settings["words"] == 2
