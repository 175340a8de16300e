import math
from collections import Counter

import models
import nltk
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from literal import NOUNS, World
from scipy.stats import chi2_contingency

from topiclabel_plugins import Ngrams, NounPhrases, Topics, label_topics
from topiclabel_plugins.candidates import tally
from topiclabel_plugins.candidates.chunks import LONGEST, default_tags
from topiclabel_plugins.candidates.given import locate
from topiclabel_plugins.corpus import record
from topiclabel_plugins.corpus.word_classes import Tag
from topiclabel_plugins.scenes.staging import read_model, stage

quick = settings(derandomize=True, deadline=None, max_examples=15, database=None)
PENN = {Tag.NOUN: "NN", Tag.PLURAL: "NNS", Tag.NAME: "NNP", Tag.ADJECTIVE: "JJ"}


def scene_of(texts, vocab=NOUNS, phi=None, theta=None):
    phi = np.ones((1, len(vocab))) if phi is None else phi
    return stage(Topics(phi, vocab, theta).fitted(), texts, language="en")


def counted(candidates):
    return {candidates.text(c).lower(): int(candidates.counts[c]) for c in range(len(candidates))}


@pytest.fixture(scope="module")
def news():
    return stage(read_model(models.fit()), models.texts())


def statistic(test, both, first, second, total):
    expected = first * second / total
    if test == "t":
        return (both / total - expected / total) / math.sqrt(both / total / total)
    if test == "pmi":
        return math.log(both / total / (first / total * second / total))
    table = [[both, first - both], [second - both, total - first - second + both]]
    return math.copysign(chi2_contingency(table, correction=False)[0], both - expected)


@pytest.mark.parametrize("test", ["t", "chi2", "pmi"])
@quick
@given(st.integers(0, 10_000))
def test_bigrams_rank_by_the_textbook_statistic(test, seed):
    world = World.random(seed, texts=90)
    words = Counter(word for text in world.texts for word in text)
    bigrams = {name: count for name, count in world.bigrams().items() if count >= 3}
    scores = {
        name: statistic(test, count, *map(words.get, name.split()), words.total())
        for name, count in bigrams.items()
    }
    found = counted(Ngrams(test=test, top=8).candidates(scene_of(world.texts)))
    assert [scores[name] for name in found] == pytest.approx(sorted(scores.values())[::-1][:8])
    assert found.items() <= bigrams.items()


@quick
@given(st.integers(0, 10_000), st.integers(1, 3))
def test_longer_ngrams_are_all_counted(seed, least):
    texts = World.random(seed).texts
    runs = Counter(" ".join(r) for t in texts for n in (1, 2, 3, 4) for r in nltk.ngrams(t, n))
    found = Ngrams(words=(1, 4), min_count=least).candidates(scene_of(texts))
    assert counted(found) == {name: count for name, count in runs.items() if count >= least}


def test_ngrams_have_no_function_word_at_an_end_and_cross_no_punctuation():
    texts = ["In the Court of Appeals, judges of the land set a prime rate for zebra emus."] * 3
    found = Ngrams().candidates(scene_of(texts, ["court", "appeals", "judges", "rate"]))
    assert {found.text(c) for c in range(len(found))} == {"Court of Appeals", "Prime rate"}


def test_bags_give_the_models_terms():
    found = Ngrams().candidates(scene_of([[(0, 2), (1, 1)], [(0, 1)]]))
    assert counted(found) == {"bank": 3}
    found = Ngrams().candidates(scene_of([[(0, 3), (1, 3)]], ["new_york", "bank"]))
    assert {"new york", "bank"} <= counted(found).keys()


@pytest.mark.parametrize(
    "source", [Ngrams(words=(1, 3)), NounPhrases(), NounPhrases(per_topic=True)]
)
def test_counts_add_up_over_parts(monkeypatch, news, source):
    whole = source.candidates(news)
    monkeypatch.setattr(record, "PART_SIZE", 5000)
    monkeypatch.setattr(tally, "_AT_ONCE", 0)
    parts = source.candidates(news)
    assert len(list(news.corpus.parts())) > 10 and len(whole) > 20
    assert (parts.starts == whole.starts).all() and (parts.edges == whole.edges).all()


@quick
@given(st.integers(0, 100), st.sampled_from([0, 1, 50, 300_000]))
def test_hash_index(seed, size):
    random = np.random.default_rng(seed)
    values = random.integers(0, 2**64, size + 5, np.uint64)
    hashes = random.choice(values, size)
    first = dict(zip(hashes[::-1].tolist(), range(size - 1, -1, -1), strict=True))
    index = tally.HashIndex(hashes)
    assert index.firsts.tolist() == [first[value] for value in hashes.tolist()]
    assert index.find(values).tolist() == [first.get(value, -1) for value in values.tolist()]


