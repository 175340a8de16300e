"""Labels for the parents of a topic tree."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from typing import Any

import numpy as np

from topiclabel_plugins.api.shared import host_name, mixtures_of
from topiclabel_plugins.common.arguments import check_choice
from topiclabel_plugins.common.progress import Progress
from topiclabel_plugins.labelling import Plan, label_scene
from topiclabel_plugins.labels.fingerprints import fingerprints
from topiclabel_plugins.labels.keeping import inherit
from topiclabel_plugins.labels.topic_labels import TopicLabels
from topiclabel_plugins.labels.tree import TopicTree
from topiclabel_plugins.labels.write_back import write_fitted
from topiclabel_plugins.scenes.record import Scene
from topiclabel_plugins.scenes.staging import Tokenizer, host_of, read_model, stage
from topiclabel_plugins.trees import shapes
from topiclabel_plugins.trees.parents import label_parents


def label_hierarchy(
    model: Any,
    texts: Any = None,
    *,
    hierarchy: Any = None,
    corpus: Any = None,
    method: Any = None,
    candidates: Any = None,
    alternatives: int = 3,
    write: bool = True,
    quotes: bool = True,
    language: str | None = None,
    tokenizer: Tokenizer | None = None,
    progress: bool | None = None,
) -> TopicTree:
    """Name the parents in a tree of a model's topics.

    A parent's label is a phrase that its children share or, if they share none, their labels
    joined. It differs from every other label in the tree. Leaves keep the labels that are on the
    model, and get new ones if it has none.

    Parameters
    ----------
    model
        Anything that ``label_topics`` takes.
    texts : iterable, optional
        The documents, as for ``label_topics``.
    hierarchy : DataFrame or mapping, optional
        The result of BERTopic's ``hierarchical_topics``, or a mapping from each parent's id to its
        children's. By default, the model's own tree (BERTopic, and tomotopy's HLDA, PA and HPA), or
        else one built from φ.
    write : bool, default True
        Write the labels of the model's own topics onto it.
    corpus, method, candidates, alternatives, quotes, language, tokenizer, progress
        As for ``label_topics``.

    Returns
    -------
    TopicTree
        A mapping from each parent's id to its label, with ``children``, ``roots`` and ``leaves``.

    Examples
    --------
    >>> from topiclabel_plugins import Topics
    >>> texts = ["The stock market fell.", "The bond market rose.", "A space shuttle flew."]
    >>> words = ["stock", "bond", "market", "space", "shuttle"]
    >>> topics = Topics([[1, 0, 1, 0, 0], [0, 1, 1, 0, 0], [0, 0, 0, 1, 1]], words)
    >>> tree = label_hierarchy(topics, texts, hierarchy={"money": [0, 1]})
    >>> tree["money"], tree.leaves[0], tree.leaves[1]
    ('Market', 'Stock market', 'Bond market')
    """
    plan = Plan.of(method, candidates, None, alternatives, quotes)
    check_choice("write", write, [True, False])
    if not (hierarchy is None or isinstance(hierarchy, Mapping) or hasattr(hierarchy, "columns")):
        raise TypeError(
            f"hierarchy is a {type(hierarchy).__name__}. Pass the result of BERTopic's "
            "hierarchical_topics, or a dict from each parent's id to a list of its children's."
        )
    fitted, host = read_model(model), host_of(model)
    with closing(Progress(progress)) as bar:
        scene = stage(
            fitted, texts, corpus=corpus, language=language, tokenizer=tokenizer, progress=bar
        )
        tree, merges = _shape(scene, hierarchy)
        current = fingerprints(scene.fitted)
        earlier = inherit(host, current, keep=None, overwrite=False, fitted=scene.fitted)
        kept = {topic: entry for topic, entry in earlier.kept.items() if topic in tree}
        leaves = label_scene(
            scene,
            plan,
            topics=[position for position, topic in enumerate(scene.ids) if topic not in tree],
            kept={topic: entry for topic, entry in earlier.standing.items() if topic not in tree},
            others={topic: entry.text for topic, entry in kept.items()},
        )
        # Even a method that lets topics share a label must tell a parent from its children.
        parents = label_parents(scene, replace(plan, distinct=True), tree, leaves, kept)

    leaves, parents = (
        [replace(entry, fingerprint=current.get(entry.id, entry.fingerprint)) for entry in entries]
        for entries in (leaves, parents)
    )
    provenance = plan.provenance(scene, host_name(host))
    notes: dict[str, Any] = {"unplaced": earlier.unplaced, "changes": earlier.changes}
    if write and host is not None:
        own = [entry for entry in (*leaves, *parents) if entry.id in current]
        write_fitted(model, scene.fitted, TopicLabels(own, provenance, **notes), False, current)
    mixtures = None if current.keys() & tree else mixtures_of(scene)
    labels = TopicLabels(leaves, provenance, mixtures=mixtures, **notes)
    distances: dict[Any, float] = {parent: distance for parent, _, _, distance in merges}
    return TopicTree(parents, provenance, children=tree, leaves=labels, distances=distances)


def _shape(scene: Scene, given: Any) -> tuple[shapes.Tree, list[shapes.Merge]]:
    """Return the tree and, if it is one of BERTopic's kind, the merges that make it."""
    fitted = scene.fitted
    rows = [row for row, topic in enumerate(fitted.ids) if topic not in fitted.fixed_labels]
    topics = [fitted.ids[row] for row in rows]
    if isinstance(given, Mapping):
        return shapes.checked(given, topics), []
    if given is not None:
        merges = shapes.merges_in(given, topics)
    elif fitted.tree is not None:
        return shapes.checked(fitted.tree, topics), []
    elif fitted.clustering and fitted.clustering.weights:
        merges = shapes.merges_of(fitted.clustering.weights()[0][np.array(rows, int)])
    else:
        return shapes.from_words(scene.top[np.array(rows, int)], topics), []
    return shapes.checked({up: (left, right) for up, left, right, _ in merges}, topics), merges
