"""A small world of texts and topics, and the papers' formulas written out word by word."""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from topiclabel_plugins import Topics, label_topics

NOUNS = "bank rate court judge space rocket farm wheat army tank music guitar".split()  # noqa: SIM905


@dataclass
class World:
    """Token lists and topics over ``NOUNS``. The texts never have the last noun."""

    texts: list
    phi: np.ndarray

    @classmethod
    def random(cls, seed, texts=40, topics=3):
        random = np.random.default_rng(seed)
        phi = random.dirichlet(np.full(len(NOUNS), 0.5), topics)
        seen = phi[:, :-1] + 0.01
        seen /= seen.sum(axis=1, keepdims=True)
        words = [
            random.choice(NOUNS[:-1], random.integers(2, 9), p=seen[number % topics]).tolist()
            for number in range(texts)
        ]
        return cls(words, phi)

    def scores(self, method, candidates, form=np.asarray):
        """The library's score for each topic and candidate."""
        topics = Topics(form(self.phi), NOUNS)
        labels = label_topics(
            topics, self.texts, method=method, candidates=candidates, alternatives=500
        )
        return [{c.text.lower(): c.score for c in labels.ranked(topic)} for topic in labels]

    def bigrams(self):
        return Counter(f"{a} {b}" for t in self.texts for a, b in pairwise(t))

    def holders(self, label):
        return {n for n, text in enumerate(self.texts) if f" {label} " in f" {' '.join(text)} "}

    def together(self, label):
        """c(w, l) for each word that the texts have."""
        return {w: len(self.holders(w) & self.holders(label)) for w in NOUNS if self.holders(w)}

    def pmi(self, label, smoothing):
        total = len(self.texts)
        p_label = len(self.holders(label)) / total
        return {
            word: math.log(
                (count + smoothing) / total / (len(self.holders(word)) / total) / p_label
            )
            for word, count in self.together(label).items()
            if count + smoothing
        }

    def expected_pmi(self, label, topic, smoothing):
        if not self.holders(label):
            words = [word for word in label.split() if word in NOUNS and self.holders(word)]
            return np.mean([self.expected_pmi(word, topic, smoothing) for word in words])
        return sum(self.p(word, topic) * pmi for word, pmi in self.pmi(label, smoothing).items())

    def divergence(self, one, other, smoothing):
        p, q = (np.array(list(self.together(x).values())) + smoothing for x in (one, other))
        return float(np.sum(p / p.sum() * np.log(p / p.sum() / (q / q.sum()))))

    def p(self, word, topic):
        return self.phi[topic, NOUNS.index(word)]

    def top_ten(self, topic):
        return sorted(NOUNS, key=lambda word: -self.p(word, topic))[:10]


FORMS = [np.asarray, sparse.csr_array]


def discriminated(scores, topic, mu):
    others = [score for position, score in enumerate(scores) if position != topic]
    return scores[topic] - mu * sum(others) / len(others)


def cosine(one, other):
    """Of two vectors given as dicts."""
    product = sum(value * other.get(key, 0) for key, value in one.items())
    return product / math.hypot(*one.values()) / math.hypot(*other.values())
