"""Whatever was done to the words before fitting, labels read as the texts do."""

import re
from functools import cache

import numpy as np
import pytest
import tomotopy
from gensim.corpora import Dictionary
from gensim.models import LdaModel, TfidfModel
from gensim.models.phrases import ENGLISH_CONNECTOR_WORDS, Phrases
from gensim.parsing.preprocessing import STOPWORDS, preprocess_string
from gensim.utils import simple_preprocess
from nltk.stem import LancasterStemmer, PorterStemmer, SnowballStemmer
from textblob import Word
from textblob.en import tag

from topiclabel_plugins import LabelWarning, Topics, label_topics
from topiclabel_plugins.corpus import english
from topiclabel_plugins.corpus.vocabulary import Vocabulary
from topiclabel_plugins.scenes.staging import read_model, stage


def plain(text):
    return [word for word in simple_preprocess(text) if word not in STOPWORDS]


def each_word(change):
    return lambda texts: [list(map(cache(change), plain(text))) for text in texts]


def phrased(texts):
    tokens = [simple_preprocess(text) for text in texts]
    joiner = Phrases(tokens, min_count=3, connector_words=ENGLISH_CONNECTOR_WORDS)
    return [[word for word in joiner[words] if word not in STOPWORDS] for words in tokens]


PREPARATIONS = {
    "plain": (each_word(str), "plain"),
    "cased": (lambda texts: [re.findall(r"[A-Za-z]{4,}", text) for text in texts], "plain"),
    "stop words": (lambda texts: list(map(simple_preprocess, texts)), "plain"),
    "porter": (each_word(PorterStemmer().stem), "stemmed"),
    "gensim's": (lambda texts: list(map(preprocess_string, texts)), "stemmed"),
    "snowball": (each_word(SnowballStemmer("english").stem), "stemmed"),
    "lancaster": (each_word(LancasterStemmer().stem), "stemmed"),
    "singular": (
        each_word(lambda w: str(Word(w).singularize()) if english.singular(w) else w),
        "lemmatised",
    ),
    "nouns": (
        lambda texts: [
            [w.lower() for w, t in tag(x) if t[:2] == "NN" and w.isalpha()] for x in texts
        ],
        "plain or lemmatised",
    ),
    "phrased": (phrased, "plain"),
}


def fitted(tokens):
    model = tomotopy.LDAModel(k=8, min_df=2, seed=1)
    for words in tokens:
        model.add_doc(words)
    model.train(100, workers=1)
    return model


def assert_written(labels, texts):
    everything = " ".join(texts).lower()
    for label in labels.values():
        for strand in label.lower().split(" and "):
            assert re.search(rf"\b{re.escape(strand)}\b", everything), label


@pytest.mark.parametrize("name", PREPARATIONS)
def test_raw_texts_give_written_phrases(name, texts):
    prepare, preparation = PREPARATIONS[name]
    model = fitted(prepare(texts))
    scene = stage(read_model(model), texts)
    assert scene.tie.preparation in preparation
    assert np.array_equal(scene.leading, [np.argmax(doc.get_topic_dist()) for doc in model.docs])
    labels = label_topics(model, texts)
    assert_written(labels, texts)
    assert sum(" " in label for label in labels.values()) >= 3


def test_stems_alone_give_whole_words(texts):
    labels = label_topics(fitted(PREPARATIONS["porter"][0](texts)))
    known = set(re.findall("[a-z]+", " ".join(texts).lower())) | set(english.lexicon())
    assert set(" ".join(labels.values()).lower().split()) <= known


def test_a_stemmed_model_gets_monetary_policy():
    texts = ["They set monetary policy.", "Monetary policy is tight.", "On monetary policy, no."]
    topics = Topics([[1, 1, 0], [0, 0, 1]], ["monetari", "polici", "cat"])
    labels = label_topics(topics, [*texts, "The cats sleep."] * 3)
    assert labels[0] == "Monetary policy"
    assert [word for word, _ in labels.entries[0].top_words] == ["monetary", "policy"]


def test_accents_come_back():
    texts = ["Le café crème est bon.", "Un café crème pour la route.", "Le thé est chaud."] * 4
    assert (
        label_topics(Topics([[1, 1, 0], [0, 0, 1]], ["cafe", "creme", "the"]), texts)[0]
        == "Café crème"
    )


def test_tf_idf_weights_are_the_users_own_theta(texts):
    tokens = list(map(plain, texts))
    words = Dictionary(tokens)
    weighted = list(TfidfModel(dictionary=words)[[words.doc2bow(t) for t in tokens]])
    model = LdaModel(weighted, 4, words, passes=3, random_state=0)
    labels = label_topics(model, texts[::-1], corpus=iter(weighted))
    expected = model.inference(weighted)[0].argmax(axis=1)[::-1]
    assert np.mean(labels.documents()["topic"].to_numpy() == expected) > 0.9
    assert_written(labels, texts)


def test_joined_terms_replace_their_words_and_ngrams_do_not():
    for term, expected in (("new_york", [1, 0, 1]), ("new york", [2, 1, 1])):
        counts = Vocabulary(["new", "york", term]).phrase_counts(
            np.array([0, 1, 0, 1]), np.array([0, 0, 0, 1]), 2
        )
        assert counts.toarray().tolist() == [expected, [0, 1, 0]]


def test_bags_of_words_invent_no_phrases(texts):
    words = Dictionary(map(plain, texts))
    bags = [words.doc2bow(plain(text)) for text in texts]
    labels = label_topics(LdaModel(bags, 5, words, random_state=0), bags, alternatives=5)
    strands = [s for topic in labels for c in labels.ranked(topic) for s in c.text.split(" and ")]
    assert len(strands) > 10
    assert not any(" " in strand for strand in strands)


def test_no_texts_says_what_they_would_add():
    with pytest.warns(LabelWarning, match="Pass the texts"):
        labels = label_topics(Topics([[5, 1, 0], [0, 1, 5]], ["new_york", "said", "cricket"]))
    assert list(labels.values()) == ["New York", "Cricket"]


def test_removed_top_words_do_not_make_a_model_look_lemmatised():
    texts = ["My card and account are new.", "Two cards, two accounts.", "A card for a card."] * 9
    topics = Topics([[1, 1, 1]], ["cards", "accounts", "new"])
    assert stage(read_model(topics), texts).tie.preparation == "plain"


def test_a_removed_stop_word_does_not_pass_for_a_kept_word_with_its_stem():
    vocab = ["have", "space", "shuttl", "exchang", "rate"]  # "have" is from "having".
    topics = Topics([[1, 200, 200, 0, 0], [1, 0, 0, 200, 200]], vocab)
    texts = ["They have space shuttles.", "We have exchange rates."] * 20
    tie = stage(read_model(topics), texts).tie
    assert tie.positions(["have", "having", "shuttles"]).tolist() == [-1, 0, 2]
