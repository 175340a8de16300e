"""How much labels depend on which documents were drawn."""

from collections import Counter
from contextlib import closing
from typing import TYPE_CHECKING, Any

import numpy as np

from topiclabel_adapters.notices import require
from topiclabel_plugins.api.slices import with_own_words
from topiclabel_plugins.common.arguments import check_count, check_number
from topiclabel_plugins.common.progress import Progress
from topiclabel_plugins.labelling import Plan, label_scene
from topiclabel_plugins.scenes import mixing
from topiclabel_plugins.scenes.label_keys import label_keys
from topiclabel_plugins.scenes.staging import Tokenizer, read_model, stage

if TYPE_CHECKING:
    import pandas as pd


def stability(
    model: Any,
    texts: Any = None,
    *,
    rounds: int = 20,
    share: float = 0.5,
    seed: int = 0,
    method: Any = None,
    candidates: Any = None,
    distinct: bool | None = None,
    quotes: bool = True,
    progress: bool | None = None,
    corpus: Any = None,
    language: str | None = None,
    tokenizer: Tokenizer | None = None,
) -> "pd.DataFrame":
    """Label a model again from random parts of its texts, and report how often each label returns.

    The model is neither refitted nor changed. Clusters keep their members, and their words are
    counted afresh. Labels that differ only in case, inflection or word order count as the same.

    Parameters
    ----------
    model, texts, method, candidates, distinct, quotes, progress
        As for ``label_topics``. The texts are read once.
    rounds : int, default 20
        How many samples to draw.
    share : float, default 0.5
        The share of each topic's texts in a sample, drawn without replacement. Halves vary as
        much as bootstrap samples do, and make no phrase recur by repeating a text.
    seed : int, default 0
        Fixes the samples.
    corpus, language, tokenizer
        As for ``label_topics``.

    Returns
    -------
    pandas.DataFrame
        For each topic id: its ``label`` from all the texts; the shares of samples that chose it
        (``stability``) and that ranked it among three (``in_top_3``); and the commonest other
        label (``rival``) with its ``rival_share``.

    Examples
    --------
    >>> from topiclabel_plugins import Topics
    >>> topics = Topics([[1, 1]], ["space", "shuttle"])
    >>> stability(topics, ["The space shuttle is up."] * 4, rounds=3)["stability"].to_dict()
    {0: 1.0}
    """
    pandas = require("pandas", "pandas")
    plan = Plan.of(method, candidates, distinct, 3, quotes)
    check_count("rounds", rounds)
    check_count("seed", seed, 0)
    check_number("share", share, 0.01, 1)
    scene = stage(read_model(model), texts, corpus=corpus, language=language, tokenizer=tokenizer)
    if not scene.has_texts:
        raise ValueError("This model does not keep its documents. Pass the texts.")
    topics = [p for p, topic in enumerate(scene.ids) if topic not in scene.fitted.fixed_labels]
    entries = label_scene(scene, plan, topics=topics)
    theta = scene.mix if scene.knows_theta else mixing.given(scene.theta)
    random, samples = np.random.default_rng(seed), []
    with closing(Progress(progress)) as bar:
        for _ in range(rounds):
            part = scene.take(_draw(scene.leading, share, random)).with_theta(theta)
            part = part if scene.fitted.clustering is None else with_own_words(part)
            found = label_scene(part, plan, topics=topics)
            samples.append([[choice.text for choice in entry.ranked] for entry in found])
            bar.advance("Resampling", 1, rounds)

    offered = [text for sample in samples for ranked in sample for text in ranked]
    keys = label_keys(scene.sample, [*(entry.text for entry in entries), *offered])
    rows = []
    for entry, rankings in zip(entries, zip(*samples, strict=True), strict=True):
        own, spellings = keys[entry.text], {keys[first]: first for first, *_ in rankings}
        firsts = Counter(keys[first] for first, *_ in rankings)
        chosen = firsts.pop(own, 0)
        rival, uses = next(((spellings[key], n) for key, n in firsts.most_common(1)), (None, 0))
        ranked = sum(own in map(keys.__getitem__, ranking) for ranking in rankings)
        rows.append((entry.text, chosen / rounds, ranked / rounds, rival, uses / rounds))
    return pandas.DataFrame(
        rows,
        pandas.Index([entry.id for entry in entries], name="topic", tupleize_cols=False),
        ["label", "stability", "in_top_3", "rival", "rival_share"],
    )


def _draw(leading: np.ndarray, share: float, random: np.random.Generator) -> np.ndarray:
    """Draw the same share, rounded up, of each topic's texts."""
    order = np.lexsort((random.random(len(leading)), leading))
    groups = leading[order] + 1
    rank = np.arange(len(order)) - np.searchsorted(groups, groups)
    return np.sort(order[rank < share * np.bincount(groups)[groups]])
