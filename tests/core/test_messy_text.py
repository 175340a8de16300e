"""Labels read as people write, whatever else is in the texts."""

import random

import models
import pytest

from topiclabel_plugins import Topics, label_clusters, label_topics

FRAMES = [
    "The {} was in the news.",
    "We heard about the {} and left.",
    "It is the {} that matters, they said.",
    "Some of them like the {}, but not all.",
    "Nobody asked about the {}.",
]


def labels_for(phrases, spoil=lambda text, number: text):
    draw = random.Random(0)
    clusters = [n % len(phrases) for n in range(20 * len(phrases))]
    texts = [" ".join(f.format(phrases[c]) for f in draw.sample(FRAMES, 2)) for c in clusters]
    return list(label_clusters([spoil(t, n) for n, t in enumerate(texts)], clusters).values())


@pytest.mark.parametrize(
    ("written", "label"),
    [
        ("C++ compiler", "C++ compiler"),
        ("COVID-19 vaccine", "COVID-19 vaccine"),
        ("U.S. economy", "U.S. economy"),
        ("R&D budget", "R&D budget"),
        ("Bank of England", "Bank of England"),
        ("NASA", "NASA"),
        ("iPhone battery", "iPhone battery"),
        ("Osama bin Laden", "Osama bin Laden"),
        ("Food and Drug Administration", "Food and Drug Administration"),
        ("General Motors Corp.", "General Motors"),
        ("Pope John Paul II", "Pope John Paul II"),
    ],
)
def test_a_phrase_keeps_its_spelling(written, label):
    assert labels_for([written, "exchange rate", "space shuttle"])[0] == label


SPOILERS = {
    "address": lambda t, n: f"{t} https://example.org/page/{n % 3}/story me{n % 3}@example.org",
    "html": lambda t, n: f'<div class="story style{n % 3}"><p>{t}</p><br /></div>&nbsp;',
    "hashtags": lambda t, n: f"{t} #tag{'abc'[n % 3]} #breaking @desk{n % 3}",
    "curly quotes": lambda t, n: f"“{t}” They didn’t and won’t.",
    "headline": lambda t, n: f"{t.upper()} {t}",
    "capitals only": lambda t, n: t.upper(),
    "boilerplate": lambda t, n: (
        f"Daily Gazette Media Group. {t} Subscribe to our premium newsletter."
    ),
}


@pytest.mark.parametrize("name", SPOILERS)
def test_noise_never_spoils_a_label(name):
    phrases = ["budget deficit", "exchange rate", "space shuttle"]
    assert labels_for(phrases, SPOILERS[name]) == [
        "Budget deficit",
        "Exchange rate",
        "Space shuttle",
    ]


def test_a_phrase_survives_the_removal_of_its_stop_word():
    texts = [f.format(p) for f in FRAMES for p in ("Bank of England", "space shuttle")]
    topics = Topics([[1, 1, 0, 0], [0, 0, 1, 1]], ["bank", "england", "space", "shuttle"])
    assert label_topics(topics, texts)[0] == "Bank of England"


def test_a_request_loses_its_possessive():
    asks = [
        "How do I reset my passcode?",
        "I need to reset my passcode",
        "Can I reset the passcode?",
    ]
    others = [
        "Why was my transfer declined?",
        "Why is my transfer declined",
        "Was the transfer declined?",
    ]
    labels = label_clusters((asks + others) * 5, ([0] * 3 + [1] * 3) * 5)
    assert list(labels.values()) == ["Reset passcode", "Transfer declined"]


def test_a_complaint_keeps_its_negation():
    asks = ["Why isn't my card working?", "My card isn't working", "The card is not working"]
    others = ["I lost my phone", "Help, lost my phone", "I have lost my phone!"]
    labels = label_clusters((asks + others) * 5, ([0] * 3 + [1] * 3) * 5)
    assert list(labels.values()) == ["Card isn't working", "Lost phone"]


def test_a_questions_verb_is_no_noun():
    asks = [
        "Why did my transfer fail?",
        "When will my transfer arrive?",
        "Will my transfer be sent?",
    ]
    labels = label_clusters(
        [*asks, "The space shuttle flew."] * 5, [0, 0, 0, 1] * 5, alternatives=9
    )
    assert [choice.text for choice in labels.ranked(0)] == ["Transfer"]


def test_an_order_keeps_its_verb():
    asks = [
        "flip a coin",
        "can you flip a coin",
        "flip a coin for me",
        "what time is it",
        "the time please",
        "is it time",
    ]
    assert list(label_clusters(asks * 5, [0, 0, 0, 1, 1, 1] * 5).values()) == ["Flip coin", "Time"]


def test_no_phrase_crosses_punctuation():
    texts = ["Apples, pears. Plums; figs"] * 6 + ["The space shuttle flew"] * 6
    choices = label_clusters(texts, [0] * 6 + [1] * 6, alternatives=10).ranked(0)
    assert all(" " not in strand for c in choices for strand in c.text.split(" and "))


@pytest.mark.parametrize(
    "monster",
    ["x" * 1_000_000, "word " * 1_000_000, "a-" * 300_000, "<a " * 200_000, "字" * 200_000],
    ids=lambda m: m[:2],
)
def test_a_monstrous_text_spoils_nothing(monster):
    texts = [f.format(p) for f in FRAMES for p in ("exchange rate", "space shuttle")]
    topics = Topics([[1, 1, 0, 0], [0, 0, 1, 1]], ["exchange", "rate", "space", "shuttle"])
    assert list(label_topics(topics, [*texts, monster]).values()) == [
        "Exchange rate",
        "Space shuttle",
    ]


def test_news_in_capitals_gets_labels_in_sentence_case(texts):
    labels = label_topics(models.fit(topics=10), [text.upper() for text in texts], alternatives=5)
    words = {word for t in labels for choice in labels.ranked(t) for word in choice.text.split()}
    assert "Afghanistan" in words
    assert not [word for word in words if word.isupper() and len(word) > 4]


def test_half_a_surrogate_pair_does_not_stop_a_save(tmp_path):
    labels = label_clusters(["The space shuttle \ud83d flew."] * 3, [0] * 3)
    labels.save(tmp_path / "labels.json")
    assert labels.explain(0).quotes[0].text == "The space shuttle ?"


@pytest.mark.parametrize("method", [None, "top-words"])
def test_an_empty_string_in_the_vocabulary_is_no_label(method):
    topics = Topics([[1, 0], [0, 1]], ["", "tax"])
    assert label_topics(topics, ["a tax"], method=method).to_dict()[0] == "Empty topic"


def test_tokens_split_at_spaces_keep_their_punctuation_out_of_labels():
    tokens = [["the", "budget", "deficit,", "they", "said."], ["the", "budget", "deficit."]] * 4
    assert label_clusters(tokens, [0] * 8)[0] == "Budget"
