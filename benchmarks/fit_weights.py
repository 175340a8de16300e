"""Fit the default method's weights, and check them by leaving one corpus out.

Each topic's shortlist is scored by the judge against the topic's name, and the weights are fitted
so that a softmax over the shortlist favours the nearest phrases. Names come from the categories of
three corpora, and from model_labelled_names.json for four corpora of other genres, at half weight.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from corpora import fit
from judge import NEAR_SYNONYM, embed, human_names
from quality import CORPORA
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from topiclabel_plugins.candidates.phrases import Phrases
from topiclabel_plugins.methods.key_phrases import AGREEMENT, scored
from topiclabel_plugins.methods.key_signals import SIGNALS, shortlists
from topiclabel_plugins.scenes.staging import read_model, stage

TEMPERATURE, PENALTY = 0.08, 0.01


def named_cases(data):
    """Yield (corpus, case, the name of each topic that has one)."""
    for corpus in CORPORA:
        for host, seed in (("tomotopy", 1), ("tomotopy", 2), ("gensim", 1), ("bertopic", 1)):
            case = fit(data, corpus, host, seed=seed)
            yield corpus, case, human_names(case)
    written = json.loads(Path(__file__).with_name("model_labelled_names.json").read_text("utf-8"))
    for corpus, names in written["names"].items():
        yield corpus, fit(data, corpus, topics=50, seed=2), {int(t): n for t, n in names.items()}


def named_scenes(data):
    """Yield (corpus, scene, names by position). No model counts for more than 70 topics."""
    for corpus, case, names in named_cases(data):
        scene = stage(read_model(case.model), case.texts).sample
        kept = list(names)[:: 1 + len(names) // 70]
        yield corpus, scene, {scene.ids.index(topic): names[topic] for topic in kept}


def examples(data):
    """Yield (corpus, shortlist, the judge's cosine for each of its phrases)."""
    for corpus, scene, names in named_scenes(data):
        candidates, lists = shortlists(Phrases().candidates(scene), list(names), only_held=True)
        texts = [[candidates.text(n) for n in own.numbers[~own.flawed].tolist()] for own in lists]
        embed([text for own in texts for text in own])
        for own, phrases in zip(lists, texts, strict=True):
            cosines = np.zeros(len(own.numbers))
            cosines[~own.flawed] = embed(phrases) @ embed([names[own.topic]])[0]
            yield corpus, own, cosines


def fitted(rows, used):
    """Return weights for the signals that are in use, and 0 for the rest."""
    corpora = [corpus for corpus, _, _ in rows]
    signals = [own.signals[~own.flawed] * used for _, own, _ in rows]
    scale = np.concatenate(signals).std(axis=0) + 1e-9
    cosines = [cosine[~own.flawed] for _, own, cosine in rows]
    targets = [softmax((c + 0.15 * (c >= NEAR_SYNONYM)) / TEMPERATURE) for c in cosines]
    # Corpora count alike, and a topic counts less if no phrase is near its name.
    share = np.array([(1 if c in CORPORA else 0.5) / corpora.count(c) for c in corpora])
    share *= [c.max() ** 2 for c in cosines]

    def loss(weights, bonuses):
        total, slope = PENALTY * weights @ weights, 2 * PENALTY * weights
        for x, bonus, target, part in zip(
            signals, bonuses, targets, share / share.sum(), strict=True
        ):
            logs = log_softmax(x @ (weights / scale) + bonus)
            total -= part * target @ logs
            slope = slope + part * (np.exp(logs) - target) @ x / scale
        return total, slope

    # The bonus for agreement depends on the weights, so the two are worked out in turn.
    weights = np.zeros(len(SIGNALS))
    for _ in range(3):
        now = weights / scale
        bonuses = [
            (scored(own, now, AGREEMENT) - scored(own, now, 0))[~own.flawed] for _, own, _ in rows
        ]
        weights = minimize(loss, weights, (bonuses,), jac=True, method="L-BFGS-B", tol=1e-5).x
    return weights / scale


def held_out(rows, used):
    """Return each corpus's mean cosine under weights that were fitted without it."""
    means = {}
    for name in dict.fromkeys(corpus for corpus, _, _ in rows):
        weights = fitted([row for row in rows if row[0] != name], used)
        picks = [y[scored(own, weights, AGREEMENT).argmax()] for c, own, y in rows if c == name]
        means[name] = np.mean(picks)
    return means


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="the folder of corpora")
    rows, everything = list(examples(parser.parse_args().data)), np.ones(len(SIGNALS))
    print(dict(zip(SIGNALS, fitted(rows, everything).round(2).tolist(), strict=True)))
    print("close with each corpus left out:", *dict.fromkeys(row[0] for row in rows))
    for dropped in [None, *SIGNALS]:
        means = held_out(rows, np.array(SIGNALS) != dropped)
        figures = " ".join(f"{mean:.3f}" for mean in means.values())
        print(f"{'without ' + dropped if dropped else 'all':22} {figures}", flush=True)


if __name__ == "__main__":
    main()
