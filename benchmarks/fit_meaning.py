"""Fit the weights of `Embeddings`, and check them by leaving one corpus out.

The topics and their names are those of fit_weights.py. The weights maximise the judge's expected
score for a phrase drawn from a softmax over the shortlist. The consensus has weight 1.
"""

import argparse

import numpy as np
from fit_weights import named_scenes
from judge import NEAR_SYNONYM, embed
from quality import CORPORA
from scipy.optimize import minimize
from scipy.special import softmax

from topiclabel_plugins.methods import encoders
from topiclabel_plugins.methods.base import Request
from topiclabel_plugins.methods.embeddings import shortlisted
from topiclabel_plugins.methods.meanings import SIGNALS, meanings, signals

TEMPERATURE, PENALTY = 0.02, 0.01


def examples(data):
    """Yield (corpus, phrases × signals, the judge's cosine for each phrase)."""
    encode = encoders.load(encoders.ENGLISH)
    for corpus, scene, names in named_scenes(data):
        lists = {t: r.choices for t, r in shortlisted(Request(scene, list(names))).items()}
        topics = meanings(scene, lists, encode, texts=scene.has_short_texts, for_names=False)
        embed([choice.text for own in lists.values() for choice in own])
        for topic, meaning in topics.items():
            cosines = embed([choice.text for choice in meaning.choices]) @ embed([names[topic]])[0]
            yield corpus, signals(meaning), cosines


def fitted(rows, used):
    """Return weights for the signals that are in use, and 0 for the rest."""
    corpora, size = [row[0] for row in rows], max(len(row[2]) for row in rows)
    x = np.array([np.pad(own, [(0, size - len(own)), (0, 0)]) for _, own, _ in rows])
    y = np.array([np.pad(own, (0, size - len(own)), constant_values=-1) for _, _, own in rows])
    gain = y + 0.15 * (y >= NEAR_SYNONYM)
    share = np.array([(1 if c in CORPORA else 0.5) / corpora.count(c) for c in corpora])
    spread = np.mean([own.std(axis=0) for _, own, _ in rows], axis=0)
    fixed = np.array(SIGNALS) == "consensus"
    scale = used * ~fixed * spread[fixed] / spread

    def loss(free):
        scores = np.where(y > -1, x @ (fixed + free * scale), -np.inf)
        chances = softmax(scores / TEMPERATURE, axis=1)
        expected = (chances * gain).sum(axis=1)
        pull = chances * (gain - expected[:, None]) * (share / share.sum())[:, None]
        slope = np.einsum("tp,tps->s", pull, x) * scale / TEMPERATURE
        return PENALTY * free @ free - np.average(
            expected, weights=share
        ), 2 * PENALTY * free - slope

    return fixed + minimize(loss, np.zeros(len(SIGNALS)), jac=True, method="L-BFGS-B").x * scale


def held_out(rows, used):
    """Return each corpus's close and named under weights that were fitted without it."""
    figures = {}
    for name in dict.fromkeys(row[0] for row in rows):
        weights = fitted([row for row in rows if row[0] != name], used)
        picks = np.array([y[np.argmax(x @ weights)] for corpus, x, y in rows if corpus == name])
        figures[name] = picks.mean(), np.mean(picks >= NEAR_SYNONYM)
    return figures


def report(rows):
    weights = fitted(rows, np.ones(len(SIGNALS)))
    print(dict(zip(SIGNALS, weights.round(3).tolist(), strict=True)))
    print("close with each corpus left out:", *dict.fromkeys(row[0] for row in rows))
    for dropped in [None, *SIGNALS[1:]]:
        figures = held_out(rows, np.array(SIGNALS) != dropped)
        close, named = np.mean([figures[corpus] for corpus in CORPORA], axis=0)
        each = " ".join(f"{own:.3f}" for own, _ in figures.values())
        title = f"without {dropped}" if dropped else "all"
        print(f"{title:18} {each}; with people's names: close {close:.3f}, named {named:.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="the folder of corpora")
    report(list(examples(parser.parse_args().data)))
