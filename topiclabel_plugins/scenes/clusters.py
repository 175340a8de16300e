"""What clusters need before they can be treated as topics."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from topiclabel_adapters.base import Clustering, Fitted
from topiclabel_plugins.common.arrays import dense, normalised, pairs
from topiclabel_plugins.corpus import english, order_checks
from topiclabel_plugins.corpus.languages import Language
from topiclabel_plugins.corpus.record import Corpus
from topiclabel_plugins.corpus.tokens import is_unspaced
from topiclabel_plugins.corpus.word_classes import Tag, classify
from topiclabel_plugins.scenes.record import Scene


def cluster_words(
    corpus: Corpus, language: Language, sums: sparse.csr_array, stop_words: frozenset[str]
) -> np.ndarray:
    """Return the words that say something, given clusters × words counts."""
    classes = classify(corpus.words, language)
    says = classes >= Tag.ADVERB
    if language.code == "en":
        says &= ~corpus.word_mask(english.VAGUE_WORDS | english.TITLES)
    else:
        # Stop lists hold some content words, which show by keeping to one cluster.
        listed = np.flatnonzero(classes == Tag.FUNCTION)
        rates = dense(normalised(sums)[:, listed])
        keeps_to_one = rates.max(axis=0) > max(0.5, 1.8 / len(rates)) * rates.sum(axis=0)
        says[[word for word in listed[keeps_to_one] if len(corpus.words[word]) > 4]] = True
    says &= ~corpus.word_mask(stop_words)
    kept = np.flatnonzero(says if says.any() else classes != Tag.BREAK)
    if not len(kept):
        raise ValueError("texts hold no words. Pass the texts that were clustered.")
    return kept


def short_terms(clustering: Clustering) -> list[str]:
    """A vectorizer that cannot cut a script has whole clauses for terms, which are of no use."""
    terms = [term for term in (clustering.terms or list)() if is_unspaced(term) and " " not in term]
    return terms if sum(map(len, terms)) <= 5 * len(terms) else []


def check_order(scene: Scene, clustering: Clustering, led: np.ndarray) -> None:
    """Refuse texts that lack the host's keywords for their clusters."""
    index = scene.tie.vocabulary.index
    found = [
        (topic, index[word])
        for topic, keywords in enumerate(clustering.keywords)
        for word in set(" ".join(keywords).lower().split()) & index.keys()
    ]
    topics, units = np.array(found, int).reshape(-1, 2).T
    pools = [scene.ids.index(topic) for topic in scene.fitted.fixed_labels if topic in scene.ids]
    keywords = pairs(topics, units, scene.phi.shape)
    order_checks.check_keywords(scene.counts, keywords, np.where(np.isin(led, pools), -1, led))


def from_keywords(fitted: Fitted) -> Fitted:
    """With no texts, the host's ranked keywords stand in for φ."""
    assert fitted.clustering is not None
    index: dict[str, int] = {}
    found = [
        (topic, index.setdefault(word, len(index)), rank)
        for topic, keywords in enumerate(fitted.clustering.keywords)
        for rank, word in enumerate(filter(None, keywords))
    ]
    if not found:
        raise ValueError(
            "These clusters have no words of their own. Pass the texts that were clustered."
        )
    topics, terms, ranks = np.array(found).T
    phi = normalised(pairs(topics, terms, (len(fitted.ids), len(index)), 1 / (2 + ranks)))
    return replace(fitted, vocab=list(index), phi=phi)