def nltk_chunks(tagged, pattern="<JJ|NN.*>*<NN.*>"):
    tree = nltk.RegexpParser(f"NP: {{{pattern}}}").parse(tagged)
    found = [[word for word, _ in chunk] for chunk in tree.subtrees(lambda t: t.label() == "NP")]
    return [chunk for chunk in found if len(chunk) <= LONGEST]


def our_chunks(source, scene):
    own = source.tally(scene)
    found = own.top(own.counts, None)
    return sorted(list(range(s, s + n)) for s, n in zip(found.starts, found.lengths, strict=True))


def test_chunks_agree_with_nltk_on_real_text(news):
    tagged = [(at, PENN.get(tag, "X")) for at, tag in enumerate(default_tags(news)[:20_000])]
    expected = nltk_chunks(tagged)[:-1]
    assert len(expected) > 3000
    assert our_chunks(NounPhrases(), news)[: len(expected)] == expected


@pytest.mark.parametrize(
    ("language", "pattern"), [("en", "<JJ|NN.*>*<NN.*>"), ("fr", "<NN.*><JJ|NN.*>*")]
)
@settings(quick, max_examples=60)
@given(st.lists(st.sampled_from(["JJ", "JJ", "NN", "NNS", "NNP", "VBD"]), min_size=1, max_size=40))
def test_chunks_agree_with_nltk_on_any_tags(language, pattern, tags):
    scene = stage(Topics([[1]], ["bank"]).fitted(), [["bank"] * len(tags)], language=language)
    found = our_chunks(NounPhrases(tagger=lambda words: tags), scene)
    assert found == nltk_chunks(list(enumerate(tags)), pattern)


def test_a_real_nltk_tagger_and_universal_tags():
    scene = scene_of(["They saw green banks, and rate them.", ""], ["banks", "rate"])
    tagger = nltk.RegexpTagger([("green", "JJ"), ("banks|,", "NNS"), (".*", "VB")])
    assert counted(NounPhrases(tagger=tagger.tag).candidates(scene)) == {"green banks": 1}
    universal = {"saw": "ADJ", "green": "PROPN", "banks": "NOUN"}
    source = NounPhrases(tagger=lambda words: [universal.get(word, "X") for word in words])
    assert counted(source.candidates(scene)) == {"saw green banks": 1}
    assert "0x" not in repr(source)
    with pytest.raises(ValueError, match="one tag, or one"):
        NounPhrases(tagger=lambda words: ["NN"]).candidates(scene)
    with pytest.raises(TypeError, match="pos_tag"):
        NounPhrases(tagger="spacy")


def test_the_most_frequent_chunks_are_kept(news):
    own = NounPhrases(top=None).candidates(news).counts
    assert NounPhrases(top=50).candidates(news).counts.tolist() == sorted(own)[::-1][:50]


def test_a_topics_chunks_come_from_its_texts_and_hold_two_top_words():
    texts = ["A bank rate, a bank bank and a big bank.", "A rate bank and a court judge."]
    phi = np.zeros((2, len(NOUNS)))
    phi[0, :2] = phi[1, 2:4] = 1
    found = NounPhrases(per_topic=True).candidates(scene_of(texts, phi=phi, theta=np.eye(2)))
    own = [[found.text(c) for c in np.flatnonzero(found.open_to(topic))] for topic in (0, 1)]
    assert own == [["Bank rate"], ["Court judge"]]


@quick
@given(st.integers(0, 100), st.lists(st.lists(st.sampled_from(NOUNS[:4]), max_size=4), max_size=20))
def test_names_are_found_wherever_they_occur(seed, names):
    texts = World.random(seed).texts
    found = locate(scene_of(texts), [" ".join(name).title() for name in names])
    assert found.counts.tolist() == [
        sum(list(run) == name for text in texts for run in nltk.ngrams(text, len(name) or 99))
        for name in names
    ]


def test_names_match_through_the_models_stems_and_within_one_text():
    texts = ["Interest rates and the economy of a running bank", "Rate, bank. The interest rate."]
    scene = scene_of(texts, ["interest", "rate", "economi", "run", "bank"])
    names = ["interest rate", "INTEREST_RATES", "bank rate", "rate bank", "emu rate", "?"]
    assert locate(scene, names).counts.tolist() == [2, 2, 0, 0, 0, 0]


def test_names_as_tables_hold_them():
    topics, names = Topics([[3, 1]], ["bank", "rate"]), ["Bank", None, float("nan"), " Rate "]

    def ranked(candidates):
        labels = label_topics(topics, method="zero-order", candidates=candidates)
        return [choice.text for choice in labels.ranked(0)]

    assert ranked(pd.Series(names)) == ranked(np.array(["Bank", "Rate"])) == ["Bank", "Rate"]
    assert ranked(pd.Series({"Bank": 1, "Rate": 9})) == ["Rate", "Bank"]
    for bad in ("Bank", [], [""], {"Bank": 0}, {"Bank": "x"}, [3], Ngrams, pd.DataFrame(names)):
        with pytest.raises((TypeError, ValueError), match="candidates"):
            ranked(bad)
