"""A topic-model library that knows nothing of labels: probabilistic latent semantic analysis."""

import re
from collections import Counter

import numpy as np


class PLSA:
    """Fits topics by expectation maximisation. Save it with pickle."""

    def __init__(self, topics, iterations=50):
        self.topics, self.iterations = topics, iterations

    def fit(self, texts):
        bags = [Counter(re.findall(r"[a-z]{4,}", text.lower())) for text in texts]
        spread = Counter(word for bag in bags for word in bag)
        self.words = sorted(word for word, n in spread.items() if 3 <= n <= len(texts) / 5)
        counts = np.array([[bag[word] for word in self.words] for bag in bags], float)

        random = np.random.default_rng(0)
        phi = random.dirichlet(np.ones(len(self.words)), self.topics)
        theta = np.ones((len(texts), self.topics))
        for _ in range(self.iterations):
            ratios = counts / (theta @ phi + 1e-12)
            theta, phi = theta * (ratios @ phi.T), phi * (theta.T @ ratios)
            phi /= phi.sum(axis=1, keepdims=True)
        self.word_weights = phi
        return self
