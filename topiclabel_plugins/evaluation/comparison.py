"""Methods side by side on one model."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from topiclabel_adapters.base import TopicId
from topiclabel_adapters.notices import require
from topiclabel_plugins.api.shared import host_name
from topiclabel_plugins.evaluation.gold import check_titles, gold_in
from topiclabel_plugins.evaluation.lin import lin_score, wordnet
from topiclabel_plugins.labelling import Plan, label_scene
from topiclabel_plugins.labels.fingerprints import fingerprints
from topiclabel_plugins.labels.topic_labels import TopicLabels
from topiclabel_plugins.methods.cosines import MaxEntropy, check_max_entropy, too_diffuse
from topiclabel_plugins.scenes.staging import Tokenizer, host_of, read_model, stage

if TYPE_CHECKING:
    import pandas as pd

_UNTRAINED = ("key-phrases", "first-order", "zero-order", "letter-trigrams", "top-words")


def compare(
    model: Any,
    texts: Any = None,
    methods: Iterable[Any] | Mapping[str, Any] = _UNTRAINED,
    *,
    titles: Any = None,
    gold: Mapping[TopicId, str] | None = None,
    candidates: Any = None,
    alternatives: int = 3,
    max_entropy: MaxEntropy = "auto",
    quotes: bool = True,
    corpus: Any = None,
    language: str | None = None,
    tokenizer: Tokenizer | None = None,
) -> "pd.DataFrame":
    """Label a model with several methods, and return a row for each. The model is not changed.

    Parameters
    ----------
    model, texts, candidates, alternatives, quotes
        As for ``label_topics``. The texts are read once.
    methods : list, or dict from a row's name to a method
        By default, those that need no training and no download.
    titles : iterable of str, optional
        One for each text, from which gold labels are made.
    gold : mapping from topic id to str, optional
        Gold labels of your own, or from ``aligned_gold_labels``.
    max_entropy : float, "auto" or None
        Topics with a higher entropy are left out of the figures, as in ``meaningless_topics``.
    corpus, language, tokenizer
        As for ``label_topics``.

    Returns
    -------
    pandas.DataFrame
        Means over the ``topics`` that pass the filter and, if there are gold labels, have one:
        the ``lin`` score (only then), ``coverage``, ``words`` in a label, and the shares of labels
        that are ``distinct`` and ``weak``. ``.attrs["labels"]`` has each method's ``TopicLabels``,
        and ``.attrs["gold"]`` the gold labels.

    Examples
    --------
    >>> from topiclabel_plugins import Topics
    >>> topics = Topics([[2, 1]], ["space", "shuttle"])
    >>> table = compare(topics, ["The space shuttle is up."], ["top-words", "first-order"])
    >>> table["words"].to_dict()
    {'top-words': 1.0, 'first-order': 2.0}
    """
    pandas = require("pandas", "pandas")
    plans = _plans(methods, candidates, alternatives, quotes)
    check_max_entropy(max_entropy)
    if titles is not None and gold is not None:
        raise TypeError("Pass titles or gold, not both: gold labels are made from the titles.")
    if titles is not None:
        check_titles(titles, texts)
    if titles is not None or gold is not None:
        wordnet()  # Fail before the work, not after it.
    scene = stage(read_model(model), texts, corpus=corpus, language=language, tokenizer=tokenizer)
    if titles is not None:
        gold = gold_in(scene, titles)
    elif gold is not None:
        gold = dict(gold.items())
        if unknown := [topic for topic in gold if topic not in scene.ids]:
            raise ValueError(f"gold has {unknown[0]!r}, which is no topic of this model.")
    is_diffuse, sketches = too_diffuse(scene.phi, max_entropy), fingerprints(scene.fitted)
    judged = {
        topic
        for topic, diffuse in zip(scene.ids, is_diffuse, strict=True)
        if not diffuse
        and topic not in scene.fitted.fixed_labels
        and (gold is None or topic in gold)
    }
    if not judged:
        raise ValueError(
            "No topic both passes the entropy filter and has a gold label. "
            "Pass max_entropy=None, or more gold labels."
        )
    labels = {
        name: TopicLabels(
            [replace(entry, fingerprint=sketches[entry.id]) for entry in label_scene(scene, plan)],
            plan.provenance(scene, host_name(host_of(model))),
        )
        for name, plan in plans.items()
    }
    rows = [_figures(own, judged, gold) for own in labels.values()]
    table = pandas.DataFrame(rows, index=pandas.Index(list(labels), name="method"))
    table.attrs.update(labels=labels, gold=gold)
    return table


def _plans(methods: Any, candidates: Any, alternatives: int, quotes: bool) -> dict[str, Plan]:
    if isinstance(methods, str) or not hasattr(methods, "__iter__"):
        methods = [methods]
    named = methods.items() if isinstance(methods, Mapping) else [(None, one) for one in methods]
    plans = {}
    for name, method in named:
        plan = Plan.of(method, candidates, None, alternatives, quotes)
        name = plan.method.name if name is None else name
        if name in plans:
            raise ValueError(f"Two methods are called {name!r}. Pass a dict from name to method.")
        plans[name] = plan
    if not plans:
        raise ValueError("methods is empty. Pass at least one, or leave it out.")
    return plans


def _figures(
    labels: TopicLabels, judged: set[TopicId], gold: Mapping[TopicId, str] | None
) -> dict[str, Any]:
    entries = [entry for entry in labels.entries if entry.id in judged]
    lin = {"lin": np.mean([lin_score(e.text, gold[e.id]) for e in entries])} if gold else {}
    return {
        **lin,
        "coverage": np.array([entry.evidence.coverage for entry in entries], float).mean(),
        "words": np.mean([len(entry.text.split()) for entry in entries]),
        "distinct": len({entry.text.lower() for entry in entries}) / len(entries),
        "weak": np.mean([entry.evidence.weak for entry in entries]),
        "topics": len(entries),
    }
